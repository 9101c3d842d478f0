// Vectors of the totals of floats. No rounding error gets lost: it moves from `high` to `low`, and
// from there its size is added to `error`.
#pragma once

#include "strips.h"

typedef struct {
  vf64 high, low, error;
} total;

INLINE vf64 load_f64(const double *from) { return v_load(vf64, from, sizeof(vf64)); }
INLINE void store_f64(double *to, vf64 x) { v_store(to, x, sizeof(vf64)); }

INLINE total load_total(const lw_totals *from, size_t i) {
  return (total){load_f64(from->high + i), load_f64(from->low + i), load_f64(from->error + i)};
}
INLINE void store_total(lw_totals *to, size_t i, total t) {
  store_f64(to->high + i, t.high);
  store_f64(to->low + i, t.low);
  store_f64(to->error + i, t.error);
}

// Leaves the totals after the first `count` alone.
INLINE void store_some(lw_totals *to, size_t i, size_t count, total t) {
  if (count == LANES_OF(vf64)) return store_total(to, i, t);
  v_store(to->high + i, t.high, count * sizeof(double));
  v_store(to->low + i, t.low, count * sizeof(double));
  v_store(to->error + i, t.error, count * sizeof(double));
}

// a + b, and exactly what its rounding lost.
INLINE vf64 two_sum(vf64 a, vf64 b, vf64 *lost) {
  const vf64 sum = a + b, from_b = sum - a;
  *lost = (a - (sum - from_b)) + (b - from_b);
  return sum;
}

INLINE total plus_low(total t, vf64 x) {
  vf64 lost;
  t.low = two_sum(t.low, x, &lost);
  t.error += v_abs(lost);
  return t;
}

INLINE total plus(total t, vf64 x) {
  vf64 lost;
  t.high = two_sum(t.high, x, &lost);
  return plus_low(t, lost);
}

INLINE total merged(total a, total b) {
  a.error += b.error;
  return plus_low(plus(a, b.high), b.low);
}

// The greatest power of two up to |x|, for a normal x.
INLINE vf64 power_below(vf64 x) { return v_from_bits(v_bits(x) & 0x7ff0000000000000); }
