// atan and atan2, before their last rounding.
//
// atan(a) = atan(c) + atan(t) with t = (a - c) / (1 + a c). The node c is one of 16 whose angles
// are floats too. They lie in geometric steps, so t is at most a fifth of the result and its
// rounding errors hardly count; for small a, c is 0 and t is exact. |t| < 0.088.
#pragma once

#include "inverse.h"

typedef struct {
  vec angle, t, divisor;
} arctangent_argument;

INLINE arctangent_argument reduce_arctangent(vec a) {
  const vu cell = v_bits(v_lesser(v_fma(a, a, 0x1p-10f), 32)) >> (LANE_DIGITS - 1);
  const vec c = v_lookup(atan_tangents, cell), divisor = v_fma(a, c, 1);
  return (arctangent_argument){v_lookup(atan_angles, cell), (a - c) / divisor, divisor};
}

// atan(|x|).
INLINE twofold arctangent(vec x) {
  const arctangent_argument r = reduce_arctangent(v_lesser(splat(0x1p60f), v_abs(x)));
  const twofold head = ordered_sum(r.angle, r.t);
  return (twofold){head.hi, odd_terms(r.t, flushed_square(r.t), atan_series, head.lo)};
}

// Operands within this many binades of 1 have a quotient and a remainder far from the limits.
#define ATAN2_BINADES (LANE_BITS == 32 ? 48 : 480)
#define ATAN2_LIMIT ((lane)(LANE_BITS == 32 ? 0x1p48 : 0x1p480))

// The angle of the point (b, a), or minus that of (-b, a), for moderate positive a and b. The
// rounded quotient q falls short by e = (a - q b) / b, which adds about e / (1 + q c) to the angle.
INLINE twofold moderate_angle(vec a, vec b, mask mirrored) {
  const vec q = a / b;
  const arctangent_argument r = reduce_arctangent(q);
  const twofold head = ordered_sum(v_select(mirrored, r.angle - 2 * right_angle[0], r.angle), r.t);
  const vec low = v_fma(v_fnma(q, b, a), rough_quotient(1, b * r.divisor),
                        v_select(mirrored, splat(-2 * right_angle[1]), 0));
  return (twofold){head.hi, odd_terms(r.t, flushed_square(r.t), atan_series, head.lo + low)};
}

INLINE bool any_is_extreme(vec y, vec x) {
  const vec a = v_abs(y), b = v_abs(x);
  const mask extreme = v_lt(v_lesser(a, b), 1 / ATAN2_LIMIT) | v_gt(v_greater(a, b), ATAN2_LIMIT);
  return v_any(extreme);
}

// atan2 for operands of any size, in the given unit. Their mantissas are set apart by no more than
// moderate operands can be, which changes no such lane. A smaller quotient is its own arctangent,
// so the rest of its exponent can be applied afterwards; a larger one makes no difference.
INLINE vec extreme_angle(vec y, vec x, vec unit(twofold angle)) {
  // Two infinities lie on a diagonal, but two zeros lie on the x axis.
  const vec y_exponent = v_lesser(v_greater(v_exponent(y), -8192), 4096);
  const vec x_exponent = v_lesser(v_greater(v_exponent(x), -4096), 4096);
  const vec gap = y_exponent - x_exponent;
  const vec kept = v_lesser(v_greater(gap, -2 * ATAN2_BINADES), 2 * ATAN2_BINADES);
  const mask mirrored = v_lt(v_signed_bits(x), 0);
  const vec angle = unit(moderate_angle(v_scale(v_mantissa(y), kept), v_mantissa(x), mirrored));
  return v_copysign(v_scale(angle, v_select(mirrored, splat(0), v_lesser(gap - kept, 0))), y);
}
