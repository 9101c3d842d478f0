// The inverse hyperbolic functions.
// dtypes: f32 f64
#define KERNEL_COST (LANE_BITS == 32 ? 25 : 68)
#include "atanh.h"
#include "kernels/staged.h"
#include "log_core.h"

// The result is log(y) + step.
typedef struct {
  vec y, step;
} log_argument;

INLINE vec stepped_log(log_argument sum) {
  log_terms terms = log_split(log_reduce(sum.y));
  terms.scale.lo += sum.step;
  return log_join(terms);
}

INLINE log_argument unless_huge(vec x, vec y, vec step) {
  const mask huge = v_gt(x, huge_argument);
  return (log_argument){v_select(huge, x, y), v_select(huge, log_of_2[0], step)};
}

// asinh(a) = log(y) for y = a + sqrt(a^2 + 1). Newton's step on sinh makes up for the rounding of
// y: it adds (1 + 2 a y - y^2) / (y^2 + 1). With f = y - 1 and e = a - f the numerator is
// 2 e + f (a + e), all of whose terms are exact.
// Worst error in float32: 0.816 ULP at 0x1.d9c82ap-4;
//             in float64: 0.782 ULP at 0x1.df7bbf203423ep-4.
INLINE log_argument start_asinh(vec x) {
  const vec a = v_abs(x), y = a + v_sqrt(v_fma(a, a, 1));
  const vec f = y - 1, e = a - f;
  return unless_huge(a, y, v_fma(f, a + e, e + e) / v_fma(y, y, 1));
}
INLINE vec finish_asinh(vec x, log_argument r) { return v_xorsign(stepped_log(r), x); }
UNARY_STAGED(asinh, start_asinh, finish_asinh)

// acosh(x) = log(y) for y = x + sqrt(x^2 - 1). Newton's step on cosh makes up for the rounding of
// y: it adds (y (2 x - y) - 1) / (y^2 - 1), where 2 x - y is exact. The divisor is nudged so
// that x = 1 does not give 0 / 0.
// Worst error in float32: 0.805 ULP at 0x1.01a218p+0;
//             in float64: 0.781 ULP at 0x1.01c5b1db10348p+0.
INLINE log_argument start_acosh(vec x) {
  // The root must be NaN for x <= -1 too, and a subnormal quotient would be slow.
  const vec a = v_lesser(splat(huge_argument), v_greater(splat(0), x));
  const vec y = a + v_sqrt(v_fms(a, a, 1));
  return unless_huge(x, y, v_fms(y, (a + a) - y, 1) / v_fms(y, y, BELOW_ONE(LANE_DIGITS)));
}
INLINE vec finish_acosh(UNUSED vec x, log_argument r) { return stepped_log(r); }
UNARY_STAGED(acosh, start_acosh, finish_acosh)

// Worst error in float32: 0.961 ULP at 0x1.68c278p-1;
//             in float64: 0.809 ULP at 0x1.66701627f02d4p-1.
INLINE atanh_argument start_atanh(vec x) { return reduce_atanh(v_abs(x), 1 - v_abs(x)); }

// In float32 the step's low part is negligible, and there is room to round atanh(t) first.
INLINE vec sum_atanh(atanh_argument r) {
  if (LANE_BITS == 64) return join_atanh(r);
  return v_fma(r.k, atanh_step[0], odd_terms(r.t, flushed_square(r.t), atanh_series, r.t));
}
INLINE vec finish_atanh(vec x, atanh_argument r) {
  // Infinity for d = 0. Any other d shifts bits into the mantissa, which makes a NaN.
  const vec d = 1 - v_abs(x);
  const vu outside = v_bits(splat(LANE_INFINITY)) | v_bits(d) >> (LANE_BITS - LANE_DIGITS + 1);
  return v_xorsign(v_select(v_gt(d, 0), sum_atanh(r), v_from_bits(outside)), x);
}
UNARY_STAGED(atanh, start_atanh, finish_atanh)
