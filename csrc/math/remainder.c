// x - n y for a whole n near x / y. C's remainders are exact: the result is a multiple of the finer
// operand's spacing and no larger than that operand, so one fused multiply-add gives it.
// dtypes: f32 f64
#define KERNEL_COST (LANE_BITS == 32 ? 12 : 24)
#include "format.h"
#include "kernels/loop.h"

enum { QUOTIENT_BITS = 7 };  // what remquo reports

// Below this, a rounded quotient still tells the halves between whole numbers.
static const lane huge_ratio = 1ULL << (LANE_DIGITS - 1);

// x modulo 2^QUOTIENT_BITS y where `huge`, and x elsewhere. This is long division of the mantissas,
// with digits so short that the reciprocal misjudges one by at most 1/4, and `rest` stays below 2.
OUT_OF_LINE vec shrink(vec x, vec y, mask huge) {
  const vec divisor = v_mantissa(y), inverse = 1 / divisor;
  const vec last_place = v_exponent(y) + QUOTIENT_BITS, places = v_exponent(x) - last_place;
  const mask wanted = huge & v_lt(places, LANE_INFINITY);
  vec rest = v_mantissa(x), places_left = v_select(wanted, places, 0);
  while (v_any(v_gt(places_left, 0))) {
    const vec step = v_lesser(places_left, LANE_DIGITS - 4), base = v_scale(splat(1), step);
    const vec digit = v_fma(rest, base * inverse, LANE_ROUNDER) - LANE_ROUNDER;
    rest = v_fnma(digit, divisor, rest * base);
    places_left -= step;
  }
  rest = v_select(v_lt(rest, 0), rest + divisor, rest);
  return v_select(wanted, v_scale(rest, v_select(wanted, last_place, 0)), x);
}

// Magnitudes with the same remainder and low quotient bits, and a ratio that is not huge unless it
// is invalid.
typedef struct {
  vec dividend, divisor, ratio;
} division;

INLINE division divide(vec x, vec y) {
  division d = {v_abs(x), v_abs(y), v_abs(x) / v_abs(y)};
  const mask huge = v_ge(d.ratio, huge_ratio);
  if (UNLIKELY(v_any(huge))) {
    d.dividend = shrink(d.dividend, d.divisor, huge);
    d.ratio = d.dividend / d.divisor;
  }
  return d;
}

// An infinite divisor has a quotient of 0, and the product must be 0 too.
INLINE vec rest_after(division d, vec quotient) {
  return v_fnma(quotient, v_lesser(d.divisor, LANE_MAX), d.dividend);
}

// The ratio may have been rounded up to a whole number, one too many.
INLINE vec truncated_remainder(vec x, vec y) {
  const division d = divide(x, y);
  const vec rest = rest_after(d, v_trunc(d.ratio));
  return v_xorsign(v_select(v_lt(rest, 0), rest + d.divisor, rest), x);
}

// The ratio may have been rounded to a tie, and that broken the wrong way.
INLINE vec nearest_remainder(vec x, vec y, vec *quotient) {
  const division d = divide(x, y);
  const vec guess = v_rint(d.ratio), rest = rest_after(d, guess);
  const mask missed = v_gt(v_abs(rest + rest), d.divisor);
  *quotient = v_select(missed, guess + v_copysign(splat(1), rest), guess);
  return v_xorsign(v_select(missed, rest - v_copysign(d.divisor, rest), rest), x);
}

// Python's division, in the steps that NumPy takes, since they round. The remainder has the sign of
// y, and the quotient is the whole number nearest to (x - remainder) / y.
INLINE mask has_other_sign(vec rest, vec y) { return v_lt(v_xorsign(rest, y), 0); }

INLINE vec floored_remainder(vec rest, vec y) {
  return v_copysign(v_select(has_other_sign(rest, y), rest + y, rest), y);
}

INLINE vec floored_quotient(vec x, vec y, vec rest) {
  const vec ratio = (x - rest) / y, near = v_select(has_other_sign(rest, y), ratio - 1, ratio);
  const vec below = v_floor(near), whole = v_select(v_gt(near - below, 0.5f), below + 1, below);
  const vec sign = v_xorsign(x, y);
  return v_select(v_eq(y, 0), sign * LANE_INFINITY, v_copysign(whole, sign));
}

BINARY(fmod, truncated_remainder, 2)

KERNEL(remainder, 2, IN(DTYPE, DTYPE), OUT(DTYPE)) {
  const vec y = input(at, 1);
  output(at, 0, floored_remainder(truncated_remainder(input(at, 0), y), y));
}

KERNEL(floor_divide, 1, IN(DTYPE, DTYPE), OUT(DTYPE)) {
  const vec x = input(at, 0), y = input(at, 1);
  output(at, 0, floored_quotient(x, y, truncated_remainder(x, y)));
}

KERNEL(divmod, 1, IN(DTYPE, DTYPE), OUT(DTYPE, DTYPE)) {
  const vec x = input(at, 0), y = input(at, 1), rest = truncated_remainder(x, y);
  output(at, 0, floored_quotient(x, y, rest));
  output(at, 1, floored_remainder(rest, y));
}

KERNEL(remainder_ieee, 2, IN(DTYPE, DTYPE), OUT(DTYPE)) {
  vec quotient;
  output(at, 0, nearest_remainder(input(at, 0), input(at, 1), &quotient));
}

KERNEL(remquo, 1, IN(DTYPE, DTYPE), OUT(DTYPE, LW_I32)) {
  const vec x = input(at, 0), y = input(at, 1);
  vec quotient;
  const vec rest = nearest_remainder(x, y, &quotient);
  const vi low_bits = v_signed_bits(quotient + huge_ratio) & ((1 << QUOTIENT_BITS) - 1);
  const mask negative = v_lt(v_signed_bits(x) ^ v_signed_bits(y), 0);
  output(at, 0, rest);
  output_i32(at, 1, v_select(v_is_nan(rest), 0, v_select(negative, -low_bits, low_bits)));
}
