// rsqrt and hypot, and the low-accuracy quotients and roots.
// dtypes: f32 f64
#define KERNEL_COST (LANE_BITS == 32 ? 12 : 28)
#include "fitted/root.h"

#include "format.h"
#include "kernels/loop.h"
#include "twofold.h"

// ---- rsqrt ----

static const lane rsqrt_highest = 1 / (2 * LANE_MIN_NORMAL);

// 1 / sqrt(x) = y (1 + e/2 + 3 e^2/8 + ...), where e = 1 - x y^2 and y is a guess that is cut to
// half the digits, so that its square is exact. Multiplying is quicker than a root and a division,
// and those would round twice.
// Worst error in float32: 0.530 ULP at 0x1.8221cep-126;
//             in float64: 0.506 ULP at 0x1.1ad311d8041dap-48.
INLINE vec rsqrt_ordinary(vec x) {
  vec y = v_from_bits(v_bits(splat(1)) + (v_bits(splat(0.75)) >> 1) - (v_bits(x) >> 1));
  y *= v_fma(x * y * y, rsqrt_line[1], rsqrt_line[0]);
  if (LANE_BITS == 64) y *= v_fnma(x / 2 * y, y, 1.5f);
  y = v_from_bits(v_bits(y) & ~(vu){0} << (LANE_DIGITS + 1) / 2);
  const vec e = v_fnma(x, y * y, 1);
  return v_fma(y * e, v_fma(e, 0.375f, 0.5f), y);
}

OUT_OF_LINE vec rsqrt_any(vec x) {
  const vec root = v_select(v_lt(x, LANE_MIN_NORMAL), splat(0x1p32),
                            v_select(v_gt(x, rsqrt_highest), splat(0x1p-32), 1));
  const mask special = v_le(x, 0) | v_eq(x, LANE_INFINITY);
  return v_select(special, 1 / v_sqrt(x), rsqrt_ordinary(x * (root * root)) * root);
}

INLINE vec rsqrt(vec x) {
  const mask outside = v_lt(x, LANE_MIN_NORMAL) | v_gt(x, rsqrt_highest);
  return UNLIKELY(v_any(outside)) ? rsqrt_any(x) : rsqrt_ordinary(x);
}

UNARY(rsqrt, rsqrt, 2)

// ---- hypot ----

// h = sqrt(a^2 + b^2) for a >= b, plus (a^2 + b^2 - h^2) / 2h. That is about an ULP at most, so
// negating the bits of h, which is good to 1/16, does for the division.
// Normal results are within 0.54 ULP; a subnormal one is rounded again.
// Worst error in float32: 0.767 ULP at (0x1.fffc44p-127, 0x1.5d2cp-135);
//             in float64: 0.767 ULP at (-0x0.fffff555e6037p-1022, -0x0.001d3e2f9764ap-1022).
INLINE vec hypot_ordinary(vec a, vec b) {
  const twofold square = two_product(a, a);
  const vec sum = v_fma(b, b, square.hi), h = v_sqrt(sum);
  const vec lost = v_fma(b, b, square.hi - sum) + square.lo;
  const vec half_inverse = v_from_bits(quotient_bits(15.0 / 32, h));
  return v_fma(v_fnma(h, h, sum) + lost, half_inverse, h);
}

// Whether hypot(a, b) reaches 2^digits - 1/2, where rescaled results round to infinity. Close to
// that limit, whose square is `whole` + 1/4, every one of these sums is exact.
INLINE mask overflows(vec a, vec b) {
  const lane whole = LANE_MAX / rescale * (1ULL << LANE_DIGITS);
  const twofold a_squared = two_product(a, a), b_squared = two_product(b, b);
  return v_ge(a_squared.hi - whole + b_squared.hi + a_squared.lo + b_squared.lo, 0.25f);
}

