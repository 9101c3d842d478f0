// The gamma function and its logarithm. With n the whole number nearest x, and t = x - n:
//   x < -1/2   lgamma(x) = log(pi) - log |x sin(pi x)| - lgamma(-x)
//   n = 0      lgamma(x) = lgamma(2 + t) - log |x (1 + x)|
//   n = 1      lgamma(x) = lgamma(2 + t) - log x
//   n = 2      lgamma(x) = lgamma(2 + t), a polynomial
//   n > 2      lgamma(x) = (x - 1/2) (log x - 1) + (log(2 pi) - 1) / 2 + P(1 / x^2) / x
// and gamma(x) = +-exp(lgamma(x)).
// dtypes: f32 f64
#define KERNEL_COST (LANE_BITS == 32 ? 140 : 255)
#include "format.h"
#include "kernels/loop.h"

INLINE mask is_pole(vec x) { return v_le(x, 0) & v_eq(v_floor(x), x); }

// Each width has log_gamma(x), which is log |gamma(x)|, and gamma_size(x), which is |gamma(x)|.
#if LANE_BITS == 32
#include "gamma_f32.h"
#else
#include "gamma_f64.h"
#endif

INLINE mask gamma_is_negative(vec x) {
  const vec half = v_floor(x) / 2;
  return v_lt(x, 0) & v_ne(v_floor(half), half);
}

// The sign alternates between the poles.
// Worst error in float32: 0.502 ULP at -0x1.860772p+4;
//             in float64: 0.810 ULP at -0x1.553c8b717042p+7.
INLINE vec signed_gamma(vec x) {
  const vec size = gamma_size(x);
  const mask not_positive = v_le(x, 0);
  if (!v_any(not_positive)) return size;
  const vec at_pole = v_select(v_eq(x, 0), v_copysign(splat(LANE_INFINITY), x), __builtin_nanf(""));
  return v_select(is_pole(x), at_pole, v_select(gamma_is_negative(x), -size, size));
}
UNARY(tgamma, signed_gamma, 1)

// Worst error in float32: 0.526 ULP at -0x1.fa3a5ep+1;
//             in float64: 2.072 ULP at 0x1.7fffffa2372b1p+0.
UNARY(lgamma, log_gamma, 1)

KERNEL(lgamma_r, 1, IN(DTYPE), OUT(DTYPE, LW_I32)) {
  const vec x = input(at, 0);
  output(at, 0, log_gamma(x));
  output_i32(at, 1, v_select(is_pole(x), 0, v_select(gamma_is_negative(x), -1, v_splat(vi, 1))));
}
