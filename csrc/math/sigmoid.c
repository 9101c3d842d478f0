// sigmoid, silu and gelu_tanh, which are all w / (1 + e^z).
// dtypes: f32 f64
#define KERNEL_COST (LANE_BITS == 32 ? 16 : 42)
#include "activation.h"
#include "kernels/staged.h"

// 1 + e^z, and about its inverse.
typedef struct {
  twofold sum;
  vec inverse;
} divisor;

INLINE divisor one_plus_exp(twofold z, vu tail) {
  const exp_parts parts = exp_split_twofold(z, BASE_E);
  const vec power = power_from(exp_powers, parts.n - tail);
  const twofold sum = exp_plus(power, parts.excess, v_greater(power, 1), v_lesser(power, 1));
  return (divisor){sum, 1 / sum.hi};
}

// The quotient is corrected by its residual. Subtracting that keeps the sign of a zero.
INLINE vec divide(vec w, divisor d) {
  const vec y = w * d.inverse;
  return v_fnma(v_fma(y, d.sum.lo, v_fms(y, d.sum.hi, w)), d.inverse, y);
}

// `near`, but right in the lanes where e^z may overflow or underflow too.
OUT_OF_LINE vec with_far_lanes(vec near, vec w, vec z, vec z_lo) {
  const mask tail = v_gt(z, base_e_near);
  const twofold exponent = clamp_exponent((twofold){v_select(tail, z, 0), z_lo}, BASE_E);
  const vec finite = v_greater(w, -vanished * base_e_near);
  const vec small = scale_back(divide(finite, one_plus_exp(exponent, tail_eighths(tail))));
  return v_select(tail, small, v_select(v_lt(z, -base_e_near), w, near));
}

INLINE vec finish_quotient(vec w, twofold z, divisor d) {
  const vec y = divide(w, d);
  return UNLIKELY(v_any(exp_is_far(z.hi, BASE_E))) ? with_far_lanes(y, w, z.hi, z.lo) : y;
}

INLINE twofold negated(vec x) { return (twofold){-x, NO_LOW_PART}; }

// sigmoid(x) = 1 / (1 + e^-x).
// Worst error in float32: 0.788 ULP at -0x1.5d8a68p+6;
//             in float64: 0.801 ULP at -0x1.6243e0fcfe2a9p+9.
INLINE divisor start_sigmoid(vec x) { return one_plus_exp(negated(x), NO_TAIL); }
INLINE vec finish_sigmoid(vec x, divisor d) { return finish_quotient(splat(1), negated(x), d); }
UNARY_STAGED(sigmoid, start_sigmoid, finish_sigmoid)

// silu(x) = x / (1 + e^-x).
// Worst error in float32: 0.774 ULP at -0x1.6fe032p+6;
//             in float64: 0.816 ULP at -0x1.65829ba021678p+9.
INLINE vec finish_silu(vec x, divisor d) { return finish_quotient(x, negated(x), d); }
UNARY_STAGED(silu, start_sigmoid, finish_silu)

// -2 sqrt(2 / pi) (x + 0.044715 x^3). Its absolute error is the result's relative one.
INLINE twofold gelu_exponent(vec x) {
  const twofold square = two_product(x, x);
  const vec factor = v_fma(square.hi, gelu_cubic[0], gelu_linear[0]);
  const vec lost = v_fma(square.hi, gelu_cubic[0], gelu_linear[0] - factor);
  const vec low = v_fma(square.lo, gelu_cubic[0], v_fma(square.hi, gelu_cubic[1], gelu_linear[1]));
  const twofold z = two_product(x, factor);
  return (twofold){z.hi, v_fma(x, lost + low, z.lo)};
}

// x (1 + tanh u) / 2 = x / (1 + e^-2u), in which nothing cancels.
// Worst error in float32: 0.784 ULP at -0x1.438dfep+3;
//             in float64: 0.812 ULP at -0x1.52dcdb42bfa04p+4.
INLINE divisor start_gelu_tanh(vec x) { return one_plus_exp(gelu_exponent(x), NO_TAIL); }
INLINE vec finish_gelu_tanh(vec x, divisor d) { return finish_quotient(x, gelu_exponent(x), d); }
UNARY_STAGED(gelu_tanh, start_gelu_tanh, finish_gelu_tanh)
