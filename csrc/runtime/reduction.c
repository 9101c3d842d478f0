// From passes over a group's elements to its results.
//
// No order of summation is fixed. A sum comes with a bound on its error, and only if that leaves
// the rounding open is it summed again, exactly. A variance is the exact sum of the squared
// deviations from the correctly rounded mean, so it does not depend on the order either.
#include "reduction.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

#include "pool.h"
#include "reduction_pass.h"
#include "transfer.h"

// With fewer groups than this for each thread, the threads share each group.
enum { GROUPS_PER_THREAD = 4 };

// Deviations whose squares may underflow are scaled up by this.
#define TINY_SCALE 0x1p600

static inline size_t least(size_t a, size_t b) { return a < b ? a : b; }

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

// ---- Results ----

static inline const lw_operand *result_operand(const lw_reducer *reducer) {
  return &reducer->job->program->operands[reducer->job->program->plan->inputs];
}

static inline char *first_result(const lw_reducer *reducer, int plane) {
  const lw_operand *result = result_operand(reducer);
  const lw_dims kept = reducer->job->layout.kept;
  char *at = result->data + plane * reduction_of(reducer)->plane_step;
  for (int dim = kept.first; dim < kept.end; dim++)
    at += reducer->start[dim] * result->strides[dim];
  return at;
}

static double *float64_result(const lw_reducer *reducer, int plane, size_t i) {
  const lw_dims kept = reducer->job->layout.kept;
  char *at = first_result(reducer, plane);
  for (int dim = kept.first; dim < kept.end; i /= reducer->extent[dim++]) {
    at += (ptrdiff_t)(i % reducer->extent[dim]) * result_operand(reducer)->strides[dim];
  }
  return (double *)at;
}

static void transfer(lw_reducer *reducer, int plane, void *dense, lw_direction direction) {
  const lw_dims reduced = reducer->job->layout.reduced;
  for (int dim = reduced.first; dim < reduced.end; dim++) reducer->extent[dim] = 1;
  lw_transfer(reducer->job->program, result_operand(reducer), reducer->extent,
              first_result(reducer, plane), dense, direction);
}

static inline bool are_results_dense(const lw_reducer *reducer) {
  const lw_operand *result = result_operand(reducer);
  const lw_dims kept = reducer->job->layout.kept;
  ptrdiff_t expected = result->size;
  for (int dim = kept.first; dim < kept.end; expected *= reducer->extent[dim++]) {
    if (reducer->extent[dim] > 1 && result->strides[dim] != expected) return false;
  }
  return !result->swapped;
}

static inline void convert(const lw_reduction *reduction, size_t n, const void *from, int type,
                           void *to) {
  if (n == 1 && type == LW_F64 && reduction->result_type == LW_F32) {
    const float narrow = *(const double *)from;  // a kernel's tail takes ten times as long
    memcpy(to, &narrow, sizeof narrow);
  } else if (type == reduction->result_type && type != LW_BOOL) {
    memcpy(to, from, n * LW_SIZE(type));
  } else {
    lw_args args;
    args.input[0] = from;
    args.output[0] = to;
    reduction->kernels->cast[type][reduction->result_type]->run(n, &args);
  }
}

// Converts values of this type, and marks the results for which every element was skipped.
static void store_results(lw_reducer *reducer, int plane, const void *values, int type) {
  const lw_reduction *reduction = reduction_of(reducer);
  const size_t n = reducer->results, size = LW_SIZE(reduction->result_type);
  const bool is_dense = are_results_dense(reducer);
  char *to = is_dense ? first_result(reducer, plane) : (char *)reducer->room->spare;
  convert(reduction, n, values, type, to);
  for (size_t i = 0; reduction->skips && i < n; i++) {
    if (reducer->room->totals.kept[i] > 0) continue;
    report(reducer, LW_ALL_SKIPPED);
    if (reduction->fills) memcpy(to + i * size, &reduction->fill, size);
  }
  if (!is_dense) transfer(reducer, plane, to, LW_SCATTER);
}

// ---- Passes ----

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
  pass->options.skips = pass->counts_kept = reduction->skips;
  pass->options.skip = reduction->skip;
  pass->options.neutral.u64 = 0;
  pass->prepare = reduction->skips ? kernels->of[LW_DROP][type] : NULL;
  pass->take = kernels->of[layout->by_columns ? rows + 1 : rows][type];
  pass->merge = kernels->of[rows + 2][type];
  pass->taken_size = LW_SIZE(type);
  pass->sides = 1;
  pass->stops = false;
  pass->totals = &reducer->room->totals;
  pass->batch_size = 0;
}

