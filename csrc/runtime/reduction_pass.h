// One pass over the elements of a group of results, by one thread or by all of them.
#pragma once

#include "exact_sum.h"
#include "reduction.h"
#include "reduction_layout.h"
#include "walker.h"

enum {
  LW_EXACT_BATCH = 64,
  // What `drop` or `deviate` hands to the next kernel stays in the first-level cache.
  LW_PIECE_BYTES = LW_MOST_ROWS * LW_MOST_STRIP_BYTES,
};

typedef struct {
  lw_reduction *reduction;
  lw_program *program;
  lw_reduction_layout layout;
  size_t shared_work;  // of one pass, if threads share each group; 0 if each has its own groups
} lw_reduction_job;

// A thread's memory.
typedef struct {
  _Alignas(64) char piece[LW_PIECE_BYTES + LW_CACHE_LINE];
  char padded[LW_PIECE_BYTES];  // the last columns of a box, as a whole strip
  lw_totals totals, squares;
  lw_totals share;   // this thread's part of a shared pass
  lw_totals folded;  // for several short rows side by side
  lw_scalar centres[LW_PADDED_GROUP];
  double values[LW_PADDED_GROUP], divisors[LW_PADDED_GROUP], spare[LW_PADDED_GROUP];
  uint16_t uncertain[LW_GROUP];
  lw_exact_sum exact[LW_EXACT_BATCH], exact_share[LW_EXACT_BATCH];
} lw_reduction_room;

// One thread's state, and the group that it is on.
typedef struct {
  const lw_reduction_job *job;
  lw_reduction_room *room;
  size_t group, results;
  bool holds_box;  // `box` is the group's only one
  lw_rows box;
  lw_backoff backoff;
  ptrdiff_t start[LW_MAX_DIMS], extent[LW_MAX_DIMS];
  lw_walker walker;
} lw_reducer;

typedef struct {
  lw_block_options options;
  const lw_kernel *prepare;  // `drop`, `deviate` or NULL
  const lw_kernel *take, *merge;
  size_t taken_size;  // of the elements that `take` gets
  int sides;          // 2 for minmax
  bool counts_kept;
  bool spans_widely;  // as squares do, so that a sum will not be exact in a few more bits
  // Of bools: a total is settled once it is true, or once it is false.
  bool stops, stops_at;
  lw_totals *totals;
  // If there are any, only these results are summed, exactly, into the room's `exact`.
  const uint16_t *batch;
  size_t batch_size;
} lw_pass;

// False if memory ran out.
bool lw_begin_reducer(lw_reducer *reducer, const lw_reduction_job *job);

static inline void lw_move_to_group(lw_reducer *reducer, size_t group) {
  const lw_reduction_job *job = reducer->job;
  reducer->group = group;
  reducer->holds_box = false;
  reducer->results = lw_move_box(job->program, &job->layout, job->layout.kept, group,
                                 reducer->start, reducer->extent);
}

// How many columns have a total in a pass. Column c belongs to the result c % results.
size_t lw_pass_columns(const lw_reducer *reducer, const lw_pass *pass);

void lw_run_pass(lw_reducer *reducer, const lw_pass *pass);
