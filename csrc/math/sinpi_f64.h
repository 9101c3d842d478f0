// sin(pi x) in float64 lanes, for functions that build on it. x may be anything: whole numbers give
// a zero of either sign, and infinities NaN.
#pragma once

#include "fitted/sinpi.h"
#include "twofold.h"

// The f in [-1/2, 1/2] with sin(pi f) = sin(pi x). It is exact.
INLINE vf64 sinpi_argument_f64(vf64 x) {
  const vf64 in_period = v_fnma(v_rint(x * 0.5), 2, x);
  return v_greater(v_lesser(in_period, 1 - in_period), -1 - in_period);
}

// Relative error below 2^-43.
INLINE vf64 sinpi_rough_f64(vf64 x) {
  const vf64 f = sinpi_argument_f64(x);
  return f * v_polynomial(f * f, sinpi_rough);
}

// Relative error below 2^-56, for |x| above 2^-960. `lo` is within a few ULP of `hi`.
INLINE twofold_f64 sinpi_twofold_f64(vf64 x) {
  const vf64 f = sinpi_argument_f64(x);
  const twofold_f64 square = two_product(f, f);
  twofold_f64 sum = {v_polynomial(square.hi, sinpi_tail), {0}};
  UNROLLED for (int i = 1; i >= 0; i--) {
    const double *term = sinpi_head[i];
    const vf64 hi = v_fma(sum.hi, square.hi, term[0]);
    vf64 lo = v_fma(sum.hi, square.lo, term[1]);
    if (i == 0) lo = v_fma(sum.lo, square.hi, lo);
    sum = (twofold_f64){hi, v_fma(sum.hi, square.hi, term[0] - hi) + lo};
  }
  const twofold_f64 product = two_product(f, sum.hi);
  return (twofold_f64){product.hi, v_fma(f, sum.lo, product.lo)};
}
