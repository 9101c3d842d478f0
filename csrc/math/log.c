// log, log2, log10 and log1p. log_core.h has the reduction that they share.
// dtypes: f32 f64
#define KERNEL_COST (LANE_BITS == 32 ? 13 : 42)

#include "kernels/staged.h"
#include "log_core.h"

// A negative x gives NaN.
INLINE log_reduction reduce_or_nan(vec x) { return log_reduce_mantissa(x, v_mantissa_or_nan(x)); }

// log x = e log 2 - log(inverse) + log(1 + r), |r| <= 1/16.
// Worst error in float32: 0.816 ULP at 0x1.1efdd2p+0;
//             in float64: 0.778 ULP at 0x1.1ff1f41682e1dp+0.
INLINE vec log_body(vec x) { return log_join(log_split(reduce_or_nan(x))); }
UNARY(log, log_body, 2)

// Likewise in base 2, where e needs no product.
// Worst error in float32: 0.810 ULP at 0x1.1fad92p+0;
//             in float64: 0.779 ULP at 0x1.1fc7664267d07p+0.
INLINE vec log2_body(vec x) {
  const log_reduction reduced = reduce_or_nan(x);
  const vec scale = reduced.exponent + v_lookup(log2_table[0], reduced.index);
  const vec scale_lo = v_lookup(log2_table[1], reduced.index);
  const vec r = reduced.r;
  const vec tail = v_fma(r, split_polynomial(r, log2_tail), scale_lo);
  return scale + v_fma(r, log2_slope, tail);
}
UNARY(log2, log2_body, 2)

// Likewise in base 10.
// Worst error in float32: 0.822 ULP at 0x1.1f1b9cp+0;
//             in float64: 0.776 ULP at 0x1.1ca3a11ddb5c7p+0.
INLINE vec log10_body(vec x) {
  const log_reduction reduced = reduce_or_nan(x);
  const twofold scale = log_of_scale(reduced, log10_table);
  const vec r = reduced.r;
  const vec tail = v_fma(r, split_polynomial(r, log10_tail), scale.lo);
  return scale.hi + v_fma(r, log10_slope, tail);
}
UNARY(log10, log10_body, 2)

// log1p(x) = log(hi) + lo / hi, where hi + lo = 1 + x.
// Worst error in float32: 0.816 ULP at 0x1.efdd2p-4;
//             in float64: 0.779 ULP at 0x1.ff13f25d12859p-4.
INLINE log_terms start_log1p(vec x) {
  const twofold sum = ordered_sum(splat(1), x);
  log_terms terms = log_split(reduce_or_nan(sum.hi));
  terms.scale.lo += v_lesser(sum.lo / sum.hi, 1);  // finite for x = -1 and infinity too
  return terms;
}
INLINE vec finish_log1p(vec x, log_terms terms) { return v_copysign(log_join(terms), x); }
UNARY_STAGED(log1p, start_log1p, finish_log1p)
