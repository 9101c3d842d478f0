// Integer arithmetic whose exact result is clamped to the dtype's range.
#pragma once

#include "element.h"

#if LW_IS_SIGNED(DTYPE)
#define LANE_MAX ((lane)(UINT64_MAX >> (65 - LANE_BITS)))
#define LANE_MIN ((lane)(-LANE_MAX - 1))

// Limiting `a` to where the result fits costs two instructions when `b` is a constant.
INLINE vec add_saturated(vec a, vec b) {
  return v_clamp(a, LANE_MIN - v_lesser(b, 0), LANE_MAX - v_greater(b, 0)) + b;
}
INLINE vec sub_saturated(vec a, vec b) {
  return v_clamp(a, LANE_MIN + v_greater(b, 0), LANE_MAX + v_lesser(b, 0)) - b;
}
#else
#define LANE_MAX ((lane)UINT64_MAX)
#define LANE_MIN ((lane)0)

INLINE vec add_saturated(vec a, vec b) { return v_lesser(a, ~b) + b; }
INLINE vec sub_saturated(vec a, vec b) { return v_greater(a, b) - b; }
#endif

#if defined(VECTOR_BYTES) && LANE_BITS < 64

#if DTYPE == LW_I8
typedef vi16 doubled;
#elif DTYPE == LW_U8
typedef vu16 doubled;
#elif DTYPE == LW_I16
typedef vi32 doubled;
#elif DTYPE == LW_U16
typedef vu32 doubled;
#elif DTYPE == LW_I32
typedef vi64 doubled;
#else
typedef vu64 doubled;
#endif

// The product of the upper halves of lanes twice as wide, where it cannot overflow.
INLINE doubled upper_product(doubled a, doubled b) {
  return v_clamp((a >> LANE_BITS) * (b >> LANE_BITS), LANE_MIN, LANE_MAX);
}

INLINE vec mul_saturated(vec a, vec b) {
  const doubled even = upper_product((doubled)a << LANE_BITS, (doubled)b << LANE_BITS);
  const doubled odd = upper_product((doubled)a, (doubled)b);
  return (vec)((even & (UINT32_MAX >> (32 - LANE_BITS))) | odd << LANE_BITS);
}

#else

INLINE lane mul_saturated_lane(lane a, lane b) {
  lane product;
  if (!__builtin_mul_overflow(a, b, &product)) return product;
  return (a > 0) == (b > 0) ? LANE_MAX : LANE_MIN;
}

INLINE vec mul_saturated(vec a, vec b) { return PER_LANE(vec, mul_saturated_lane(a[i], b[i])); }

#endif
