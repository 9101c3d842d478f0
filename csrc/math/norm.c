// layer_norm and rms_norm.
//
// Both work on (x - centre) * scale, which is exact: the centre is 0 unless the whole row is within
// a factor of two of it, and the scale is a power of two that keeps everything in range. The mean
// and the mean square have twice the lanes' precision.
// dtypes: f32 f64
#define KERNEL_COST (LANE_BITS == 32 ? 6 : 16)
#include "row_extremes.h"
#include "row_results.h"
#include "row_turns.h"

typedef struct {
  vf64 part[PARTS];
} begun_element;
#include "row_sums.h"

enum { CENTRE, SCALE, SLOPE, SLOPE_LO, MEAN, MEAN_LO, REACH };
enum { LAYER_NORM, RMS_NORM, NEAR_ZERO, EITHER };  // the last two are forms of layer_norm's results
enum { SQUARES, VALUES };                          // the sums

// The power of two at or below x >= 0, kept from 1 / limit to limit.
INLINE vf64 power_below(vf64 x, double limit) {
  const vf64 power = v_from_bits(v_bits(x) & 0x7ffULL << 52);
  return v_lesser(v_greater(power, 1 / limit), limit);
}
INLINE vf64 inverse_power(vf64 power) { return v_from_bits((0x7feULL << 52) - v_bits(power)); }

INLINE void store_wide(const lw_row_tile *tile, int k, size_t row, wide x) {
  store_as_lanes(term(tile, k) + row, leading(x));
  store_as_lanes(term(tile, k + 1) + row, rounded_off(x));
}

#if LANE_BITS == 32

// Doubles hold any float's square, so the first sums need neither a centre nor a scale.

INLINE row_sums open_sums(UNUSED row_terms terms) { return (row_sums){0}; }
INLINE wide close_sum(UNUSED int k, wide sum, UNUSED row_terms terms) { return sum; }

INLINE begun_element begin_element(summation how, UNUSED vec *tally, row_values values,
                                   row_terms terms) {
  const vec x = first_lanes(values.x, values.count, how.centres ? terms.of[CENTRE] : splat(0));
  begun_element begun;
  UNROLLED for (int part = 0; part < PARTS; part++) {
    // Widening from memory spares a shuffle.
    begun.part[part] = values.source
                           ? load_as_doubles((const lane *)values.source + part * WIDE_LANES)
                           : part_of(x, part);
    if (how.centres) begun.part[part] -= part_of(terms.of[CENTRE], part);
  }
  return begun;
}

INLINE vec add_element(summation how, row_sums *sums, begun_element begun, UNUSED size_t count,
                       UNUSED row_terms terms) {
  UNROLLED for (int part = 0; part < PARTS; part++) {
    const vf64 value = begun.part[part];
    sums->of[SQUARES][part] = v_fma(value, value, sums->of[SQUARES][part]);
    if (how.sums > VALUES) sums->of[VALUES][part] += value;
  }
  return splat(0);
}

// Stores the scale that suits this variance, and the slope that is left. Returns the scale.
INLINE vf64 store_slope(const lw_row_tile *tile, size_t row, vf64 variance) {
  // A smaller eps shows only where the variance is 0, and could make the slope infinite.
  const double eps = tile->eps > 0 && tile->eps < 0x1p-400 ? 0x1p-400 : tile->eps;
  const vf64 slope = 1 / v_sqrt(variance + eps), scale = power_below(slope, 0x1p126);
  store_as_lanes(term(tile, SCALE) + row, scale);
  store_wide(tile, SLOPE, row, slope * inverse_power(scale));
  return scale;
}

INLINE void conclude_rms(const lw_row_tile *tile) {
  const double share = 1 / tile->length;
  for (size_t row = 0; row < tile->rows; row += WIDE_LANES) {
    store_slope(tile, row, sum_from_row(tile, SQUARES, row) * share);
  }
}

// Whether the variance of some row has cancelled too far. Such a row gets its mean as a centre.
INLINE bool conclude_layer(const lw_row_tile *tile) {
  const double share = 1 / tile->length, least = 0x1p-18 + 0x1p-38 * tile->length;
  const vf64 zero = {0}, places = PER_LANE(vf64, i);
  bool cancels = false;
  for (size_t row = 0; row < tile->rows; row += WIDE_LANES) {
    const vf64 square = sum_from_row(tile, SQUARES, row) * share;
    vf64 mean = sum_from_row(tile, VALUES, row) / tile->length, centre;
    const vf64 variance = v_greater(zero, v_fnma(mean, mean, square));
    if (tile->recentres) {
      centre = load_as_doubles(term(tile, CENTRE) + row);
      const mask64 is_close = v_gt(centre * centre, 0x1p38 * variance);
      mean = v_select(is_close, mean, mean + centre);
      centre = v_select(is_close, centre, zero);
    } else {
      const mask64 is_lost = v_lt(variance, least * square);
      const mask64 in_a_row = is_lost & v_lt(places, (double)(int)(tile->rows - row));
      cancels |= v_any(in_a_row);
      centre = v_select(is_lost, mean, zero);
    }
    store_as_lanes(term(tile, CENTRE) + row, centre);
    store_wide(tile, MEAN, row, mean * store_slope(tile, row, variance));
  }
  return cancels;
}

