// The core of atanh and logit.
//
// atanh(a) = a + a^3 P(a^2) for a <= 1/2. Beyond, for d = 1 - a and R = 2^k,
// atanh(a) = log(R) / 2 + atanh(t) with t = (2 - (R + 1) d) / (2 + (R - 1) d).
// R is taken from 1.2 / d < R <= 2.4 / d, which keeps |t| <= 1/4.
#pragma once

#include "inverse.h"

// The result is k log(2) / 2 + atanh(t).
typedef struct {
  vec k, t;
} atanh_argument;

// Of a and d = 1 - a, only the lesser must be exact. 2.4 / d must be finite.
INLINE atanh_argument reduce_atanh(vec a, vec d) {
  const mask outer = v_lt(d, 1 - atanh_series_limit);
  const vec power = v_from_bits(quotient_bits(atanh_ratio, d) & v_bits(splat(LANE_INFINITY)));
  return (atanh_argument){
      .k = v_select(outer, v_exponent(power), 0),
      .t = v_select(outer, v_fnma(power + 1, d, 2) / v_fma(power - 1, d, 2), a),
  };
}

INLINE vec join_atanh(atanh_argument r) {
  const vec head = v_fma(r.k, atanh_step[0], r.t);
  const vec low = v_fma(r.k, atanh_step[1], v_fms(r.k, atanh_step[0], head) + r.t);
  return head + odd_terms(r.t, flushed_square(r.t), atanh_series, low);
}
