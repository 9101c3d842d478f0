// The logarithm's reduction, and natural logarithms in two parts for other functions to build on.
//
// x = 2^e m with m in [1, 2). For the sixteenth of that interval which holds m, a table has a short
// number close to 1 / m, so that r = m inverse - 1 is exact and |r| <= 1/16. Then
//   log x = e log 2 - log(inverse) + log(1 + r).
// Within 1/16 of x = 1 the first two terms cancel exactly; elsewhere |r| is under half of log x.
#pragma once

#include "format.h"
#include "polynomial.h"
#include "twofold.h"
// After the lane's width is known.
#include "fitted/log.h"

typedef struct {
  vec exponent, inverse, r;
  vu index;
} log_reduction;

// Of x, whose mantissa is m. Zeros and infinities show in the exponent.
INLINE log_reduction log_reduce_mantissa(vec x, vec m) {
  const vu index = v_bits(m) >> (LANE_DIGITS - 5);
  const vec inverse = v_lookup(log_inverse, index);
  return (log_reduction){v_exponent(x), inverse, v_fms(m, inverse, 1), index};
}

// Of |x|.
INLINE log_reduction log_reduce(vec x) { return log_reduce_mantissa(x, v_mantissa(x)); }

// e log 2 - log(inverse) in the table's base; `hi` is exact. The last inverse is 1/2, so the table
// ends with the logarithm of 2.
INLINE twofold log_of_scale(log_reduction x, const lane table[2][16]) {
  return (twofold){v_fma(x.exponent, table[0][15], v_lookup(table[0], x.index)),
                   v_fma(x.exponent, table[1][15], v_lookup(table[1], x.index))};
}

// What adding `small` to the reduced number `large` adds to its r. `large` must be normal.
INLINE vec log_reduce_addend(log_reduction reduced, vec large, vec small) {
  const vu exponent_bits = v_bits(large) & v_bits(splat(LANE_INFINITY));
  return small * v_from_bits(2 * v_bits(splat(1)) - exponent_bits) * reduced.inverse;
}

INLINE twofold log_assemble(log_reduction reduced, vec r) {
  const twofold scale = log_of_scale(reduced, log_table);
  const twofold head = ordered_sum(scale.hi, r);
  const vec tail = v_fma(r * r, split_polynomial(r, log_twofold_tail), scale.lo);
  return (twofold){head.hi, tail + head.lo};
}

// The low part of r adds r.lo / (1 + r.hi).
INLINE twofold log_assemble_twofold(log_reduction reduced, twofold r) {
  const twofold sum = log_assemble(reduced, r.hi);
  return (twofold){sum.hi, sum.lo + v_fnma(r.lo, r.hi, r.lo)};
}

// The results below are within 0.13 ULP, so 0.63 once hi + lo is rounded. `lo` may reach hi / 30:
// pass both through ordered_sum where it must be small. An argument's `lo` must be within a few ULP
// of its `hi`. NaN gives NaN, and other arguments outside the domain give anything.

// log |x| for finite x other than 0.
INLINE twofold log_twofold(vec x) {
  const log_reduction reduced = log_reduce(x);
  return log_assemble(reduced, reduced.r);
}

// log(x.hi + x.lo) for a normal x.hi > 0.
INLINE twofold log_of_twofold(twofold x) {
  const log_reduction reduced = log_reduce(x.hi);
  const twofold r = ordered_sum(reduced.r, log_reduce_addend(reduced, x.hi, x.lo));
  return log_assemble_twofold(reduced, r);
}

// log(1 + x.hi + x.lo) for finite x.hi >= -1/2, however small. A zero loses its sign.
INLINE twofold log1p_of_twofold(twofold x) {
  const twofold sum = two_sum(x.hi, 1);
  const log_reduction reduced = log_reduce(sum.hi);
  const twofold r = ordered_sum(reduced.r, log_reduce_addend(reduced, sum.hi, sum.lo));
  const vec r_lo = r.lo + log_reduce_addend(reduced, sum.hi, x.lo);
  return log_assemble_twofold(reduced, (twofold){r.hi, r_lo});
}

// log |x| in float64 lanes, whatever the source's dtype, within 2^-42 of its size. Zeros give -inf,
// infinities +inf.
INLINE vf64 log_quick_f64(vf64 x) {
  const vf64 m = v_mantissa(x);
  const vu64 index = v_bits(m) >> (DBL_MANT_DIG - 5);
  const vf64 r = v_fms(m, v_lookup(log_quick_table[0], index), 1);
  const vf64 scale = v_fma(v_exponent(x), log_of_2_f64[0], v_lookup(log_quick_table[1], index));
  return v_fma(r, v_polynomial(r, log_quick_series), scale);
}