ROW_STEP(add_about_centres) { add_up((summation){.sums = 2, .centres = true}, tile, n); }

#else

// The extremes give the centre, the scale, and the greatest size of a scaled value: its reach.
INLINE void prepare(const lw_row_tile *tile, int form) {
  const double least_spread = __builtin_sqrt(tile->eps);
  for (size_t row = 0; row < tile->rows; row += LANES) {
    const extremes row_has = load_extremes(tile->totals, tile->pitch, row);
    const vec high = row_has.greatest + 0, low = row_has.least + 0;  // never -0
    vec centre = splat(0);
    if (form == LAYER_NORM)
      centre = v_select(v_le(high, 2 * low) | v_ge(low, 2 * high), low, centre);
    const vec spread = v_greater(high - centre, centre - low);
    const vec scale = inverse_power(power_below(v_greater(spread, least_spread), 0x1p1022));
    store_term(tile, CENTRE, row, centre);
    store_term(tile, SCALE, row, scale);
    store_term(tile, REACH, row, v_lesser(spread * scale, 4));
  }
}

// A sum starts so high that it stays within a factor of two. What it rounds off is then cheap to
// find.
INLINE vec start_of_sum(int k, row_terms terms) {
  const vec reach = terms.of[REACH];
  return 4 * BLOCK / GROUP * (k == SQUARES ? reach * reach : reach);
}
INLINE row_sums open_sums(row_terms terms) {
  return (row_sums){{{widened(start_of_sum(0, terms))}, {widened(start_of_sum(1, terms))}}};
}
INLINE wide close_sum(int k, wide sum, row_terms terms) {
  return (wide){sum.hi - start_of_sum(k, terms), sum.lo};
}

INLINE begun_element begin_element(summation how, UNUSED vec *tally, row_values values,
                                   row_terms terms) {
  const vec x = how.centres ? values.x - terms.of[CENTRE] : values.x;
  return (begun_element){{first_lanes(x, values.count, splat(0))}};
}

INLINE wide plus_product(wide sum, vec a, vec b) {
  const vec grown = v_fma(a, b, sum.hi);
  return (wide){grown, sum.lo + v_fma(a, b, sum.hi - grown)};
}

INLINE vec add_element(summation how, row_sums *sums, begun_element begun, UNUSED size_t count,
                       row_terms terms) {
  const vec x = begun.part[0], scale = terms.of[SCALE], scaled = x * scale;
  sums->of[SQUARES][0] = plus_product(sums->of[SQUARES][0], scaled, scaled);
  if (how.sums > VALUES) sums->of[VALUES][0] = plus_product(sums->of[VALUES][0], x, scale);
  return scaled;
}

INLINE wide mean_of(const lw_row_tile *tile, int k, size_t row) {
  return wide_quotient(wide_tidied(sum_from_row(tile, k, row)), widened(splat(tile->length)));
}

INLINE wide slope_for(const lw_row_tile *tile, size_t row, wide variance) {
  const vec scale = load_term(tile, SCALE, row);
  const wide sum = wide_tidied(wide_plus(variance, tile->eps * scale * scale));
  const vec slope = 1 / v_sqrt(sum.hi);
  const wide one = twofold_product(two_product(slope, slope), sum);
  return ordered_sum(slope, slope / 2 * ((1 - one.hi) - one.lo));
}

INLINE void conclude_rms(const lw_row_tile *tile) {
  for (size_t row = 0; row < tile->rows; row += LANES) {
    const vec slope = slope_for(tile, row, mean_of(tile, SQUARES, row)).hi;
    const mask is_infinite = v_eq(sum_from_row(tile, SQUARES, row).hi, LANE_INFINITY);
    store_term(tile, SLOPE, row, v_select(is_infinite, splat(0), slope));
  }
}

INLINE bool conclude_layer(const lw_row_tile *tile) {
  for (size_t row = 0; row < tile->rows; row += LANES) {
    const wide mean = mean_of(tile, VALUES, row), square = twofold_product(mean, mean);
    const wide variance = wide_sum(mean_of(tile, SQUARES, row), (wide){-square.hi, -square.lo});
    store_wide(tile, MEAN, row, mean);
    store_wide(tile, SLOPE, row, slope_for(tile, row, variance));
  }
  return false;
}

