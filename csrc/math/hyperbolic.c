// expm1, sinh, cosh and tanh, which all add or subtract exponentials of like size.
// dtypes: f32 f64
#define KERNEL_COST (LANE_BITS == 32 ? 20 : 55)
#include "fitted/hyperbolic.h"

#include "exp.h"
#include "kernels/staged.h"
#include "piecewise.h"

// x = a + r, |r| < 0.045. The anchor a is close to n log(2) / 8, and chosen so that e^a and e^-a
// are floats to within 1/128 ULP: they cancel exactly, and need no second parts.
typedef struct {
  vu n;
  vec r;
} anchored;

// With the anchor nearest to `target`.
INLINE anchored anchor(vec x, vec target) {
  vu n;
  const vec k = nearest_eighth(target, BASE_E, &n);
  const vec small_part = v_fma(k, base_e_octave[1], v_lookup(anchor_shifts, n));
  return (anchored){n, v_fnma(k, base_e_octave[0], x) - small_part};
}

// For functions that vanish at 0. Near it the terms of a and r would cancel and expose r's rounding
// error, so there a is 0 and |r| reaches 1/4.
INLINE vec snap_to_zero(vec target, vec size) {
  return v_select(v_lt(size, unreduced_below), splat(0), target);
}

// `near`, but with 2^octaves e^x + addend in the lanes where e^x may overflow or underflow.
OUT_OF_LINE vec with_far_lanes(vec near, vec x, int octaves, lane addend) {
  exp_parts parts = exp_split(exp_clamp(x, BASE_E), BASE_E);
  parts.n += 8 * octaves;
  return v_select(exp_is_far(x, BASE_E), exp_join(parts) + addend, near);
}

// expm1(a + r) = (e^a - 1) + e^a expm1(r).
// Worst error in float32: 0.771 ULP at 0x1.9058e8p-2;
//             in float64: 0.741 ULP at 0x1.8f9a6a251632p-2.
INLINE anchored start_expm1(vec x) { return anchor(x, snap_to_zero(x, v_abs(x))); }
INLINE vec finish_expm1(vec x, anchored at) {
  const vec power = power_from(anchor_growth, at.n), r = at.r;
  const twofold head = two_sum(power, -1);
  vec y = head.hi + v_fma(power, v_fma(r * r, v_polynomial(r, expm1_tail), r), head.lo);
  if (UNLIKELY(v_any(exp_is_far(x, BASE_E)))) y = with_far_lanes(y, x, 0, -1);
  return v_copysign(y, x);
}
UNARY_STAGED(expm1, start_expm1, finish_expm1)

// |x| = a + r, with e^a / 2 and e^-a / 2.
typedef struct {
  vec r, rising, falling;
} halves;

INLINE halves halves_at(anchored at) {
  const vu falling = v_bits(v_lookup(anchor_half_decay, at.n)) - exponent_step(at.n);
  return (halves){at.r, power_from(anchor_half_growth, at.n), v_from_bits(falling)};
}

// f(a + r) = f(a) cosh r + f'(a) sinh r, for f = sinh or cosh, where sinh r = r + r^3 odd_tail.
INLINE vec hyperbolic_sum(vec size, vec r, twofold value, vec derivative, vec odd_tail) {
  const vec square = r * r, sinh = v_fma(square * r, odd_tail, r);
  const vec even = v_fma(value.hi, square * v_polynomial(square, cosh_tail), value.lo);
  const vec y = value.hi + v_fma(derivative, sinh, even);
  return UNLIKELY(v_any(v_gt(size, base_e_near))) ? with_far_lanes(y, size, -1, 0) : y;
}

// sinh(a + r) = sinh a cosh r + cosh a sinh r.
// Worst error in float32: 0.757 ULP at 0x1.3677dp-2;
//             in float64: 0.705 ULP at -0x1.3687a49d4e58ap-2.
INLINE halves start_sinh(vec x) {
  const vec size = v_abs(x);
  return halves_at(anchor(size, snap_to_zero(size, size)));
}
INLINE vec finish_sinh(vec x, halves at) {
  const vec head = at.rising - at.falling, tail = v_polynomial(at.r * at.r, sinh_wide_tail);
  const twofold sinh_a = {head, (at.rising - head) - at.falling};
  return v_xorsign(hyperbolic_sum(v_abs(x), at.r, sinh_a, at.rising + at.falling, tail), x);
}
UNARY_STAGED(sinh, start_sinh, finish_sinh)

// cosh(a + r) = cosh a cosh r + sinh a sinh r.
// Worst error in float32: 0.593 ULP at 0x1.b87f9ep+2;
//             in float64: 0.619 ULP at -0x1.619f0ca7271ap+3.
INLINE halves start_cosh(vec x) { return halves_at(anchor(v_abs(x), v_abs(x))); }
INLINE vec finish_cosh(vec x, halves at) {
  const twofold cosh_a = ordered_sum(at.rising, at.falling);
  const vec tail = v_polynomial(at.r * at.r, sinh_tail);
  return hyperbolic_sum(v_abs(x), at.r, cosh_a, at.rising - at.falling, tail);
}
UNARY_STAGED(cosh, start_cosh, finish_cosh)

#if LANE_BITS == 32

// tanh(c + r) = tanh(c) + r q(r), in sixteen pieces of degree 5 on [0, 9.0625].
// Worst error: 0.884 ULP at 0x1.14499p+2.
ODD_PIECEWISE(tanh)

#else

typedef struct {
  vec m, t;
} tanh_terms;

// tanh |x| = (m + p t) / (p + m t), for 2|x| = a + r, m = e^a - 1, p = e^a + 1, t = tanh(r / 2).
// The quotient is corrected by its residual. The anchor stops where p would be rounded; past it r
// outgrows the polynomial, but the result is then within 4 ULP of 1 and a few bits of t are enough.
// Worst error: 0.688 ULP at 0x1.3687a9f17756fp-3.
INLINE tanh_terms start_tanh(vec x) {
  const vec size = v_abs(x), twice = v_lesser(splat(2 * tanh_limit), size + size);
  const anchored at = anchor(twice, snap_to_zero(v_lesser(splat(tanh_last_anchor), twice), twice));
  const vec half = at.r / 2, square = half * half;
  return (tanh_terms){power_from(anchor_growth, at.n) - 1,
                      v_fma(square * half, v_polynomial(square, tanh_tail), half)};
}
INLINE vec finish_tanh(vec x, tanh_terms terms) {
  const vec m = terms.m, t = terms.t, p = m + 2;
  const vec inverse = 1 / v_fma(m, t, p), y = v_fma(p, t, m) * inverse;
  const vec residual = v_fma(t, v_fnma(y, m, p), v_fnma(y, p, m));
  return v_xorsign(v_fma(residual, inverse, y), x);
}
UNARY_STAGED(tanh, start_tanh, finish_tanh)

#endif
