// sin, cos and tan.
// dtypes: f32 f64
#define KERNEL_COST (LANE_BITS == 32 ? 22 : 60)
#include "trig.h"

#include "kernels/staged.h"

// cos r = 1 - r (r/2 - r^3 Q(r^2)), in which r^2/2 is never rounded.
INLINE vec reduced_cos(angle r) {
  const vec square = flushed_square(r.hi);
  const vec tail = v_fma(r.hi * square, v_polynomial(square, cos_tail), r.excess);
  return v_fnma(r.hi, v_fms(r.hi, 0.5f, tail), 1);
}

// sin r = r - r^3 P(r^2). Weighing the excess by the slope gains float64 a margin of 0.1 ULP.
INLINE vec reduced_sin(angle r) {
  const vec square = flushed_square(r.hi);
  const vec excess = LANE_BITS == 64 ? r.excess * reduced_cos(r) : r.excess;
  return r.hi - v_fma(r.hi * square, v_polynomial(square, sin_tail), excess);
}

INLINE vec finish_sine(UNUSED vec x, angle r) {
  return sin_in_quadrant(reduced_sin(r), reduced_cos(r), r.k);
}

// sin(k pi/2 + r) is +-sin r or +-cos r, with |r| <= pi/4.
// Worst error in float32: 0.874 ULP at 0x1.dc937p+119;
//             in float64: 0.762 ULP at 0x1.d0f4a9ca955cap+4.
INLINE angle start_sin(vec x) { return reduce(x, QUADRANTS, 0); }
UNARY_STAGED(sin, start_sin, finish_sine)

// cos x = sin(x + pi/2).
// Worst error in float32: 0.880 ULP at 0x1.8727a4p+28;
//             in float64: 0.762 ULP at 0x1.30bb2a0beee3p+6.
INLINE angle start_cos(vec x) { return reduce(x, QUADRANTS, 1); }
UNARY_STAGED(cos, start_cos, finish_sine)

// Both from one reduction, with the bits of sin and cos.
typedef angle started_sincos;
INLINE angle first_stage_sincos(position at) { return start_sin(input(at, 0)); }
INLINE void second_stage_sincos(position at, angle r) {
  const vec sin_r = reduced_sin(r), cos_r = reduced_cos(r);
  output(at, 0, sin_in_quadrant(sin_r, cos_r, r.k));
  output(at, 1, sin_in_quadrant(sin_r, cos_r, r.k + 1));
}
STAGED_KERNEL(sincos, IN(DTYPE), OUT(DTYPE, DTYPE))

// tan(k pi/4 + r) follows from tan r = r + r^3 T(r^2), with |r| <= pi/8.
// Worst error in float32: 0.721 ULP at 0x1.8836eep+113;
//             in float64: 0.717 ULP at -0x1.f05f23bd0630ap+4.
INLINE angle start_tan(vec x) {
  const angle r = reduce(x, OCTANTS, 0);
  const vec square = flushed_square(r.hi);
  return (angle){r.hi, v_fnma(r.hi * square, v_polynomial(square, tan_tail), r.excess), r.k};
}
INLINE vec finish_tan(UNUSED vec x, angle t) {
  return tan_in_octant(t.hi - t.excess, t.hi, t.excess, t.k).refined;
}
UNARY_STAGED(tan, start_tan, finish_tan)
