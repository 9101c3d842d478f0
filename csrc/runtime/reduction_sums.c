// Sums and means. No order of summation is fixed: a sum comes with a bound on its error, and only
// if that leaves the rounding open is it summed again, exactly.
#include <math.h>

#include "reduction_group.h"

// A sum of so many float32 elements is rarely an exact tie.
enum { SELDOM_TIED_LENGTH = 512 };
enum { LONGEST_SUM_AT_ONCE = 1024 };

// The sums of integers become sums of floats with no error, which holds up to 2^106.
static void as_float_totals(const lw_reducer *reducer, const lw_totals *from, lw_totals *to) {
  const bool has_upper = LW_SIZE(reduction_of(reducer)->type) >= 4;
  for (size_t i = 0; i < reducer->results; i++) {
    const int64_t lower = from->lower[i], upper = has_upper ? (int64_t)from->upper[i] : lower >> 63;
    to->error[i] = 0;
    if (upper == lower >> 53 && upper == lower >> 63) {
      to->high[i] = (double)lower;
      to->low[i] = 0;
    } else {
      const int64_t above = (int64_t)((uint64_t)upper << 11 | (uint64_t)lower >> 53);
      const int64_t below = lower & (((int64_t)1 << 53) - 1);
      to->high[i] = two_sum((double)above * 0x1p53, (double)below, &to->low[i]);
    }
  }
}

void lw_sum_elements(lw_reducer *reducer, lw_pass *pass) {
  const lw_reduction *reduction = reduction_of(reducer);
  const int type = reduction->type;
  begin_pass(reducer, LW_SUM_ROWS, type, pass);
  pass->options.allows_error = reduction->statistic <= LW_MEAN &&
                               reduction->result_type != LW_F64 &&
                               reducer->job->layout.length >= SELDOM_TIED_LENGTH;
  lw_run_pass(reducer, pass);
  if (LW_IS_FLOAT(type)) return;
  as_float_totals(reducer, pass->totals, &reducer->room->squares);
  pass->totals = &reducer->room->squares;
}

// The room's `exact` gets the sums of up to LW_EXACT_BATCH results.
static void sum_exactly(lw_reducer *reducer, lw_pass *pass, const uint16_t *batch, size_t size) {
  const lw_totals *totals = pass->totals;
  bool are_known = true;
  for (size_t k = 0; k < size; k++) are_known &= totals->error[batch[k]] == 0;
  if (are_known) {
    for (size_t k = 0; k < size; k++) {
      const double terms[] = {totals->high[batch[k]], totals->low[batch[k]]};
      lw_clear_exact(&reducer->room->exact[k]);
      lw_add_exactly(&reducer->room->exact[k], terms, sizeof(double), 2, sizeof(double));
    }
    return;
  }
  lw_pass again = *pass;
  again.batch = batch;
  again.batch_size = size;
  again.totals = &reducer->room->share;  // `drop` counts again
  const lw_reduction *reduction = reduction_of(reducer);
  if (pass->options.zeroes_nan) again.prepare = reduction->kernels->of[LW_DROP][reduction->type];
  lw_run_pass(reducer, &again);
}

void lw_round_sums(lw_reducer *reducer, lw_pass *pass, lw_rounding *rounding) {
  lw_reduction_room *room = reducer->room;
  rounding->totals = pass->totals;
  rounding->uncertain = room->uncertain;
  lw_run_on(reduction_of(reducer)->kernels->of[LW_SUM_ROUND][LW_F64], reducer->results, rounding);
  for (size_t done = 0; done < rounding->uncertain_count; done += LW_EXACT_BATCH) {
    const uint16_t *batch = room->uncertain + done;
    const size_t size = least(LW_EXACT_BATCH, rounding->uncertain_count - done);
    sum_exactly(reducer, pass, batch, size);
    for (size_t k = 0; k < size; k++) {
      const double divisor = rounding->divisors ? rounding->divisors[batch[k]] : rounding->divisor;
      rounding->values[batch[k]] =
          lw_round_exact(&room->exact[k], divisor, rounding->type != LW_F64);
    }
  }
}

void lw_set_divisors(const lw_reducer *reducer, double ddof, lw_rounding *rounding) {
  const size_t length = reducer->job->layout.length;
  double *divisors = reducer->room->divisors;
  rounding->divisor = (double)(int64_t)length > ddof ? (double)(int64_t)length - ddof : 0;
  rounding->has_small_divisors = length < 1 << 28 && ddof == 0;
  rounding->divisors = NULL;
  bool has_freedom = rounding->divisor > 0;
  if (reduction_of(reducer)->skips) {
    rounding->divisors = divisors;
    const int64_t *kept = reducer->room->totals.kept;
    for (size_t i = 0, n = reducer->results; i < n; i++) {
      const double divisor = (double)kept[i] - ddof;
      divisors[i] = divisor;
      if (divisor > 0) continue;
      divisors[i] = 0;
      has_freedom &= kept[i] == 0;
    }
  }
  if (!has_freedom) report(reducer, LW_NO_FREEDOM);
}