// ---- Sums ----

static inline double two_sum(double a, double b, double *lost) {
  const double sum = a + b, from_b = sum - a;
  *lost = (a - (sum - from_b)) + (b - from_b);
  return sum;
}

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

// Leaves the totals of floats in `pass->totals`.
static inline void sum_elements(lw_reducer *reducer, lw_pass *pass) {
  const int type = reduction_of(reducer)->type;
  begin_pass(reducer, LW_SUM_ROWS, type, pass);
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
  lw_run_pass(reducer, &again);
}

// `rounding` has the divisors, the type and the place for the values.
static inline void round_sums(lw_reducer *reducer, lw_pass *pass, lw_rounding *rounding) {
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

// The counts of elements, less `ddof`.
static inline void set_divisors(const lw_reducer *reducer, double ddof, lw_rounding *rounding) {
  const size_t length = reducer->job->layout.length;
  double *divisors = reducer->room->divisors;
  rounding->divisor = (double)(int64_t)length > ddof ? (double)(int64_t)length - ddof : 0;
  rounding->has_small_divisors = length < 1 << 28 && ddof == 0;
  rounding->divisors = NULL;
  bool has_freedom = rounding->divisor > 0;
  if (reduction_of(reducer)->skips) {
    rounding->divisors = divisors;
    for (size_t i = 0; i < reducer->results; i++) {
      const double divisor = (double)reducer->room->totals.kept[i] - ddof;
      divisors[i] = divisor > 0 ? divisor : 0;
      has_freedom &= divisor > 0 || reducer->room->totals.kept[i] == 0;
    }
  }
  if (!has_freedom) report(reducer, LW_NO_FREEDOM);
}

static void reduce_to_wrapped_sums(lw_reducer *reducer) {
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
  store_results(reducer, 0, sums, reduction->result_type);
}

static void reduce_to_rounded_sums(lw_reducer *reducer) {
  const lw_reduction *reduction = reduction_of(reducer);
  lw_reduction_room *room = reducer->room;
  lw_pass pass;
  sum_elements(reducer, &pass);
  lw_rounding rounding;
  rounding.type = reduction->result_type;
  rounding.values = room->values;
  rounding.divisor = 1;
  rounding.divisors = NULL;
  rounding.has_small_divisors = reduction->statistic == LW_SUM;
  if (reduction->statistic == LW_MEAN) set_divisors(reducer, 0, &rounding);
  if (reduction->statistic == LW_DIVIDED_SUM) {
    transfer(reducer, 0, room->divisors, LW_GATHER);
    rounding.divisors = room->divisors;
  }
  round_sums(reducer, &pass, &rounding);
  if (reduction->statistic == LW_DIVIDED_SUM) {
    transfer(reducer, 0, room->values, LW_SCATTER);
  } else {
    store_results(reducer, 0, room->values, LW_F64);
  }
}

static void store_terms(lw_reducer *reducer, size_t i, lw_exact_sum *sum) {
  lw_reduction *reduction = reduction_of(reducer);
  *float64_result(reducer, LW_OVERFLOW_PLANE, i) = lw_take_overflow(sum);
  unsigned plane = LW_FIRST_TERM_PLANE;
  for (double term; (term = lw_take_term(sum)) != 0; plane++) {
    if (plane < reduction->planes) *float64_result(reducer, plane, i) = term;
  }
  unsigned needed = __atomic_load_n(&reduction->needed_planes, __ATOMIC_RELAXED);
  while (needed < plane && !__atomic_compare_exchange_n(&reduction->needed_planes, &needed, plane,
                                                        true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
}

static void reduce_to_partial_sums(lw_reducer *reducer) {
  lw_reduction_room *room = reducer->room;
  lw_pass pass;
  sum_elements(reducer, &pass);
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
  transfer(reducer, LW_KEPT_PLANE, room->divisors, LW_SCATTER);
  transfer(reducer, LW_FIRST_TERM_PLANE, room->values, LW_SCATTER);
  transfer(reducer, LW_FIRST_TERM_PLANE + 1, room->spare, LW_SCATTER);
  for (size_t done = 0; done < uncertain; done += LW_EXACT_BATCH) {
    const size_t size = least(LW_EXACT_BATCH, uncertain - done);
    sum_exactly(reducer, &pass, room->uncertain + done, size);
    for (size_t k = 0; k < size; k++)
      store_terms(reducer, room->uncertain[done + k], &room->exact[k]);
  }
}

// ---- Variances ----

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
  pass.totals = &room->squares;
  const size_t n = reducer->results, columns = lw_pass_columns(reducer, &pass);
  for (size_t i = n; i < columns; i++) room->centres[i] = room->centres[i - n];
  if (pass.options.by_columns) memset(room->centres + columns, 0, LW_MOST_STRIP_BYTES);
  lw_run_pass(reducer, &pass);

  lw_rounding rounding;
  rounding.type = LW_F64;
  rounding.values = values;
  set_divisors(reducer, reduction->ddof, &rounding);
  round_sums(reducer, &pass, &rounding);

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

// The standard deviation of float64 can be far above the least number when its square is not.
static void redo_tiny_deviations(lw_reducer *reducer) {
  lw_reduction_room *room = reducer->room;
  bool has_tiny = false;
  for (size_t i = 0; i < reducer->results; i++) {
    const bool is_tiny = room->values[i] < 0x1p-450 && fabs(room->centres[i].f64) < 0x1p-390;
    if (!is_tiny) room->centres[i].f64 = NAN;
    has_tiny |= is_tiny;
  }
  if (!has_tiny) return;
  find_variances(reducer, TINY_SCALE, room->spare);
  for (size_t i = 0; i < reducer->results; i++) {
    if (!isnan(room->centres[i].f64)) room->values[i] = sqrt(room->spare[i]) / TINY_SCALE;
  }
}

static void reduce_to_spreads(lw_reducer *reducer) {
  const lw_reduction *reduction = reduction_of(reducer);
  lw_reduction_room *room = reducer->room;
  lw_pass pass;
  sum_elements(reducer, &pass);
  lw_rounding rounding;
  rounding.type = LW_F64;
  rounding.values = &room->centres->f64;
  set_divisors(reducer, 0, &rounding);
  round_sums(reducer, &pass, &rounding);
  if (!LW_IS_FLOAT(reduction->type)) centre_on_integers(reducer);
  find_variances(reducer, 1, room->values);
  if (reduction->statistic == LW_STD) {
    take_roots(reducer, room->values);
    if (reduction->type == LW_F64) redo_tiny_deviations(reducer);
  }
  // As in NumPy's nanvar. Without skipping, a division by zero decides.
  for (size_t i = 0; reduction->skips && i < reducer->results; i++) {
    if (room->divisors[i] == 0) room->values[i] = NAN;
  }
  store_results(reducer, 0, room->values, LW_F64);
}

// ---- Extremes ----

static inline lw_scalar as_scalar(uint64_t bits, int type) {
  lw_scalar value = {.u64 = bits};
  if (LW_SIZE(type) == 1) value.u8 = bits;
  if (LW_SIZE(type) == 2) value.u16 = bits;
  if (LW_SIZE(type) == 4) value.u32 = bits;
  return value;
}

// Sets the pass to the least or the greatest. What it skips becomes the other end of the range.
static inline void set_order(lw_pass *pass, int type, bool greatest) {
  const uint64_t sign = sign_bit(type);
  uint64_t worst = sign - 1;
  if (LW_IS_FLOAT(type)) {
    pass->options.flip = greatest ? sign : 0;
    worst = type == LW_F32 ? 0x7f800000 : 0x7ff0000000000000;
  } else {
    pass->options.flip = (LW_IS_SIGNED(type) ? 0 : sign) ^ (greatest ? UINT64_MAX : 0);
  }
  pass->options.neutral = as_scalar(worst ^ pass->options.flip, type);
}

static void reduce_to_extremes(lw_reducer *reducer) {
  const lw_reduction *reduction = reduction_of(reducer);
  const lw_statistic statistic = reduction->statistic;
  const bool greatest = statistic == LW_MAX || statistic == LW_ARGMAX;
  lw_pass pass;
  begin_pass(reducer, LW_LEAST_ROWS, reduction->type, &pass);
  set_order(&pass, reduction->type, greatest);
  pass.options.locates = statistic == LW_ARGMIN || statistic == LW_ARGMAX;
  pass.sides = statistic == LW_MINMAX && !reduction->skips ? 2 : 1;
  pass.stops = reduction->type == LW_BOOL && statistic != LW_MINMAX && !reduction->skips;
  pass.stops_at = greatest;
  lw_run_pass(reducer, &pass);
  if (pass.options.locates) {
    store_results(reducer, 0, pass.totals->position, LW_I64);
    return;
  }
  store_results(reducer, 0, pass.totals->extreme[0], reduction->type);
  if (statistic != LW_MINMAX) return;
  // No one element can take the place of what is skipped for both.
  if (reduction->skips) {
    set_order(&pass, reduction->type, true);
    lw_run_pass(reducer, &pass);
  }
  store_results(reducer, 1, pass.totals->extreme[pass.sides - 1], reduction->type);
}

// ---- Groups ----

static inline void reduce_group(lw_reducer *reducer, size_t group) {
  const lw_reduction *reduction = reduction_of(reducer);
  lw_move_to_group(reducer, group);
  switch (reduction->statistic) {
    case LW_SUM:
    case LW_MEAN:
    case LW_DIVIDED_SUM:
      if (LW_IS_FLOAT(reduction->result_type)) {
        reduce_to_rounded_sums(reducer);
      } else {
        reduce_to_wrapped_sums(reducer);
      }
      break;
    case LW_PARTIAL_SUM:
      reduce_to_partial_sums(reducer);
      break;
    case LW_VAR:
    case LW_STD:
      reduce_to_spreads(reducer);
      break;
    default:
      reduce_to_extremes(reducer);
  }
}

typedef struct {
  lw_reducer *callers_reducer;
  pthread_t caller;
} shared_groups;

static void take_groups(lw_reducer *reducer, lw_queue *queue) {
  for (size_t begin, end; lw_take(queue, &begin, &end);) {
    for (size_t group = begin; group < end; group++) reduce_group(reducer, group);
  }
}

// A worker that gets no memory takes no groups.
static __attribute__((noinline)) void help(const lw_reduction_job *job, lw_queue *queue) {
  lw_reducer reducer;
  if (!lw_begin_reducer(&reducer, job)) return;
  take_groups(&reducer, queue);
  lw_end_walk(&reducer.walker);
}

static void share_groups(void *context, lw_queue *queue) {
  const shared_groups *shared = context;
  if (pthread_equal(shared->caller, pthread_self())) {
    take_groups(shared->callers_reducer, queue);
  } else {
    help(shared->callers_reducer->job, queue);
  }
}

size_t lw_reduction_work(const lw_reduction *reduction, const lw_program *program) {
  const size_t size = LW_SIZE(reduction->type);
  const bool is_spread = reduction->statistic == LW_VAR || reduction->statistic == LW_STD;
  const bool is_sum = reduction->statistic <= LW_STD || reduction->statistic >= LW_PARTIAL_SUM;
  size_t work = program->plan->cost + (is_spread ? 16 : 0) + (reduction->skips ? size : 0) +
                (is_sum && LW_IS_FLOAT(reduction->type) ? size : 0);
  for (size_t i = 0; i < program->plan->inputs; i++) work += program->operands[i].size;
  for (int dim = 0; dim < program->ndim; dim++) {
    if (__builtin_mul_overflow(work, program->shape[dim], &work)) return SIZE_MAX;
  }
  return work;
}

bool lw_reduce(lw_reduction *reduction, lw_program *program, size_t work) {
  const bool keeps_order = reduction->statistic == LW_ARGMIN || reduction->statistic == LW_ARGMAX;
  lw_reduction_job job;
  job.reduction = reduction;
  job.program = program;
  job.shared_work = 0;
  lw_lay_out_reduction(program, keeps_order, &job.layout);
  lw_reducer reducer;
  if (!lw_begin_reducer(&reducer, &job)) return false;

  const size_t groups = job.layout.groups;
  const size_t threads = work < LW_PARALLEL_WORK ? 1 : lw_get_threads();
  if (threads > 1 && groups < GROUPS_PER_THREAD * threads && job.layout.boxes > 1 &&
      work / groups >= LW_PARALLEL_WORK) {
    job.shared_work = work / groups;
  }
  if (threads > 1 && job.shared_work == 0) {
    lw_parallel(share_groups, &(shared_groups){&reducer, pthread_self()}, groups, work);
  } else {
    for (size_t group = 0; group < groups; group++) reduce_group(&reducer, group);
  }
  lw_end_walk(&reducer.walker);
  return true;
}
