// logit, the inverse of sigmoid.
// dtypes: f32 f64
#define KERNEL_COST (LANE_BITS == 32 ? 22 : 55)
#include "atanh.h"
#include "kernels/staged.h"

// The distance to the nearer of 0 and 1, which is exact. Negative outside them; NaN stays.
INLINE vec margin(vec p) { return v_lesser(1 - p, p); }

INLINE atanh_argument reduce_logit(vec margin) {
  return reduce_atanh(v_fnma(margin, 2, 1), margin + margin);
}

INLINE vec join_logit(vec p, atanh_argument r) { return v_xorsign(2 * join_atanh(r), p - 0.5f); }

// `ordinary`, but right for a subnormal p too, where logit(p) = log(p), and for 0, 1 and beyond.
OUT_OF_LINE vec with_edge_lanes(vec ordinary, vec p) {
  const vec size = margin(p);
  atanh_argument r = reduce_logit(size * 0x1p64f);
  r.k += 64;
  const vec pole = v_select(v_eq(size, 0), v_xorsign(splat(LANE_INFINITY), p - 0.5f), LANE_NAN);
  const vec edge = v_select(v_gt(size, 0), join_logit(p, r), pole);
  return v_select(v_lt(size, LANE_MIN_NORMAL), edge, ordinary);
}

// log(p / (1 - p)) = 2 atanh(2 p - 1).
// Worst error in float32: 0.861 ULP at 0x1.31f026p-3;
//             in float64: 0.870 ULP at 0x1.30b0f26a13543p-3.
INLINE atanh_argument start_logit(vec p) { return reduce_logit(margin(p)); }
INLINE vec finish_logit(vec p, atanh_argument r) {
  const vec y = join_logit(p, r);
  return UNLIKELY(v_any(v_lt(margin(p), LANE_MIN_NORMAL))) ? with_edge_lanes(y, p) : y;
}
UNARY_STAGED(logit, start_logit, finish_logit)
