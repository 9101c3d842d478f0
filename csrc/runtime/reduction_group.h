// From passes over a group's elements to its results.
#pragma once

#include "reduction_pass.h"
#include "transfer.h"

static inline lw_reduction *reduction_of(const lw_reducer *reducer) {
  return reducer->job->reduction;
}

static inline void report(const lw_reducer *reducer, unsigned finding) {
  unsigned *findings = &reduction_of(reducer)->findings;
  if (__atomic_load_n(findings, __ATOMIC_RELAXED) & finding) return;
  __atomic_fetch_or(findings, finding, __ATOMIC_RELAXED);
}

static inline int64_t kept_count(const lw_reducer *reducer, size_t i) {
  return reduction_of(reducer)->skips ? reducer->room->totals.kept[i]
                                      : (int64_t)reducer->job->layout.length;
}

// NaN adds nothing to nansum, which has no use for a count.
static inline bool counts_kept(const lw_reduction *reduction) {
  return reduction->skips && (reduction->fills || reduction->statistic != LW_SUM);
}

static inline uint64_t sign_bit(int type) { return (uint64_t)1 << (8 * LW_SIZE(type) - 1); }

// A pass whose kernels are `rows` and the two after it, for elements of this type.
static inline void begin_pass(const lw_reducer *reducer, lw_reduction_kernel rows, int type,
                              lw_pass *pass) {
  const lw_reduction *reduction = reduction_of(reducer);
  const lw_reduction_layout *layout = &reducer->job->layout;
  const lw_reduction_kernels *kernels = reduction->kernels;
  pass->options.by_columns = layout->by_columns;
  pass->options.flip = LW_IS_SIGNED(reduction->type) ? sign_bit(reduction->type) : 0;
  pass->options.counts = type == LW_BOOL;
  pass->options.locates = false;
  pass->options.limit = 0x1p1018 / (double)(int64_t)layout->length;
  pass->options.skips = reduction->skips;
  pass->counts_kept = counts_kept(reduction);
  pass->options.zeroes_nan = reduction->skips && !pass->counts_kept;
  pass->options.results = NULL;
  pass->options.skip = reduction->skip;
  pass->options.neutral.u64 = 0;
  pass->prepare = pass->counts_kept ? kernels->of[LW_DROP][type] : NULL;
  pass->take = kernels->of[layout->by_columns ? rows + 1 : rows][type];
  pass->merge = kernels->of[rows + 2][type];
  pass->taken_size = LW_SIZE(type);
  pass->options.allows_error = pass->spans_widely = false;
  pass->sides = 1;
  pass->stops = false;
  pass->totals = &reducer->room->totals;
  pass->batch_size = 0;
}

static inline double two_sum(double a, double b, double *lost) {
  const double sum = a + b, from_b = sum - a;
  *lost = (a - (sum - from_b)) + (b - from_b);
  return sum;
}

// ---- reduction_results.c ----

// Converts values of this type, and marks the results for which every element was skipped.
void lw_store_group(lw_reducer *reducer, int plane, const void *values, int type);
void lw_transfer_results(lw_reducer *reducer, int plane, void *dense, lw_direction direction);
double *lw_float64_result(const lw_reducer *reducer, int plane, size_t i);

// ---- reduction_sums.c ----

// Leaves the totals of floats in `pass->totals`.
void lw_sum_elements(lw_reducer *reducer, lw_pass *pass);
// To the counts of elements, less `ddof`.
void lw_set_divisors(const lw_reducer *reducer, double ddof, lw_rounding *rounding);
// `rounding` has the divisors, the type and the place for the values.
void lw_round_sums(lw_reducer *reducer, lw_pass *pass, lw_rounding *rounding);

// ---- Each of these does the reducer's group ----

void lw_reduce_to_wrapped_sums(lw_reducer *reducer);
void lw_reduce_to_rounded_sums(lw_reducer *reducer);
void lw_reduce_to_partial_sums(lw_reducer *reducer);
void lw_reduce_to_spreads(lw_reducer *reducer);
void lw_reduce_to_extremes(lw_reducer *reducer);
