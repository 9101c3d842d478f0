#include "exact_sum.h"

#include <math.h>
#include <string.h>

enum {
  LOWEST_EXPONENT = -1074,
  // Each adds less than 2^53 to a digit.
  MOST_ADDITIONS = 1000,
  // float32 is first added in float64, in a bin for each eight exponents. That is exact for 2^21
  // elements. Several sets of bins keep neighbours from waiting for each other.
  BINS = 32,
  BIN_SETS = 4,
  LEAST_BINNED = 48,
  MOST_BINNED = 1 << 20,
};

void lw_clear_exact(lw_exact_sum *sum) { memset(sum, 0, sizeof *sum); }

// Leaves 32 bits in each digit but the last.
static void carry(int64_t *digits, int first, int last) {
  for (int k = first; k < last; k++) {
    digits[k + 1] += digits[k] >> 32;
    digits[k] &= UINT32_MAX;
  }
}

static inline void make_room(lw_exact_sum *sum, size_t additions) {
  sum->additions += additions;
  if (sum->additions <= MOST_ADDITIONS) return;
  carry(sum->digits, 0, LW_EXACT_DIGITS - 1);
  sum->additions = additions;
}

static inline void add_shifted(int64_t *digits, int64_t whole, unsigned place) {
  digits[place / 32] += (uint32_t)((uint64_t)whole << place % 32);
  digits[place / 32 + 1] += whole >> (32 - place % 32);
}

static inline void add(int64_t *digits, double x) {
  int64_t bits;
  memcpy(&bits, &x, sizeof bits);
  const unsigned exponent = bits >> 52 & 0x7ff, place = exponent - (exponent != 0);
  const int64_t size = (bits & INT64_MAX) - ((int64_t)place << 52), sign = bits >> 63;
  add_shifted(digits, (size ^ sign) - sign, place);
}

static inline double read_float(const char *from, size_t size) {
  float narrow;
  double wide;
  memcpy(size == 4 ? (void *)&narrow : &wide, from, size);
  return size == 4 ? narrow : wide;
}

static inline void add_to_bin(double *bins, const char *from) {
  uint32_t bits;
  memcpy(&bits, from, sizeof bits);
  bins[bits >> 26 & (BINS - 1)] += read_float(from, 4);
}

static void add_through_bins(lw_exact_sum *sum, const char *from, ptrdiff_t step, size_t n) {
  double bins[BIN_SETS][BINS] = {0};
  for (; n >= BIN_SETS; n -= BIN_SETS) {
    _Pragma("GCC unroll 4") for (int set = 0; set < BIN_SETS; set++, from += step) {
      add_to_bin(bins[set], from);
    }
  }
  for (; n > 0; n--, from += step) add_to_bin(bins[n], from);
  make_room(sum, BINS);
  for (int k = 0; k < BINS; k++) {
    const double binned = (bins[0][k] + bins[1][k]) + (bins[2][k] + bins[3][k]);
    if (binned != 0) add(sum->digits, binned);
  }
}

void lw_add_exactly(lw_exact_sum *sum, const void *first, ptrdiff_t step, size_t n, size_t size) {
  const char *from = first;
  for (size_t count; n > 0; n -= count, from += (ptrdiff_t)count * step) {
    if (size == 4 && n >= LEAST_BINNED) {
      count = n < MOST_BINNED ? n : MOST_BINNED;
      add_through_bins(sum, from, step, count);
      continue;
    }
    count = n < MOST_ADDITIONS ? n : MOST_ADDITIONS;
    make_room(sum, count);
    for (ptrdiff_t i = 0; i < (ptrdiff_t)count; i++) {
      add(sum->digits, size == 4 ? read_float(from + i * step, 4) : read_float(from + i * step, 8));
    }
  }
}

void lw_merge_exact(lw_exact_sum *into, lw_exact_sum *from) {
  make_room(from, MOST_ADDITIONS);
  make_room(into, 1);
  for (int k = 0; k < LW_EXACT_DIGITS; k++) into->digits[k] += from->digits[k];
}

// The digits of a sum's absolute value. Those outside first to last count as 0.
typedef struct {
  int64_t digits[LW_EXACT_DIGITS];
  int first, last;
  bool is_negative;
} magnitude;

enum { SKIPPED = 8 };
static inline bool are_zeros(const int64_t *digits) {
  int64_t bits = 0;
  _Pragma("GCC unroll 8") for (int k = 0; k < SKIPPED; k++) bits |= digits[k];
  return bits == 0;
}

