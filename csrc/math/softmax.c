// softmax, log_softmax and logsumexp.
//
// Rounding x - peak would cost up to 64 ULP, so the peak leaves through the exponent instead: the
// terms are e^x 2^-k for a whole k. Only a large peak is subtracted, which is exact for every x
// that is near enough to count. The terms are added with twice the lanes' precision.
// dtypes: f32 f64
#define KERNEL_COST (LANE_BITS == 32 ? 32 : 64)
#include "fitted/softmax.h"
#include "exp.h"
#include "log_precise.h"
#include "row_extremes.h"
#include "row_results.h"
#include "row_turns.h"

// A term is power e^r, with |r| at most half an octave.
typedef struct {
  vec power, r;
} begun_element;
#include "row_sums.h"

// The peak's term is about 2^HEADROOM, so that terms are normal down to DEPTH below the peak. No
// number of such terms adds up to the least subnormal result.
#define HEADROOM (LANE_BITS == 32 ? 70 : 256)
#define DEPTH (LANE_BITS == 32 ? 132 : 790)
#define EXPONENT_BIAS (LANE_BITS == 32 ? 127 : 1023)
#define LARGE_PEAK (LANE_BITS == 32 ? 512 : 2048)

enum { RESULT, RESULT_LO, PEAK, SHIFT, FLOOR, ROUNDER, PEAK_POWER, PEAK_EXCESS };
enum { SOFTMAX, LOG_SOFTMAX, LOGSUMEXP };

// The low bits of `rounder` hold the exponent's bias, less k.
INLINE begun_element split_term(vec x, vec rounder) {
  const vec sum = v_fma(x, base_e_log2, rounder);
  return (begun_element){v_from_bits(v_bits(sum) << (LANE_DIGITS - 1)),
                         less_octaves(x, sum - rounder, BASE_E)};
}

// e^r - 1. Tables would be shorter, but only avx512 looks them up as quickly.
INLINE vec excess_of(vec r) { return v_fma(r * r, split_polynomial(r, softmax_curve), r); }

INLINE void prepare(const lw_row_tile *tile, int form) {
  for (size_t row = 0; row < tile->rows; row += LANES) {
    const vec peak = load_extremes(tile->totals, tile->pitch, row).greatest + 0;  // never -0
    const mask is_large = v_gt(v_abs(peak), LARGE_PEAK);
    const vec top = v_select(is_large, splat(0), peak);
    const vec rounder = (LANE_ROUNDER + EXPONENT_BIAS + HEADROOM) - v_rint(top * base_e_log2);
    store_term(tile, SHIFT, row, v_select(is_large, peak, splat(0)));
    store_term(tile, FLOOR, row, top - DEPTH);
    store_term(tile, ROUNDER, row, rounder);
    if (form == SOFTMAX) continue;
    const begun_element parts = split_term(top, rounder);
    store_term(tile, PEAK, row, peak);
    store_term(tile, PEAK_POWER, row, parts.power);
    store_term(tile, PEAK_EXCESS, row, excess_of(parts.r));
  }
}

INLINE row_sums open_sums(UNUSED row_terms terms) { return (row_sums){0}; }
INLINE wide close_sum(UNUSED int k, wide sum, UNUSED row_terms terms) { return sum; }

// For a logarithm, the peaks are counted and not added: beside them the rest may be tiny.
INLINE begun_element begin_element(summation how, vec *tally, row_values values, row_terms terms) {
  vec near = v_greater(terms.of[FLOOR], values.x - terms.of[SHIFT]);
  if (how.counts) {
    const mask is_peak = v_eq(first_lanes(values.x, values.count, splat(LANE_NAN)), terms.of[PEAK]);
    *tally = v_select(is_peak, *tally + 1, *tally);
    near = v_select(is_peak, terms.of[FLOOR], near);
  }
  return split_term(near, terms.of[ROUNDER]);
}

INLINE vec add_element(UNUSED summation how, row_sums *sums, begun_element begun, size_t count,
                       UNUSED row_terms terms) {
  const vec power =
      first_lanes(v_fma(begun.power, excess_of(begun.r), begun.power), count, splat(0));
  UNROLLED for (int part = 0; part < PARTS; part++) {
    sums->of[0][part] = wide_plus(sums->of[0][part], part_of(power, part));
  }
  return power;
}

