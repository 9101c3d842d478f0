#include "reduction_pass.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "pool.h"
#include "scratch.h"

enum {
  // Narrow rows are laid side by side until they fill whole strips, if that takes no more columns
  // than this and leaves so many rows.
  MOST_FOLDED_COLUMNS = 1024,
  LEAST_FOLDED_ROWS = 4,
  // Long rows of bools are first tried on so many elements.
  PROBE = 64,
  LEAST_PROBED_ROW = 8 * PROBE,
};
_Static_assert(sizeof(lw_reduction_room) + LW_REDUCTION_BUFFER_BYTES < LW_SCRATCH_BYTES,
               "a reduction outgrows a thread's scratch memory");

// Where one thread's part of a pass goes.
typedef struct {
  lw_reducer *reducer;
  const lw_pass *pass;
  lw_totals *totals;
  lw_exact_sum *exact;
  size_t fold;  // rows side by side
  bool has_totals, has_folded;
} intake;

static inline size_t element_size(const lw_reducer *reducer) {
  return LW_SIZE(reducer->job->reduction->type);
}

bool lw_begin_reducer(lw_reducer *reducer, const lw_reduction_job *job) {
  reducer->job = job;
  reducer->backoff = (lw_backoff){0};
  if (!lw_begin_boxes(&reducer->walker, job->program, job->layout.capacity,
                      sizeof(lw_reduction_room))) {
    return false;
  }
  reducer->room = (lw_reduction_room *)reducer->walker.room;
  return true;
}

static size_t fold_of(const lw_reducer *reducer, const lw_pass *pass) {
  const lw_reduction_layout *layout = &reducer->job->layout;
  if (!layout->by_columns) return 1;
  const size_t width = reducer->results, strip = pass->take->batch_tile;
  const size_t fold = strip >> __builtin_ctzll(width | strip);
  const bool pays =
      fold * width <= MOST_FOLDED_COLUMNS && layout->length >= LEAST_FOLDED_ROWS * fold;
  return pays ? fold : 1;
}

size_t lw_pass_columns(const lw_reducer *reducer, const lw_pass *pass) {
  return fold_of(reducer, pass) * reducer->results;
}

static void take_exactly(const intake *in, const lw_block *block, size_t n) {
  const lw_pass *pass = in->pass;
  const size_t size = pass->taken_size, results = in->reducer->results;
  const size_t columns = block->totals == &in->reducer->room->folded ? in->fold * results : results;
  for (size_t k = 0; k < pass->batch_size; k++) {
    if (pass->options.by_columns) {
      for (size_t column = pass->batch[k]; column < columns; column += results) {
        const size_t place = column - block->index;
        if (place >= n) continue;
        lw_add_exactly(&in->exact[k], block->first + place * size, block->step, block->rows, size);
      }
    } else if (pass->batch[k] - block->index < block->rows) {
      const ptrdiff_t row = pass->batch[k] - block->index;
      lw_add_exactly(&in->exact[k], block->first + row * block->step, size, n, size);
    }
  }
}

static inline void take(const intake *in, lw_block *block, size_t n) {
  if (in->pass->batch_size > 0) {
    take_exactly(in, block, n);
    return;
  }
  for (block->side = 0; block->side < in->pass->sides; block->side++) {
    lw_run_on(in->pass->take, n, block);
  }
}

// Whether so many totals from `index` on may include one that the pass is for.
static inline bool is_wanted(const intake *in, size_t index, size_t count) {
  const lw_pass *pass = in->pass;
  return pass->batch_size == 0 || in->fold > 1 ||
         (index <= pass->batch[pass->batch_size - 1] && index + count > pass->batch[0]);
}

static void take_in_pieces(const intake *in, const lw_block *whole, size_t n) {
  const lw_pass *pass = in->pass;
  const bool by_columns = pass->options.by_columns;
  const size_t capacity = LW_PIECE_BYTES >> __builtin_ctzll(pass->taken_size);
  size_t length = n, rows = whole->rows;
  if (n * rows > capacity) {
    length = by_columns ? capacity / rows & -(size_t)pass->take->batch_tile : least(n, capacity);
    rows = by_columns ? rows : capacity / length;
  }
  lw_block piece = *whole;
  piece.output = in->reducer->room->piece;
  for (size_t row = 0; row < whole->rows; row += rows) {
    for (size_t done = 0; done < n; done += length) {
      const size_t count = least(length, n - done);
      piece.rows = least(rows, whole->rows - row);
      piece.index = whole->index + (by_columns ? done : row);
      if (!is_wanted(in, piece.index, by_columns ? count : piece.rows)) continue;
      piece.is_first = whole->is_first && (by_columns || done == 0);
      piece.position = whole->position + (by_columns ? 0 : done);
      piece.first = piece.original =
          whole->first + (ptrdiff_t)row * whole->step + done * element_size(in->reducer);
      piece.step = whole->step;
      lw_run_on(pass->prepare, count, &piece);
      piece.first = piece.output;
      piece.step = count * pass->taken_size;
      take(in, &piece, count);
    }
  }
}