// False for 0.
static bool find_magnitude(const lw_exact_sum *sum, magnitude *found) {
  int first = 0, last = LW_EXACT_DIGITS - 1;
  while (first + SKIPPED <= last && are_zeros(sum->digits + first)) first += SKIPPED;
  while (first <= last && sum->digits[first] == 0) first++;
  if (first > last) return false;
  while (first + SKIPPED <= last && are_zeros(sum->digits + last + 1 - SKIPPED)) last -= SKIPPED;
  while (sum->digits[last] == 0) last--;
  last += last < LW_EXACT_DIGITS - 1;
  int64_t *digits = found->digits;
  for (int k = first; k <= last; k++) digits[k] = sum->digits[k];
  carry(digits, first, last);
  found->is_negative = digits[last] < 0;
  if (found->is_negative) {
    for (int k = first; k <= last; k++) digits[k] = -digits[k];
    carry(digits, first, last);
  }
  while (last >= first && digits[last] == 0) last--;
  if (last < first) return false;
  while (digits[first] == 0) first++;
  found->first = first;
  found->last = last;
  return true;
}

// bits * 2^exponent. There are at least 55 of them, and the last stands for all that follow.
static double round_bits(uint64_t bits, int exponent, bool to_odd) {
  int dropped = 64 - __builtin_clzll(bits) - 53;
  if (exponent + dropped < LOWEST_EXPONENT) dropped = LOWEST_EXPONENT - exponent;
  if (dropped > 63) return 0;
  const uint64_t half = (uint64_t)1 << (dropped - 1), rest = bits & (2 * half - 1);
  uint64_t kept = bits >> dropped;
  if (to_odd) {
    kept |= rest != 0;
  } else {
    kept += rest + (kept & 1) > half;
  }
  return ldexp((double)(int64_t)kept, exponent + dropped);
}

// The greatest 56 bits or more of a quotient, whose last counts 2^(place - 1074).
typedef struct {
  uint64_t bits, remainder;
  int place;
} leading_bits;

static inline uint64_t digit_at(const magnitude *size, int k) {
  return k >= size->first ? size->digits[k] : 0;
}

static inline leading_bits lead_of(const magnitude *size) {
  const uint64_t top = digit_at(size, size->last) << 32 | digit_at(size, size->last - 1);
  const int shift = __builtin_clzll(top);
  const uint64_t bits = top << shift | digit_at(size, size->last - 2) >> (32 - shift);
  return (leading_bits){bits, 0, 32 * (size->last - 1) - shift};
}

// Long division, a byte at a time, so that the remainder fits 64 bits.
static inline leading_bits lead_of_quotient(const magnitude *size, uint64_t divisor) {
  uint64_t quotient = 0, remainder = 0;
  int byte = 4 * (size->last + 1);
  while (quotient >> 55 == 0) {
    byte--;
    remainder <<= 8;
    if (byte >= 4 * size->first) remainder |= size->digits[byte / 4] >> byte % 4 * 8 & 0xff;
    quotient = quotient << 8 | remainder / divisor;
    remainder %= divisor;
  }
  return (leading_bits){quotient, remainder, 8 * byte};
}

double lw_round_exact(lw_exact_sum *sum, double divisor, bool to_odd) {
  magnitude size;
  if (!find_magnitude(sum, &size)) return 0;
  int scale = 0;
  leading_bits lead;
  if (divisor == 1) {
    lead = lead_of(&size);
  } else {
    lead = lead_of_quotient(&size, (uint64_t)(frexp(divisor, &scale) * 0x1p53));
    scale -= 53;
  }
  const int lowest_bit = 32 * size.first + __builtin_ctzll(size.digits[size.first]);
  const bool has_more = lead.remainder != 0 || lowest_bit < lead.place;
  const double result =
      round_bits(lead.bits | has_more, lead.place + LOWEST_EXPONENT - scale, to_odd);
  return size.is_negative ? -result : result;
}

double lw_take_overflow(lw_exact_sum *sum) {
  if (isfinite(lw_round_exact(sum, 1, false))) return 0;
  const double multiplier = rint(lw_round_exact(sum, 0x1p1023, false));
  make_room(sum, 1);
  add_shifted(sum->digits, -(int64_t)multiplier, 1023 - LOWEST_EXPONENT);
  return multiplier;
}

double lw_take_term(lw_exact_sum *sum) {
  const double term = lw_round_exact(sum, 1, false);
  make_room(sum, 1);
  add(sum->digits, -term);
  return term;
}
