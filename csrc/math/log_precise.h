// Logarithms with a dozen bits more than the lanes hold, for results that go into an exponential.
//
// The reduction is that of log_core.h with 32 intervals, the two beside x = 1 half as long as the
// others: |r| < 0.021, and |r| < 0.0162 where it is most of the result.
#pragma once

#include "log_core.h"

// log2 |x| = scale + scale_lo + log2(1 + r).
typedef struct {
  vec scale, scale_lo, r;
} log2_reduction;

INLINE log2_reduction log2_reduce_finely(vec x) {
  const vec m = v_mantissa(x);
  const vu index = v_bits(v_fma(m, (lane)LOG_FINE_STEPS, LANE_ROUNDER));
  return (log2_reduction){v_exponent(x) + v_lookup(log2_fine_table[0], index),
                          v_lookup(log2_fine_table[1], index),
                          v_fms(m, v_lookup(log2_fine_inverse, index), 1)};
}

// Within 2^-34 or 2^-64.7 of its size, with |lo| < |hi| / 4000. Zeros and infinities give a NaN.
INLINE twofold log2_of_reduced(log2_reduction x) {
  const vec r = x.r;
  // log2(1 + r) = r (slope + slope_lo). Two sums are repeated to recover what they rounded off.
  const vec slope = v_fma(r, log2_fine_head[1], log2_fine_head[0]);
  const vec slope_error = v_fma(r, log2_fine_head[1], log2_fine_head[0] - slope) + log2_fine_offset;
  const vec slope_lo = v_fma(r, split_polynomial(r, log2_fine_tail), slope_error);
  const vec hi = v_fma(r, slope, x.scale);
  return (twofold){hi, v_fma(r, slope_lo, v_fma(r, slope, x.scale - hi) + x.scale_lo)};
}

// log |x| for finite x other than 0, as accurate, with `lo` within 2 ULP of `hi`.
INLINE twofold log_precise(vec x) {
  const twofold binary = log2_of_reduced(log2_reduce_finely(x));
  const twofold ln2 = {splat(log_of_2[0]), splat(log_of_2[1])};
  return twofold_product(ordered_sum(binary.hi, binary.lo), ln2);
}
