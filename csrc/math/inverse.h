// What the inverse circular and hyperbolic functions share.
#pragma once

#include "fitted/inverse.h"
#include "format.h"
#include "polynomial.h"
#include "twofold.h"

// low + t z P(z), for an array of P's coefficients.
#define odd_terms(t, z, c, low) v_fma((t) * (z), split_polynomial(z, c), low)
