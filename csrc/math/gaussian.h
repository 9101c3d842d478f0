// The core of erfc and ndtr: an exponential of minus a square, plus a piecewise polynomial.
#pragma once

#include "exp.h"
#include "fitted/erfc.h"
#include "piecewise.h"

// e^(g - a b). The large terms of the exponent cancel before anything is rounded.
INLINE exp_parts gaussian_split(piece g, vec a, vec b) {
  vu n;
  const vec k = nearest_eighth(v_fma(g.r, g.slope, v_fnma(a, b, g.head)), BASE_E, &n);
  const vec large = v_fnma(a, b, v_fnma(k, erfc_octave[0], g.head));
  return exp_expand(n, v_fnma(k, erfc_octave[1], v_fma(g.r, g.slope, large)), BASE_E);
}
