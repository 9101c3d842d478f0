// Storing a group's results, in any layout.
#include <string.h>

#include "reduction_group.h"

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

double *lw_float64_result(const lw_reducer *reducer, int plane, size_t i) {
  const lw_dims kept = reducer->job->layout.kept;
  char *at = first_result(reducer, plane);
  for (int dim = kept.first; dim < kept.end; i /= reducer->extent[dim++]) {
    at += (ptrdiff_t)(i % reducer->extent[dim]) * result_operand(reducer)->strides[dim];
  }
  return (double *)at;
}

void lw_transfer_results(lw_reducer *reducer, int plane, void *dense, lw_direction direction) {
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

static void mark_empty_results(const lw_reducer *reducer, char *results) {
  const lw_reduction *reduction = reduction_of(reducer);
  const size_t n = reducer->results, size = LW_SIZE(reduction->result_type);
  const int64_t *kept = reducer->room->totals.kept;
  int64_t least_less_one = 0;  // its sign is all that counts
  for (size_t i = 0; i < n; i++) least_less_one |= kept[i] - 1;
  if (least_less_one >= 0) return;
  report(reducer, LW_ALL_SKIPPED);
  for (size_t i = 0; reduction->fills && i < n; i++) {
    if (kept[i] == 0) memcpy(results + i * size, &reduction->fill, size);
  }
}

void lw_store_group(lw_reducer *reducer, int plane, const void *values, int type) {
  const lw_reduction *reduction = reduction_of(reducer);
  const bool is_dense = are_results_dense(reducer);
  char *to = is_dense ? first_result(reducer, plane) : (char *)reducer->room->spare;
  convert(reduction, reducer->results, values, type, to);
  if (counts_kept(reduction)) mark_empty_results(reducer, to);
  if (!is_dense) lw_transfer_results(reducer, plane, to, LW_SCATTER);
}
