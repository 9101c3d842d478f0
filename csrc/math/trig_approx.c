// lw.approx's sin, cos and tan: a relative error below 2^-11 for |x| <= 2^16.
// dtypes: f32
#define KERNEL_COST 12
#include "kernels/loop.h"
#include "trig.h"

// x - k period pi/2. The third part of pi/2 serves the few x that are very near a multiple.
INLINE vec rough_remainder(vec x, vec k, lane period) {
  UNROLLED for (int i = 0; i < 3; i++) x = v_fnma(k, period * half_pi_parts[i], x);
  return x;
}

// Subnormal products are slow, and this addend is too small to show.
INLINE vec normal_square(vec r) { return v_fma(r, r, 0x1p-40f); }

// sin(k pi + r), with |r| <= pi/2 and k in the low bits of `shifted`. The polynomial passes 1 at
// pi/2, so the bounds also make cos 0 exact.
INLINE vec rough_sin(vec r, vec shifted) {
  const vec square = normal_square(r);
  const vec sine = r * v_fma(square, v_polynomial(square, rough_sin_tail), 1);
  const vec bounded = v_lesser(splat(1), v_greater(splat(-1), sine));
  return v_from_bits(v_bits(bounded) ^ (v_bits(shifted) << 31));
}

// x = k pi + r.
// Worst error: 2291 ULP at 0x1.ea436cp+2.
INLINE vec approx_sin(vec x) {
  const vec shifted = v_fma(x, two_over_pi / 2, LANE_ROUNDER);
  return rough_sin(rough_remainder(x, shifted - LANE_ROUNDER, 2), shifted);
}
UNARY(approx_sin, approx_sin, 2)

// cos((k - 1/2) pi + r) = sin(k pi + r).
// Worst error: 2291 ULP at 0x1.795748p+1.
INLINE vec approx_cos(vec x) {
  const vec shifted = v_fma(x, two_over_pi / 2, 0.5f) + LANE_ROUNDER;
  return rough_sin(rough_remainder(x, shifted - LANE_ROUNDER - 0.5f, 2), shifted);
}
UNARY(approx_cos, approx_cos, 2)

// tan(k pi/2 + r) is r / (r cot r) for even k and -(r cot r) / r for odd k, with |r| <= pi/4.
// Worst error on avx512: 1213 ULP at 0x1.77dfdp+10.
// On avx2, whose estimate is coarser: 5549 ULP at 0x1.1dccc8p+2.
INLINE vec approx_tan(vec x) {
  const vec shifted = v_fma(x, two_over_pi, LANE_ROUNDER);
  const vec r = rough_remainder(x, shifted - LANE_ROUNDER, 1), square = normal_square(r);
  const vec r_cot_r = v_fma(square, v_polynomial(square, rough_cot_tail), 1);
  const mask odd = v_has_bits(v_bits(shifted), 1);
  return v_select(odd, -r_cot_r, r) * v_recip_estimate(v_select(odd, r, r_cot_r));
}
UNARY(approx_tan, approx_tan, 2)
