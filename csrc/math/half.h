// What the math functions of float16 share. Their float32 lanes have 13 bits to spare, and hold any
// square or exponential that counts, so short polynomials and the plain formulas are enough.
#pragma once

#define KERNEL_COST 8
#include <math.h>

#include "fitted/half.h"
#include "format.h"
#include "kernels/read_ahead.h"

#define HALF(name) UNARY_READING_AHEAD(name, half_##name)

// Below this an odd function is its first term, and above it 1 + x keeps enough of x.
#define NEAR_ZERO 0x1p-7f
INLINE vec unless_near_zero(vec x, vec y) { return v_select(v_lt(v_abs(x), NEAR_ZERO), x, y); }

// NaN stays.
INLINE vec within(vec x, lane limit) { return v_lesser(splat(limit), v_greater(splat(-limit), x)); }

// power (1 + r slope), for a normal power of two and |r| <= 1/2.
typedef struct {
  vec power, r, slope;
} octaves;

// 2^(factor x)
INLINE octaves split_octaves(vec x, lane factor) {
  const lane rounder = LANE_ROUNDER + 127;
  const vec sum = v_fma(x, factor, rounder), k = sum - rounder, r = v_fms(x, factor, k);
  return (octaves){v_from_bits(v_bits(sum) << 23), r, v_polynomial(r, exp2_slope)};
}

// The same, stopped far beyond float16's range.
INLINE octaves bounded_octaves(vec x, lane factor) {
  return split_octaves(within(x, 60 / __builtin_fabsf(factor)), factor);
}

INLINE vec joined(octaves y) { return v_fma(y.power * y.r, y.slope, y.power); }
// Subtracting keeps the sign of a zero.
INLINE vec joined_less_one(octaves y) { return v_fms(y.power * y.r, y.slope, 1 - y.power); }

// With x = 2^e (1 + f), log2 x = e + f + (f^2 - f) bulge(f). The last term vanishes at both ends
// of an octave, so the error stays relative on both sides of x = 1.
INLINE vec half_log2(vec x) {
  const vec f = v_mantissa_or_nan(x) - 1;
  return v_fma(v_fms(f, f, f), v_polynomial(f, log2_bulge), v_exponent(x) + f);
}
INLINE vec half_log(vec x) { return half_log2(x) * (lane)M_LN2; }

INLINE vec half_log1p(vec x) {
  return v_select(v_lt(v_abs(x), NEAR_ZERO / 2), v_fnma(x / 2, x, x), half_log(1 + x));
}
