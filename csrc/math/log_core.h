// The logarithm's reduction, and the natural logarithm that other functions build on.
//
// x = 2^e m with m in [1, 2). For the sixteenth of that interval which holds m, a table has a short
// number close to 1 / m, so that r = m inverse - 1 is exact and |r| <= 1/16. Then
//   log x = e log 2 - log(inverse) + log(1 + r).
// Within 1/16 of x = 1 the first two terms cancel exactly; elsewhere |r| is under half of log x.
#pragma once

#include "fitted/log.h"
#include "format.h"
#include "polynomial.h"
#include "twofold.h"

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

// log x = scale + log(1 + r). A small correction to the result may be added to `scale.lo`.
typedef struct {
  twofold scale;
  vec r;
} log_terms;

INLINE log_terms log_split(log_reduction x) { return (log_terms){log_of_scale(x, log_table), x.r}; }

// Where there is a scale, the inner sum is at most half of the result and rounds off 0.25 ULP.
INLINE vec log_join(log_terms terms) {
  const vec r = terms.r;
  return terms.scale.hi + (r + v_fma(r * r, split_polynomial(r, log_tail), terms.scale.lo));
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
