// What the inverse circular and hyperbolic functions share.
#pragma once

#include "fitted/inverse.h"
#include "format.h"
#include "polynomial.h"
#include "twofold.h"

// low + t z P(z), for an array of P's coefficients.
#define odd_terms(t, z, c, low) v_fma((t) * (z), split_polynomial(z, c), low)

// power / x to within 5.1%, for a power of two. It is finite for 0. Unlike the CPU's estimate it is
// the same everywhere, and enough to scale a rounding error.
INLINE vec rough_quotient(lane power, vec x) { return v_from_bits(quotient_bits(0.95 * power, x)); }
