// Functions that look at a number's sign or class. Negation is `rsubc` from 0 for integers, and
// `xorc` with the sign bit for floats.
// dtypes: i8 i16 i32 i64 f16 bf16 f32 f64
#include "loop.h"

#if LW_IS_FLOAT(DTYPE)

// -1 or 1; +0 for either zero, and NaN for NaN.
INLINE vec sign(vec x) {
  return v_select(v_is_nan(x), x, v_select(v_eq(x, 0), 0, v_copysign(splat(1), x)));
}

INLINE vec heaviside(vec x, vec at_zero) {
  return v_select(v_eq(x, 0), at_zero, v_greater(splat(0), sign(x)));
}
BINARY(heaviside, heaviside, 2)

// The constants replace NaN, inf and -inf.
KERNEL(nan_to_num, 2, IN(DTYPE), OUT(DTYPE), CONSTANTS(DTYPE, DTYPE, DTYPE)) {
  const vec x = input(at, 0), infinity = splat(__builtin_inf());
  const vec replacement = v_select(v_is_nan(x), constant(at, 0),
                                   v_select(v_gt(x, 0), constant(at, 1), constant(at, 2)));
  output(at, 0, v_select(v_lt(v_abs(x), infinity), x, replacement));
}

#else

INLINE vec sign(vec x) { return v_from_mask(v_lt(x, 0)) - v_from_mask(v_gt(x, 0)); }

// The lowest number stays as it is.
INLINE vec magnitude(vec x) {
  if (LANE_BITS < 64) return v_greater(x, -x);
  const vec negative = v_from_mask(v_lt(x, 0));
  return (x ^ negative) - negative;
}
UNARY(abs, magnitude, 4)

#endif

UNARY(sign, sign, 4)