void lw_reduce_to_wrapped_sums(lw_reducer *reducer) {
  const lw_reduction *reduction = reduction_of(reducer);
  lw_pass pass;
  begin_pass(reducer, LW_SUM_ROWS, reduction->type, &pass);
  lw_run_pass(reducer, &pass);
  uint64_t *sums = pass.totals->lower;
  const size_t size = LW_SIZE(reduction->result_type);
  for (size_t i = 0; size < 8 && i < reducer->results; i++) {
    const uint64_t sum = sums[i];
    if (size == 1) ((uint8_t *)sums)[i] = sum;
    if (size == 2) ((uint16_t *)sums)[i] = sum;
    if (size == 4) ((uint32_t *)sums)[i] = sum;
  }
  lw_store_group(reducer, 0, sums, reduction->result_type);
}

// Totals would cost more than so few elements. False if the kernel does not find the sums exact.
static inline bool sum_at_once(lw_reducer *reducer) {
  const lw_reduction *reduction = reduction_of(reducer);
  const lw_reduction_layout *layout = &reducer->job->layout;
  const bool divides = reduction->statistic == LW_MEAN && reduction->type == LW_F32;
  if (reduction->result_type != reduction->type || counts_kept(reduction) || layout->boxes > 1 ||
      !(divides || reduction->statistic == LW_SUM) || reducer->backoff.penalty > 0 ||
      layout->length > (layout->by_columns ? LW_MOST_ROWS : LONGEST_SUM_AT_ONCE)) {
    return false;
  }
  lw_pass pass;
  begin_pass(reducer, LW_SUM_ROWS, reduction->type, &pass);
  if (lw_pass_columns(reducer, &pass) > reducer->results) return false;
  pass.options.results = (char *)reducer->room->values;
  pass.options.divisor = divides ? (double)(int64_t)layout->length : 1;
  reducer->backoff.has_given_up = false;
  lw_run_pass(reducer, &pass);
  if (reducer->backoff.has_given_up) return false;
  lw_store_group(reducer, 0, pass.options.results, reduction->type);
  return true;
}

void lw_reduce_to_rounded_sums(lw_reducer *reducer) {
  if (sum_at_once(reducer)) return;
  const lw_reduction *reduction = reduction_of(reducer);
  lw_reduction_room *room = reducer->room;
  lw_pass pass;
  lw_sum_elements(reducer, &pass);
  lw_rounding rounding;
  rounding.type = reduction->result_type;
  rounding.values = room->values;
  rounding.divisor = 1;
  rounding.divisors = NULL;
  rounding.has_small_divisors = reduction->statistic == LW_SUM;
  if (reduction->statistic == LW_MEAN) lw_set_divisors(reducer, 0, &rounding);
  if (reduction->statistic == LW_DIVIDED_SUM) {
    lw_transfer_results(reducer, 0, room->divisors, LW_GATHER);
    rounding.divisors = room->divisors;
  }
  lw_round_sums(reducer, &pass, &rounding);
  if (reduction->statistic == LW_DIVIDED_SUM) {
    lw_transfer_results(reducer, 0, room->values, LW_SCATTER);
  } else {
    lw_store_group(reducer, 0, room->values, LW_F64);
  }
}

static void store_terms(lw_reducer *reducer, size_t i, lw_exact_sum *sum) {
  lw_reduction *reduction = reduction_of(reducer);
  *lw_float64_result(reducer, LW_OVERFLOW_PLANE, i) = lw_take_overflow(sum);
  unsigned plane = LW_FIRST_TERM_PLANE;
  for (double term; (term = lw_take_term(sum)) != 0; plane++) {
    if (plane < reduction->planes) *lw_float64_result(reducer, plane, i) = term;
  }
  unsigned needed = __atomic_load_n(&reduction->needed_planes, __ATOMIC_RELAXED);
  while (needed < plane && !__atomic_compare_exchange_n(&reduction->needed_planes, &needed, plane,
                                                        true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
}

void lw_reduce_to_partial_sums(lw_reducer *reducer) {
  lw_reduction_room *room = reducer->room;
  lw_pass pass;
  lw_sum_elements(reducer, &pass);
  size_t uncertain = 0;
  for (size_t i = 0; i < reducer->results; i++) {
    const double high = pass.totals->high[i];
    room->divisors[i] = (double)kept_count(reducer, i);
    room->values[i] = room->spare[i] = 0;
    if (!isfinite(high)) {
      room->values[i] = high;
    } else if (pass.totals->error[i] == 0) {
      room->values[i] = two_sum(high, pass.totals->low[i], &room->spare[i]);
    } else {
      room->uncertain[uncertain++] = i;
    }
  }
  lw_transfer_results(reducer, LW_KEPT_PLANE, room->divisors, LW_SCATTER);
  lw_transfer_results(reducer, LW_FIRST_TERM_PLANE, room->values, LW_SCATTER);
  lw_transfer_results(reducer, LW_FIRST_TERM_PLANE + 1, room->spare, LW_SCATTER);
  for (size_t done = 0; done < uncertain; done += LW_EXACT_BATCH) {
    const size_t size = least(LW_EXACT_BATCH, uncertain - done);
    sum_exactly(reducer, &pass, room->uncertain + done, size);
    for (size_t k = 0; k < size; k++)
      store_terms(reducer, room->uncertain[done + k], &room->exact[k]);
  }
}
