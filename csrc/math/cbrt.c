// dtypes: f32 f64
#define KERNEL_COST (LANE_BITS == 32 ? 15 : 40)
#include "inverse.h"
#include "kernels/loop.h"
// After LANE_BITS is known.
#include "fitted/cbrt.h"

// With |x| = 2^(3k + j) m, cbrt(|x|) = 2^k cbrt(2^j / i) cbrt(1 + r) for r = m i - 1. There is an i
// for each j and each quarter of [1, 2), chosen so that the first root is a float. |r| <= 1/9.
INLINE vec cbrt_body(vec x) {
  const vec exponent = v_exponent(x), m = v_mantissa(x);
  // The fraction of `thirds` tells j. As a number of sixteenths, it has that in bits 2 and 3.
  const vec thirds = v_fma(exponent, (lane)1 / 3, 0.125f);
  const vu cell =
      (v_bits(thirds + LANE_ROUNDER / 32) & ~7) | ((v_bits(m) >> (LANE_DIGITS - 4)) & 7);
  const vec r = v_fms(m, v_lookup(cbrt_inverses, cell), 1);
  const vec root = v_lookup(cbrt_roots, cell);
  const vec size = v_fma(root * r, split_polynomial(r, cbrt_series), root);
  return v_xorsign(v_scale(size, thirds), x);
}
UNARY(cbrt, cbrt_body, 2)
