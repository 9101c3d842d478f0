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

// Worst error: 0.785 ULP at -0x1.5d8e16p+6 (float32), 0.752 ULP at -0x1.6233a5e3d0221p+9 (float64).
INLINE vec exp_body(vec x) { return exponential(x, BASE_E); }
UNARY(exp, exp_body, 4)

// Worst error: 0.773 ULP at -0x1.f93baap+6 (float32), 0.745 ULP at -0x1.ff0008ae8531p+9 (float64).
INLINE vec exp2_body(vec x) { return exponential(x, BASE_2); }
UNARY(exp2, exp2_body, 4)

// Worst error: 0.777 ULP at -0x1.3081dap+5 (float32), 0.748 ULP at -0x1.33a7146f72acp+8 (float64).
INLINE vec exp10_body(vec x) { return exponential(x, BASE_10); }
UNARY(exp10, exp10_body, 4)

#if DTYPE == LW_F32
#include "exp_rough.h"

UNARY(approx_exp, rough_exp, 4)
UNARY(approx_exp2, rough_exp2, 4)
UNARY(approx_exp10, rough_exp10, 4)
#endif
