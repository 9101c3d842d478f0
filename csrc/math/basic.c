// Functions of a few instructions, too cheap to pay for a separate pass that converts 16-bit
// floats. All but rsqrt and the conversions of angles are correctly rounded.
// dtypes: f16 bf16 f32 f64
#include "format.h"
#include "kernels/loop.h"
#include "twofold.h"

// ---- To whole numbers ----

// Adding exactly 0.5 would carry the number just below 0.5 up to 1.
INLINE vec round_away(vec x) {
  return v_trunc(x + v_copysign(splat(BELOW_ONE(LANE_DIGITS) / 2), x));
}

UNARY(ceil, v_ceil, 4)
UNARY(floor, v_floor, 4)
UNARY(trunc, v_trunc, 4)
UNARY(rint, v_rint, 4)
UNARY(round_away, round_away, 4)

KERNEL(modf, 2, IN(DTYPE), OUT(DTYPE, DTYPE)) {
  const vec x = input(at, 0), whole = v_trunc(x);
  output(at, 0, v_copysign(v_select(v_eq(x, whole), 0, x - whole), x));
  output(at, 1, whole);
}

KERNEL(fract, 2, IN(DTYPE), OUT(DTYPE, DTYPE)) {
  const vec x = input(at, 0), whole = v_floor(x);
  const vec fraction = v_lesser(splat(BELOW_ONE(ELEMENT_DIGITS)), x - whole);
  const mask zero_or_infinite = v_eq(x + x, x);
  output(at, 0, v_select(zero_or_infinite, v_copysign(splat(0), x), fraction));
  output(at, 1, whole);
}

// ---- Choosing an operand ----

// Equal operands differ at most in the sign of zero, which `or` and `and` settle.
INLINE vec min_number(vec a, vec b) {
  const vec least = v_select(v_is_nan(b), a, v_lesser(a, b));
  return v_select(v_eq(a, b), v_from_bits(v_bits(a) | v_bits(b)), least);
}
INLINE vec max_number(vec a, vec b) {
  const vec most = v_select(v_is_nan(b), a, v_greater(a, b));
  return v_select(v_eq(a, b), v_from_bits(v_bits(a) & v_bits(b)), most);
}

INLINE vec min_magnitude(vec a, vec b) {
  const vec tie = min_number(a, b);
  return v_select(v_lt(v_abs(a), v_abs(b)), a, v_select(v_gt(v_abs(a), v_abs(b)), b, tie));
}
INLINE vec max_magnitude(vec a, vec b) {
  const vec tie = max_number(a, b);
  return v_select(v_gt(v_abs(a), v_abs(b)), a, v_select(v_lt(v_abs(a), v_abs(b)), b, tie));
}

BINARY(fmin, min_number, 2)
BINARY(fmax, max_number, 2)
BINARY(minmag, min_magnitude, 1)
BINARY(maxmag, max_magnitude, 1)

// ---- Arithmetic ----

INLINE vec positive_difference(vec a, vec b) { return v_select(v_le(a, b), 0, a - b); }
BINARY(fdim, positive_difference, 2)

#if IS_HALF
// Rounded to odd, so that rounding again to 16 bits is as good as rounding once. Where the product
// is inexact in float32 it is too small to bring the sum near a tie; where it overflows, any finite
// sum is exact and `lost` is NaN.
INLINE vec multiply_add(vec a, vec b, vec c) {
  const vec sum = v_fma(a, b, c), lost = two_sum(a * b, c).lo;
  const vu toward_zero = v_bits(sum) - ((v_bits(sum) ^ v_bits(lost)) >> 31);
  return v_select(v_gt(v_abs(lost), 0), v_from_bits(toward_zero | 1), sum);
}
#else
#define multiply_add v_fma
#endif

KERNEL(fma, 2, IN(DTYPE, DTYPE, DTYPE), OUT(DTYPE)) {
  output(at, 0, multiply_add(input(at, 0), input(at, 1), input(at, 2)));
}

// These factors happen to lie so near a float that one product is within 0.82 ULP.
INLINE vec to_radians(vec x) { return x * (lane)0.017453292519943295769; }
INLINE vec to_degrees(vec x) { return x * (lane)57.295779513082320877; }
UNARY(deg2rad, to_radians, 4)
UNARY(rad2deg, to_degrees, 4)

UNARY(sqrt, v_sqrt, 2)

#if IS_HALF
// Rounding twice in float32 first adds under 2^-12 ULP, so these need none of root.c's care.
INLINE vec inverse_root(vec x) { return 1 / v_sqrt(x); }
UNARY(rsqrt, inverse_root, 2)
#endif
