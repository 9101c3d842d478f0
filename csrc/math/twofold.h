// Numbers carried as the unevaluated sum of two floats, and the error-free steps that make them.
#pragma once

#include "kernels/element.h"

#define TWOFOLD(t)                                                                \
  typedef struct {                                                                \
    v##t hi, lo;                                                                  \
  } twofold_##t;                                                                  \
                                                                                  \
  INLINE twofold_##t two_sum_##t(v##t a, v##t b) {                                \
    const v##t sum = a + b, b_taken = sum - a;                                    \
    return (twofold_##t){sum, (a - (sum - b_taken)) + (b - b_taken)};             \
  }                                                                               \
  INLINE twofold_##t ordered_sum_##t(v##t a, v##t b) {                            \
    const v##t sum = a + b;                                                       \
    return (twofold_##t){sum, (a - sum) + b};                                     \
  }                                                                               \
  INLINE twofold_##t two_product_##t(v##t a, v##t b) {                            \
    const v##t product = a * b;                                                   \
    return (twofold_##t){product, v_fms(a, b, product)};                          \
  }                                                                               \
  INLINE twofold_##t twofold_product_##t(twofold_##t a, twofold_##t b) {          \
    const twofold_##t head = two_product_##t(a.hi, b.hi);                         \
    return (twofold_##t){head.hi, v_fma(a.hi, b.lo, v_fma(a.lo, b.hi, head.lo))}; \
  }                                                                               \
  INLINE twofold_##t twofold_quotient_##t(twofold_##t a, twofold_##t b) {         \
    const v##t inverse = 1 / b.hi, head = a.hi * inverse;                         \
    const v##t rest = v_fnma(head, b.lo, v_fnma(head, b.hi, a.hi) + a.lo);        \
    return (twofold_##t){head, rest * inverse};                                   \
  }
TWOFOLD(f32)
TWOFOLD(f64)

typedef PASTE(twofold_f, LANE_BITS) twofold;

// Exact, barring overflow and underflow. The second operand may be a scalar.
#define two_sum(a, b) BY_FLOAT2(two_sum, a, b)
#define ordered_sum(a, b) BY_FLOAT2(ordered_sum, a, b)  // needs |a| >= |b|, or a = 0
#define two_product(a, b) BY_FLOAT2(two_product, a, b)

// Good to about twice the precision, where each `lo` is within a few ULP of its `hi`.
#define twofold_product(a, b) FOR_FLOAT(twofold_product, (a).hi)(a, b)
#define twofold_quotient(a, b) FOR_FLOAT(twofold_quotient, (a).hi)(a, b)
