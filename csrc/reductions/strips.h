// What the kernels of reductions share. They go through a block in strips of RUN vectors side by
// side: down the rows if its columns are reduced, and else along a row. A source defines RUN first.
#pragma once

#include "kernels/loop.h"
#include "runtime/totals.h"

enum {
  LANES = LANES_OF(vec),
  STRIP = RUN * LANES,
  // The hardware's prefetchers fall behind on several rows at once, and stop at each page.
  PREFETCH_BYTES = 512,
};
_Static_assert(RUN * sizeof(vec) <= LW_MOST_STRIP_BYTES, "the runtime has no room for a strip");

#define EACH(v, count) UNROLLED for (size_t v = 0; v != (count); v++)

// A kernel whose `input[0]` is a struct of this type.
#define KERNEL_ON(type, name, tile)                                                            \
  INLINE void name(size_t n, type *given);                                                     \
  static void SYMBOL(name)(size_t n, const lw_args *args) { name(n, (type *)args->input[0]); } \
  REGISTER(name, tile, OUT(DTYPE))                                                             \
  INLINE void name(size_t n, type *given)

INLINE size_t at_most(size_t n, size_t most) { return n < most ? n : most; }

INLINE vec load(const void *from, size_t v) {
  return v_load(vec, (const char *)from + v * sizeof(vec), sizeof(vec));
}
INLINE void store(void *to, size_t v, vec x) {
  v_store((char *)to + v * sizeof(vec), x, sizeof(vec));
}
INLINE vec splat_scalar(lw_scalar value) { return (vec)v_splat(vu, value.PASTE(u, LANE_BITS)); }
INLINE vi splat_index(ptrdiff_t index) { return v_splat(vi, (__typeof__((vi){0}[0]))index); }
INLINE vi lane_numbers(void) { return PER_LANE(vi, i); }

typedef struct {
  const char *first;
  ptrdiff_t step;
  size_t count;
  const char *last;  // one more, or NULL
  bool zeroes_nan;
} strips;

#define EACH_STRIP(at, s)                                                                    \
  for (size_t k_ = 0; k_ < (s).count + ((s).last != NULL); k_++)                             \
    for (const char *at = !(s).last || k_ < (s).count ? (s).first + (ptrdiff_t)k_ * (s).step \
                                                      : (s).last,                            \
                    *once_ = "";                                                             \
         once_; once_ = NULL)

INLINE void prefetch_beyond(const char *strip) {
  EACH(line, RUN * sizeof(vec) / 64) __builtin_prefetch(strip + line * 64 + PREFETCH_BYTES);
}

INLINE strips strips_down(const lw_block *block, size_t column) {
  return (strips){block->first + column * ELEMENT_SIZE, block->step, block->rows, NULL,
                  block->options->zeroes_nan};
}

// What is left over after whole strips goes to `last`, in any order, among lanes of `neutral`.
INLINE strips strips_along(const char *row, size_t n, vec neutral, vec *last) {
  const size_t done = n / STRIP * STRIP;
  if (done == n) return (strips){row, STRIP * ELEMENT_SIZE, n / STRIP, NULL, false};
  if (UNLIKELY(n < LANES)) {
    EACH(v, RUN) last[v] = neutral;
    const vec x = v_load(vec, row, n * ELEMENT_SIZE);
    last[0] = v_select(v_lt(lane_numbers(), splat_index(n)), x, neutral);
  } else {
    EACH(v, RUN) {
      const size_t wanted = done + v * LANES, start = wanted < n - LANES ? wanted : n - LANES;
      const size_t repeated = wanted - start < LANES ? wanted - start : LANES;
      const vec x = load(row + start * ELEMENT_SIZE, 0);
      last[v] = v_select(v_lt(lane_numbers(), splat_index(repeated)), neutral, x);
    }
  }
  return (strips){row, STRIP * ELEMENT_SIZE, n / STRIP, (const char *)last, false};
}

#ifdef VECTOR_BYTES

INLINE vu64 moved_down(vu64 x, size_t bytes) {
  if (bytes < 8) return x >> (8 * bytes % 64);
  return v_permute(x, x, i ^ (bytes / 8));
}

// All the lanes of a vector, combined by a function of two vectors.
#define ACROSS(function, x)                                                   \
  ({                                                                          \
    __typeof__((x) + 0) all_ = (x);                                           \
    EACH(round_, (size_t)__builtin_ctz(LANES_OF(__typeof__(all_)))) {         \
      const vu64 moved_ = moved_down((vu64)all_, VECTOR_BYTES / 2 >> round_); \
      all_ = function(all_, (__typeof__(all_))moved_);                        \
    }                                                                         \
    all_[0];                                                                  \
  })

#else
#define ACROSS(function, x) ((x)[0])
#endif

#define PLUS(a, b) ((a) + (b))

// The sum of a vector's unsigned lanes of so many bits.
INLINE uint64_t sum_of_lanes(vu64 x, int bits) {
  UNROLLED for (int width = 8; width < 64; width *= 2) {
    const uint64_t lower = UINT64_MAX / ((1ull << width) + 1);
    if (width >= bits) x = (x & lower) + (x >> width & lower);
  }
  return ACROSS(PLUS, x);
}

// The same bits; with one lane, the same value.
#ifdef VECTOR_BYTES
#define AS_LANES(type, x) ((type)(x))
#else
#define AS_LANES(type, x) ((type){(x)[0]})
#endif
