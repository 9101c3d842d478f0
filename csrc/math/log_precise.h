// Logarithms with a dozen bits more than the lanes hold, for results that go into an exponential.
//
// The reduction is that of log_core.h with 32 intervals, the two beside x = 1 half as long as the
// others: |r| < 0.021, and |r| < 0.0162 where it is most of the result.
#pragma once

#include "log_core.h"

// log2 |x| for finite x other than 0, within 2^-34 or 2^-64.5 of its size. |lo| < |hi| / 4000.
INLINE twofold log2_precise(vec x) {
  const vec m = v_mantissa(x);
  const vu index = v_bits(v_fma(m, (lane)LOG_FINE_STEPS, LANE_ROUNDER));
  const vec r = v_fms(m, v_lookup(log2_fine_inverse, index), 1);
  const vec scale = v_exponent(x) + v_lookup(log2_fine_table[0], index);
  const vec scale_lo = v_lookup(log2_fine_table[1], index);

  // log2(1 + r) = r (slope + slope_lo). Two sums are repeated to recover what they rounded off.
  const vec slope = v_fma(r, log2_fine_head[1], log2_fine_head[0]);
  const vec slope_error = v_fma(r, log2_fine_head[1], log2_fine_head[0] - slope) + log2_fine_offset;
  const vec slope_lo = v_fma(r, split_polynomial(r, log2_fine_tail), slope_error);
  const vec hi = v_fma(r, slope, scale);
  return (twofold){hi, v_fma(r, slope_lo, v_fma(r, slope, scale - hi) + scale_lo)};
}

// log |x|, as accurate, with `lo` within 2 ULP of `hi`.
INLINE twofold log_precise(vec x) {
  const twofold binary = log2_precise(x);
  const twofold ln2 = {splat(log_of_2[0]), splat(log_of_2[1])};
  return twofold_product(ordered_sum(binary.hi, binary.lo), ln2);
}
