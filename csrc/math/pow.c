// pow, powr, pown and rootn: the signs and special values around the magnitude that pow.h gives.
// dtypes: f32 f64
#define KERNEL_COST (LANE_BITS == 32 ? 35 : 100)
#include "pow.h"

#include "kernels/three_stages.h"

// The stages reduce x, take its logarithm, and raise 2 to y times that.
#define POWER_KERNEL(name, second, third, exponent_type) \
  THREE_STAGE_KERNEL(name, log2_reduce_finely, second, third, IN(DTYPE, exponent_type), OUT(DTYPE))

#define NOT_A_NUMBER splat(__builtin_nan(""))

INLINE vec nan_if_negative(vec x, vec result) { return v_select(v_lt(x, 0), NOT_A_NUMBER, result); }

// ---- Exponents that are floats ----

INLINE twofold log2_of_base(UNUSED position at, log2_reduction x) { return rounded_log2(x); }

// The power of a negative x has its sign where y is odd, and is not real where y is a fraction.
INLINE vec with_sign_of_base(vec power, vec x, vec y) {
  const vec half = y * (lane)0.5;
  const vec whole = v_select(v_eq(v_floor(half), half), power, v_xorsign(power, x));
  const mask unreal = v_lt(x, 0) & v_gt(x, -LANE_INFINITY);
  return v_select(v_eq(v_floor(y), y), whole, v_select(unreal, NOT_A_NUMBER, power));
}

// pow(x, y) = +-|x|^y.
// Worst error in float32: 0.812 ULP at (0x1.01efc2p+0, -0x1.6b022cp+13);
//             in float64: 0.824 ULP at (-0x1.04210841915adp+0, -0x1.59e4p+15).
INLINE vec finish_pow(position at, twofold log2) {
  const vec x = input(at, 0), y = input(at, 1);
  if (!UNLIKELY(v_any(power_is_far_or_signed(log2, y, x)))) return power_near(log2, y);
  if (!v_any(power_is_far(log2, y))) return with_sign_of_base(power_near(log2, y), x, y);
  const mask one = v_eq(y, 0) | v_eq(x, 1) | (v_eq(x, -1) & v_eq(v_abs(y), LANE_INFINITY));
  return with_sign_of_base(v_select(one, splat(1), power_anywhere(log2, y, x, splat(0))), x, y);
}
POWER_KERNEL(pow, log2_of_base, finish_pow, DTYPE)

// powr(x, y) = 2^(y log2 x). Every NaN but that of x < 0 comes from the formula itself.
// Worst error in float32: 0.814 ULP at (0x1.fcbc28p-1, 0x1.aad8d8p+13);
//             in float64: 0.806 ULP at (0x1.00000003b9125p+0, -0x1.7c9679ae87a17p+39).
INLINE vec finish_powr(position at, twofold log2) {
  const vec x = input(at, 0), y = input(at, 1);
  if (!UNLIKELY(v_any(power_is_far_or_signed(log2, y, x)))) return power_near(log2, y);
  return nan_if_negative(x, power_anywhere(log2, y, x, splat(0)));
}
POWER_KERNEL(powr, log2_of_base, finish_powr, DTYPE)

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

// A power with the exponent y (1 + y_error), which is n or 1 / n. `log2` has the second factor.
typedef struct {
  twofold log2;
  vec y;
  vu low_bits;
} integer_power;

INLINE integer_power with_exponent(log2_reduction x, vec y, vec y_error, integer n) {
  const twofold log2 = rounded_log2(x);
  return (integer_power){{log2.hi, v_fma(log2.hi, y_error, log2.lo)}, y, n.low_bits};
}

INLINE integer_power prepare_pown(position at, log2_reduction x) {
  const integer n = input_integer(at, 1);
  return with_exponent(x, n.value, n.error, n);
}

