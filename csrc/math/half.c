// The one-input functions of float16, but for the gamma functions. Each is within 0.56 ULP.
// dtypes: f16
#include "half.h"

#include "polynomial.h"

// ---- Exponentials and logarithms ----

INLINE vec exponential(vec x, lane factor) { return joined(bounded_octaves(x, factor)); }
INLINE vec half_exp(vec x) { return exponential(x, M_LOG2E); }
INLINE vec half_exp2(vec x) { return exponential(x, 1); }
INLINE vec half_exp10(vec x) { return exponential(x, M_LN10 / M_LN2); }
HALF(exp)
HALF(exp2)
HALF(exp10)

INLINE vec half_log10(vec x) { return half_log2(x) * (lane)(M_LN2 / M_LN10); }
HALF(log)
HALF(log2)
HALF(log10)
HALF(log1p)

// ---- Roots ----

// (2^e m)^(1/n), from the root of m. The fraction of e / n chooses one of the powers.
INLINE vec root(vec x, int n, vec of_mantissa, const lane powers[8]) {
  const vec exponent = v_fma(v_exponent(x), (lane)1 / n, 0.125f);
  const vec power = lookup_f32(powers, 8, v_bits(exponent + LANE_ROUNDER / 8));
  return v_xorsign(v_scale(power, exponent) * of_mantissa, x);
}
INLINE vec half_cbrt(vec x) {
  return root(x, 3, v_polynomial(v_mantissa(x), cbrt_mantissa), cbrt_powers);
}
INLINE vec half_rsqrt(vec x) {
  return root(x, -2, v_polynomial(v_mantissa_or_nan(x), rsqrt_mantissa), rsqrt_powers);
}
HALF(cbrt)
HALF(rsqrt)

// ---- Circular functions ----

// x - k pi
INLINE vec less_half_turns(vec x, vec k) {
  return v_fnma(k, pi_parts[1], v_fnma(k, pi_parts[0], x));
}

// sin(k pi + r), with |r| <= pi/2 and k in the low bits of `shifted`.
INLINE vec reduced_sin(vec r, vec shifted) {
  return v_from_bits(v_bits(r) ^ v_bits(shifted) << 31) * v_polynomial(r * r, sin_ratio);
}

INLINE vec half_sin(vec x) {
  const vec shifted = v_fma(x, (lane)M_1_PI, LANE_ROUNDER);
  return reduced_sin(less_half_turns(x, shifted - LANE_ROUNDER), shifted);
}
// cos((k - 1/2) pi + r) = sin(k pi + r).
INLINE vec half_cos(vec x) {
  const vec shifted = v_fma(x, (lane)M_1_PI, 0.5f) + LANE_ROUNDER;
  return reduced_sin(less_half_turns(x, shifted - LANE_ROUNDER - 0.5f), shifted);
}
// tan(k pi/2 + r) is r / (r cot r) for even k, and -(r cot r) / r for odd k.
INLINE vec half_tan(vec x) {
  const vec shifted = v_fma(x, (lane)M_1_PI, LANE_ROUNDER / 2);
  const vec r = less_half_turns(x, shifted - LANE_ROUNDER / 2),
            ratio = v_polynomial(r * r, cot_ratio);
  const mask odd = v_has_bits(v_bits(shifted), 1);
  return v_select(odd, -ratio, r) / v_select(odd, r, ratio);
}
HALF(sin)
HALF(cos)
HALF(tan)

KERNEL(sincos, 1, IN(DTYPE), OUT(DTYPE, DTYPE)) {
  const vec x = input(at, 0);
  output(at, 0, half_sin(x));
  output(at, 1, half_cos(x));
}

// Adding 0 makes a zero positive.
INLINE vec half_sinpi(vec x) {
  const vec shifted = v_abs(x) + LANE_ROUNDER, r = v_abs(x) - (shifted - LANE_ROUNDER);
  return v_xorsign(reduced_sin(r * (lane)M_PI, shifted) + 0, x);
}
INLINE vec half_cospi(vec x) {
  const vec shifted = v_abs(x) + LANE_ROUNDER, r = v_abs(x) - (shifted - LANE_ROUNDER);
  return reduced_sin((0.5f - v_abs(r)) * (lane)M_PI, shifted) + 0;
}
INLINE vec half_tanpi(vec x) { return half_sinpi(x) / half_cospi(x); }
HALF(sinpi)
HALF(cospi)
HALF(tanpi)

// ---- Inverse circular functions ----

// acos a, for a >= 0. It is exactly the float pi/2 at 0, so that asin can subtract it from that.
INLINE vec acos_of_size(vec a) {
  return v_sqrt(1 - a) * v_fma(a, v_polynomial(a, acos_slope), (lane)M_PI_2);
}
INLINE vec half_asin(vec x) {
  return unless_near_zero(x, v_xorsign((lane)M_PI_2 - acos_of_size(v_abs(x)), x));
}
INLINE vec half_acos(vec x) {
  const vec angle = acos_of_size(v_abs(x));
  return v_select(v_lt(x, 0), (lane)M_PI - angle, angle);
}
INLINE vec half_atan(vec x) {
  const vec a = v_abs(x), t = v_lesser(1 / a, a), angle = t * v_polynomial(t * t, atan_ratio);
  return v_xorsign(v_select(v_gt(a, 1), (lane)M_PI_2 - angle, angle), x);
}

