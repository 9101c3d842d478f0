// What the inverse circular and hyperbolic functions share.
#pragma once

#include "format.h"
#include "twofold.h"
// After LANE_BITS is known.
#include "fitted/inverse.h"

// v_polynomial with the even and odd terms summed apart, which halves a long chain's latency.
#define split_polynomial(x, c) even_and_odd_terms(x, c, sizeof(c) / sizeof(c)[0])
INLINE vec even_and_odd_terms(vec x, const lane *c, int length) {
  if (length < 5) return PASTE(polynomial_f, LANE_BITS)(x, c, length);
  const vec square = x * x;
  vec sums[2] = {0};
  UNROLLED for (int i = length - 1; i >= 0; i--) {
    sums[i % 2] = i >= length - 2 ? splat(c[i]) : v_fma(sums[i % 2], square, c[i]);
  }
  return v_fma(sums[1], x, sums[0]);
}

// t^2, or 0 if that is negligible beside 1. Subnormal products would be slow.
INLINE vec flushed_square(vec t) { return v_fma(t, t, 0x1p-20f) - 0x1p-20f; }

// low + t z P(z), for an array of P's coefficients.
#define odd_terms(t, z, c, low) v_fma((t) * (z), split_polynomial(z, c), low)

// power / x to within 5.1%, for a power of two, by treating the bits as a logarithm. It is finite
// for 0. Unlike the CPU's estimate it is the same everywhere, and enough to scale a rounding error.
INLINE vec rough_quotient(lane power, vec x) {
  return v_from_bits(v_bits(splat(0.95 * power)) + v_bits(splat(1)) - v_bits(x));
}

INLINE vec in_radians(twofold angle) { return angle.hi + angle.lo; }

// scale * angle / pi, rounded once.
INLINE vec scaled_half_turns(twofold angle, lane scale) {
  const lane hi = half_turns_per_radian[0] * scale, lo = half_turns_per_radian[1] * scale;
  return v_fma(angle.hi, hi, v_fma(angle.lo, hi, angle.hi * lo));
}

// The detour keeps the terms of a tiny angle from underflowing.
INLINE vec in_half_turns(twofold angle) { return scaled_half_turns(angle, 0x1p64f) * 0x1p-64f; }
