// Merging the totals of floats, and rounding them where their error cannot change the result.
// dtypes: f64
enum { RUN = 1 };
#include "float_total.h"

KERNEL_ON(const lw_merge, sum_merge, LANES) {
  const lw_merge merge = *given;
  for (size_t i = 0; i < n; i += LANES) {
    const total added = load_total(merge.from, merge.offset + i);
    store_total(merge.into, i, merge.is_first ? added : merged(load_total(merge.into, i), added));
  }
}

// high + low, to nearest even in a float type. A result beyond the type's range stays finite.
INLINE vf64 rounded(vf64 high, vf64 low, int type) {
  if (type == LW_F64) return high + low;
  vf64 lost;
  const vf64 sum = two_sum(high, low, &lost);
  // Rounding to odd keeps the next rounding from seeing a tie that is none.
  const vi64 inward = v_from_mask(v_lt(v_xorsign(lost, sum), 0));
  const vf64 odd = (vf64)((v_signed_bits(sum) + inward) | (v_from_mask(v_ne(lost, 0)) & 1));
  const vf64 size = v_lesser(v_abs(odd), 0x1p200);
  const double least_normal = type == LW_F16 ? 0x1p-14 : 0x1p-126;
  const double spare_bits = type == LW_F32 ? 0x1p29 : type == LW_F16 ? 0x1p42 : 0x1p45;
  const vf64 rounder = power_below(v_greater(size, least_normal)) * spare_bits;
  return v_copysign((size + rounder) - rounder, sum);
}

// The exact quotient lies within a margin of high + low, and both ends must round alike.
INLINE vf64 quotient(total sum, vf64 divisor, bool divides, int type, mask64 *is_uncertain) {
  vf64 low, high = two_sum(sum.high, sum.low, &low);
  vf64 margin = sum.error + sum.error, without_low = sum.high;
  mask64 is_inexact = v_ne(sum.error, 0), is_finite = v_lt(v_abs(sum.high), __builtin_inf());
  if (divides) {
    vf64 lost;
    const vf64 first = high / divisor, rest = two_sum(v_fnma(first, divisor, high), low, &lost);
    if (v_any(is_inexact)) margin /= divisor;
    high = first;
    low = rest / divisor;
    is_inexact |= v_ne(lost, 0) | v_ne(v_fnma(low, divisor, rest), 0);
    without_low = v_select(is_finite, first, sum.high);
    is_finite &= v_lt(v_abs(first), __builtin_inf());
  }
  margin = v_select(is_inexact, margin + (v_abs(low) * 0x1p-50 + 0x1p-1022), 0);
  const vf64 below = rounded(high, low - margin, type), above = rounded(high, low + margin, type);
  *is_uncertain =
      is_finite & (v_ne(v_bits(below), v_bits(above)) | v_not_lt(margin, __builtin_inf()));
  return v_select(is_finite, above, without_low);
}

KERNEL_ON(lw_rounding, sum_round, LANES) {
  const lw_rounding job = *given;
  const bool divides = job.divisors || job.divisor != 1;
  // A float64 over a small integer is never so near to a narrower type's tie as to round to it.
  const bool may_round_twice = job.type == LW_F64 || job.has_small_divisors;
  size_t uncertain = 0;
  for (size_t i = 0; i < n; i += LANES) {
    total sum = load_total(job.totals, i);
    vf64 divisor = job.divisors ? load_f64(job.divisors + i) : splat(job.divisor), value;
    if (n - i < LANES) {
      const mask64 is_used = v_lt(lane_numbers(), splat_index(n - i));
      sum = (total){v_select(is_used, sum.high, 0), v_select(is_used, sum.low, 0),
                    v_select(is_used, sum.error, 0)};
      divisor = v_select(is_used, divisor, 1);
    }
    mask64 is_uncertain = {0};
    if (v_any(v_ne(sum.error, 0)) || !may_round_twice ||
        ((divides || job.type != LW_F64) && v_any(v_ne(sum.low, 0)))) {
      value = quotient(sum, divisor, divides, job.type, &is_uncertain);
    } else if (divides) {
      value = sum.high / divisor;
    } else {
      value = sum.high + v_select(v_is_nan(sum.low), 0, sum.low);
    }
    store_f64(job.values + i, v_select(v_is_nan(value), __builtin_nan(""), value));
    if (UNLIKELY(v_any(is_uncertain))) {
      const vi64 lanes = v_from_mask(is_uncertain);
      for (size_t k = 0; k < LANES; k++) {
        if (lanes[k]) job.uncertain[uncertain++] = i + k;
      }
    }
  }
  given->uncertain_count = uncertain;
}

// Both ends of a variance's range must round alike. The range also covers the result of the two
// passes that are the other way, so the bits do not depend on which way was taken.
KERNEL_ON(lw_moments, moments_round, LANES) {
  const lw_moments job = *given;
  mask64 is_uncertain = {0};
  for (size_t i = 0; i < n; i += LANES) {
    const mask64 is_used = v_lt(lane_numbers(), splat_index(n - i));
    const total t = load_total(job.totals, i);
    const vf64 sum = v_select(is_used, t.high, 0), squares = v_select(is_used, t.low, 0);
    const vf64 count =
        job.counts ? v_select(is_used, load_f64(job.counts + i), 1) : splat(job.count);
    const vf64 spread = squares - sum * sum / count, share = 1 / (count - job.ddof);
    const vf64 margin = squares * (v_select(is_used, t.error, 0) * 0x3p-53 + 0x1p-48);
    vf64 below = (spread - margin) * share, above = (spread + margin) * share;
    if (job.takes_root) below = v_sqrt(below), above = v_sqrt(above);
    below = rounded(below, splat(0), job.type);
    above = rounded(above, splat(0), job.type);
    const mask64 is_number = v_lt(squares, __builtin_inf()) & v_gt(count, 0);
    const mask64 is_open = v_ne(v_bits(below), v_bits(above)) | v_lt(spread, margin);
    is_uncertain |= is_used & ((is_number & is_open) | (v_gt(count, 0) & v_le(count, job.ddof)));
    store_f64(job.values + i, v_select(is_number, above, __builtin_nan("")));
  }
  given->is_certain = !v_any(is_uncertain);
}
