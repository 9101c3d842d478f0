// The cores of gamma.c for float32. They compute in float64 lanes, to about 2^-34.
#pragma once

#include "exp.h"
#include "fitted/gamma.h"
#include "log_core.h"
#include "sinpi_f64.h"

// The two halves of a vector of float32.
typedef struct {
  vf64 lo, hi;
} widened;

// For x >= -1/2.
INLINE vf64 log_gamma_direct(vf64 x) {
  const vf64 t = x - v_rint(x), inverse = 1 / x;
  const mask64 around_two = v_ge(x, 1.5) & v_le(x, 2.5);
  const vf64 log = log_quick_f64(v_select(v_le(x, 0.5), v_fma(x, x, x), x));
  const vf64 near = v_fms(t, v_polynomial(t, lgamma_secant_rough), v_select(around_two, 0, log));
  const vf64 series = v_polynomial(inverse * inverse, stirling_series_rough);
  const vf64 far = v_fma(x - 0.5, log - 1, v_fma(inverse, series, stirling_constant[0]));
  return v_select(v_gt(x, 2.5), far, near);
}

// From log gamma(-x) where x < -1/2. Other lanes keep `direct`.
INLINE vf64 reflect(vf64 x, vf64 direct) {
  const vf64 reflected = log_pi[0] - direct - log_quick_f64(x * sinpi_rough_f64(x));
  return v_select(v_lt(x, -0.5), reflected, direct);
}

INLINE widened log_gamma_widened(vec x) {
  const mask reflected = v_lt(x, -0.5f);
  const vec mirrored = v_select(reflected, -x, x);
  const vf64 lo = log_gamma_direct(v_widen_lo(mirrored));
  const vf64 hi = log_gamma_direct(v_widen_hi(mirrored));
  if (!v_any(reflected)) return (widened){lo, hi};
  return (widened){reflect(v_widen_lo(x), lo), reflect(v_widen_hi(x), hi)};
}

// Near a negative zero of lgamma the reflection cancels. There, where x > -11,
// 1 / gamma(x) = x (x + 1) ... t / gamma(1 + t) is good to 2^-51, and its logarithm loses nothing.
OUT_OF_LINE vf64 log_gamma_near_zero(vf64 x) {
  vf64 product = v_splat(vf64, 1);
  for (mask64 more; v_any(more = v_lt(x, 0.5));) {
    product = v_select(more, product * x, product);
    x = v_select(more, x + 1, x);
  }
  return -log_quick_f64(product * v_polynomial(x - 1, inverse_factorial));
}

INLINE vec log_gamma(vec x) {
  x = v_greater(splat(-LANE_MAX), x);  // a pole, so -inf gives +inf
  const widened log = log_gamma_widened(x);
  const vec result = v_narrow(log.lo, log.hi);
  const mask cancelled = v_lt(x, 0) & v_lt(v_abs(result), 0x1p-7f);
  if (!UNLIKELY(v_any(cancelled))) return result;
  const vec wanted = v_select(cancelled, x, 1);
  const vec again =
      v_narrow(log_gamma_near_zero(v_widen_lo(wanted)), log_gamma_near_zero(v_widen_hi(wanted)));
  return v_select(cancelled, again, result);
}

// e^x, as far as float32 tells it from zero and infinity.
INLINE vf64 exp_bounded(vf64 x) {
  const vf64 limit = v_splat(vf64, 200);
  return exp2_coarse(v_lesser(limit, v_greater(-limit, x * octaves_per_unit)));
}

INLINE vec gamma_size(vec x) {
  const widened log = log_gamma_widened(x);
  return v_narrow(exp_bounded(log.lo), exp_bounded(log.hi));
}
