// Strips of float32 or float64, read as vectors of float64.
#pragma once

#include "kernels/element.h"

#ifndef VECTOR_BYTES
enum { RUN = 1 };
#else
enum { RUN = DTYPE == LW_F32 ? 2 : 4 };
#endif
#include "batches.h"
#include "float_total.h"

enum {
  WIDE_LANES = LANES_OF(vf64),
  PARTS = LANES / WIDE_LANES,  // of float64 in a vector of elements
  WIDE_RUN = RUN * PARTS,
  // It stays in the first-level cache for a second reading.
  ROW_BLOCK = 8192 / ELEMENT_SIZE,
};

#if DTYPE == LW_F32
INLINE vf64 widened(const vec *x, size_t w) {
  return w % PARTS ? v_widen_hi(x[w / PARTS]) : v_widen_lo(x[w / PARTS]);
}
INLINE vf64 load_wide(const char *strip, size_t w) {
  return v_widen_lo(v_load(vf32, strip + w * WIDE_LANES * 4, WIDE_LANES * 4));
}
#else
INLINE vf64 widened(const vec *x, size_t w) { return x[w]; }
INLINE vf64 load_wide(const char *strip, size_t w) { return load(strip, w); }
#endif

// c + a * b, for a product that is exact. Some CPUs multiply and add in separate units, so a
// factor of 1 gives the idle ones a share of the additions.
INLINE vf64 plus_product(vf64 c, vf64 a, vf64 b) {
#ifdef __FMA__
  return v_fma(a, b, c);
#else
  return c + a * b;
#endif
}
INLINE vf64 plus_aside(vf64 a, vf64 b) { return plus_product(a, b, v_splat(vf64, 1.0)); }
INLINE vf64 minus_aside(vf64 a, vf64 b) { return plus_product(a, b, v_splat(vf64, -1.0)); }

INLINE vf64 nan_as_zero(vf64 x) { return v_select(v_is_nan(x), 0, x); }

INLINE void load_strip(strips s, const char *at, vf64 *x) {
  EACH(w, WIDE_RUN) x[w] = load_wide(at, w);
  if (UNLIKELY(s.zeroes_nan)) EACH(w, WIDE_RUN) x[w] = nan_as_zero(x[w]);
}

// A part of a long row, with room for its last strip.
INLINE strips strips_of_row(const lw_block *block, size_t row, size_t n, vec *last) {
  strips s = strips_along(block->first + (ptrdiff_t)row * block->step, n, splat(0), last);
  s.zeroes_nan = block->options->zeroes_nan;
  return s;
}

// Runs the statements for each float64 vector `x` of each row `r` of a batch.
#define EACH_WIDE(b, n, zeroes_nan, r, x, ...)               \
  do {                                                       \
    vec last_[BATCH];                                        \
    load_last(&(b), n, splat(0), last_);                     \
    EACH(part_, PARTS) EACH(r, BATCH) {                      \
      vf64 x = widened(&last_[r], part_);                    \
      if (zeroes_nan) x = nan_as_zero(x);                    \
      __VA_ARGS__;                                           \
    }                                                        \
    for (size_t v_ = 0; v_ < vectors_before_last(n); v_++) { \
      EACH(part_, PARTS) EACH(r, BATCH) {                    \
        if (part_ == 0) prefetch_next_batch(&(b), r, v_);    \
        vf64 x = load_wide((b).rows[r], v_ * PARTS + part_); \
        if (zeroes_nan) x = nan_as_zero(x);                  \
        __VA_ARGS__;                                         \
      }                                                      \
    }                                                        \
  } while (0)