static inline void take_block(const intake *in, lw_block *block, size_t n) {
  block->original = block->first;
  block->original_step = block->step;
  if (in->pass->prepare) {
    take_in_pieces(in, block, n);
  } else {
    take(in, block, n);
  }
}

// Copies the columns that fill no whole strip, so that nothing past them is read.
static void take_last_columns(const intake *in, lw_block *block, size_t n) {
  const size_t size = element_size(in->reducer), strip = in->pass->take->batch_tile;
  char *padded = in->reducer->room->padded;
  memset(padded, 0, block->rows * strip * size);
  lw_args args;
  args.input[0] = block->first;
  args.output[0] = padded;
  args.constant[LW_ROWS].i64 = block->rows;
  args.constant[LW_FROM_ROW_STEP].i64 = block->step;
  args.constant[LW_TO_ROW_STEP].i64 = strip * size;
  args.constant[LW_FROM_STEP].i64 = args.constant[LW_TO_STEP].i64 = size;
  in->reducer->job->program->movers->copy[__builtin_ctzll(size)](n, &args);
  block->first = padded;
  block->step = strip * size;
  take_block(in, block, strip);
}

// `block` has the totals and the positions.
static void take_columns(const intake *in, lw_block *block, lw_rows box, size_t rows, size_t n) {
  const size_t whole = n & -(size_t)in->pass->take->batch_tile;
  for (size_t row = 0; row < rows; row += LW_MOST_ROWS) {
    block->rows = least(LW_MOST_ROWS, rows - row);
    block->first = box.first + (ptrdiff_t)row * box.step;
    block->step = box.step;
    block->index = 0;
    if (whole > 0) take_block(in, block, whole);
    block->first += whole * element_size(in->reducer);
    block->index = whole;
    if (whole < n) take_last_columns(in, block, n - whole);
    block->is_first = false;
    block->position += block->rows * block->position_step;
  }
}

// `length` is the product of the box's reduced extents.
static void take_rows_or_columns(intake *in, lw_rows box, size_t length, int64_t position) {
  const size_t results = in->reducer->results;
  lw_block block;
  block.options = &in->pass->options;
  block.backoff = in->pass->spans_widely ? NULL : &in->reducer->backoff;
  block.position = position;
  if (in->fold > 1 && length >= in->fold &&
      box.step == (ptrdiff_t)(results * element_size(in->reducer))) {
    const size_t rows = length / in->fold;
    block.totals = &in->reducer->room->folded;
    block.is_first = !in->has_folded;
    block.position_step = in->fold;
    take_columns(in, &block, (lw_rows){box.first, box.step * in->fold}, rows, results * in->fold);
    in->has_folded = true;
    box.first += rows * in->fold * box.step;
    length -= rows * in->fold;
    if (length == 0) return;
  }
  block.totals = in->totals;
  block.is_first = !in->has_totals;
  block.position_step = 1;
  in->has_totals = true;
  if (in->pass->options.by_columns) {
    take_columns(in, &block, box, length, results);
    return;
  }
  block.first = box.first;
  block.step = box.step;
  block.rows = results;
  block.index = 0;
  take_block(in, &block, length);
}

static inline lw_rows evaluate(lw_reducer *reducer) {
  const lw_reduction_layout *layout = &reducer->job->layout;
  const int row_dims = layout->by_columns ? layout->kept.end : layout->reduced.end;
  return lw_evaluate_box(&reducer->walker, reducer->start, reducer->extent, row_dims);
}

static void take_box(intake *in, size_t number) {
  lw_reducer *reducer = in->reducer;
  const lw_program *program = reducer->job->program;
  const lw_reduction_layout *layout = &reducer->job->layout;
  const size_t length =
      lw_move_box(program, layout, layout->reduced, number, reducer->start, reducer->extent);
  int64_t position = 0;
  for (int dim = layout->reduced.end - 1; dim >= layout->reduced.first; dim--) {
    position = position * program->shape[dim] + reducer->start[dim];
  }
  reducer->box = evaluate(reducer);
  reducer->holds_box = layout->boxes == 1;
  take_rows_or_columns(in, reducer->box, length, position);
}

// `merge` has all but the options and the side.
static void merge_totals(const lw_pass *pass, lw_merge *merge, size_t results) {
  merge->options = &pass->options;
  for (merge->side = 0; merge->side < pass->sides; merge->side++) {
    lw_run_on(pass->merge, results, merge);
  }
  for (size_t i = 0; pass->counts_kept && i < results; i++) {
    const int64_t before = merge->is_first ? 0 : merge->into->kept[i];
    merge->into->kept[i] = before + merge->from->kept[merge->offset + i];
  }
}

