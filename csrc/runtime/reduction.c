// Runs a reduction: group by group, and on the pool if that pays.
#include <pthread.h>

#include "pool.h"
#include "reduction_group.h"
#include "scratch.h"

// With fewer groups than this for each thread, the threads share each group.
enum { GROUPS_PER_THREAD = 4 };

static inline void find_results(lw_reducer *reducer) {
  const lw_reduction *reduction = reduction_of(reducer);
  switch (reduction->statistic) {
    case LW_SUM:
    case LW_MEAN:
    case LW_DIVIDED_SUM:
      if (LW_IS_FLOAT(reduction->result_type)) {
        lw_reduce_to_rounded_sums(reducer);
      } else {
        lw_reduce_to_wrapped_sums(reducer);
      }
      break;
    case LW_PARTIAL_SUM:
      lw_reduce_to_partial_sums(reducer);
      break;
    case LW_VAR:
    case LW_STD:
      lw_reduce_to_spreads(reducer);
      break;
    default:
      lw_reduce_to_extremes(reducer);
  }
}

static inline void reduce_group(lw_reducer *reducer, size_t group) {
  lw_move_to_group(reducer, group);
  find_results(reducer);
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
    for (size_t group = 0; group < groups && !lw_is_stopped_at(group); group++) {
      reduce_group(&reducer, group);
    }
  }
  lw_end_walk(&reducer.walker);
  return true;
}

bool lw_reduce_plane(lw_reduction *reduction, const lw_plane *plane, const lw_movers *movers,
                     char *results) {
  static const lw_plan no_inputs;
  const int kept = !plane->by_columns, reduced = plane->by_columns;
  ptrdiff_t strides[2];
  strides[kept] = LW_SIZE(reduction->result_type), strides[reduced] = 0;
  lw_operand result = {.data = results, .strides = strides, .size = strides[kept]};
  lw_program program;
  program.plan = &no_inputs;
  program.movers = movers;
  program.operands = &result;
  lw_reduction_job job;
  job.reduction = reduction;
  job.program = &program;
  job.shared_work = 0;
  job.layout.by_columns = plane->by_columns;
  job.layout.kept = (lw_dims){kept, kept + 1};
  job.layout.reduced = (lw_dims){reduced, reduced + 1};
  job.layout.length = plane->length;
  job.layout.boxes = 1;
  lw_reducer reducer;
  reducer.job = &job;
  reducer.room = (lw_reduction_room *)lw_scratch();
  if (!reducer.room) return false;
  reducer.backoff = (lw_backoff){0};
  reducer.start[kept] = 0;
  reducer.results = reducer.extent[kept] = plane->results;
  reducer.holds_box = true;
  const size_t row = plane->by_columns ? plane->results : plane->length;
  reducer.box = (lw_rows){plane->first, row * LW_SIZE(reduction->type)};
  find_results(&reducer);
  return true;
}
