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

#if defined(VECTOR_BYTES) && LANE_BITS < 32

#if DTYPE == LW_I8
typedef vi16 doubled;
#elif DTYPE == LW_U8
typedef vu16 doubled;
#elif DTYPE == LW_I16
typedef vi32 doubled;
#else
typedef vu32 doubled;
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

#elif defined(VECTOR_BYTES) && LANE_BITS == 32

// A product in floats tells an overflow, except near the limit. There the top bit of the wrapped
// product does.
INLINE vec mul_saturated(vec a, vec b) {
  const vec wrapped = a * b;
  const vf32 rough = v_to_float(a) * v_to_float(b), size = v_abs(rough);
  const vi32 top = LW_IS_SIGNED(DTYPE) ? (vi32)wrapped ^ (vi32)rough : ~(vi32)wrapped;
  const mask overflows =
      v_gt(size, 1.25f * (float)LANE_MAX) | (v_gt(size, 0.75f * (float)LANE_MAX) & v_lt(top, 0));
  return v_select(overflows, LANE_MAX ^ (vec)((vi32)rough >> 31), wrapped);
}

#else

INLINE lane mul_saturated_lane(lane a, lane b) {
  lane product;
  if (!__builtin_mul_overflow(a, b, &product)) return product;
  return (a > 0) == (b > 0) ? LANE_MAX : LANE_MIN;
}

INLINE vec mul_saturated(vec a, vec b) { return PER_LANE(vec, mul_saturated_lane(a[i], b[i])); }

#endif
