// The cores of gamma.c for float32. They compute in float64 lanes, to about 2^-34.
#pragma once

#include "exp.h"
#include "fitted/gamma.h"
#include "log_core.h"
#include "sinpi_f64.h"

// For x >= -1/2.
INLINE vf64 log_gamma_direct(vf64 x) {
  const vf64 n = v_rint(x), t = x - n, inverse = 1 / x;
  const vf64 log = log_quick_f64(v_select(v_eq(n, 0), v_fma(x, x, x), v_select(v_eq(n, 2), 1, x)));
  const vf64 near = v_fms(t, v_polynomial(t, lgamma_secant_rough), log);
  const vf64 series = v_polynomial(inverse * inverse, stirling_series_rough);
  const vf64 far = v_fma(x - 0.5, log - 1, v_fma(inverse, series, stirling_constant[0]));
  return v_select(v_gt(n, 2), far, near);
}

INLINE vf64 log_gamma_wide(vf64 x) {
  const mask64 reflected = v_lt(x, -0.5);
  const vf64 direct = log_gamma_direct(v_select(reflected, -x, x));
  if (!v_any(reflected)) return direct;
  return v_select(reflected, log_pi[0] - log_quick_f64(x * sinpi_rough_f64(x)) - direct, direct);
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
  const vec result = v_narrow(log_gamma_wide(v_widen_lo(x)), log_gamma_wide(v_widen_hi(x)));
  const mask cancelled = v_lt(x, 0) & v_lt(v_abs(result), 0x1p-7f);
  if (!UNLIKELY(v_any(cancelled))) return result;
  const vec wanted = v_select(cancelled, x, 1);
  const vec again =
      v_narrow(log_gamma_near_zero(v_widen_lo(wanted)), log_gamma_near_zero(v_widen_hi(wanted)));
  return v_select(cancelled, again, result);
}

INLINE vf64 gamma_size_wide(vf64 x) {
  const vf64 octaves = log_gamma_wide(x) * octaves_per_unit;
  return exp2_coarse(v_lesser(v_splat(vf64, 200), v_greater(v_splat(vf64, -200), octaves)));
}

INLINE vec gamma_size(vec x) {
  return v_narrow(gamma_size_wide(v_widen_lo(x)), gamma_size_wide(v_widen_hi(x)));
}
