// An angle of any size as a whole number k of steps and a remainder r of at most about half a step.
#pragma once

#include "fitted/reduce.h"
#include "format.h"
#include "twofold.h"

// How many steps make pi/2. `ahead`, below, is added to k for free: it turns a sine into a cosine.
enum { QUADRANTS = 1, OCTANTS = 2 };

// r is hi - excess. Subtracting is what keeps the sign of -0, since the excess of a zero is +0.
// The excess is within half an ULP of `hi` unless r is tiny; then it may be a sizeable part of it.
typedef struct {
  vec hi, excess;
  vu k;  // only the bits that count less than a turn mean anything
} angle;

// Cody and Waite's reduction. `rest` is exact, and so is the next subtraction if it cancels.
INLINE angle reduce_near(vec x, lane steps, unsigned ahead) {
  const lane rounder = LANE_ROUNDER + ahead;
  const vec shifted = v_fma(x, two_over_pi * steps, rounder), k = shifted - rounder;
  const vec rest = v_fnma(k, half_pi_parts[0] / steps, x);
  const vec hi = rest - k * (half_pi_parts[1] / steps);
  const vec excess = v_fma(k, half_pi_parts[1] / steps, hi - rest);
  return (angle){hi, v_fma(k, half_pi_parts[2] / steps, excess), v_bits(shifted)};
}

// Payne and Hanek's reduction multiplies x by just those digits of 2/pi that do not make whole
// turns of it. A table holds them for each group of exponents.

#if LANE_BITS == 32

// No float32 has an r below 2^-30, and this one is good to 2^-63.
INLINE vf64 far_remainder(vf64 x, double steps, vi64 *k) {
  const double rounder = 0x1.8p52;
  const vu64 group = v_bits(x) >> 56;
  const vf64 hi = v_lookup(far_turns[0], group), lo = v_lookup(far_turns[1], group);
  const vf64 scaled = x * steps, shifted = v_fma(scaled, hi, rounder);
  *k = v_signed_bits(shifted);
  return v_fma(scaled, lo, v_fms(scaled, hi, shifted - rounder)) * (half_pi_twofold[0] / steps);
}

INLINE angle reduce_far(vec x, lane steps) {
  vi64 first_k, second_k;
  const vf64 first = far_remainder(v_widen_lo(x), steps, &first_k);
  const vf64 second = far_remainder(v_widen_hi(x), steps, &second_k);
  const vec hi = v_narrow(first, second);
  const vec excess = v_narrow(v_widen_lo(hi) - first, v_widen_hi(hi) - second);
  return (angle){hi, excess, (vu)v_narrow(first_k, second_k)};
}

#else

// No float64 has an r below 2^-61, and this one is good to 2^-120. The table's parts end at fixed
// places, which is why adding first.lo and second.lo is exact.
INLINE angle reduce_far(vec x, lane steps) {
  const vu group = v_bits(x) >> 57;
  vec part[4];
  v_lookup_pair(far_turns[0], group, &part[0], &part[1]);
  v_lookup_pair(far_turns[1], group, &part[2], &part[3]);
  // x in units of its group's finest spacing is a whole number below 2^84.
  const vec units = v_from_bits((v_bits(x) & ~(63ULL << 57)) + (1075ULL << 52));
  const vec scaled = v_fma(units, steps, x - x);  // NaN for an infinity

  const twofold first = two_product(scaled, part[0]), second = two_product(scaled, part[1]);
  const twofold third = two_product(scaled, part[2]);
  const vec in_turn = v_fnma(v_rint(first.hi * (0.25 / steps)), 4 * steps, first.hi);
  const twofold coarse = two_sum(in_turn + first.lo, second.hi);
  const twofold fine = two_sum(coarse.lo + second.lo, third.hi);
  const vec shifted = coarse.hi + LANE_ROUNDER;
  twofold fraction = two_sum(coarse.hi - (shifted - LANE_ROUNDER), fine.hi);
  fraction.lo += fine.lo + v_fma(scaled, part[3], third.lo);

  const twofold step = {splat(half_pi_twofold[0] / steps), splat(half_pi_twofold[1] / steps)};
  const twofold product = twofold_product(fraction, step), r = ordered_sum(product.hi, product.lo);
  return (angle){r.hi, -r.lo, v_bits(shifted)};
}

#endif

INLINE mask is_far(vec x) { return v_gt(v_abs(x), near_angle_limit); }

INLINE angle reduce_any(vec x, lane steps, unsigned ahead) {
  const angle near = reduce_near(x, steps, ahead), far = reduce_far(x, steps);
  const mask use_far = is_far(x);
  return (angle){v_select(use_far, far.hi, near.hi), v_select(use_far, far.excess, near.excess),
                 v_select(use_far, far.k + ahead, near.k)};
}
OUT_OF_LINE angle reduce_to_quadrant(vec x, unsigned ahead) {
  return reduce_any(x, QUADRANTS, ahead);
}
OUT_OF_LINE angle reduce_to_octant(vec x, unsigned ahead) { return reduce_any(x, OCTANTS, ahead); }

// Infinities give NaN.
INLINE angle reduce(vec x, lane steps, unsigned ahead) {
  if (!UNLIKELY(v_any(is_far(x)))) return reduce_near(x, steps, ahead);
  const angle r = (steps == QUADRANTS ? reduce_to_quadrant : reduce_to_octant)(x, ahead);
  // Returning r itself would send the common path's result through memory too.
  return (angle){r.hi, r.excess, r.k};
}
