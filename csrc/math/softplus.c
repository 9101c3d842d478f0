// softplus, log_sigmoid, logaddexp and logaddexp2, which are all g + log_b(1 + b^-d), where g is
// the greater of two numbers and d is their distance.
//
// log(1 + t) = 2 atanh(t / (2 + t)), so the logarithm is u + u^3 P(u^2) for u = log_b(e) /
// (1/2 + b^d). That takes one division and no table, and the series is at most 4% of the whole.
// dtypes: f32 f64
#define KERNEL_COST (LANE_BITS == 32 ? 24 : 62)
#include "activation.h"
#include "kernels/staged.h"
#include "polynomial.h"

typedef struct {
  exp_base exp;
  lane numerator, offset;  // log_b(e) = numerator (1 + offset)
  const lane *series;
} log_base;

#define LOG_E ((log_base){BASE_E, 1, log_sum_e_offset, log_sum_e_series})
#define LOG_2 ((log_base){BASE_2, base_e_log2, log_sum_2_offset, log_sum_2_series})

// 1/2 + b^d, and the rounded u.
typedef struct {
  twofold divisor;
  vec u;
} quotient;

INLINE quotient start_log_sum(twofold d, log_base base, vu tail) {
  const exp_parts parts = exp_split_twofold(d, base.exp);
  const vec power = power_from(exp_powers, parts.n - tail);
  const twofold divisor = exp_plus(power, parts.excess, power, splat(0.5));
  return (quotient){divisor, base.numerator / divisor.hi};
}

// g may cancel half of the logarithm without shrinking the unit of error, so nothing large is
// rounded before the last sum.
INLINE vec join_log_sum(vec g, quotient q, log_base base) {
  const vec u = q.u, square = flushed_square(u);
  const vec residual = v_fnma(u, q.divisor.lo, v_fnma(u, q.divisor.hi, base.numerator));
  // The logarithm grows about 1 + 3 u^2 P(0) times as fast as u.
  const vec growth = v_fma(square, 3 * base.series[0] / base.numerator, 1 / base.numerator);
  const vec series =
      even_and_odd_terms(square, base.series, sizeof log_sum_e_series / sizeof(lane));
  const vec excess = v_fma(square, series, v_fma(residual, growth, base.offset));
  const twofold head = two_sum(g, u);
  return head.hi + v_fma(u, excess, head.lo);
}

// True for NaN too, which is the distance of equal infinities.
INLINE mask is_far(vec d, log_base base) { return v_not_lt(d, log_sum_near * base.exp.near); }

// `near`, but right in the far lanes too. There the logarithm only shows beside a small g.
INLINE vec with_far_lanes(vec near, vec g, twofold d, log_base base) {
  const mask far = is_far(d.hi, base), tail = far & v_lt(v_abs(g), 1);
  near = v_select(far, g, near);
  if (!v_any(tail)) return near;
  const quotient q = start_log_sum(clamp_exponent(d, base.exp), base, tail_eighths(tail));
  return v_select(tail, scale_back(join_log_sum(scale_up(g), q, base)), near);
}

// ---- Of one number and 0 ----

INLINE twofold size_of(vec x) { return (twofold){v_abs(x), NO_LOW_PART}; }
INLINE vec positive_part(vec x) { return v_greater(splat(0), x); }

OUT_OF_LINE vec softplus_far(vec near, vec x) {
  return with_far_lanes(near, positive_part(x), size_of(x), LOG_E);
}

// softplus(x) = log(1 + e^x) = max(x, 0) + log(1 + e^-|x|).
// Worst error in float32: 0.788 ULP at -0x1.5d8a68p+6;
//             in float64: 0.801 ULP at -0x1.6236dc85422ebp+9.
INLINE quotient start_softplus(vec x) { return start_log_sum(size_of(x), LOG_E, NO_TAIL); }
INLINE vec finish_softplus(vec x, quotient q) {
  const vec y = join_log_sum(positive_part(x), q, LOG_E);
  return UNLIKELY(v_any(is_far(v_abs(x), LOG_E))) ? softplus_far(y, x) : y;
}
UNARY_STAGED(softplus, start_softplus, finish_softplus)

// log_sigmoid(x) = -softplus(-x), with the same errors.
INLINE vec finish_log_sigmoid(vec x, quotient q) { return -finish_softplus(-x, q); }
UNARY_STAGED(log_sigmoid, start_softplus, finish_log_sigmoid)

// ---- Of two numbers. Errors are in ULPs of max(|result|, |g|). ----

typedef struct {
  vec a, b;
  quotient q;
} started_pair;

INLINE twofold distance(vec a, vec b) { return two_sum(v_greater(a, b), -v_lesser(b, a)); }

INLINE started_pair start_pair(vec a, vec b, log_base base) {
  return (started_pair){a, b, start_log_sum(distance(a, b), base, NO_TAIL)};
}

OUT_OF_LINE vec pair_far(vec near, vec a, vec b, bool binary) {
  const vec g = v_maximum(a, b);
  if (binary) return with_far_lanes(near, g, distance(a, b), LOG_2);
  return with_far_lanes(near, g, distance(a, b), LOG_E);
}

INLINE vec finish_pair(started_pair p, log_base base) {
  const vec y = join_log_sum(v_greater(p.a, p.b), p.q, base);
  if (!UNLIKELY(v_any(is_far(v_abs(p.a - p.b), base)))) return y;
  return pair_far(y, p.a, p.b, base.exp.log2 == 1);
}

// log(e^a + e^b).
// Worst error in float32: 0.906 ULP at -0x1.fede6ap-126, -0x1.58fd8ap+6;
//             in float64: 0.918 ULP at -0x1.f6950342a59bcp-1022, -0x1.61a993b692076p+9.
INLINE started_pair start_logaddexp(vec a, vec b) { return start_pair(a, b, LOG_E); }
INLINE vec finish_logaddexp(started_pair p) { return finish_pair(p, LOG_E); }
BINARY_STAGED(logaddexp, start_logaddexp, finish_logaddexp)

// log2(2^a + 2^b), which is exactly a + 1 for equal operands.
// Worst error in float32: 0.785 ULP at -0x1.f4b932p+6, -0x1.ba72fcp-126;
//             in float64: 0.801 ULP at -0x0p+0, -0x1.ff478395b6546p+9.
INLINE started_pair start_logaddexp2(vec a, vec b) { return start_pair(a, b, LOG_2); }
INLINE vec finish_logaddexp2(started_pair p) {
  return v_select(v_eq(p.a, p.b), p.a + 1, finish_pair(p, LOG_2));
}
BINARY_STAGED(logaddexp2, start_logaddexp2, finish_logaddexp2)