static inline void unfold(intake *in) {
  const size_t results = in->reducer->results;
  for (size_t k = 0; in->has_folded && in->pass->batch_size == 0 && k < in->fold; k++) {
    lw_merge merge = {.into = in->totals,
                      .from = &in->reducer->room->folded,
                      .offset = k * results,
                      .is_first = !in->has_totals,
                      .position = k};
    merge_totals(in->pass, &merge, results);
    in->has_totals = true;
  }
  in->has_folded = false;
}

static inline bool is_settled(const intake *in) {
  if (!in->pass->stops || !in->has_totals || in->has_folded) return false;
  const char *found = in->totals->extreme[0];
  for (size_t i = 0; i < in->reducer->results; i++) {
    if ((found[i] != 0) != in->pass->stops_at) return false;
  }
  return true;
}

static bool is_settled_at_once(intake *in) {
  lw_reducer *reducer = in->reducer;
  const lw_reduction_layout *layout = &reducer->job->layout;
  if (layout->by_columns || layout->extent[0] < LEAST_PROBED_ROW) return false;
  for (int dim = 0; dim < layout->reduced.end; dim++) {
    reducer->start[dim] = 0;
    reducer->extent[dim] = dim == 0 ? PROBE : 1;
  }
  take_rows_or_columns(in, evaluate(reducer), PROBE, 0);
  const bool settled = is_settled(in);
  in->has_totals = false;
  return settled;
}

static inline intake new_intake(lw_reducer *reducer, const lw_pass *pass, lw_totals *totals,
                                lw_exact_sum *exact) {
  for (size_t k = 0; k < pass->batch_size; k++) lw_clear_exact(&exact[k]);
  return (intake){reducer, pass, totals, exact, fold_of(reducer, pass), false, false};
}

// ---- A pass that threads share. Totals can be merged in any order. ----

typedef struct {
  intake *whole;
  size_t group;
  pthread_t caller;
  pthread_mutex_t lock;
  atomic_size_t needed_boxes;  // the later ones cannot change a result
} shared_pass;

static void hand_in(shared_pass *shared, intake *in) {
  unfold(in);
  intake *whole = shared->whole;
  pthread_mutex_lock(&shared->lock);
  for (size_t k = 0; k < in->pass->batch_size; k++) {
    lw_merge_exact(&whole->exact[k], &in->exact[k]);
  }
  if (in->pass->batch_size == 0 && in->has_totals) {
    lw_merge merge = {.into = whole->totals, .from = in->totals, .is_first = !whole->has_totals};
    merge_totals(in->pass, &merge, in->reducer->results);
    whole->has_totals = true;
  }
  pthread_mutex_unlock(&shared->lock);
  in->has_totals = false;
}

static void take_boxes(shared_pass *shared, lw_reducer *reducer, lw_queue *queue) {
  const lw_pass *pass = shared->whole->pass;
  intake in = new_intake(reducer, pass, &reducer->room->share, reducer->room->exact_share);
  for (size_t begin, end, reached = 0; lw_take(queue, &begin, &end); reached = end) {
    // Of equal elements, the kernels keep the one that they saw first.
    if (begin < reached && (pass->options.locates || pass->stops)) hand_in(shared, &in);
    for (size_t box = begin; box < least(end, shared->needed_boxes); box++) {
      take_box(&in, box);
      if (is_settled(&in)) shared->needed_boxes = pass->options.locates ? box : 0;
    }
  }
  hand_in(shared, &in);
}

// A worker that gets no memory takes no boxes.
static __attribute__((noinline)) void help(shared_pass *shared, lw_queue *queue) {
  lw_reducer reducer;
  if (!lw_begin_reducer(&reducer, shared->whole->reducer->job)) return;
  lw_move_to_group(&reducer, shared->group);
  take_boxes(shared, &reducer, queue);
  lw_end_walk(&reducer.walker);
}

static void share_boxes(void *context, lw_queue *queue) {
  shared_pass *shared = context;
  if (pthread_equal(shared->caller, pthread_self())) {
    take_boxes(shared, shared->whole->reducer, queue);
  } else {
    help(shared, queue);
  }
}

void lw_run_pass(lw_reducer *reducer, const lw_pass *pass) {
  const lw_reduction_job *job = reducer->job;
  intake in = new_intake(reducer, pass, pass->totals, reducer->room->exact);
  if (reducer->holds_box) {
    take_rows_or_columns(&in, reducer->box, job->layout.length, 0);
    unfold(&in);
    return;
  }
  if (pass->stops && is_settled_at_once(&in)) return;
  if (job->shared_work > 0) {
    shared_pass shared = {&in, reducer->group, pthread_self(), PTHREAD_MUTEX_INITIALIZER,
                          job->layout.boxes};
    lw_parallel(share_boxes, &shared, job->layout.boxes, job->shared_work);
    pthread_mutex_destroy(&shared.lock);
    if (in.has_totals || !lw_is_stopped()) return;
  }
  // A pass that is stopped still leaves totals, of some of the elements.
  for (size_t box = 0; box < job->layout.boxes && !is_settled(&in); box++) {
    if (lw_is_stopped_at(box)) break;
    take_box(&in, box);
  }
  unfold(&in);
}
