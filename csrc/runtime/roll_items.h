// Copying strided items of any size.
#pragma once

#include <stddef.h>
#include <string.h>

typedef struct {
  ptrdiff_t count, from_step, to_step;
} lw_items;

// Two moves that overlap cover any size from one `piece` to two.
static inline __attribute__((always_inline)) void lw_copy_in_pieces(lw_items items,
                                                                    const char *from, char *to,
                                                                    size_t size, size_t piece) {
  _Pragma("GCC unroll 2") for (ptrdiff_t i = 0; i < items.count; i++) {
    memcpy(to + i * items.to_step, from + i * items.from_step, piece);
    if (size == piece) continue;
    memcpy(to + i * items.to_step + size - piece, from + i * items.from_step + size - piece, piece);
  }
}

// For a size of 3 or more. The movers are quicker for 4 and 8.
static inline void lw_copy_items(lw_items items, const char *from, char *to, ptrdiff_t size) {
  if (size > 64) {
    lw_copy_in_pieces(items, from, to, size, size);
  } else if (size > 32) {
    lw_copy_in_pieces(items, from, to, size, 32);
  } else if (size > 16) {
    lw_copy_in_pieces(items, from, to, size, 16);
  } else if (size == 16) {
    lw_copy_in_pieces(items, from, to, 16, 16);
  } else if (size > 8) {
    lw_copy_in_pieces(items, from, to, size, 8);
  } else if (size >= 4) {
    lw_copy_in_pieces(items, from, to, size, 4);
  } else {
    lw_copy_in_pieces(items, from, to, 3, 2);
  }
}
