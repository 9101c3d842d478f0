// v_fma with the bits of the instruction, for x86 CPUs that lack it. C's fma takes a call for each
// lane, is very slow on those CPUs, and is wrong in some C libraries.
#pragma once

// Whether it may matter to the sum that the product was rounded. The exact product lies between the
// rounded one's neighbours, and beside a much larger c those nearly always give the same sum. One
// neighbour of a zero or an infinity is a NaN.
#define rounding_counts(product, c) \
  v_any(v_ne(v_from_bits(v_bits(product) - 1) + (c), v_from_bits(v_bits(product) + 1) + (c)))

// ---- Steps on float64 ----

// The exact value is rounded + error.
typedef struct {
  vf64 rounded, error;
} exact_f64;

INLINE exact_f64 exact_sum(vf64 a, vf64 b) {
  const vf64 sum = a + b, b_taken = sum - a;
  return (exact_f64){sum, (a - (sum - b_taken)) + (b - b_taken)};
}

// Dekker's product, barring overflow and underflow. Cutting a and rounding b to 26 bits leaves
// rests of 27 and 26 bits, so every step is exact.
INLINE exact_f64 exact_product(vf64 a, vf64 b) {
  const uint64_t head = ~(uint64_t)0 << 27;
  const vf64 a_head = (vf64)((vu64)a & head), b_head = (vf64)(((vu64)b + (1 << 26)) & head);
  const vf64 a_rest = a - a_head, b_rest = b - b_head, product = a * b;
  return (exact_f64){
      product, a_head * b_head - product + a_rest * b_head + a_head * b_rest + a_rest * b_rest};
}

INLINE mask64 is_inexact(exact_f64 x) { return v_gt(v_abs(x.error), 0); }
// 1 where rounding went away from zero, if it was inexact.
INLINE vu64 overshoots(exact_f64 x) { return ((vu64)x.rounded ^ (vu64)x.error) >> 63; }

// Of the two floats around an inexact value, the odd one. It is no tie in any later rounding to
// fewer bits, and so rounds as the exact value does.
INLINE vf64 rounded_to_odd(exact_f64 x) {
  const vu64 inexact = (vu64)is_inexact(x) >> 63;
  return (vf64)(((vu64)x.rounded - (overshoots(x) & inexact)) | inexact);
}

// ---- float32: the product is exact in float64 ----

OUT_OF_LINE vf32 fma_through_odd(vf32 a, vf32 b, vf32 c) {
  return v_narrow(rounded_to_odd(exact_sum(v_widen_lo(a) * v_widen_lo(b), v_widen_lo(c))),
                  rounded_to_odd(exact_sum(v_widen_hi(a) * v_widen_hi(b), v_widen_hi(c))));
}

// Rounding the sum twice is wrong only if the first rounding makes a tie. Ties between subnormals
// lie at other bits, but such a sum is exact unless c is tiny too.
INLINE vf32 fma_through_f64(vf32 a, vf32 b, vf32 c) {
  const vf64 lo = v_widen_lo(a) * v_widen_lo(b) + v_widen_lo(c);
  const vf64 hi = v_widen_hi(a) * v_widen_hi(b) + v_widen_hi(c);
  const mask32 is_tie = v_eq((vu32)v_narrow((vi64)lo, (vi64)hi) << 3, 1u << 31);
  const mask32 is_tiny = v_lt((vi32)(v_bits(v_abs(c)) + INT32_MAX), INT32_MIN + (2 << 23));
  if (UNLIKELY(v_any(is_tie | is_tiny))) return fma_through_odd(a, b, c);
  return v_narrow(lo, hi);
}

// The shortcut pays only beside a constant, which is mostly a polynomial's coefficient.
INLINE vf32 fma_f32(vf32 a, vf32 b, vf32 c) {
  if (!__builtin_constant_p(c[0])) return fma_through_f64(a, b, c);
  return UNLIKELY(rounding_counts(a * b, c)) ? fma_through_f64(a, b, c) : a * b + c;
}

