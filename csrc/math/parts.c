// A float's exponent and mantissa, taken apart and put together. All are correctly rounded.
// dtypes: f32 f64
#include "format.h"
#include "kernels/loop.h"

// Exponents pass through float32 lanes, which every variant converts in one instruction. An
// exponent too large for them to hold is far past the point where its value matters.
#if LANE_BITS == 32
INLINE vf32 to_float32(vec x) { return x; }
INLINE vec from_float32(vf32 x) { return x; }
#else
INLINE vf32 to_float32(vec x) { return v_narrow(x, x); }
INLINE vec from_float32(vf32 x) { return v_widen_lo(x); }
#endif

KERNEL(frexp, 2, IN(DTYPE), OUT(DTYPE, LW_I32)) {
  const vec x = input(at, 0), exponent = v_exponent(x);
  const mask ordinary = v_lt(v_abs(exponent), LANE_INFINITY);
  output(at, 0, v_select(ordinary, v_copysign(v_mantissa(x) / 2, x), x));
  store_at(at, 1, v_to_int(to_float32(v_select(ordinary, exponent + 1, 0))), 4);
}

KERNEL(ldexp, 2, IN(DTYPE, LW_I32), OUT(DTYPE)) {
  output(at, 0, v_scale(input(at, 0), from_float32(v_to_float(load_at(vi32, at, 1, 4)))));
}

KERNEL(ilogb, 2, IN(DTYPE), OUT(LW_I32)) {
  const vf32 exponent = to_float32(v_exponent(input(at, 0)));
  const vi32 finite = v_to_int(v_greater(exponent, (float)INT32_MIN));
  store_at(at, 0, v_select(v_lt(exponent, FLT_MAX), finite, INT32_MAX), 4);
}

UNARY(logb, v_exponent, 2)