// pown(x, n) = |x|^n, with the sign of x for odd n.
// Worst error in float32: 0.794 ULP at (-0x1.00a72cp+0, -34299);
//             in float64: 0.795 ULP at (0x1.22fb51cf038dep+1022, -1).
INLINE vec finish_pown(position at, integer_power p) {
  const vec x = input(at, 0), sign = v_from_bits(v_bits(x) & (p.low_bits << (LANE_BITS - 1)));
  if (!UNLIKELY(v_any(power_is_far(p.log2, p.y)))) return v_xorsign(power_near(p.log2, p.y), sign);
  const vec power = power_anywhere(p.log2, p.y, x, input_integer(at, 1).error);
  return v_select(v_eq(p.y, 0), splat(1), v_xorsign(power, sign));
}
POWER_KERNEL(pown, prepare_pown, finish_pown, LW_I64)

INLINE integer_power prepare_rootn(position at, log2_reduction x) {
  const integer n = input_integer(at, 1);
  const vec y = 1 / n.value;
  return with_exponent(x, y, v_fnma(y, n.value, 1) - n.error, n);
}

INLINE vec with_sign_of_radicand(vec root, vec x, vu n) {
  return v_select(v_has_bits(n, 1), v_xorsign(root, x), nan_if_negative(x, root));
}

// rootn(x, n) = |x|^(1/n), with the sign of x for odd n.
// Worst error in float32: 0.778 ULP at (-0x1.3a936ap+126, -1);
//             in float64: 0.775 ULP at (0x1.736008790cdfdp+1022, -1).
INLINE vec finish_rootn(position at, integer_power p) {
  const vec x = input(at, 0);
  if (!UNLIKELY(v_any(power_is_far(p.log2, p.y)))) {
    return with_sign_of_radicand(power_near(p.log2, p.y), x, p.low_bits);
  }
  // Only n = 1 and -1 come near overflow, and their y is exact.
  const vec root = power_anywhere(p.log2, p.y, x, splat(0));
  return v_select(v_eq(p.y, LANE_INFINITY), NOT_A_NUMBER,
                  with_sign_of_radicand(root, x, p.low_bits));
}
POWER_KERNEL(rootn, prepare_rootn, finish_rootn, LW_I64)

// ---- `power` with one exponent for all. NumPy takes the same short cuts. ----

#define SHORT_CUT(name, result)          \
  INLINE void step_##name(position at) { \
    const vec x UNUSED = input(at, 0);   \
    output(at, 0, result);               \
  }                                      \
  LOOP(name, step_##name, 4)
SHORT_CUT(to_minus_one, 1 / x)
SHORT_CUT(to_zero, splat(1))
SHORT_CUT(to_half_power, v_sqrt(x))
SHORT_CUT(to_one, x)
SHORT_CUT(to_two, (x) * (x))

static void to_any_power(size_t n, const lw_args *shared) {
  enum { RUN = 1024 };
  vec exponents[RUN / STEP_LANES];
  for (size_t v = 0; v < RUN / STEP_LANES && v * STEP_LANES < n; v++) {
    exponents[v] = constant((position){shared, 0, 0}, 0);
  }
  for (size_t i = 0; i < n; i += RUN) {
    const lw_args args = {.input = {(const char *)shared->input[0] + i * ELEMENT_SIZE, exponents},
                          .output = {(char *)shared->output[0] + i * ELEMENT_SIZE}};
    SYMBOL(pow)(n - i < RUN ? n - i : RUN, &args);
  }
}

static void SYMBOL(powerc)(size_t n, const lw_args *args) {
  const lane y = constant((position){args, 0, 0}, 0)[0];
  const lw_kernel_fn loop = y == 2     ? to_two
                            : y == 0.5 ? to_half_power
                            : y == -1  ? to_minus_one
                            : y == 1   ? to_one
                            : y == 0   ? to_zero
                                       : to_any_power;
  loop(n, args);
}
REGISTER(powerc, UNROLL(4) * STEP_LANES, IN(DTYPE), OUT(DTYPE), CONSTANTS(DTYPE))
