// ndtr, the distribution function of the standard normal, and gelu(x) = x ndtr(x). Both come from
// the lower tail ndtr(-a) for a = |x|, since ndtr(a) = 1 - ndtr(-a).
// dtypes: f32 f64
#define KERNEL_COST (LANE_BITS == 32 ? 30 : 90)
#include "activation.h"
#include "gaussian.h"
#include "kernels/three_stages.h"

// ndtr(-a) = head (1 + excess), |excess| < 0.045. It comes in three stages of about equal work.
typedef struct {
  vec head, excess;
} lower_tail;

#if LANE_BITS == 32

#define FAR_PATH INLINE

// ndtr(-a) = exp(g(a) - a^2 / 2), as in erfc. g has eight pieces of degree 7 on [0, 14.5], so that
// a coefficient is one permute on avx2.
typedef piece tail_terms;
typedef gaussian reduced_tail;

INLINE tail_terms start_tail(vec a) { return piece_of(normal, a, 1); }

INLINE reduced_tail reduce_tail(vec a, tail_terms g) { return reduce_gaussian(g, a / 2, a); }

INLINE lower_tail finish_tail(reduced_tail t, vu tail) {
  return (lower_tail){power_from(exp_powers, t.n + tail), exp_expand(t.n, t.r, BASE_E).excess};
}

#else

#define FAR_PATH OUT_OF_LINE  // the long polynomials need the registers

// ndtr(-a) = exp(-a^2 / 2) / (2 + a (sqrt(2 pi) - p(a) / q(a))). The quotient's term is at most a
// fifth of the divisor, which damps its rounding errors.
typedef vec tail_terms;
typedef struct {
  exp_parts exponential;
  vec divisor;
} reduced_tail;

INLINE tail_terms start_tail(vec a) {
  return v_polynomial(a, normal_numerator) / v_polynomial(a, normal_denominator);
}

INLINE reduced_tail reduce_tail(vec a, tail_terms quotient) {
  return (reduced_tail){exp_split_twofold(two_product(a / -2, a), BASE_E),
                        v_fma(a, normal_slope, v_fnma(a, quotient, 2))};
}

INLINE lower_tail finish_tail(reduced_tail t, vu tail) {
  const vec power = power_from(exp_powers, t.exponential.n + tail), head = power / t.divisor;
  const vec residual = v_fnma(head, t.divisor, power);
  return (lower_tail){head, v_fma(residual, rough_quotient(1, power), t.exponential.excess)};
}

#endif

// ndtr(x), or x ndtr(x), rounded once. A zero product gets the sign of x.
INLINE vec join_normal(vec x, lower_tail lower, bool times_x) {
  const vu sign = v_bits(x) & v_bits(splat(-0.0));
  const vec step = v_select(v_lt(v_signed_bits(x), 0), 0, splat(1));
  const vec taken = v_from_bits(v_bits(lower.head) | sign), hi = step - taken;
  const vec lo = v_fnma(taken, lower.excess, (step - hi) - taken);
  return times_x ? v_from_bits(v_bits(v_fma(x, hi, x * lo)) | sign) : hi + lo;
}

// Right in the lanes beyond normal_near too. Past normal_limit, `t` may be anything.
FAR_PATH vec join_far(vec x, reduced_tail t, bool times_x) {
  const mask tail = v_lt(x, -normal_near);
  const vec y = join_normal(x, finish_tail(t, tail_eighths(tail)), times_x);
  const vec small = v_select(v_lt(x, -normal_limit), splat(times_x ? -0.0 : 0), scale_back(y));
  return v_select(tail, small, v_select(v_gt(x, normal_near), times_x ? x : splat(1), y));
}

INLINE tail_terms start_normal(vec x) { return start_tail(v_abs(x)); }
INLINE reduced_tail continue_normal(position at, tail_terms terms) {
  return reduce_tail(v_abs(input(at, 0)), terms);
}
INLINE vec finish_normal(position at, reduced_tail t, bool times_x) {
  const vec x = input(at, 0);
  if (UNLIKELY(v_any(v_gt(v_abs(x), normal_near)))) return join_far(x, t, times_x);
  return join_normal(x, finish_tail(t, NO_TAIL), times_x);
}

// Worst error in float32: 0.998 ULP at -0x1.b6d9b2p+2;
//             in float64: 2.196 ULP at -0x1.27194c3196fcap+0.
INLINE vec finish_ndtr(position at, reduced_tail t) { return finish_normal(at, t, false); }
THREE_STAGE_KERNEL(ndtr, start_normal, continue_normal, finish_ndtr, IN(DTYPE), OUT(DTYPE))

// Worst error in float32: 0.930 ULP at -0x1.b545c2p+2;
//             in float64: 2.056 ULP at -0x1.848bfdd840832p+1.
INLINE vec finish_gelu(position at, reduced_tail t) { return finish_normal(at, t, true); }
THREE_STAGE_KERNEL(gelu, start_normal, continue_normal, finish_gelu, IN(DTYPE), OUT(DTYPE))
