// What the activations share: an exponential plus a constant, and tails that may be subnormal.
//
// A lane in a tail goes through the same steps as the others, with an exponential that is scaled to
// make the result 2^TAIL_OCTAVES times too large. Scaling back is exact unless the result is
// subnormal, and then it adds half a ULP to an error that it at least halves.
#pragma once

#include "exp.h"
#include "fitted/activations.h"

// The `lo` of a number that needs none. Adding -0 costs nothing.
#define NO_LOW_PART splat(-0.0)

// For a function's ordinary path, which has no lane in a tail.
#define NO_TAIL ((vu){0})

// TAIL_OCTAVES in the lanes of a tail, in eighths, as exp_parts.n counts.
INLINE vu tail_eighths(mask tail) { return v_select(tail, v_splat(vu, 8 * TAIL_OCTAVES), 0); }

#define TAIL_EXPONENT (v_splat(vu, TAIL_OCTAVES) << (LANE_DIGITS - 1))
INLINE vec scale_up(vec y) { return y * v_from_bits(v_bits(splat(1)) + TAIL_EXPONENT); }
INLINE vec scale_back(vec y) { return v_xorsign(scale_smoothly(v_abs(y), -TAIL_EXPONENT), y); }

// z, moved no further than leaves z b^-z too small for a subnormal. Where z.hi is moved, z.lo may
// have been anything. NaN stays.
INLINE twofold clamp_exponent(twofold z, exp_base base) {
  const vec hi = v_lesser(splat(vanished) * base.near, z.hi);
  return (twofold){hi, v_select(v_eq(hi, z.hi), z.lo, 0)};
}

// power (1 + excess) + addend, where `larger` and `smaller` are the power and the addend in order.
INLINE twofold exp_plus(vec power, vec excess, vec larger, vec smaller) {
  const vec hi = v_fma(power, excess, larger + smaller);
  return (twofold){hi, v_fma(power, excess, (larger - hi) + smaller)};
}
