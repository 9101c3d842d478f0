// The core of erfc and ndtr: an exponential of minus a square, plus a piecewise polynomial.
#pragma once

#include "exp.h"
#include "fitted/erfc.h"
#include "piecewise.h"

// 2^(n/8) e^r, for exp_expand.
typedef struct {
  vu n;
  vec r;
} gaussian;

// e^(g - a b). The large terms of the exponent cancel before anything is rounded.
INLINE gaussian reduce_gaussian(piece g, vec a, vec b) {
  vu n;
  const vec k = nearest_eighth(v_fma(g.r, g.slope, v_fnma(a, b, g.head)), BASE_E, &n);
  const vec large = v_fnma(a, b, v_fnma(k, erfc_octave[0], g.head));
  return (gaussian){n, v_fnma(k, erfc_octave[1], v_fma(g.r, g.slope, large))};
}