OUT_OF_LINE vec hypot_any(vec larger, vec smaller) {
  const mask is_huge = v_gt(larger, huge), is_tiny = v_lt(larger, tiny);
  const vec there = v_select(is_huge, 1 / rescale, v_select(is_tiny, rescale, splat(1)));
  const vec back = v_select(is_huge, rescale, v_select(is_tiny, 1 / rescale, splat(1)));
  // An operand too small to count is dropped, as its square could be subnormal, which is slow.
  const vi binades_apart = (v_signed_bits(larger) - v_signed_bits(smaller)) >> (LANE_DIGITS - 1);
  const vec a = larger * there, b = v_select(v_gt(binades_apart, LANE_DIGITS), 0, smaller) * there;
  const mask infinite =
      (is_huge & overflows(a, b)) | v_eq(larger, LANE_INFINITY) | v_eq(smaller, LANE_INFINITY);
  return v_select(infinite, LANE_INFINITY, v_lesser(splat(LANE_MAX), hypot_ordinary(a, b) * back));
}

// Beside a NaN, `larger` is y and `smaller` is x, so neither a NaN nor an infinity is lost.
INLINE vec hypotenuse(vec x, vec y) {
  const vec larger = v_greater(v_abs(x), v_abs(y)), smaller = v_lesser(v_abs(y), v_abs(x));
  const mask outside = v_gt(v_abs(x), huge) | v_gt(v_abs(y), huge) | v_lt(larger, tiny);
  return UNLIKELY(v_any(outside)) ? hypot_any(larger, smaller) : hypot_ordinary(larger, smaller);
}

BINARY(hypot, hypotenuse, 2)

#if DTYPE == LW_F32
// Of the two parts of a complex64, which comes as one integer.
KERNEL(hypot_of_pair, 2, IN(LW_U64), OUT(LW_F32)) {
  const vi64 lo = load_at(vi64, low_half(at), 0, 8), hi = load_at(vi64, high_half(at), 0, 8);
  const vi32 first = v_narrow(lo, hi),
             second = v_narrow((vi64)((vu64)lo >> 32), (vi64)((vu64)hi >> 32));
  output(at, 0, hypotenuse((vec)first, (vec)second));
}
#endif

// ---- lw.approx: the CPU's estimates, and exact operations outside their range ----

#if DTYPE == LW_F32
// Each is as accurate as the estimate, which differs between variants.

// One test finds a huge divisor or quotient, and a subnormal divisor whose estimate is infinite.
INLINE vec approx_divide(vec a, vec b) {
  const vec quotient = a * v_recip_estimate(b);
  const mask outside = v_not_lt(v_fma(quotient, quotient, b * b), FLT_MAX);
  return UNLIKELY(v_any(outside)) ? v_select(outside, a / b, quotient) : quotient;
}

INLINE vec approx_recip(vec x) {
  const vec estimate = v_recip_estimate(x);
  // Adding 4 to the exponent field wraps its four highest values round to beside its four lowest.
  const mask outside = v_eq((v_bits(x) + (4 << 23)) & (0xf8 << 23), 0);
  return UNLIKELY(v_any(outside)) ? v_select(outside, 1 / x, estimate) : estimate;
}

INLINE vec approx_sqrt(vec x) {
  const vec root = x * v_rsqrt_estimate(x);
  const mask outside = v_lt(x, FLT_MIN) | v_gt(x, FLT_MAX);
  return UNLIKELY(v_any(outside)) ? v_select(outside, v_sqrt(x), root) : root;
}

INLINE vec approx_rsqrt(vec x) {
  const vec estimate = v_rsqrt_estimate(x);
  const mask outside = v_lt(x, FLT_MIN);
  return UNLIKELY(v_any(outside)) ? v_select(outside, 1 / v_sqrt(x), estimate) : estimate;
}

BINARY(approx_divide, approx_divide, 4)
UNARY(approx_recip, approx_recip, 4)
UNARY(approx_sqrt, approx_sqrt, 4)
UNARY(approx_rsqrt, approx_rsqrt, 4)
#endif
