// Variances and standard deviations. A variance is the exact sum of the squared deviations from the
// correctly rounded mean, so it does not depend on the order of the elements.
#include <math.h>
#include <string.h>

#include "reduction_group.h"

// Deviations whose squares may underflow are scaled up by this.
#define TINY_SCALE 0x1p600

// The centre is the element's type's nearest to the mean. This is what the sum exceeds the centre
// times the count by. A sum that has an error is of so wide a range that this makes no difference.
static double excess(const lw_reducer *reducer, size_t i) {
  const lw_totals *sums = &reducer->room->totals;
  const lw_scalar centre = reducer->room->centres[i];
  const int64_t count = kept_count(reducer, i);
  if (!LW_IS_FLOAT(reduction_of(reducer)->type)) {
    return (double)(int64_t)(sums->lower[i] - centre.u64 * count);
  }
  if (sums->error[i] != 0) return 0;
  double low;
  const double high = two_sum(sums->high[i], sums->low[i], &low);
  return fma(-centre.f64, (double)count, high) + low;
}

// Turns the means into the nearest 64-bit integers, which float64 alone cannot tell.
static void centre_on_integers(lw_reducer *reducer) {
  const bool is_signed = LW_IS_SIGNED(reduction_of(reducer)->type);
  for (size_t i = 0; i < reducer->results; i++) {
    lw_scalar *centre = &reducer->room->centres[i];
    const double count = (double)kept_count(reducer, i), mean = centre->f64;
    if (count == 0) continue;
    centre->u64 = is_signed ? (uint64_t)(mean < 0x1p63 ? (int64_t)mean : INT64_MAX)
                            : (mean < 0x1p64 ? (uint64_t)mean : UINT64_MAX);
    centre->u64 += llrint(excess(reducer, i) / count);
  }
}

// The variances of the elements times `scale`, around the room's centres.
static void find_variances(lw_reducer *reducer, double scale, double *values) {
  const lw_reduction *reduction = reduction_of(reducer);
  lw_reduction_room *room = reducer->room;
  lw_pass pass;
  begin_pass(reducer, LW_SUM_ROWS, LW_F64, &pass);
  pass.prepare = reduction->kernels->of[LW_DEVIATE][reduction->type];
  pass.options.centres = room->centres;
  pass.options.scale = scale;
  pass.counts_kept = false;
  pass.spans_widely = true;
  pass.totals = &room->squares;
  const size_t n = reducer->results, columns = lw_pass_columns(reducer, &pass);
  for (size_t i = n; i < columns; i++) room->centres[i] = room->centres[i - n];
  if (pass.options.by_columns) memset(room->centres + columns, 0, LW_MOST_STRIP_BYTES);
  lw_run_pass(reducer, &pass);

  lw_rounding rounding;
  rounding.type = LW_F64;
  rounding.values = values;
  lw_set_divisors(reducer, reduction->ddof, &rounding);
  lw_round_sums(reducer, &pass, &rounding);

  // The centre's distance from the mean counts only if the spread is not far above it.
  const bool is_float = LW_IS_FLOAT(reduction->type);
  for (size_t i = 0; i < n; i++) {
    const double centre = (fabs(room->centres[i].f64) + 0x1p-1022) * scale;
    if (is_float && !(values[i] * 0x1p44 < centre * centre)) continue;
    const double divisor = rounding.divisors ? rounding.divisors[i] : rounding.divisor;
    const double off = excess(reducer, i) * scale;
    if (divisor > 0) values[i] -= off / (double)kept_count(reducer, i) * (off / divisor);
  }
}

static void take_roots(const lw_reducer *reducer, double *values) {
  if (reducer->results == 1) {
    values[0] = sqrt(values[0]);
    return;
  }
  lw_args args;
  args.input[0] = args.output[0] = values;
  reduction_of(reducer)->kernels->of[LW_SQRT][LW_F64]->run(reducer->results, &args);
}

static inline bool is_tiny(const lw_reduction_room *room, size_t i) {
  return fabs(room->centres[i].f64) < 0x1p-390 && room->values[i] < 0x1p-450;
}

// The standard deviation of float64 can be far above the least number when its square is not.
static void redo_tiny_deviations(lw_reducer *reducer) {
  lw_reduction_room *room = reducer->room;
  const size_t n = reducer->results;
  size_t first = 0;
  while (first < n && !is_tiny(room, first)) first++;
  if (first == n) return;
  for (size_t i = 0; i < n; i++) {
    if (!is_tiny(room, i)) room->centres[i].f64 = NAN;
  }
  find_variances(reducer, TINY_SCALE, room->spare);
  for (size_t i = 0; i < reducer->results; i++) {
    if (!isnan(room->centres[i].f64)) room->values[i] = sqrt(room->spare[i]) / TINY_SCALE;
  }
}

// One pass nearly always settles a result that is narrower than float64. False if it does not.
static bool reduce_by_moments(lw_reducer *reducer) {
  const lw_reduction *reduction = reduction_of(reducer);
  lw_reduction_room *room = reducer->room;
  lw_pass pass;
  begin_pass(reducer, LW_MOMENTS_ROWS, LW_F32, &pass);
  lw_run_pass(reducer, &pass);
  for (size_t i = 0, n = reduction->skips ? reducer->results : 0; i < n; i++) {
    room->divisors[i] = (double)room->totals.kept[i];
  }
  lw_moments moments = {.totals = pass.totals,
                        .counts = reduction->skips ? room->divisors : NULL,
                        .count = (double)(int64_t)reducer->job->layout.length,
                        .ddof = reduction->ddof,
                        .takes_root = reduction->statistic == LW_STD,
                        .type = reduction->result_type,
                        .values = room->values};
  lw_run_on(reduction->kernels->of[LW_MOMENTS_ROUND][LW_F64], reducer->results, &moments);
  if (moments.is_certain) lw_store_group(reducer, 0, room->values, LW_F64);
  return moments.is_certain;
}

void lw_reduce_to_spreads(lw_reducer *reducer) {
  const lw_reduction *reduction = reduction_of(reducer);
  lw_reduction_room *room = reducer->room;
  // Of two elements, the variance is too often a tie, or tiny.
  const bool is_narrow = reduction->type == LW_F32 && reduction->result_type != LW_F64;
  if (is_narrow && reducer->job->layout.length > 2 && reduce_by_moments(reducer)) return;
  lw_pass pass;
  lw_sum_elements(reducer, &pass);
  lw_rounding rounding;
  rounding.type = LW_F64;
  rounding.values = &room->centres->f64;
  lw_set_divisors(reducer, 0, &rounding);
  lw_round_sums(reducer, &pass, &rounding);
  if (!LW_IS_FLOAT(reduction->type)) centre_on_integers(reducer);
  find_variances(reducer, 1, room->values);
  if (reduction->statistic == LW_STD) {
    take_roots(reducer, room->values);
    if (reduction->type == LW_F64) redo_tiny_deviations(reducer);
  }
  // As in NumPy's nanvar. Without skipping, a division by zero decides.
  for (size_t i = 0, n = reduction->skips ? reducer->results : 0; i < n; i++) {
    if (room->divisors[i] == 0) room->values[i] = NAN;
  }
  lw_store_group(reducer, 0, room->values, LW_F64);
}
