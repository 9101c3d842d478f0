// Whether a power overflows, where it is so close to doing so that its usual error could decide.
#pragma once

#include "log_core.h"

#define OVERFLOW_EXPONENT (LANE_BITS == 32 ? FLT_MAX_EXP : DBL_MAX_EXP)

INLINE twofold_f64 twofold_of(double hi, double lo) {
  return (twofold_f64){v_splat(vf64, hi), v_splat(vf64, lo)};
}

INLINE twofold_f64 twofold_plus(twofold_f64 a, twofold_f64 b) {
  const twofold_f64 head = two_sum(a.hi, b.hi);
  return two_sum(head.hi, head.lo + (a.lo + b.lo));
}

// log |x| to 2^-100: with x = 2^e m and m near 1, e log 2 + 2 atanh((m - 1) / (m + 1)).
INLINE twofold_f64 log_by_series(vf64 x) {
  const mask64 halve = v_gt(v_mantissa(x), 1.5);
  const vf64 m = v_mantissa(x) * v_select(halve, v_splat(vf64, 0.5), 1.0);
  const vf64 e = v_exponent(x) + v_select(halve, v_splat(vf64, 1.0), 0.0);
  const twofold_f64 s = twofold_quotient(two_sum(m, -1), two_sum(m, 1));
  const twofold_f64 square = twofold_product(s, s);
  twofold_f64 sum = twofold_of(0, 0);
  for (int odd = 43; odd > 0; odd -= 2) {
    const twofold_f64 coefficient = twofold_quotient(twofold_of(2, 0), twofold_of(odd, 0));
    sum = twofold_plus(twofold_product(sum, square), coefficient);
  }
  const twofold_f64 ln2 = twofold_of(log_of_2_f64[0], log_of_2_f64[1]);
  return twofold_plus(twofold_product(ln2, ((twofold_f64){e, {0}})), twofold_product(sum, s));
}

// For |x|^(y (1 + y_error)). Rounding gives infinity from 2^OVERFLOW_EXPONENT (1 - half_ulp) on.
OUT_OF_LINE bool power_overflows(double x, double y, double y_error) {
  const double half_ulp = 0.5 / (1ULL << LANE_DIGITS);
  const twofold_f64 ln2 = twofold_of(log_of_2_f64[0], log_of_2_f64[1]);
  const twofold_f64 exponent = two_sum(v_splat(vf64, y), y * y_error);
  const twofold_f64 gap = twofold_plus(twofold_product(log_by_series(v_splat(vf64, x)), exponent),
                                       twofold_product(ln2, twofold_of(-OVERFLOW_EXPONENT, 0)));
  return gap.hi[0] >= -half_ulp - half_ulp * half_ulp / 2;
}
