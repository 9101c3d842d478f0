// The inverse circular functions, in radians and in half turns. asin.h and atan.h have their
// identities.
// dtypes: f32 f64
#define KERNEL_COST (LANE_BITS == 32 ? 20 : 55)
#include "asin.h"
#include "atan.h"
#include "kernels/staged.h"

INLINE vec in_radians(twofold angle) { return angle.hi + angle.lo; }

// scale * angle / pi, rounded once.
INLINE vec in_half_turns(twofold angle, lane scale) {
  const lane hi = half_turns_per_radian[0] * scale, lo = half_turns_per_radian[1] * scale;
  return v_fma(angle.hi, hi, v_fma(angle.lo, hi, angle.hi * lo));
}

// For an angle that may be tiny: the detour keeps its terms from underflowing.
INLINE vec small_in_half_turns(twofold angle) { return in_half_turns(angle, 0x1p64f) * 0x1p-64f; }

INLINE vec finish_asin(vec x, arcsine_argument r) {
  return v_xorsign(in_radians(arcsine(r, x)), x);
}
UNARY_STAGED(asin, reduce_arcsine, finish_asin)

INLINE vec finish_asinpi(vec x, arcsine_argument r) {
  return v_xorsign(small_in_half_turns(arcsine(r, x)), x);
}
UNARY_STAGED(asinpi, reduce_arcsine, finish_asinpi)

INLINE vec finish_acos(vec x, arcsine_argument r) {
  const arccosine_parts parts = arccosine(r, x, right_angle[0], right_angle[1] / right_angle[0]);
  return parts.base - in_radians(parts.arc);
}
UNARY_STAGED(acos, reduce_arcsine, finish_acos)

INLINE vec finish_acospi(vec x, arcsine_argument r) {
  const arccosine_parts parts = arccosine(r, x, 0.5f, 0);
  return parts.base - in_half_turns(parts.arc, 1);
}
UNARY_STAGED(acospi, reduce_arcsine, finish_acospi)

INLINE vec finish_atan(vec x, arctangent_argument r) {
  // float32 can afford to round atan(t) first.
  if (LANE_BITS == 32) return v_xorsign(r.angle + arctangent_tail(r.t, r.t), x);
  return v_xorsign(in_radians(arctangent(r, splat(-0.0))), x);
}
UNARY_STAGED(atan, reduce_arctangent, finish_atan)

INLINE vec finish_atanpi(vec x, arctangent_argument r) {
  return v_xorsign(small_in_half_turns(arctangent(r, splat(-0.0))), x);
}
UNARY_STAGED(atanpi, reduce_arctangent, finish_atanpi)

INLINE vec finish_atan2(direction r) { return r.factor * in_radians(arctangent(r.rotated, r.low)); }
BINARY_STAGED(atan2, reduce_direction, finish_atan2)

INLINE vec finish_atan2pi(direction r) {
  return r.factor * in_half_turns(arctangent(r.rotated, r.low), 1);
}
BINARY_STAGED(atan2pi, reduce_direction, finish_atan2pi)
