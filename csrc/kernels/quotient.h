// Integer quotients, rounded down or toward zero. No CPU divides vectors of integers, so they go
// through floats, or by a constant through a product. Only the lowest number over -1 wraps.
#pragma once

#include "shift.h"

typedef enum { DOWN, TOWARD_ZERO } rounding;

typedef __typeof__((vu){0}[0]) unsigned_lane;

// ---- By any divisors. The quotient is unspecified where one is 0. ----

INLINE lane lane_quotient(lane a, lane b, rounding how) {
  if (b == 0 || (LW_IS_SIGNED(DTYPE) && b == (lane)-1)) return -a;
  return a / b - (how == DOWN && a % b != 0 && (a > 0) != (b > 0));
}

INLINE vec quotient_by_lanes(vec a, vec b, rounding how) {
  return PER_LANE(vec, lane_quotient(a[i], b[i], how));
}

#ifndef VECTOR_BYTES
#define quotient quotient_by_lanes
#else

// A ratio that is not whole is at least 1 / |a| of itself from a whole number. So rounding it to a
// float with more digits than `a` has never reaches one.
#define WHOLE_RATIO(a, b, how) (how == DOWN ? v_floor((a) / (b)) : v_trunc((a) / (b)))

#if LANE_BITS <= 16

// The lanes that lie `place` bits up in each 32.
INLINE vf32 as_floats(vec x, int place) {
  const vi32 top = (vi32)x << (32 - LANE_BITS - place);
  return v_to_float(LW_IS_SIGNED(DTYPE) ? top >> (32 - LANE_BITS)
                                        : (vi32)((vu32)top >> (32 - LANE_BITS)));
}

INLINE vec quotient(vec a, vec b, rounding how) {
  vi32 joined = {0};
  UNROLLED for (int place = 0; place < 32; place += LANE_BITS) {
    const vi32 whole = v_to_int(WHOLE_RATIO(as_floats(a, place), as_floats(b, place), how));
    joined |= (whole & ((1 << LANE_BITS) - 1)) << place;
  }
  return (vec)joined;
}

#else

// An integer of up to 51 bits added to this lands in the low bits of the sum.
#define ROUNDER 0x1.8p52
#define ROUNDER_BITS v_bits(v_splat(vf64, ROUNDER))

// Of integers that were made positive by adding `bias`. The result is added to ROUNDER_BITS.
INLINE vu64 biased_quotient(vu64 a, vu64 b, double bias, rounding how) {
  const vf64 x = v_from_bits(a | ROUNDER_BITS) - (ROUNDER + bias);
  const vf64 y = v_from_bits(b | ROUNDER_BITS) - (ROUNDER + bias);
  return v_bits(WHOLE_RATIO(x, y, how) + ROUNDER);
}

#if LANE_BITS == 32
INLINE vec quotient(vec a, vec b, rounding how) {
  const uint32_t bias = LW_IS_SIGNED(DTYPE) ? 1U << 31 : 0;
  const vu64 x = (vu64)((vu)a + bias), y = (vu64)((vu)b + bias);
  const vu64 even = biased_quotient(x & UINT32_MAX, y & UINT32_MAX, bias, how);
  const vu64 odd = biased_quotient(x >> 32, y >> 32, bias, how);
  return (vec)((even & UINT32_MAX) | odd << 32);
}
#else
INLINE vec quotient(vec a, vec b, rounding how) {
  const uint64_t bias = LW_IS_SIGNED(DTYPE) ? 1ULL << 50 : 0;
  const vu64 x = (vu64)a + bias, y = (vu64)b + bias;
  if (v_any(v_has_bits(x | y, UINT64_MAX << 51))) return quotient_by_lanes(a, b, how);
  return (vec)(biased_quotient(x, y, bias, how) - ROUNDER_BITS);
}
#endif

#endif
#endif

// ---- By one divisor, at least 2 in size (Granlund and Montgomery, 1994) ----

typedef struct {
  uint64_t factor, shift;
} reciprocal;

#if defined(VECTOR_BYTES) && LANE_BITS == 8

// Bytes are multiplied in 16-bit lanes anyway, and there the factor needs no shift.
INLINE reciprocal reciprocal_of(lane divisor) {
  return (reciprocal){UINT16_MAX / (divisor > 0 ? divisor : -divisor) + 1, 0};
}

INLINE vu size_quotient(vu size, reciprocal by) {
  const vu16 pairs = (vu16)size, factor = v_splat(vu16, (uint16_t)by.factor);
  return (vu)(v_mul_high(pairs & 0xff, factor) | v_mul_high(pairs >> 8, factor) << 8);
}

#else

// The whole part of high * 2^LANE_BITS / size, for high < size.
INLINE unsigned_lane fraction_bits(unsigned_lane high, unsigned_lane size) {
#if LANE_BITS < 64
  return ((uint64_t)high << LANE_BITS) / size;
#elif defined(__SIZEOF_INT128__)
  return ((unsigned __int128)high << 64) / size;
#else
  uint64_t bits = 0;
  for (int k = 0; k < 64; k++) {
    const bool fits = high >= size - high;
    high = 2 * high - (fits ? size : 0);
    bits = 2 * bits + fits;
  }
  return bits;
#endif
}

// With 2^shift < |divisor| <= 2^(shift + 1), the factor is just above 2^(LANE_BITS + shift) /
// |divisor|. Unsigned dividends have one more bit, and so does their factor, less its leading 1.
INLINE reciprocal reciprocal_of(lane divisor) {
  const unsigned_lane size = divisor > 0 ? divisor : -divisor;
  const int shift = 63 - __builtin_clzll(size - 1);
  const unsigned_lane power = 1ULL << shift;
  return (reciprocal){fraction_bits(LW_IS_SIGNED(DTYPE) ? power : 2 * power - size, size) + 1,
                      shift};
}

INLINE vu size_quotient(vu size, reciprocal by) {
  const vu high = v_mul_high(size, (unsigned_lane)by.factor);
  return shift_right(LW_IS_SIGNED(DTYPE) ? high : high + shift_right(size - high, 1), by.shift);
}

#endif

// Rounding down, -n over d is ~((n - 1) / d), and ~x is n - 1 for x = -n.
INLINE vec quotient_by_constant(vec a, lane divisor, reciprocal by, rounding how) {
  if (!LW_IS_SIGNED(DTYPE)) return (vec)size_quotient((vu)a, by);
  const vi x = (vi)a, flip = (vi)splat(-(divisor <= 0));
  if (how == DOWN) {
    const vi below = v_from_mask(v_lt(x, -flip));
    return (vec)((vi)size_quotient((vu)((x + flip) ^ below), by) ^ below ^ flip);
  }
  const vi below = v_from_mask(v_lt(x, 0)), negative = below ^ flip;
  return (vec)(((vi)size_quotient((vu)((x ^ below) - below), by) ^ negative) - negative);
}
