// Strips of float32 or float64, read as vectors of float64.
#pragma once

#include "kernels/element.h"

#ifndef VECTOR_BYTES
enum { RUN = 1 };
#else
enum { RUN = DTYPE == LW_F32 ? 2 : 4 };
#endif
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

INLINE size_t at_most(size_t n, size_t most) { return n < most ? n : most; }
