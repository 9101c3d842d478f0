// erf and erfc.
// dtypes: f32 f64
#define KERNEL_COST (LANE_BITS == 32 ? 20 : 70)
#include "fitted/erf.h"
#include "exp.h"
#include "fitted/erfc.h"
#include "kernels/staged.h"
#include "piecewise.h"

// erf(c + r) = erf(c) + r q(r), in sixteen pieces of degree 6 on [0, 3.9375] in float32 and eight
// of degree 16 on [0, 5.9375] in float64. Beyond, it rounds to 1.
// Worst error in float32: 0.778 ULP at 0x1.0d50b2p-4;
//             in float64: 0.710 ULP at -0x1.c5bb14784e5b8p-19.
INLINE vec erf_body(vec x) { return odd_piecewise(erf, x); }
UNARY(erf, erf_body, 2)

INLINE vec erfc_size(vec x) { return v_lesser(splat(erfc_limit), v_abs(x)); }

// erfc(x) = exp(g(x) - x^2) for x >= 0, where g varies slowly and is a piecewise polynomial;
// erfc(-x) = 2 - erfc(x). The large terms of the exponent cancel before anything is rounded.
// Worst error in float32: 0.891 ULP at 0x1.7eeff2p+2;
//             in float64: 1.553 ULP at 0x1.a7b85e5abc64bp-1.
INLINE piece start_erfc(vec x) { return piece_of(erfc, erfc_size(x), LANE_BITS == 32 ? 2 : 1); }
INLINE vec finish_erfc(vec x, piece g) {
  const vec size = erfc_size(x);
  vu n;
  const vec k = nearest_eighth(v_fma(g.r, g.slope, v_fnma(size, size, g.head)), BASE_E, &n);
  const vec large = v_fnma(size, size, v_fnma(k, erfc_octave[0], g.head));
  const vec r = v_fnma(k, erfc_octave[1], v_fma(g.r, g.slope, large));
  const vec y = exp_join(exp_expand(n, r, BASE_E));
  return v_select(v_lt(x, 0), 2 - y, y);
}
UNARY_STAGED(erfc, start_erfc, finish_erfc)
