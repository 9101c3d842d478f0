// From the sine, cosine and tangent of a reduced angle r to those of the whole angle.
#pragma once

#include "fitted/trig.h"
#include "polynomial.h"
#include "reduce.h"

// sin(k pi/2 + r)
INLINE vec sin_in_quadrant(vec sin_r, vec cos_r, vu k) {
  return v_xorsign(v_select(v_has_bits(k, 1), cos_r, sin_r), v_from_bits(k << (LANE_BITS - 2)));
}

typedef struct {
  vec rough, refined;
} tangent;

// tan(k pi/4 + r) = (s + c t) / (c - s t), where t = tan r, and s and c are the signs of the sine
// and cosine of k pi/4. The rough quotient takes t rounded, and the refined one t = hi - excess.
INLINE tangent tan_in_octant(vec t, vec hi, vec excess, vu k) {
  // The signs of the zeros give those of tan(-0) and of tanpi's zeros and poles.
  static const lane sines[8] = {-0.0, 1, 1, 1, 0, -1, -1, -1};
  static const lane cosines[8] = {1, 1, 0, -1, -1, -1, 0, 1};
  const vec s = v_lookup(sines, k), c = v_lookup(cosines, k);
  const vec inverse = 1 / v_fnma(s, t, c), rough = v_fma(c, t, s) * inverse;
  // q is too large by ((q c - s) - (q s + c) t) / (c - s t). Two spare bits make both sums exact.
  const vec q = v_from_bits(v_bits(rough) & ~v_splat(vu, 3)), slope = v_fma(q, s, c);
  const vec residual = v_fma(slope, excess, v_fnma(slope, hi, v_fms(q, c, s)));
  return (tangent){rough, v_fnma(residual, inverse, q)};
}
