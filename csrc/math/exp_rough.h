// The float32 exponentials of lw.approx.
#pragma once

#include "exp.h"

// b^r, for x = k log_b(2) + r. The low bits of `biased` get k + 127.
INLINE vec rough_split(vec x, exp_base base, const float slope[3], vu *biased) {
  const float rounder = LANE_ROUNDER + 127;
  const vec sum = base.log2 == 1 ? x + rounder : v_fma(x, base.log2, rounder), k = sum - rounder;
  const vec r = base.log2 == 1 ? x - k : v_fnma(k, base.octave[0], x);
  *biased = v_bits(sum);
  return v_fma(polynomial_f32(r, slope, 3), r, 1);
}

// b^x = 2^k b^r, |r log2(b)| <= 1/2, with a cubic and no table.
INLINE vec rough_exponential(vec x, exp_base base, const float slope[3]) {
  vu biased;
  if (UNLIKELY(v_any(exp_is_far(x, base)))) {
    const vec significand = rough_split(exp_clamp(x, base), base, slope, &biased);
    const vu half = (biased - 127) >> 1;
    return scale_smoothly(significand * v_from_bits((biased - half) << 23), half << 23);
  }
  const vec significand = rough_split(x, base, slope, &biased);
  return significand * v_from_bits(biased << 23);
}

// Worst error: 1348 ULP at -0x1.58ba68p+6.
INLINE vec rough_exp(vec x) { return rough_exponential(x, BASE_E, base_e_rough_slope); }

// Worst error: 1345 ULP at -0x1.5626a2p-2.
INLINE vec rough_exp2(vec x) { return rough_exponential(x, BASE_2, base_2_rough_slope); }

// Worst error: 1399 ULP at -0x1.2dd4bp+5.
INLINE vec rough_exp10(vec x) { return rough_exponential(x, BASE_10, base_10_rough_slope); }
