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

// asin |x| is a series up to 1/2, and pi/2 - acos |x| beyond.
// Worst error in float32: 0.723 ULP at 0x1.0f744ap-1;
//             in float64: 0.655 ULP at -0x1.000000cf4c0f5p-1.
INLINE vec finish_asin(vec x, arcsine_argument r) {
  return v_xorsign(in_radians(arcsine(r, x)), x);
}
UNARY_STAGED(asin, reduce_arcsine, finish_asin)

// asin(x) / pi.
// Worst error in float32: 0.812 ULP at 0x1.004794p-1;
//             in float64: 0.750 ULP at 0x1.79338fc6bea04p-1021.
INLINE vec finish_asinpi(vec x, arcsine_argument r) {
  return v_xorsign(small_in_half_turns(arcsine(r, x)), x);
}
UNARY_STAGED(asinpi, reduce_arcsine, finish_asinpi)

// acos(x) = base - arc, for a base of 0, pi/2 or pi.
// Worst error in float32: 0.787 ULP at -0x1.11776ep-1;
//             in float64: 0.772 ULP at -0x1.000000f3858aap-1.
INLINE vec finish_acos(vec x, arcsine_argument r) {
  const arccosine_parts parts = arccosine(r, x, right_angle[0], right_angle[1] / right_angle[0]);
  return parts.base - in_radians(parts.arc);
}
UNARY_STAGED(acos, reduce_arcsine, finish_acos)

// acos(x) / pi, whose base is exact.
// Worst error in float32: 0.832 ULP at -0x1.00a098p-1;
//             in float64: 0.806 ULP at -0x1.000309b073acfp-1.
INLINE vec finish_acospi(vec x, arcsine_argument r) {
  const arccosine_parts parts = arccosine(r, x, 0.5f, 0);
  return parts.base - in_half_turns(parts.arc, 1);
}
UNARY_STAGED(acospi, reduce_arcsine, finish_acospi)

// atan |x| = atan(c) + atan(t), |t| < 0.088.
// Worst error in float32: 0.911 ULP at 0x1.ec9fbcp-4;
//             in float64: 0.807 ULP at 0x1.ef654ba631903p-4.
INLINE vec finish_atan(vec x, arctangent_argument r) {
  // float32 can afford to round atan(t) first.
  if (LANE_BITS == 32) return v_xorsign(r.angle + arctangent_tail(r.t, r.t), x);
  return v_xorsign(in_radians(arctangent(r, splat(-0.0))), x);
}
UNARY_STAGED(atan, reduce_arctangent, finish_atan)

// atan(x) / pi.
// Worst error in float32: 0.835 ULP at 0x1.621644p-3;
//             in float64: 0.824 ULP at 0x1.619a5dfd4e93cp-3.
INLINE vec finish_atanpi(vec x, arctangent_argument r) {
  return v_xorsign(small_in_half_turns(arctangent(r, splat(-0.0))), x);
}
UNARY_STAGED(atanpi, reduce_arctangent, finish_atanpi)

// atan2(y, x) = +-atan |y / x|, or +-(pi - atan |y / x|) where x has its sign bit.
// Worst error in float32: 0.804 ULP at (-0x1.792102p+114, 0x1.872d44p+117);
//             in float64: 0.818 ULP at (-0x1.5cf81be4d4ccfp+204, 0x1.6869f0076f33dp+207).
INLINE vec finish_atan2(direction r) { return r.factor * in_radians(arctangent(r.rotated, r.low)); }
BINARY_STAGED(atan2, reduce_direction, finish_atan2)

// atan2(y, x) / pi.
// Worst error in float32: 0.869 ULP at (-0x1.fc84fep+93, 0x1.6d5506p+96);
//             in float64: 0.846 ULP at (-0x1.fffffff1a0801p-1, 0x1.71913d6d76dcap+2).
INLINE vec finish_atan2pi(direction r) {
  return r.factor * in_half_turns(arctangent(r.rotated, r.low), 1);
}
BINARY_STAGED(atan2pi, reduce_direction, finish_atan2pi)
