// The cores of gamma.c for float64. log |gamma| is kept in two parts, because its absolute error
// becomes the relative error of gamma, and is all that is left where the reflection cancels.
#pragma once

#include "exp.h"
#include "fitted/gamma.h"
#include "log_precise.h"
#include "sinpi_f64.h"

// For finite x >= -1/2, other than 0. Both formulas are factor * logarithm + series, and one
// division gives either 1 / x or what the low part of x (1 + x) adds to the logarithm.
INLINE twofold log_gamma_direct(vec x) {
  const vec n = v_rint(x), t = x - n;
  const mask far = v_gt(n, 2);
  const vec extra = v_select(v_eq(n, 0), x, 0), steps = v_fma(x, extra, x);
  const vec quotient = v_select(far, 1, v_fma(x, extra, x - steps)) / steps;
  const twofold log = log_precise(v_select(v_eq(n, 2), 1, steps));
  const vec factor = v_select(far, x - 0.5, -1);
  const twofold product = two_product(factor, v_select(far, log.hi - 1, log.hi));

  const twofold tangent = two_product(t, lgamma_slope[0]);
  const vec bend = v_fma(t, v_polynomial(t, lgamma_curvature), lgamma_slope[1]);
  const vec near_tail = v_fma(t, bend, tangent.lo - quotient);
  const vec series = v_polynomial(quotient * quotient, stirling_series);
  const vec far_tail = v_fma(quotient, series, stirling_constant[1]);

  const twofold sum = two_sum(product.hi, v_select(far, stirling_constant[0], tangent.hi));
  const vec lost = sum.lo + v_fma(factor, log.lo, product.lo);
  return (twofold){sum.hi, lost + v_select(far, far_tail, near_tail)};
}

// From log gamma(-x), for x that is not whole.
INLINE twofold reflect(vec x, twofold mirrored) {
  const twofold sine = sinpi_twofold_f64(x), product = two_product(x, sine.hi);
  const twofold log = log_precise(product.hi);
  const vec log_lo = log.lo + v_fma(x, sine.lo, product.lo) / product.hi;
  const twofold first = two_sum(-mirrored.hi, log_pi[0]), second = two_sum(first.hi, -log.hi);
  return (twofold){second.hi, (first.lo + second.lo + log_pi[1] - log_lo) - mirrored.lo};
}

// `hi` is the rounded result.
INLINE twofold log_gamma_twofold(vec x) {
  const mask reflected = v_lt(x, -0.5);
  twofold sum = log_gamma_direct(v_select(reflected, -x, x));
  if (v_any(reflected)) {
    const twofold left = reflect(x, sum);
    sum = (twofold){v_select(reflected, left.hi, sum.hi), v_select(reflected, left.lo, sum.lo)};
  }
  sum = ordered_sum(sum.hi, sum.lo);
  const mask infinite = is_pole(x) | v_gt(x, lgamma_last_finite);
  return (twofold){v_select(infinite, LANE_INFINITY, sum.hi), sum.lo};
}

INLINE vec log_gamma(vec x) { return log_gamma_twofold(x).hi; }
INLINE vec gamma_size(vec x) { return exp_twofold(log_gamma_twofold(x), BASE_E); }
