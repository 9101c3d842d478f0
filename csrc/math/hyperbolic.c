// expm1, sinh, cosh and tanh, which all subtract or add exponentials of like size.
// dtypes: f32 f64
#define KERNEL_COST (LANE_BITS == 32 ? 18 : 50)
#include "fitted/hyperbolic.h"
#include "exp.h"
#include "kernels/loop.h"
#include "piecewise.h"

// x = a + r. The anchor a is close to n log(2) / 8, and chosen so that e^a and e^-a are floats to
// within 1/128 ULP: they cancel exactly, and need no second parts.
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

// For functions that vanish at 0. Close to it, the anchor's term and r's would cancel and leave
// r's rounding error, so there the anchor is 0.
INLINE anchored anchor_clear_of_zero(vec x, vec size) {
  return anchor(x, v_select(v_lt(size, unreduced_below), splat(0), x));
}

INLINE vec growth(const lane table[8], vu n) {
  return v_from_bits(v_bits(FOR_FLOAT(lookup, splat(0))(table, 8, n)) + exponent_step(n));
}

INLINE vec half_decay(vu n) {
  return v_from_bits(v_bits(v_lookup(anchor_half_decay, n)) - exponent_step(n));
}

// Where e^-|x| no longer counts, but e^|x| may overflow: `near` with 2^octaves e^x in those lanes.
OUT_OF_LINE vec with_far_lanes(vec near, vec x, int octaves, lane addend) {
  exp_parts parts = exp_split(exp_clamp(x, BASE_E), BASE_E);
  parts.n += 8 * octaves;
  return v_select(exp_is_far(x, BASE_E), exp_join(parts) + addend, near);
}

// expm1(a + r) = (e^a - 1) + e^a expm1(r), |r| <= 0.045, or 1/4 for a = 0.
INLINE vec expm1_of(vec x) {
  const anchored at = anchor_clear_of_zero(x, v_abs(x));
  const vec power = growth(anchor_growth, at.n), r = at.r;
  const twofold head = two_sum(power, -1);
  const vec y = head.hi + v_fma(power, v_fma(r * r, v_polynomial(r, expm1_tail), r), head.lo);
  if (UNLIKELY(v_any(exp_is_far(x, BASE_E)))) return with_far_lanes(v_copysign(y, x), x, 0, -1);
  return v_copysign(y, x);
}
UNARY(expm1, expm1_of, 2)

// f(a + r) - f(a) + addend, for f = sinh or cosh, from f(a) and f'(a).
INLINE vec hyperbolic_step(vec r, vec value, vec derivative, vec addend) {
  const vec square = r * r, cosh_less_one = square * v_polynomial(square, cosh_tail);
  const vec sinh = v_fma(square * r, v_polynomial(square, sinh_tail), r);
  return v_fma(derivative, sinh, v_fma(value, cosh_less_one, addend));
}

// sinh(a + r) = sinh a cosh r + cosh a sinh r, |r| <= 0.045, or 1/4 for a = 0.
INLINE vec sinh_of(vec x) {
  const vec size = v_abs(x);
  const anchored at = anchor_clear_of_zero(size, size);
  const vec rising = growth(anchor_half_growth, at.n), falling = half_decay(at.n);
  const vec head = rising - falling, rest = (rising - head) - falling;
  vec y = head + hyperbolic_step(at.r, head, rising + falling, rest);
  if (UNLIKELY(v_any(exp_is_far(x, BASE_E)))) y = with_far_lanes(y, size, -1, 0);
  return v_xorsign(y, x);
}
UNARY(sinh, sinh_of, 2)

// cosh(a + r) = cosh a cosh r + sinh a sinh r, |r| <= 0.045.
INLINE vec cosh_of(vec x) {
  const vec size = v_abs(x);
  const anchored at = anchor(size, size);
  const vec rising = growth(anchor_half_growth, at.n), falling = half_decay(at.n);
  const twofold head = ordered_sum(rising, falling);
  const vec y = head.hi + hyperbolic_step(at.r, head.hi, rising - falling, head.lo);
  return UNLIKELY(v_any(exp_is_far(x, BASE_E))) ? with_far_lanes(y, size, -1, 0) : y;
}
UNARY(cosh, cosh_of, 2)

#if LANE_BITS == 32

// Sixteen quintics.
INLINE vec tanh_of(vec x) { return odd_piecewise(tanh, x); }

#else

// tanh((a + r) / 2) = (m + p t) / (p + m t), with m = e^a - 1, p = e^a + 1 and t = tanh(r / 2);
// |r| <= 0.045, or 1/4 for a = 0. The quotient is corrected by its residual.
INLINE vec tanh_of(vec x) {
  const vec twice = 2 * v_lesser(splat(tanh_limit), v_abs(x));
  const anchored at = anchor_clear_of_zero(twice, twice);
  const vec half = at.r / 2, square = half * half;
  const vec t = v_fma(square * half, v_polynomial(square, tanh_tail), half);
  // The rounding of a large m is as harmless as one of e^a, so long as p is exactly m + 2.
  const vec m = growth(anchor_growth, at.n) - 1, p = m + 2, p_lo = (m - p) + 2;
  const vec inverse = 1 / v_fma(m, t, p), y = v_fma(p, t, m) * inverse;
  const vec residual = v_fma(t, v_fnma(y, m, p), v_fnma(y, p_lo, v_fnma(y, p, m)));
  return v_xorsign(v_fma(residual, inverse, y), x);
}

#endif
UNARY(tanh, tanh_of, 2)
