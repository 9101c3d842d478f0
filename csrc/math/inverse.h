// What the inverse circular and hyperbolic functions share.
#pragma once

#include "format.h"
#include "polynomial.h"
#include "twofold.h"
// After the lane's width is known.
#include "fitted/inverse.h"

// low + t z P(z), for an array of P's coefficients.
#define odd_terms(t, z, c, low) v_fma((t) * (z), split_polynomial(z, c), low)

// power / x to within 5.1%, for a power of two, by treating the bits as a logarithm. It is finite
// for 0. Unlike the CPU's estimate it is the same everywhere, and enough to scale a rounding error.
INLINE vec rough_quotient(lane power, vec x) {
  return v_from_bits(v_bits(splat(0.95 * power)) + v_bits(splat(1)) - v_bits(x));
}