ROW_STEP(find_range) { find_extremes(tile, n, true); }

#endif

// A row whose mean is within a deviation of zero has a quicker formula. Short rows are so mixed in
// this that they would need both.
enum { LONGEST_MIXED_ROW = 32 };
INLINE mask is_near_zero(row_terms terms) {
  return v_eq(terms.of[CENTRE], 0) & v_lt(v_abs(terms.of[MEAN] * terms.of[SLOPE]), 1);
}

// A bias may cancel half of the product, so the normalised value can afford only one rounding. In
// the general formula, the rest of it is carried apart.
INLINE vec result_of(int form, int affine, vec x, row_terms terms, vec weight, vec bias) {
  const vec slope = terms.of[SLOPE], slope_lo = terms.of[SLOPE_LO], mean = terms.of[MEAN];
  if (form == RMS_NORM) return x * terms.of[SCALE] * slope * weight;
  x = (form == NEAR_ZERO ? x : x - terms.of[CENTRE]) * terms.of[SCALE];

  const vec intercept = v_fma(mean, slope, v_fma(mean, slope_lo, terms.of[MEAN_LO] * slope));
  const vec normalised = v_fma(x, slope, v_fms(x, slope_lo, intercept));
  const vec quick = affine > 1 ? v_fma(normalised, weight, bias) : normalised * weight;
  if (form == NEAR_ZERO) return quick;

  const twofold offset = two_product(mean, slope);
  const vec head = v_fms(x, slope, offset.hi);
  const vec rest = v_fms(x - mean, slope_lo, v_fma(terms.of[MEAN_LO], slope, offset.lo));
  // With an infinite weight, the two products could be infinities of opposite signs.
  const vec finite = v_lesser(v_greater(weight, -LANE_MAX), LANE_MAX);
  const vec general =
      affine > 1 ? v_fma(head, weight, v_fma(rest, finite, bias)) : (head + rest) * weight;
  return form == EITHER ? v_select(is_near_zero(terms), quick, general) : general;
}

INLINE void write_layer_with(int affine, const lw_row_tile *tile, size_t n) {
  const bool is_long = tile->length > LONGEST_MIXED_ROW;
  if (tile->by_columns && is_long) return write_by_columns(EITHER, affine, tile, n);
  if (tile->by_columns) return write_by_columns(LAYER_NORM, affine, tile, n);
  for (size_t row = 0; row < tile->rows; row++) {
    if (is_long && v_any(is_near_zero(terms_of_row(tile, row)))) {
      write_row(NEAR_ZERO, affine, tile, row, n);
    } else {
      write_row(LAYER_NORM, affine, tile, row, n);
    }
  }
}

ROW_STEP(add_squares) { add_up((summation){.sums = 1}, tile, n); }
ROW_STEP(add_both) { add_up((summation){.sums = 2, .centres = LANE_BITS == 64}, tile, n); }

ROW_STEP(write_layer) {
  if (tile->bias) return write_layer_with(2, tile, n);
  if (tile->weight) return write_layer_with(1, tile, n);
  write_layer_with(0, tile, n);
}

ROW_STEP(write_rms) {
  if (tile->weight) return write_results(RMS_NORM, 1, tile, n);
  write_results(RMS_NORM, 0, tile, n);
}

OUT_OF_LINE void take_step(int form, lw_row_tile *tile, size_t n) {
  switch (tile->step) {
#if LANE_BITS == 64
    case LW_FIND_EXTREMES:
      return find_range(tile, n);
    case LW_MERGE_EXTREMES:
      return merge_extremes(tile, true);
    case LW_PREPARE:
      return prepare(tile, form);
#endif
    case LW_ADD_UP:
#if LANE_BITS == 32
      if (tile->recentres) return add_about_centres(tile, n);
#endif
      return form == RMS_NORM ? add_squares(tile, n) : add_both(tile, n);
    case LW_TURN:
      return turn_tile(tile, n);
    case LW_MERGE_SUMS:
      return merge_sums(tile);
    case LW_CONCLUDE: {
      const lw_row_tile copy = *tile;
      if (form == RMS_NORM) return conclude_rms(&copy);
      tile->recentres = conclude_layer(&copy);
      return;
    }
    case LW_WRITE:
      return form == RMS_NORM ? write_rms(tile, n) : write_layer(tile, n);
    default:
      return;
  }
}

ROW_KERNEL(layer_norm, LAYER_NORM)
ROW_KERNEL(rms_norm, RMS_NORM)
