// pow, powr, pown and rootn: the signs and special values around the magnitude that pow.h gives.
// dtypes: f32 f64
#define KERNEL_COST (LANE_BITS == 32 ? 35 : 100)
#include "pow.h"

#include "kernels/staged.h"

// The logarithm is the first stage, and the rest is the body that follows.
#define POWER_KERNEL(name, exponent_type) \
  typedef twofold started_##name; \
  INLINE twofold first_stage_##name(position at) { return rounded_log2(input(at, 0)); } \
  INLINE vec finish_##name(position at, twofold log2); \
  INLINE void second_stage_##name(position at, twofold log2) { output(at, 0, finish_##name(at, log2)); } \
  STAGED_KERNEL(name, IN(DTYPE, exponent_type), OUT(DTYPE)) \
  INLINE vec finish_##name(position at, twofold log2)

// ---- Exponents that are floats ----

// The power of a negative x has its sign where y is odd, and is not real where y is a fraction.
INLINE vec with_sign_of_base(vec power, vec x, vec y) {
  const vec half = y * (lane)0.5;
  const vec whole = v_select(v_eq(v_floor(half), half), power, v_xorsign(power, x));
  const mask unreal = v_lt(x, 0) & v_gt(x, -LANE_INFINITY);
  return v_select(v_eq(v_floor(y), y), whole, v_select(unreal, NOT_A_NUMBER, power));
}

POWER_KERNEL(pow, DTYPE) {
  const vec x = input(at, 0), y = input(at, 1);
  if (!UNLIKELY(v_any(power_is_far_or_signed(log2, y, x)))) return power_near(log2, y);
  if (!v_any(power_is_far(log2, y))) return with_sign_of_base(power_near(log2, y), x, y);
  const mask one = v_eq(y, 0) | v_eq(x, 1) | (v_eq(x, -1) & v_eq(v_abs(y), LANE_INFINITY));
  return with_sign_of_base(v_select(one, splat(1), power_anywhere(log2, y, x, splat(0))), x, y);
}

POWER_KERNEL(powr, DTYPE) {
  const vec x = input(at, 0), y = input(at, 1);
  if (!UNLIKELY(v_any(power_is_far_or_signed(log2, y, x)))) return power_near(log2, y);
  return nan_if_negative(x, power_anywhere(log2, y, x, splat(0)));
}

// ---- Exponents that are int64 ----

// n = value (1 + error).
typedef struct {
  vec value, error;
  vu low_bits;
} integer;

// Integers too large for LANE_ROUNDER. Split at bit 11, both parts are exact as doubles.
OUT_OF_LINE void convert_large(const char *from, size_t count, vec *value, vec *error) {
  for (size_t i = 0; i < count; i++) {
    int64_t n;
    memcpy(&n, from + i * sizeof n, sizeof n);
    const double nearest = (*value)[i] = (lane)n;
    (*error)[i] = n == 0 ? 0 : ((double)(n & ~0x7ff) - nearest + (double)(n & 0x7ff)) / nearest;
  }
}

INLINE integer input_integer(position at, int k) {
  const uint64_t limit = 1ULL << (LANE_DIGITS - 2);
#if LANE_BITS == 32
  const vu64 first = load_at(vu64, low_half(at), k, 8), second = load_at(vu64, high_half(at), k, 8);
  const vu low_bits = (vu)v_narrow((vi64)first, (vi64)second);
  const vu64 sizes = (first + limit) | (second + limit);
#else
  const vu low_bits = load_at(vu, at, k, 8), sizes = low_bits + limit;
#endif
  const vec small = v_from_bits(low_bits + v_bits(splat(LANE_ROUNDER))) - LANE_ROUNDER;
  if (!UNLIKELY(v_any(v_has_bits(sizes, -2 * limit)))) return (integer){small, {0}, low_bits};
  vec value = small, error = {0};
  convert_large((const char *)at.args->input[k] + at.index * 8, at.count, &value, &error);
  return (integer){value, error, low_bits};
}

// x to the power y (1 + y_error), which is n or 1 / n. It has the sign of x where n is odd.
INLINE vec signed_power(twofold log2, vec y, vec x, vec y_error, integer n, vec if_n_is_0) {
  log2.lo = v_fma(log2.hi, y_error, log2.lo);
  const vec power = UNLIKELY(v_any(power_is_far(log2, y)))
                        ? v_select(v_eq(n.value, 0), if_n_is_0, power_anywhere(log2, y, x, y_error))
                        : power_near(log2, y);
  return v_xorsign(power, v_from_bits(v_bits(x) & (n.low_bits << (LANE_BITS - 1))));
}

POWER_KERNEL(pown, LW_I64) {
  const integer n = input_integer(at, 1);
  return signed_power(log2, n.value, input(at, 0), n.error, n, splat(1));
}

POWER_KERNEL(rootn, LW_I64) {
  const vec x = input(at, 0);
  const integer n = input_integer(at, 1);
  const vec y = 1 / n.value, error = v_fnma(y, n.value, 1) - n.error;
  const vec root = signed_power(log2, y, x, error, n, NOT_A_NUMBER);
  return v_select(v_has_bits(n.low_bits, 1), root, nan_if_negative(x, root));
}
