// The inverse hyperbolic functions.
// dtypes: f32 f64
#define KERNEL_COST (LANE_BITS == 32 ? 28 : 75)
#include "inverse.h"
#include "kernels/loop.h"
#include "log_core.h"

// Above this, asinh(x) and acosh(x) are both log(x) + log(2).
#define HUGE_ARGUMENT 0x1p30f

// log(y) + step, or log(x) + log(2) where x is huge.
INLINE twofold corrected_log(vec x, vec y, vec step) {
  const mask huge = v_gt(x, HUGE_ARGUMENT);
  const twofold log = log_twofold(v_select(huge, x, y));
  return (twofold){log.hi, log.lo + v_select(huge, 2 * atanh_step[0], step)};
}

// asinh(a) = log(y) for y = a + sqrt(a^2 + 1). Newton's step on sinh makes up for the rounding of
// y: it adds (1 + 2 a y - y^2) / (y^2 + 1). With f = y - 1 and e = a - f the numerator is 2 e + f
// (a + e), all of whose terms are exact.
INLINE vec asinh_body(vec x) {
  const vec a = v_abs(x), y = a + v_sqrt(v_fma(a, a, 1));
  const vec f = y - 1, e = a - f;
  const twofold sum = corrected_log(a, y, v_fma(f, a + e, e + e) / v_fma(y, y, 1));
  const vec size = v_select(v_gt(a, LANE_BITS == 32 ? 0x1p-12f : 0x1p-27f), sum.hi + sum.lo, a);
  return v_xorsign(v_lesser(size, a), x);  // the sum is NaN for an infinity
}
UNARY(asinh, asinh_body, 1)

// acosh(x) = log(y) for y = x + sqrt(x^2 - 1). Newton's step on cosh makes up for the rounding of
// y: it adds (y (2 x - y) - 1) / (y^2 - 1), where 2 x - y is exact.
INLINE vec acosh_body(vec x) {
  const vec a = v_greater(splat(0), x), root = v_sqrt(v_fms(a, a, 1)), y = a + root;
  const twofold sum = corrected_log(a, y, v_fms(y, (a + a) - y, 1) / v_fms(y, y, 1));
  return sum.hi + v_lesser(sum.lo, root);  // `lo` is NaN for 1 and infinity
}
UNARY(acosh, acosh_body, 1)

// atanh(a) = a + a^3 P(a^2) for a <= 1/2. Beyond, d = 1 - a is exact, and for any power of two R
// atanh(a) = log(R) / 2 + atanh(t) with t = (2 - (R + 1) d) / (2 + (R - 1) d).
// R is taken from 1.2 / d < R <= 2.4 / d, which keeps |t| <= 1/4.
INLINE vec atanh_body(vec x) {
  const vu infinity = v_bits(splat(LANE_INFINITY));
  const vec a = v_abs(x), d = 1 - a;
  const mask outer = v_gt(a, 0.5f);
  const vec power = v_from_bits((v_bits(splat(2.4)) + v_bits(splat(1)) - v_bits(d)) & infinity);
  const vec t = v_select(outer, v_fnma(power + 1, d, 2) / v_fma(power - 1, d, 2), a);
  const vec k = v_select(outer, v_exponent(power), 0), z = flushed_square(t);
  vec size;
  if (LANE_BITS == 32) {
    size = v_fma(k, atanh_step[0], odd_terms(t, z, atanh_series, t));
  } else {
    const vec head = v_fma(k, atanh_step[0], t);
    const vec low = v_fma(k, atanh_step[1], v_fms(k, atanh_step[0], head) + t);
    size = head + odd_terms(t, z, atanh_series, low);
  }
  // Infinity for d = 0. Any other d shifts bits into the mantissa, which makes a NaN.
  const vec outside = v_from_bits(infinity | v_bits(d) >> (LANE_BITS - LANE_DIGITS + 1));
  return v_xorsign(v_select(v_gt(d, 0), size, outside), x);
}
UNARY(atanh, atanh_body, 2)