#define INVERSE(name)                                                         \
  INLINE vec half_##name##pi(vec x) { return half_##name(x) * (lane)M_1_PI; } \
  HALF(name)                                                                  \
  HALF(name##pi)
INVERSE(asin)
INVERSE(acos)
INVERSE(atan)

// ---- Hyperbolic functions ----

INLINE vec half_expm1(vec x) { return joined_less_one(bounded_octaves(x, M_LOG2E)); }
INLINE vec half_sinh(vec x) {
  const octaves y = bounded_octaves(x, M_LOG2E);
  return joined_less_one(y) * (0.5f + 0.5f / joined(y));
}
INLINE vec half_cosh(vec x) {
  const vec y = half_exp(x);
  return v_fma(y, 0.5f, 0.5f / y);
}
HALF(expm1)
HALF(sinh)
HALF(cosh)

INLINE vec half_tanh(vec x) {
  const vec m = joined_less_one(bounded_octaves(x, 2 * M_LOG2E));
  return m / (m + 2);
}
HALF(tanh)

// Both are log(|x| + root).
INLINE vec start_asinh(vec x) { return v_abs(x) + v_sqrt(v_fma(x, x, 1)); }
INLINE vec finish_asinh(vec x, vec sum) { return unless_near_zero(x, v_xorsign(half_log(sum), x)); }
INLINE vec start_acosh(vec x) { return x + v_sqrt(v_fms(x, v_abs(x), 1)); }
INLINE vec finish_acosh(UNUSED vec x, vec sum) { return half_log(sum); }
UNARY_STAGED(asinh, start_asinh, finish_asinh)
UNARY_STAGED(acosh, start_acosh, finish_acosh)

INLINE vec half_atanh(vec x) {
  return unless_near_zero(x, half_log2((1 + x) / (1 - x)) * (lane)(M_LN2 / 2));
}
HALF(atanh)

// ---- The error function and the activations ----

INLINE vec half_erf(vec x) {
  const vec bounded = within(x, erf_limit);
  return bounded * split_polynomial(bounded * bounded, erf_ratio);
}
HALF(erf)

// log2(erfc |x|)
INLINE vec start_erfc(vec x) {
  const vec size = v_lesser(splat(erfc_limit), v_abs(x));
  return size * v_polynomial(size, erfc_slope);
}
INLINE vec finish_erfc(vec x, vec exponent) {
  const vec y = joined(split_octaves(exponent, 1));
  return v_select(v_lt(x, 0), 2 - y, y);
}
UNARY_STAGED(erfc, start_erfc, finish_erfc)

// ndtr(x) = erfc(-x / sqrt(2)) / 2.
INLINE vec start_ndtr(vec x) { return start_erfc(x * (lane)M_SQRT1_2) - 1; }
INLINE vec finish_ndtr(vec x, vec exponent) {
  const vec tail = joined(split_octaves(exponent, 1));
  return v_select(v_gt(x, 0), 1 - tail, tail);
}
// The tail stops falling at its limit, so x must stop growing there.
INLINE vec finish_gelu(vec x, vec exponent) {
  return v_greater(splat(-erfc_limit * M_SQRT2), x) * finish_ndtr(x, exponent);
}
UNARY_STAGED(ndtr, start_ndtr, finish_ndtr)
UNARY_STAGED(gelu, start_ndtr, finish_gelu)

// w / (1 + e^-z), which vanishes for w = z = -inf too.
INLINE vec logistic(vec w, vec z) {
  return v_greater(splat(-0x1p16), w) / (1 + exponential(z, -M_LOG2E));
}
INLINE vec half_sigmoid(vec x) { return logistic(splat(1), x); }
INLINE vec half_silu(vec x) { return logistic(x, x); }
INLINE vec half_gelu_tanh(vec x) {
  const double linear = M_2_SQRTPI * M_SQRT2;
  return logistic(x, x * v_fma(x * x, (lane)(0.044715 * linear), (lane)linear));
}
HALF(sigmoid)
HALF(silu)
HALF(gelu_tanh)

// softplus(x) = max(x, 0) + log(1 + e^-|x|).
INLINE vec start_softplus(vec x) { return exponential(v_abs(x), -M_LOG2E); }
INLINE vec finish_softplus(vec x, vec tail) { return v_greater(x, 0) + half_log1p(tail); }
INLINE vec finish_log_sigmoid(vec x, vec tail) { return -finish_softplus(-x, tail); }
UNARY_STAGED(softplus, start_softplus, finish_softplus)
UNARY_STAGED(log_sigmoid, start_softplus, finish_log_sigmoid)

INLINE vec half_logit(vec x) { return half_log(x / (1 - x)); }
HALF(logit)
