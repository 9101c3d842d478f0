// The core of every exponential: b^x = 2^(n/8) b^r, with n whole and b^r within 2^(1/16) of 1.
// A table of eight powers is one permute on avx2.
#pragma once

#include "fitted/exp.h"
#include "format.h"
#include "twofold.h"

typedef struct {
  lane log2;           // log2(b)
  const lane *octave;  // its inverse, in two parts
  lane near;           // b^x and b^-x are normal up to here
  const lane *slope;   // the polynomial for (b^r - 1) / r
} exp_base;

#define EXP_BASE(b) \
  ((exp_base){base_##b##_log2, base_##b##_octave, base_##b##_near, base_##b##_slope})
#define BASE_E EXP_BASE(e)
#define BASE_2 EXP_BASE(2)
#define BASE_10 EXP_BASE(10)

// 2^(n/8) (1 + excess). Only the low bits of `n` count, as a signed number.
typedef struct {
  vu n;
  vec excess;
} exp_parts;

// Adding this rounds to eighths, and leaves their count in the low bits.
#define EIGHTHS_ROUNDER (LANE_ROUNDER / 8)

// x log2(b) to the nearest eighth: as a float, and as a count of eighths in the low bits of `n`.
INLINE vec nearest_eighth(vec x, exp_base base, vu *n) {
  const vec sum = base.log2 == 1 ? x + EIGHTHS_ROUNDER : v_fma(x, base.log2, EIGHTHS_ROUNDER);
  *n = v_bits(sum);
  return sum - EIGHTHS_ROUNDER;
}

// r = x - k log_b(2). The first step is exact.
INLINE vec less_octaves(vec x, vec k, exp_base base) {
  if (base.log2 == 1) return x - k;
  return v_fnma(k, base.octave[1], v_fnma(k, base.octave[0], x));
}

// 2^(n/8) b^r. `excess` is at most 0.045, so its rounding errors cost the result under 0.2 ULP.
INLINE exp_parts exp_expand(vu n, vec r, exp_base base) {
  const vec slope = FOR_FLOAT(polynomial, r)(r, base.slope, sizeof base_e_slope / sizeof(lane));
  return (exp_parts){n, v_fma(r, slope, v_lookup(exp_power_errors, n))};
}

// b^x, for |x| up to twice base.near.
INLINE exp_parts exp_split(vec x, exp_base base) {
  vu n;
  const vec k = nearest_eighth(x, base, &n);
  return exp_expand(n, less_octaves(x, k, base), base);
}

// Likewise b^(x.hi + x.lo), for |x.lo log2(b)| up to 2^-12.
INLINE exp_parts exp_split_twofold(twofold x, exp_base base) {
  vu n;
  const vec k = nearest_eighth(x.hi, base, &n);
  return exp_expand(n, less_octaves(x.hi, k, base) + x.lo, base);
}

// n / 8, lined up with a float's exponent. Its fraction spills into the mantissa, which the tables
// of powers allow for: entry j lacks j / 8 there.
INLINE vu exponent_step(vu n) { return n << (LANE_DIGITS - 4); }
#define power_from(table, n) v_from_bits(v_bits(v_lookup(table, n)) + exponent_step(n))

// The value, where it is normal.
INLINE vec exp_join_near(exp_parts parts) {
  const vec power = power_from(exp_powers, parts.n);
  return v_fma(power, parts.excess, power);
}

// y 2^e, for y > 0 and a normal 2^e, given e in the exponent's place. A subnormal product takes
// several times as long, so it is made on top of the least normal number, which its bits then lose.
INLINE vec scale_smoothly(vec y, vu e) {
  const vu least = v_splat(vu, 1) << (LANE_DIGITS - 1);
  const vu lift = v_select(v_lt(y, v_from_bits(least - e)), least, 0);
  return v_from_bits(v_bits(v_fma(y, v_from_bits(v_bits(splat(1)) + e), v_from_bits(lift))) - lift);
}

// The same bits as exp_join_near, and overflow and underflow beyond it. The power of two is applied
// in two halves. A subnormal result is thus rounded twice, which adds up to 1/4 ULP.
INLINE vec exp_join(exp_parts parts) {
  const vu half = parts.n >> 4;
  const vec rest = exp_join_near((exp_parts){parts.n - (half << 3), parts.excess});
  return scale_smoothly(rest, half << (LANE_DIGITS - 1));
}

// True where b^x may overflow or underflow; false for NaN, which every path lets through.
INLINE mask exp_is_far(vec x, exp_base base) { return v_gt(v_abs(x), base.near); }

// x, moved no further than keeps b^x infinite or zero. NaN stays.
INLINE vec exp_clamp(vec x, exp_base base) {
  const vec limit = splat(exp_clamp_ratio) * base.near;
  return v_lesser(limit, v_greater(-limit, x));
}

// b^(x.hi + x.lo) for any x. Where x.hi is huge or infinite, x.lo may be anything.
INLINE vec exp_twofold(twofold x, exp_base base) {
  if (!UNLIKELY(v_any(exp_is_far(x.hi, base)))) return exp_join_near(exp_split_twofold(x, base));
  const vec hi = exp_clamp(x.hi, base);
  return exp_join(exp_split_twofold((twofold){hi, v_select(v_eq(hi, x.hi), x.lo, splat(0))}, base));
}

// 2^x to 2^-33 for |x| <= 1020, for float32 functions that compute in float64 lanes.
INLINE vf64 exp2_coarse(vf64 x) {
  const double rounder = 0x1.8p52 / 8;
  const vf64 sum = x + rounder, r = x - (sum - rounder);
  const vu64 n = v_bits(sum);
  const vf64 power = v_from_bits(v_bits(v_lookup(exp2_coarse_powers, n)) + (n << 49));
  return v_fma(power * r, v_polynomial(r, exp2_coarse_slope), power);
}
