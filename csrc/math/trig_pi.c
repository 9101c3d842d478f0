// sin, cos and tan of pi x.
// dtypes: f32 f64
#define KERNEL_COST (LANE_BITS == 32 ? 22 : 60)
#include "kernels/staged.h"
#include "trig.h"

// |x| as k steps and a remainder f, which is exact.
typedef struct {
  vec f;
  vu k;
} half_turns;

// Taking the whole turns off first lets the rounder serve for any size. Infinities give NaN.
INLINE half_turns reduce_half_turns(vec x, lane steps, unsigned ahead) {
  const lane rounder = (LANE_ROUNDER + ahead) / (2 * steps);
  const vec size = v_abs(x), in_turn = v_fnma(v_rint(size * 0.5f), 2, size);
  const vec shifted = in_turn + rounder;
  return (half_turns){in_turn - (shifted - rounder), v_bits(shifted)};
}

// sin(pi f) = pi f + f P(f^2) and cos(pi f) = 1 - f (f pi^2/2 + f Q(f^2)), where P and Q also make
// up for the rounding of the constants. Adding 0 makes every zero +0.
// Results just above the subnormals are the least accurate: f P(f^2) underflows there, which costs
// up to 0.47 ULP in float32 and 0.36 in float64.
INLINE vec finish_sine(UNUSED vec x, half_turns turns) {
  const vec f = turns.f, square = flushed_square(f);
  const vec sin_f = v_fma(f, pi_rounded, f * v_polynomial(square, sinpi_rest));
  const vec slope = v_fma(f, half_pi_squared, f * v_polynomial(square, cospi_rest));
  return sin_in_quadrant(sin_f, v_fnma(f, slope, 1), turns.k) + 0;
}

// sin(pi (k/2 + f)) is +-sin(pi f) or +-cos(pi f), with |f| <= 1/4.
// Worst error in float32: 0.965 ULP at 0x1.45f148p-127;
//             in float64: 0.852 ULP at -0x0.a2f9650d84697p-1022.
INLINE half_turns start_sinpi(vec x) { return reduce_half_turns(x, QUADRANTS, 0); }
INLINE vec finish_sinpi(vec x, half_turns turns) { return v_xorsign(finish_sine(x, turns), x); }
UNARY_STAGED(sinpi, start_sinpi, finish_sinpi)

// cos(pi x) = sin(pi (|x| + 1/2)).
// Worst error in float32: 0.763 ULP at 0x1.ef4eaep-3;
//             in float64: 0.770 ULP at 0x1.1ffffff061facp+1.
INLINE half_turns start_cospi(vec x) { return reduce_half_turns(x, QUADRANTS, 1); }
UNARY_STAGED(cospi, start_cospi, finish_sine)

// tan(pi (k/4 + f)) follows from tan(pi f) = pi f + f T(f^2), with |f| <= 1/8.
// Worst error in float32: 0.965 ULP at 0x1.45f148p-127;
//             in float64: 0.852 ULP at -0x0.a2f976cdcfe1ap-1022.
INLINE angle start_tanpi(vec x) {
  const half_turns turns = reduce_half_turns(x, OCTANTS, 0);
  const vec f = turns.f, square = flushed_square(f), rest = f * v_polynomial(square, tanpi_rest);
  const vec t = v_fma(f, pi_rounded, rest);
  return (angle){t, v_fnma(f, pi_rounded, t) - rest, turns.k};
}
INLINE vec finish_tanpi(vec x, angle t) {
  const tangent result = tan_in_octant(t.hi, t.hi, t.excess, t.k);
  // Refining would spoil a pole, and round a tiny result twice.
  return v_xorsign(v_select(v_lt(v_abs(t.hi), tanpi_unrefined_below), result.rough, result.refined),
                   x);
}
UNARY_STAGED(tanpi, start_tanpi, finish_tanpi)
