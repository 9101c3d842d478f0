// erf and erfc.
// dtypes: f32 f64
#define KERNEL_COST (LANE_BITS == 32 ? 20 : 70)
#include "fitted/erf.h"
#include "gaussian.h"
#include "kernels/staged.h"

// erf(c + r) = erf(c) + r q(r), in sixteen pieces of degree 6 on [0, 3.9375] in float32 and eight
// of degree 16 on [0, 5.9375] in float64. Beyond, it rounds to 1.
// Worst error in float32: 0.778 ULP at 0x1.0d50b2p-4;
//             in float64: 0.710 ULP at -0x1.c5bb14784e5b8p-19.
ODD_PIECEWISE(erf)

INLINE vec erfc_size(vec x) { return v_lesser(splat(erfc_limit), v_abs(x)); }

// erfc(x) = exp(g(x) - x^2) for x >= 0, where g varies slowly and is a piecewise polynomial;
// erfc(-x) = 2 - erfc(x).
// Worst error in float32: 0.891 ULP at 0x1.7eeff2p+2;
//             in float64: 1.553 ULP at 0x1.a7b85e5abc64bp-1.
INLINE piece start_erfc(vec x) { return piece_of(erfc, erfc_size(x), LANE_BITS == 32 ? 2 : 1); }
INLINE vec finish_erfc(vec x, piece g) {
  const vec size = erfc_size(x);
  const gaussian reduced = reduce_gaussian(g, size, size);
  const vec y = exp_join(exp_expand(reduced.n, reduced.r, BASE_E));
  return v_select(v_lt(x, 0), 2 - y, y);
}
UNARY_STAGED(erfc, start_erfc, finish_erfc)
