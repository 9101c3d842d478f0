// pow, powr, pown and rootn: |x|^y = 2^(y log2 |x|), then each function's signs and special values.
// The logarithm's error grows with the result's exponent, to 0.25 ULP at the ends of the range.
// dtypes: f32 f64
#define KERNEL_COST (LANE_BITS == 32 ? 35 : 100)

#include "exp.h"
#include "kernels/loop.h"
#include "log_precise.h"
#include "pow_overflow.h"

#define NOT_A_NUMBER splat(__builtin_nan(""))

// ---- The magnitude ----

INLINE twofold normalised_log2(vec x) {
  const twofold log2 = log2_precise(x);
  return ordered_sum(log2.hi, log2.lo);
}

// 2^(y log2), unless that is `far`: near overflow or underflow, or with an operand that is special.
// `y_lo` is null for an exponent of one part.
INLINE vec power_near(twofold log2, vec y, const vec *y_lo, mask *far) {
  const lane rounder = LANE_ROUNDER / 8;
  const vec sum = v_fma(y, log2.hi, rounder), k = sum - rounder;
  *far = v_not_lt(v_abs(k), BASE_2.near);
  vec r = v_fms(y, log2.hi, k);
  r = y_lo ? r + v_fma(y, log2.lo, *y_lo * log2.hi) : v_fma(y, log2.lo, r);
  return exp_join_near(exp_expand(v_bits(sum), r, BASE_2));
}

// Makes `power`, which is 2^z, infinite exactly where it should be.
INLINE vec settle_overflow(vec power, vec x, twofold y, twofold z) {
  const lane ulp = 1 / (log_of_2[0] * (1ULL << LANE_DIGITS));
  const vec distance = v_abs((z.hi - OVERFLOW_EXPONENT) + z.lo + ulp / 2);
  const lane doubt = 0.4 * ulp;
  if (!UNLIKELY(v_any(v_lt(distance, doubt)))) return power;
  for (size_t i = 0; i < LANES_OF(vec); i++) {
    if (distance[i] < doubt) {
      power[i] = power_overflows(x[i], y.hi[i], y.lo[i]) ? LANE_INFINITY : LANE_MAX;
    }
  }
  return power;
}

// |x|^y for any operands. NaN where y log2 |x| is 0 times infinity.
OUT_OF_LINE vec power_far(vec x, vec y_hi, vec y_lo, vec log2_hi, vec log2_lo) {
  const twofold y = {y_hi, y_lo};
  const twofold log2 = {v_select(v_is_nan(log2_hi), v_exponent(x), log2_hi), log2_lo};
  const twofold z = twofold_product(y, log2);
  return settle_overflow(exp_twofold(z, BASE_2), x, y, z);
}

INLINE vec power_anywhere(vec near, mask far, vec x, twofold y, twofold log2) {
  if (!v_any(far)) return near;
  return v_select(far, power_far(x, y.hi, y.lo, log2.hi, log2.lo), near);
}

// ---- Exponents that are floats ----

INLINE vec pow_body(vec x, vec y) {
  mask far;
  const twofold log2 = normalised_log2(x);
  vec power = power_near(log2, y, NULL, &far);
  if (!UNLIKELY(v_any((mask)(far | v_lt(x, 0))))) return power;

  if (v_any(far)) {
    power = power_anywhere(power, far, x, (twofold){y, {0}}, log2);
    const mask unit = v_eq(y, 0) | v_eq(x, 1) | (v_eq(x, -1) & v_eq(v_abs(y), LANE_INFINITY));
    power = v_select(unit, splat(1), power);
  }
  const mask odd = v_eq(v_fnma(v_floor(y * (lane)0.5), 2, y), 1) & v_eq(v_floor(y), y);
  const mask complex = v_lt(x, 0) & v_gt(x, -LANE_INFINITY) & v_ne(v_floor(y), y);
  return v_select(complex, NOT_A_NUMBER, v_select(odd, v_xorsign(power, x), power));
}
BINARY(pow, pow_body, 1)

INLINE vec powr_body(vec x, vec y) {
  mask far;
  const twofold log2 = normalised_log2(x);
  const vec power = power_near(log2, y, NULL, &far);
  const mask negative = v_lt(x, 0);
  if (!UNLIKELY(v_any((mask)(far | negative)))) return power;
  return v_select(negative, NOT_A_NUMBER, power_anywhere(power, far, x, (twofold){y, {0}}, log2));
}
BINARY(powr, powr_body, 1)

// ---- Exponents that are int64 ----

typedef struct {
  twofold value;
  vu low_bits;
} integer;

#if LANE_BITS == 32
// Exact up to 2^31 in size. Beyond, every power has left the range and every root is next to 1.
INLINE integer input_integer(position at, int k) {
  const vu64 first = load_at(vu64, low_half(at), k, 8), second = load_at(vu64, high_half(at), k, 8);
  const vi low = v_narrow((vi64)first, (vi64)second);
  const vi high = v_narrow((vi64)(first >> 32), (vi64)(second >> 32));
  const vec carried = v_to_float(high) - v_to_float(low >> 31);
  const vec head = v_fma(carried, 0x1p32f, v_to_float(low & ~0xff));
  return (integer){ordered_sum(head, v_to_float(low & 0xff)), (vu)low};
}
#else
// Exact. Each half is read as the mantissa of a power of two, the upper one with its sign flipped.
INLINE integer input_integer(position at, int k) {
  const vu n = load_at(vu, at, k, 8);
  const vec upper = v_from_bits((n >> 32) ^ v_bits(splat(0x1p84 + 0x1p63))) - (0x1p84 + 0x1p63);
  const vec lower = v_from_bits((n & UINT32_MAX) | v_bits(splat(0x1p52))) - 0x1p52;
  return (integer){ordered_sum(upper, lower), n};
}
#endif

// x^y with the sign of x where n is odd, for y = n or 1 / n.
INLINE vec signed_power(vec x, twofold y, integer n, lane if_zero) {
  mask far;
  const twofold log2 = normalised_log2(x);
  vec power = power_near(log2, y.hi, &y.lo, &far);
  if (UNLIKELY(v_any(far))) {
    power = v_select(v_eq(n.value.hi, 0), if_zero, power_anywhere(power, far, x, y, log2));
  }
  return v_xorsign(power, v_from_bits(v_bits(x) & (n.low_bits << (LANE_BITS - 1))));
}

KERNEL(pown, 1, IN(DTYPE, LW_I64), OUT(DTYPE)) {
  const integer n = input_integer(at, 1);
  output(at, 0, signed_power(input(at, 0), n.value, n, 1));
}

KERNEL(rootn, 1, IN(DTYPE, LW_I64), OUT(DTYPE)) {
  const vec x = input(at, 0);
  const integer n = input_integer(at, 1);
  const vec inverse = 1 / n.value.hi;
  const vec rest = v_fnma(inverse, n.value.lo, v_fnma(inverse, n.value.hi, 1));
  const vec root = signed_power(x, (twofold){inverse, rest * inverse}, n, NOT_A_NUMBER[0]);
  output(at, 0, v_select(v_lt(x, 0) & v_eq(n.low_bits & 1, 0), NOT_A_NUMBER, root));
}
