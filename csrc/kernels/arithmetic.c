// Arithmetic on two arrays, or on an array and a constant: plain, and clamped in the same pass.
// dtypes: u8 i8 u16 i16 u32 i32 u64 i64 f16 bf16 f32 f64
#include "loop.h"

INLINE vec add(vec a, vec b) { return a + b; }
INLINE vec sub(vec a, vec b) { return a - b; }
INLINE vec mul(vec a, vec b) { return a * b; }
INLINE vec min(vec a, vec b) { return v_minimum(a, b); }
INLINE vec max(vec a, vec b) { return v_maximum(a, b); }

INLINE vec sqrdiff(vec a, vec b) {
#if IS_HALF
  const vec difference = from_half(to_half(a - b));
#else
  const vec difference = a - b;
#endif
  return difference * difference;
}

// What is clamped: a float's plain result, an integer's exact one.
#if LW_IS_FLOAT(DTYPE)
#define UNWRAPPED(op) op
INLINE vec quotient(vec a, vec b) { return a / b; }
#else
#include "saturate.h"
#define UNWRAPPED(op) op##_saturated
#define min_saturated min
#define max_saturated max
INLINE vec sqrdiff_saturated(vec a, vec b) {
  const vec distance = sub_saturated(max(a, b), min(a, b));
  return mul_saturated(distance, distance);
}
#endif

#define ARRAYS(name, op)                                                            \
  BINARY(name, op, 4)                                                               \
  KERNEL(name##_minmax, 4, IN(DTYPE, DTYPE), OUT(DTYPE), CONSTANTS(DTYPE, DTYPE)) { \
    const vec result = UNWRAPPED(op)(input(at, 0), input(at, 1));                   \
    output(at, 0, v_clamp(result, constant(at, 0), constant(at, 1)));               \
  }

// `a` and `b` say which operand is the array and which the constant.
#define WITH_CONSTANT(name, op, a, b)                                               \
  KERNEL(name, 4, IN(DTYPE), OUT(DTYPE), CONSTANTS(DTYPE)) {                        \
    output(at, 0, op(a(at, 0), b(at, 0)));                                          \
  }                                                                                 \
  KERNEL(name##_minmax, 4, IN(DTYPE), OUT(DTYPE), CONSTANTS(DTYPE, DTYPE, DTYPE)) { \
    const vec result = UNWRAPPED(op)(a(at, 0), b(at, 0));                           \
    output(at, 0, v_clamp(result, constant(at, 1), constant(at, 2)));               \
  }

// The names are the planner's key: NAME, NAMEc and, where the order matters, rNAMEc.
#define COMMUTATIVE(name, op) ARRAYS(name, op) WITH_CONSTANT(name##c, op, input, constant)
#define ORDERED(name, op) COMMUTATIVE(name, op) WITH_CONSTANT(r##name##c, op, constant, input)

COMMUTATIVE(add, add)
ORDERED(sub, sub)
COMMUTATIVE(mul, mul)
COMMUTATIVE(min, min)
COMMUTATIVE(max, max)
COMMUTATIVE(sqrdiff, sqrdiff)
#if LW_IS_FLOAT(DTYPE)
ORDERED(div, quotient)
#endif

KERNEL(clamp, 4, IN(DTYPE), OUT(DTYPE), CONSTANTS(DTYPE, DTYPE)) {
  output(at, 0, v_clamp(input(at, 0), constant(at, 0), constant(at, 1)));
}
