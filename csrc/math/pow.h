// |x|^y = 2^(y log2 |x|), the core of pow, powr, pown and rootn.
//
// The logarithm's error grows with the result's exponent, to 0.22 ULP at the ends of the range.
#pragma once

#include "exp.h"
#include "log_precise.h"
#include "pow_overflow.h"

// `hi` is the whole logarithm rounded; NaN if that is infinite.
INLINE twofold rounded_log2(log2_reduction x) {
  const twofold log2 = log2_of_reduced(x);
  return ordered_sum(log2.hi, log2.lo);
}

// y log2 |x| to the nearest eighth.
INLINE vec power_octaves(twofold log2, vec y) {
  return v_fma(y, log2.hi, EIGHTHS_ROUNDER) - EIGHTHS_ROUNDER;
}

// What y log2 |x| exceeds `octaves` by.
INLINE vec power_rest(twofold log2, vec y, vec octaves) {
  return v_fma(y, log2.lo, v_fms(y, log2.hi, octaves));
}

// True near and beyond overflow and underflow, for NaN and infinities, and for x = 0.
INLINE mask power_is_far(twofold log2, vec y) {
  return v_not_lt(v_abs(power_octaves(log2, y)), BASE_2.near);
}

// Likewise, and wherever x has its sign bit.
INLINE mask power_is_far_or_signed(twofold log2, vec y, vec x) {
  return v_ge(v_bits(v_copysign(power_octaves(log2, y), x)), v_bits(splat(BASE_2.near)));
}

INLINE vec power_near(twofold log2, vec y) {
  const vu eighths = v_bits(v_fma(y, log2.hi, EIGHTHS_ROUNDER));
  return exp_join_near(exp_expand(eighths, power_rest(log2, y, power_octaves(log2, y)), BASE_2));
}

// Makes `power`, which is 2^(octaves + rest), infinite exactly where it should be. `ulp` is an ULP
// of the largest float in octaves; the exponent's error is below `doubt`.
OUT_OF_LINE vec settle_overflow(vec power, vec octaves, vec rest, vec x, vec y, vec y_error) {
  const lane ulp = 1 / (log_of_2[0] * (1ULL << LANE_DIGITS)), doubt = 0.4 * ulp;
  const vec distance = v_abs(octaves - OVERFLOW_EXPONENT + rest + ulp / 2);
  if (!v_any(v_lt(distance, doubt))) return power;
  for (size_t i = 0; i < LANES_OF(vec); i++) {
    if (distance[i] < doubt) {
      power[i] = power_overflows(x[i], y[i], y_error[i]) ? LANE_INFINITY : LANE_MAX;
    }
  }
  return power;
}

// The same bits as power_near, and any other result; NaN where y log2 |x| is 0 times infinity.
// The exponent is y (1 + y_error), and `log2` has been multiplied by that factor.
INLINE vec power_anywhere(twofold log2, vec y, vec x, vec y_error) {
  log2.hi = v_select(v_is_nan(log2.hi), v_exponent(x), log2.hi);
  const vec unlimited = power_octaves(log2, y), octaves = exp_clamp(unlimited, BASE_2);
  const vec rest =
      v_select(v_gt(v_abs(unlimited), v_abs(octaves)), splat(0), power_rest(log2, y, unlimited));
  const vec power = exp_join(exp_expand(v_bits(octaves + EIGHTHS_ROUNDER), rest, BASE_2));
  if (!UNLIKELY(v_any(v_eq(octaves, OVERFLOW_EXPONENT)))) return power;
  return settle_overflow(power, octaves, rest, x, y, y_error);
}
