// exp, exp2 and exp10, and their twins in lw.approx.
// dtypes: f32 f64
#define KERNEL_COST (LANE_BITS == 32 ? 10 : 25)
#include "exp.h"

#include "kernels/loop.h"

// b^x = 2^(n/8) b^r, |r log2(b)| <= 1/16.
INLINE vec power_of(exp_base base, vec x) {
  if (UNLIKELY(v_any(exp_is_far(x, base)))) return exp_anywhere(x, base);
  return exp_join_near(exp_split(x, base));
}

KERNEL(exp, 4, IN(DTYPE), OUT(DTYPE)) { output(at, 0, power_of(BASE_E, input(at, 0))); }
KERNEL(exp2, 4, IN(DTYPE), OUT(DTYPE)) { output(at, 0, power_of(BASE_2, input(at, 0))); }
KERNEL(exp10, 4, IN(DTYPE), OUT(DTYPE)) { output(at, 0, power_of(BASE_10, input(at, 0))); }

#if DTYPE == LW_F32

// b^x = 2^k b^r, |r log2(b)| <= 1/2, by a cubic. Returns b^r, and k + 127 in the low bits of
// `biased`.
INLINE vec rough_split(exp_base base, const float slope[3], vec x, vu *biased) {
  const float magic = 0x1.8p23f + 127;
  const vec sum = base.log2 == 1 ? x + magic : v_fma(x, base.log2, magic), k = sum - magic;
  const vec r = base.log2 == 1 ? x - k : v_fnma(k, base.octave[0], x);
  *biased = v_bits(sum);
  return v_fma(polynomial_f32(r, slope, 3), r, 1);
}

INLINE vec rough_power_of(exp_base base, const float slope[3], vec x) {
  vu biased;
  if (!UNLIKELY(v_any(exp_is_far(x, base)))) {
    const vec significand = rough_split(base, slope, x, &biased);
    return significand * v_from_bits(biased << 23);
  }
  const vec significand = rough_split(base, slope, exp_clamp(x, base), &biased);
  const vu half = (biased - 127) >> 1;
  return scale_smoothly(significand * v_from_bits((biased - half) << 23), half << 23);
}

KERNEL(approx_exp, 4, IN(DTYPE), OUT(DTYPE)) {
  output(at, 0, rough_power_of(BASE_E, base_e_rough_slope, input(at, 0)));
}
KERNEL(approx_exp2, 4, IN(DTYPE), OUT(DTYPE)) {
  output(at, 0, rough_power_of(BASE_2, base_2_rough_slope, input(at, 0)));
}
KERNEL(approx_exp10, 4, IN(DTYPE), OUT(DTYPE)) {
  output(at, 0, rough_power_of(BASE_10, base_10_rough_slope, input(at, 0)));
}

#endif
