// The cube root.
// dtypes: f32 f64
#define KERNEL_COST (LANE_BITS == 32 ? 15 : 45)
#include "fitted/cbrt.h"

#include "format.h"
#include "kernels/staged.h"
#include "polynomial.h"

typedef struct {
  vec root, r;
} cube;

// With |x| = 2^(3k + j) m, cbrt(|x|) = 2^k cbrt(2^j / i) cbrt(1 + r) for r = m i - 1. There is an i
// for each j and each eighth of [1, 2), chosen so that the first root is a float. |r| <= 1/17.
// Worst error in float32: 0.555 ULP at 0x1.5f5e54p-127;
//             in float64: 0.638 ULP at 0x1.fffff5dc9ffd9p+14.
INLINE cube start_cbrt(vec x) {
  // k is the floor of `thirds`. Its fraction, counted in 32nds, has a code for j in bits 3 and 4.
  const vec thirds = v_fma(v_exponent(x), (lane)1 / 3, 0.125f), m = v_mantissa(x);
  const vu cell =
      (v_bits(thirds + LANE_ROUNDER / 32) & ~7) | ((v_bits(m) >> (LANE_DIGITS - 4)) & 7);
  return (cube){v_scale(v_lookup(cbrt_roots, cell), thirds),
                v_fms(m, v_lookup(cbrt_inverses, cell), 1)};
}
// The root is scaled already, which leaves less to keep between the stages.
INLINE vec finish_cbrt(vec x, cube c) {
  const vec finite_root = v_lesser(c.root, LANE_MAX);
  return v_xorsign(v_fma(finite_root * c.r, split_polynomial(c.r, cbrt_series), c.root), x);
}
UNARY_STAGED(cbrt, start_cbrt, finish_cbrt)
