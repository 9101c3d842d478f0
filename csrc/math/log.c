// log, log2, log10 and log1p. log_core.h has the reduction that they share.
// dtypes: f32 f64
#define KERNEL_COST (LANE_BITS == 32 ? 14 : 40)

#include "kernels/loop.h"
#include "log_core.h"

INLINE vec log_body(vec x) {
  const log_reduction reduced = log_reduce(x);
  const twofold scale = log_of_scale(reduced, log_table);
  const vec r = reduced.r;
  const vec tail = v_fma(r * r, split_polynomial(r, log_tail), scale.lo);
  return nan_if_negative(x, scale.hi + (r + tail));
}
UNARY(log, log_body, 2)

INLINE vec log2_body(vec x) {
  const log_reduction reduced = log_reduce(x);
  const vec scale = reduced.exponent + v_lookup(log2_table[0], reduced.index);
  const vec scale_lo = v_lookup(log2_table[1], reduced.index);
  const vec r = reduced.r;
  const vec tail = v_fma(r, split_polynomial(r, log2_tail), scale_lo);
  return nan_if_negative(x, scale + v_fma(r, log2_slope, tail));
}
UNARY(log2, log2_body, 2)

INLINE vec log10_body(vec x) {
  const log_reduction reduced = log_reduce(x);
  const twofold scale = log_of_scale(reduced, log10_table);
  const vec r = reduced.r;
  const vec tail = v_fma(r, split_polynomial(r, log10_tail), scale.lo);
  return nan_if_negative(x, scale.hi + v_fma(r, log10_slope, tail));
}
UNARY(log10, log10_body, 2)

INLINE vec log1p_body(vec x) {
  const twofold sum = ordered_sum(splat(1), x);
  const log_reduction reduced = log_reduce(sum.hi);
  const twofold scale = log_of_scale(reduced, log_table);
  const vec r = reduced.r, correction = v_lesser(sum.lo / sum.hi, 1);
  const vec tail = v_fma(r * r, split_polynomial(r, log_tail), scale.lo + correction);
  return nan_if_negative(sum.hi, v_copysign(scale.hi + (r + tail), x));
}
UNARY(log1p, log1p_body, 2)
