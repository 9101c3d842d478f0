// asin and acos, before their last rounding.
//
// For |x| <= 1/2, asin(x) = x + x z P(z) with z = 4 x^2. In the outer half z = 2 - 2 |x| is exact,
// and acos(|x|) = 2 asin(s / 2) = s + s z P(z) with s = sqrt(z).
#pragma once

#include "inverse.h"

typedef struct {
  vec z, root;
} arcsine_argument;

INLINE mask is_outer(vec x) { return v_gt(v_abs(x), 0.5f); }

INLINE arcsine_argument reduce_arcsine(vec x) {
  const vec twice = 2 * v_abs(x), z = v_select(is_outer(x), 2 - twice, flushed_square(twice));
  return (arcsine_argument){z, v_sqrt(z)};
}

// low + what w lacks of being a square root of z, given that it is close to one.
INLINE vec root_shortfall(vec w, vec z, vec low) {
  return v_fma(v_fnma(w, w, z), rough_quotient(0.5f, w), low);
}

// asin(|x|). In the outer half that is pi/2 - acos(|x|), and s is rounded to suit the difference.
INLINE twofold arcsine(arcsine_argument r, vec x) {
  const mask outer = is_outer(x);
  const vec head = v_select(outer, right_angle[0] - r.root, v_abs(x));
  const vec w = v_select(outer, head - right_angle[0], head);
  const vec low = v_select(outer, root_shortfall(w, r.z, splat(right_angle[1])), 0);
  return (twofold){head, odd_terms(w, r.z, asin_series, low)};
}

// acos(x) = base - arc: 0 + acos(x), pi/2 - asin(x) or pi - acos(-x). A base that is not 0 leaves
// a result twice the arc or more, so the arc may be rounded first.
typedef struct {
  vec base;
  twofold arc;
} arccosine_parts;

// The base counts a right angle as `right`; the arc, in radians, makes up for its relative error.
INLINE arccosine_parts arccosine(arcsine_argument r, vec x, lane right, lane right_error) {
  const mask outer = is_outer(x);
  const vec base = v_select(outer, right - v_copysign(splat(right), x), right);
  const vec w = v_select(outer, -v_xorsign(r.root, x), x);
  const vec base_error = right_error ? base * -right_error : splat(0);
  const vec low = v_select(outer, root_shortfall(w, r.z, base_error), base_error);
  return (arccosine_parts){base, {w, odd_terms(w, r.z, asin_series, low)}};
}
