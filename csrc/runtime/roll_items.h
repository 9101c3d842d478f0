// Copying strided items of any size.
#pragma once

#include <stddef.h>
#include <string.h>

typedef struct {
  ptrdiff_t count, from_step, to_step;
} lw_items;

static inline ptrdiff_t lesser(ptrdiff_t a, ptrdiff_t b) { return a < b ? a : b; }
static inline ptrdiff_t greater(ptrdiff_t a, ptrdiff_t b) { return a > b ? a : b; }
static inline ptrdiff_t parts(ptrdiff_t whole, ptrdiff_t part) { return (whole - 1) / part + 1; }

// Two moves that overlap cover any size from one `piece` to two.
static inline __attribute__((always_inline)) void lw_copy_item(const char *from, char *to,
                                                               size_t size, size_t piece) {
  memcpy(to, from, piece);
  if (size != piece) memcpy(to + size - piece, from + size - piece, piece);
}

// Calls function(..., size, piece) for lw_copy_item, with a constant piece up to a size of 64.
// clang-format off
#define LW_BY_SIZE(size, function, ...)                \
  ((size) > 64    ? function(__VA_ARGS__, size, size)  \
   : (size) > 32  ? function(__VA_ARGS__, size, 32)    \
   : (size) > 16  ? function(__VA_ARGS__, size, 16)    \
   : (size) == 16 ? function(__VA_ARGS__, 16, 16)      \
   : (size) > 8   ? function(__VA_ARGS__, size, 8)     \
   : (size) == 8  ? function(__VA_ARGS__, 8, 8)        \
   : (size) > 4   ? function(__VA_ARGS__, size, 4)     \
   : (size) == 4  ? function(__VA_ARGS__, 4, 4)        \
   : (size) == 3  ? function(__VA_ARGS__, 3, 2)        \
   : (size) == 2  ? function(__VA_ARGS__, 2, 2)        \
                  : function(__VA_ARGS__, 1, 1))
// clang-format on

static inline __attribute__((always_inline)) void lw_copy_in_pieces(lw_items items,
                                                                    const char *from, char *to,
                                                                    size_t size, size_t piece) {
  _Pragma("GCC unroll 2") for (ptrdiff_t i = 0; i < items.count; i++) {
    lw_copy_item(from + i * items.from_step, to + i * items.to_step, size, piece);
  }
}

static inline void lw_copy_items(lw_items items, const char *from, char *to, ptrdiff_t size) {
  LW_BY_SIZE(size, lw_copy_in_pieces, items, from, to);
}
