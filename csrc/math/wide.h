// Numbers with about twice the precision of the source's lanes: doubles for float32, and pairs of
// doubles for float64.
#pragma once

#include "twofold.h"

#define UNUSED __attribute__((unused))

// A `vec` widens to so many parts.
enum { WIDE_LANES = LANES_OF(vf64), PARTS = LANES_OF(vec) / WIDE_LANES };

// From half the lanes down to 1. GCC would not fold the permutations in a loop that halves.
#define EACH_DISTANCE(distance, lanes)                                                  \
  UNROLLED for (int round_ = 0, distance = (lanes) / 2; round_ != __builtin_ctz(lanes); \
                round_++, distance = (lanes) / 2 >> round_)

// Lanes trade places with those `distance` away, which is a power of two.
#define TRADE_LANES(type, bits, x, distance)        \
  ({                                                \
    const bits bits_ = (bits)(x);                   \
    (type) v_permute(bits_, bits_, i ^ (distance)); \
  })

// a and b, end to end, hold groups of 2 * half lanes. This is the first or second half of each.
#define HALVES(type, bits, a, b, half, second)                                   \
  ({                                                                             \
    const bits a_ = (bits)(a), b_ = (bits)(b);                                   \
    (type) v_permute(a_, b_, (i / (half) * 2 + (second)) * (half) + i % (half)); \
  })

#if LANE_BITS == 32

typedef vf64 wide;

INLINE vf64 part_of(vec x, int part) { return part == 0 ? v_widen_lo(x) : v_widen_hi(x); }
INLINE vf64 load_as_doubles(const lane *from) {
  return v_widen_lo(v_load(vec, from, WIDE_LANES * sizeof(lane)));
}
INLINE void store_as_lanes(lane *to, vf64 x) {
  v_store(to, v_narrow(x, x), WIDE_LANES * sizeof(lane));
}

INLINE wide widened(vf64 x) { return x; }
INLINE wide wide_from(vf64 hi, UNUSED vf64 lo) { return hi; }
INLINE vf64 leading(wide x) { return x; }
INLINE vf64 trailing(UNUSED wide x) { return (vf64){0}; }
// What is left of x when it has been rounded to the lanes.
INLINE vf64 rounded_off(wide x) { return x - v_widen_lo(v_narrow(x, x)); }

INLINE wide wide_plus(wide a, vf64 b) { return a + b; }
INLINE wide wide_sum(wide a, wide b) { return a + b; }
INLINE wide wide_tidied(wide x) { return x; }
INLINE wide wide_quotient(wide a, wide b) { return a / b; }

#else

typedef twofold_f64 wide;

INLINE vf64 part_of(vec x, UNUSED int part) { return x; }
INLINE vf64 load_as_doubles(const lane *from) { return v_load(vec, from, sizeof(vec)); }
INLINE void store_as_lanes(lane *to, vf64 x) { v_store(to, x, sizeof(vec)); }

INLINE wide widened(vf64 x) { return (wide){x, (vf64){0}}; }
INLINE wide wide_from(vf64 hi, vf64 lo) { return (wide){hi, lo}; }
INLINE vf64 leading(wide x) { return x.hi; }
INLINE vf64 trailing(wide x) { return x.lo; }
INLINE vf64 rounded_off(wide x) { return x.lo; }

// Sums leave `lo` to grow. Everything else needs it tidied, to within half a ULP of `hi`.
INLINE wide wide_plus(wide a, vf64 b) {
  const wide head = two_sum(a.hi, b);
  return (wide){head.hi, a.lo + head.lo};
}
INLINE wide wide_sum(wide a, wide b) { return wide_plus((wide){a.hi, a.lo + b.lo}, b.hi); }
INLINE wide wide_tidied(wide x) { return two_sum(x.hi, x.lo); }
INLINE wide wide_quotient(wide a, wide b) {
  const wide quotient = twofold_quotient(a, b);
  return ordered_sum(quotient.hi, quotient.lo);
}

#endif

// The sum of the lanes as a tree, in every lane.
INLINE wide wide_total(wide x) {
  EACH_DISTANCE(distance, WIDE_LANES) {
    const vf64 hi = TRADE_LANES(vf64, vu64, leading(x), distance);
    const vf64 lo = TRADE_LANES(vf64, vu64, trailing(x), distance);
    x = wide_sum(x, wide_from(hi, lo));
  }
  return x;
}

// The same trees for several vectors at once: lane k gets the total of x[k]. It spoils x.
INLINE wide wide_totals(wide x[WIDE_LANES]) {
  EACH_DISTANCE(half, WIDE_LANES) {
    UNROLLED for (int k = 0; k != WIDE_LANES / 2; k++) {
      if (k >= half) continue;
      const wide a = x[2 * k], b = x[2 * k + 1];
      x[k] = wide_sum(wide_from(HALVES(vf64, vu64, leading(a), leading(b), half, 0),
                                HALVES(vf64, vu64, trailing(a), trailing(b), half, 0)),
                      wide_from(HALVES(vf64, vu64, leading(a), leading(b), half, 1),
                                HALVES(vf64, vu64, trailing(a), trailing(b), half, 1)));
    }
  }
  return x[0];
}
