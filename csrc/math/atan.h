// atan and atan2, before their last rounding.
//
// atan(a) = atan(c) + atan(t) with t = (a - c) / (1 + a c). The node c is one of 16 whose angles
// are floats too. They lie in geometric steps, so t is at most a fifth of the result and its
// rounding errors hardly count; for small a, c is 0 and t is exact. |t| < 0.088.
#pragma once

#include "inverse.h"

typedef struct {
  vec angle, t;
} arctangent_argument;

// For a in [0, 2^81], or 2^801 in float64. The exponent of a^2 + 2^-10 picks the node. It also
// gives 1 + a c.
INLINE arctangent_argument rotate_to_node(vec a, vec *divisor) {
  const vu cell = v_bits(v_lesser(v_fma(a, a, atan_first_cell), 32)) >> (LANE_DIGITS - 1);
  const vec c = v_lookup(atan_tangents, cell);
  *divisor = v_fma(a, c, 1);
  return (arctangent_argument){v_lookup(atan_angles, cell), (a - c) / *divisor};
}

INLINE arctangent_argument reduce_arctangent(vec x) {
  vec divisor;
  return rotate_to_node(v_lesser(splat(atan_limit), v_abs(x)), &divisor);
}

// atan(t) - t + low.
INLINE vec arctangent_tail(vec t, vec low) {
  return odd_terms(t, flushed_square(t), atan_series, low);
}

// angle + atan(t) + low. Adding a `low` of -0 costs nothing.
INLINE twofold arctangent(arctangent_argument r, vec low) {
  const twofold head = ordered_sum(r.angle, r.t);
  return (twofold){head.hi, arctangent_tail(r.t, head.lo + low)};
}

// atan2(y, x) = factor (angle + atan(t) + low).
typedef struct {
  arctangent_argument rotated;
  vec low, factor;
} direction;

// The rounded quotient q of |y| and |x| falls short by e = (|y| - q |x|) / |x|, which adds about
// e / (1 + q c) to the angle. For a negative x the angle is measured from -pi, then negated.
INLINE direction reduce_direction(vec y, vec x) {
  vec a = v_abs(y), b = v_abs(x), factor = splat(1), divisor;
  const mask left = v_lt(v_signed_bits(x), 0);
  const mask extreme =
      v_lt(v_lesser(a, b), 1 / moderate_limit) | v_gt(v_greater(a, b), moderate_limit);
  if (UNLIKELY(v_any(extreme))) {
    // Set the mantissas as far apart as the operands are, which changes no moderate lane, or as far
    // as moderate operands can be. A larger quotient makes no difference, and a smaller one is its
    // own arctangent. Two infinities lie on a diagonal, but two zeros lie on the x axis.
    const vec gap = v_lesser(v_exponent(a), 4096) - v_lesser(v_greater(v_exponent(b), -4096), 4096);
    const vec kept = v_lesser(v_greater(gap, -2 * MODERATE_BINADES), 2 * MODERATE_BINADES);
    a = v_scale(v_mantissa(a), kept);
    b = v_mantissa(b);
    // A factor of 0 spares the last product a slow underflow, above all for y = 0.
    const vec rest = v_greater(v_lesser(gap - kept, 0), -2 * MODERATE_BINADES);
    const vec shrunk = v_select(v_gt(rest, -2 * MODERATE_BINADES), v_scale(factor, rest), 0);
    factor = v_select(left, factor, shrunk);
  }
  const vec q = a / b;
  const arctangent_argument r = rotate_to_node(q, &divisor);
  const vec pi_error = v_select(left, splat(-2 * right_angle[1]), 0);
  return (direction){
      .rotated = {v_select(left, r.angle - 2 * right_angle[0], r.angle), r.t},
      .low = v_fma(v_fnma(q, b, a), rough_quotient(1, b * divisor), pi_error),
      .factor = v_xorsign(v_xorsign(factor, x), y),
  };
}
