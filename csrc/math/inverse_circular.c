// The inverse circular functions, in radians and in half turns.
// dtypes: f32 f64
#define KERNEL_COST (LANE_BITS == 32 ? 22 : 60)
#include "asin.h"
#include "atan.h"
#include "kernels/loop.h"

INLINE vec asin_body(vec x) { return v_xorsign(in_radians(arcsine(x)), x); }
UNARY(asin, asin_body, 2)

INLINE vec asinpi_body(vec x) { return v_xorsign(in_half_turns(arcsine(x)), x); }
UNARY(asinpi, asinpi_body, 2)

INLINE vec acos_body(vec x) {
  const arccosine_parts parts = arccosine(x, right_angle[0], right_angle[1] / right_angle[0]);
  return parts.base - in_radians(parts.arc);
}
UNARY(acos, acos_body, 2)

INLINE vec acospi_body(vec x) {
  const arccosine_parts parts = arccosine(x, 0.5f, 0);
  return parts.base - scaled_half_turns(parts.arc, 1);
}
UNARY(acospi, acospi_body, 2)

INLINE vec atan_body(vec x) { return v_xorsign(in_radians(arctangent(x)), x); }
UNARY(atan, atan_body, 2)

INLINE vec atanpi_body(vec x) { return v_xorsign(in_half_turns(arctangent(x)), x); }
UNARY(atanpi, atanpi_body, 2)

OUT_OF_LINE vec atan2_extreme(vec y, vec x) { return extreme_angle(y, x, in_radians); }
INLINE vec atan2_body(vec y, vec x) {
  if (UNLIKELY(any_is_extreme(y, x))) return atan2_extreme(y, x);
  return v_copysign(in_radians(moderate_angle(v_abs(y), v_abs(x), v_lt(x, 0))), y);
}
BINARY(atan2, atan2_body, 1)

OUT_OF_LINE vec atan2pi_extreme(vec y, vec x) { return extreme_angle(y, x, in_half_turns); }
INLINE vec atan2pi_body(vec y, vec x) {
  if (UNLIKELY(any_is_extreme(y, x))) return atan2pi_extreme(y, x);
  return v_copysign(in_half_turns(moderate_angle(v_abs(y), v_abs(x), v_lt(x, 0))), y);
}
BINARY(atan2pi, atan2pi_body, 1)