INLINE void invert_sums(const lw_row_tile *tile) {
  for (size_t row = 0; row < tile->rows; row += WIDE_LANES) {
    const wide sum = wide_tidied(sum_from_row(tile, 0, row));
    const wide inverse = wide_quotient(widened(v_splat(vf64, 1.0)), sum);
    store_as_lanes(term(tile, RESULT) + row, leading(inverse));
    store_as_lanes(term(tile, RESULT_LO) + row, rounded_off(inverse));
  }
}

// log(1 + t), for t >= 0.
INLINE wide wide_log1p(wide t) {
#if LANE_BITS == 32
  const vf64 sum = 1 + t;
  return log_quick_f64(sum) + v_select(v_lt(t, 1), t - (sum - 1), v_splat(vf64, 0.0));
#else
  const wide sum = wide_plus(t, splat(1)), head = log_precise(sum.hi);
  const mask is_tiny = v_lt(t.hi, 0x1p-30);
  return (wide){v_select(is_tiny, t.hi, head.hi),
                v_select(is_tiny, v_fnma(t.hi, t.hi / 2, t.lo), head.lo + sum.lo / sum.hi)};
#endif
}

static void take_logarithms(const lw_row_tile *tile, int form) {
  for (size_t row = 0; row < tile->rows; row += WIDE_LANES) {
    const vf64 power = load_as_doubles(term(tile, PEAK_POWER) + row);
    const vf64 excess = power * load_as_doubles(term(tile, PEAK_EXCESS) + row);
    const wide peak_term = wide_plus(widened(power), excess);
    const wide lower = wide_quotient(wide_tidied(sum_from_row(tile, 0, row)), peak_term);
    const wide logarithm = wide_log1p(wide_plus(lower, leading(sum_from_row(tile, 1, row)) - 1));
    vf64 result = leading(logarithm);
    if (form == LOGSUMEXP) result += load_as_doubles(term(tile, PEAK) + row);
    store_as_lanes(term(tile, RESULT) + row, result + trailing(logarithm));
  }
}

INLINE vec result_of(int form, UNUSED int affine, vec x, row_terms terms, UNUSED vec weight,
                     UNUSED vec bias) {
  if (form == LOG_SOFTMAX) return (x - terms.of[PEAK]) - terms.of[RESULT];
  return v_fma(x, terms.of[RESULT], x * terms.of[RESULT_LO]);
}

ROW_STEP(find_peaks) { find_extremes(tile, n, false); }
ROW_STEP(add_and_keep) { add_up((summation){.sums = 1, .keeps = true, .staged = true}, tile, n); }
ROW_STEP(add_and_count) { add_up((summation){.sums = 1, .counts = true, .staged = true}, tile, n); }
ROW_STEP(write_quotients) { write_results(SOFTMAX, 0, tile, n); }
ROW_STEP(write_differences) { write_results(LOG_SOFTMAX, 0, tile, n); }

OUT_OF_LINE void take_step(int form, const lw_row_tile *tile, size_t n) {
  switch (tile->step) {
    case LW_FIND_EXTREMES:
      return find_peaks(tile, n);
    case LW_MERGE_EXTREMES:
      return merge_extremes(tile, false);
    case LW_PREPARE:
      return prepare(tile, form);
    case LW_ADD_UP:
      return form == SOFTMAX ? add_and_keep(tile, n) : add_and_count(tile, n);
    case LW_TURN:
      return turn_tile(tile, n);
    case LW_MERGE_SUMS:
      return merge_sums(tile);
    case LW_CONCLUDE:
      return form == SOFTMAX ? invert_sums(tile) : take_logarithms(tile, form);
    case LW_WRITE:
      return form == SOFTMAX ? write_quotients(tile, n) : write_differences(tile, n);
  }
}

ROW_KERNEL(softmax, SOFTMAX)
ROW_KERNEL(log_softmax, LOG_SOFTMAX)
ROW_KERNEL(logsumexp, LOGSUMEXP)
