// Evaluating polynomials quickly.
#pragma once

#include "kernels/element.h"

// v_polynomial with the even and odd terms summed apart, which halves a long chain's latency.
#define split_polynomial(x, c) even_and_odd_terms(x, c, sizeof(c) / sizeof(c)[0])
INLINE vec even_and_odd_terms(vec x, const lane *c, int length) {
  if (length < 5) return PASTE(polynomial_f, LANE_BITS)(x, c, length);
  const vec square = x * x;
  vec sums[2] = {0};
  UNROLLED for (int i = length - 1; i >= 0; i--) {
    sums[i % 2] = i >= length - 2 ? splat(c[i]) : v_fma(sums[i % 2], square, c[i]);
  }
  return v_fma(sums[1], x, sums[0]);
}

// t^2, or 0 if that is negligible beside 1. Subnormal products would be slow.
INLINE vec flushed_square(vec t) { return v_fma(t, t, 0x1p-20f) - 0x1p-20f; }
