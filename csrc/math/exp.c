// exp, exp2 and exp10, and their twins in lw.approx.
// dtypes: f32 f64
#define KERNEL_COST (LANE_BITS == 32 ? 10 : 28)
#include "exp.h"

#include "kernels/loop.h"

// b^x = 2^(n/8) b^r, |r log2(b)| <= 1/16.
INLINE vec exponential(vec x, exp_base base) {
  if (UNLIKELY(v_any(exp_is_far(x, base)))) return exp_join(exp_split(exp_clamp(x, base), base));
  return exp_join_near(exp_split(x, base));
}

// Worst error in float32: 0.785 ULP at -0x1.5d8e16p+6;
//             in float64: 0.804 ULP at -0x1.624361716b796p+9.
INLINE vec exp_body(vec x) { return exponential(x, BASE_E); }
UNARY(exp, exp_body, 4)

// Worst error in float32: 0.774 ULP at -0x1.f93baap+6;
//             in float64: 0.786 ULP at -0x1.ff0a410f92585p+9.
INLINE vec exp2_body(vec x) { return exponential(x, BASE_2); }
UNARY(exp2, exp2_body, 4)

// Worst error in float32: 0.777 ULP at -0x1.3081dap+5;
//             in float64: 0.790 ULP at -0x1.33ad4364fac8ap+8.
INLINE vec exp10_body(vec x) { return exponential(x, BASE_10); }
UNARY(exp10, exp10_body, 4)

#if DTYPE == LW_F32
#include "exp_rough.h"

UNARY(approx_exp, rough_exp, 4)
UNARY(approx_exp2, rough_exp2, 4)
UNARY(approx_exp10, rough_exp10, 4)
#endif
