// The limits and layout of the float format in the lanes, and the precision of the one in memory.
#pragma once

#include <float.h>

#include "kernels/element.h"

#if LANE_BITS == 32
#define LANE_DIGITS FLT_MANT_DIG
#define LANE_MAX FLT_MAX
#define LANE_MIN_NORMAL FLT_MIN
#else
#define LANE_DIGITS DBL_MANT_DIG
#define LANE_MAX DBL_MAX
#define LANE_MIN_NORMAL DBL_MIN
#endif

#define ELEMENT_DIGITS (DTYPE == LW_F16 ? 11 : DTYPE == LW_BF16 ? 8 : LANE_DIGITS)

#define LANE_INFINITY ((lane)__builtin_inf())
#define LANE_NAN ((lane)__builtin_nan(""))
// Adding this rounds a number of up to a third its size to a whole one, kept in the sum's low bits.
#define LANE_ROUNDER ((lane)(3ULL << (LANE_DIGITS - 2)))

// The largest number below 1 that has so many significant bits.
#define BELOW_ONE(digits) (1 - 1 / (lane)(1ULL << (digits)))

// The bits of about c / x, from treating a float's bits as its logarithm.
INLINE vu quotient_bits(lane c, vec x) { return v_bits(splat(c)) + v_bits(splat(1)) - v_bits(x); }

// power / x to within 5.1%, for a power of two. It is finite for 0. Unlike the CPU's estimate it is
// the same everywhere, and enough to scale a rounding error.
INLINE vec rough_quotient(lane power, vec x) { return v_from_bits(quotient_bits(0.95 * power, x)); }