// ---- float64 ----

// Boldo and Melquiond's sum, barring overflow and underflow. Only the sign of its error is exact.
INLINE exact_f64 fma_in_range(vf64 a, vf64 b, vf64 c) {
  const exact_f64 product = exact_product(a, b), sum = exact_sum(product.rounded, c);
  return exact_sum(sum.rounded, rounded_to_odd(exact_sum(sum.error, product.error)));
}

// For finite operands other than 0. It works on the mantissas, and scales the result back.
OUT_OF_LINE vf64 fma_rescaled(vf64 a, vf64 b, vf64 c) {
  const vf64 scale = v_exponent(a) + v_exponent(b), c_above = v_exponent(c) - scale;
  // Far below the product, only the sign of c counts.
  const vf64 addend = v_scale(v_copysign(v_mantissa(c), c), v_greater(c_above, -200));
  const exact_f64 sum =
      fma_in_range(v_copysign(v_mantissa(a), a), v_copysign(v_mantissa(b), b), addend);
  // A subnormal result is rounded again. Where that is a tie, the first error decides.
  const vf64 dropped = sum.rounded - v_scale(v_scale(sum.rounded, scale), -scale);
  const mask64 is_tie = v_eq(v_scale(v_abs(dropped), scale + 1075), 1) & is_inexact(sum);
  const vf64 nudged = (vf64)((vu64)sum.rounded + 1 - 2 * overshoots(sum));
  return v_select(v_gt(c_above, 200), c, v_scale(v_select(is_tie, nudged, sum.rounded), scale));
}

INLINE mask64 is_finite_f64(vf64 x) { return v_lt(v_abs(x), __builtin_inf()); }

OUT_OF_LINE vf64 fma_of_any(vf64 a, vf64 b, vf64 c) {
  const vf64 product = a * b, sum = fma_in_range(a, b, c).rounded;
  const mask64 in_range = v_gt(v_abs(product), 0x1p-960) & is_finite_f64(sum);
  const mask64 has_product = is_finite_f64(a) & is_finite_f64(b) & v_ne(a, 0) & v_ne(b, 0);
  const mask64 has_addend = is_finite_f64(c) & v_ne(c, 0);
  const vf64 one_term = v_select(has_product, v_select(v_eq(c, 0), product, c), product + c);
  const vf64 result = v_select(in_range, sum, one_term);
  const mask64 is_extreme = has_product & has_addend & ~in_range;
  return v_any(is_extreme) ? v_select(is_extreme, fma_rescaled(a, b, c), result) : result;
}

// Rounding the sum of the two errors is harmless unless that makes a tie of the last sum, for which
// it must have one or two significant bits.
OUT_OF_LINE vf64 fma_with_errors(vf64 a, vf64 b, vf64 c) {
  const exact_f64 product = exact_product(a, b), sum = exact_sum(product.rounded, c);
  // An overflow on the way leaves an infinity or a plain NaN, which passes for such a tie.
  const vf64 error = sum.error + product.error, zero_or_nan = error - error;
  const mask64 may_tie =
      v_eq((vu64)error << 13, 0) & v_ne(product.error, zero_or_nan) & v_ne(sum.error, zero_or_nan);
  // An underflow on the way counts only if both terms are below 2^-895.
  const mask64 is_tiny = v_eq(((vu64)product.rounded | (vu64)c) & 0xfULL << 59, 0);
  return UNLIKELY(v_any(may_tie | is_tiny)) ? fma_of_any(a, b, c) : sum.rounded + error;
}

INLINE vf64 fma_f64(vf64 a, vf64 b, vf64 c) {
  return UNLIKELY(rounding_counts(a * b, c)) ? fma_with_errors(a, b, c) : a * b + c;
}

EACH_FLOAT(PORTABLE_NEGATED_FMA)
