// A tile of rows is read in passes: for its extremes, for its sums, and to write its results. One
// thread does all the passes of a tile, unless a few long rows make it better to share their spans.
#include "normalise.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "flags.h"
#include "pool.h"
#include "row_buffers.h"

enum {
  // So many rows, of at most so many elements, are quicker as columns.
  LEAST_TURNED_ROWS = 8,
  LONGEST_TURNED_NORM = 15,
  LONGEST_TURNED_SOFTMAX = 31,
  ROW_COST = 160,  // besides that of its elements, in the unit of LW_PARALLEL_WORK
  // The totals of the spans that threads have done, until they are merged in order.
  SHARED_TOTALS_BYTES = 128 << 10,
};

typedef struct {
  const lw_normalisation *job;
  lw_row_layout layout;
  size_t work;
  atomic_size_t done;  // tiles or spans; a thread without memory takes none
} shared_job;

// The passes over one tile.
typedef struct {
  shared_job *shared;
  size_t index;
  lw_row_tile tile;  // for the kernel, but without the part's addresses
  // Each of these may be nowhere.
  lw_row_part x;       // all the values, unless they are loaded part by part
  lw_row_part y;       // all the results, unless they are stored part by part
  lw_row_part powers;  // softmax's exponentials, unless they are computed twice
  const char *upcoming[2];
  // While spans are shared: the first of those that are being done, and room for their totals.
  size_t first_span;
  char *span_totals;
} passes;

static inline size_t at_most(size_t a, size_t b) { return a < b ? a : b; }
static inline bool is_norm(const lw_normalisation *job) { return job->function >= LW_LAYER_NORM; }
static inline size_t elements_in(const lw_row_layout *layout, size_t bytes) {
  return bytes >> __builtin_ctz(layout->size);
}
static inline size_t span_count(const lw_row_layout *layout) {
  return (layout->length * layout->size + LW_SPAN_BYTES - 1) / LW_SPAN_BYTES;
}
static inline size_t totals_bytes(const lw_row_tile *tile) {
  return LW_ROW_TOTALS * tile->pitch * sizeof(double);
}

static inline void take_step(const lw_normalisation *job, lw_row_tile *tile, lw_row_step step,
                             size_t n) {
  lw_args args;
  args.output[0] = tile;
  tile->step = step;
  job->kernel->run(n, &args);
}

static inline lw_row_part from_element(lw_row_part whole, size_t begin) {
  return (lw_row_part){whole.first + (ptrdiff_t)begin * whole.step, whole.step};
}

// With no better plan, a part's own later lines are fetched.
static inline const char *upcoming(const char *planned, lw_row_part part, size_t begin) {
  return planned ? planned + (ptrdiff_t)begin * part.step
                 : from_element(part, LW_LINES_AHEAD).first;
}

static void write_part(lw_row_buffers *b, const passes *p, lw_row_tile *tile, size_t begin,
                       size_t end) {
  if (!p->y.first) tile->y = lw_results_in_place(b, begin, end);
  const bool is_buffered = !tile->y.first;
  if (is_buffered) tile->y = lw_dense_part(b, b->room->large);
  if (b->job->function == LW_SOFTMAX && !p->powers.first) {
    double *totals = tile->totals;
    tile->totals = b->room->span_totals;  // not needed again
    take_step(b->job, tile, LW_ADD_UP, end - begin);
    tile->totals = totals;
    tile->x = tile->y;
  }
  if (b->job->weight.data) lw_load_factors(b, begin, end, tile);
  take_step(b->job, tile, LW_WRITE, end - begin);
  if (is_buffered) lw_store_results(b, tile->y.first, begin, end);
}

// `tile` is the calling thread's own.
static void pass_over_span(lw_row_buffers *b, const passes *p, lw_row_tile *tile, lw_row_step step,
                           size_t span) {
  const lw_row_layout *layout = b->layout;
  const size_t span_length = elements_in(layout, LW_SPAN_BYTES);
  const size_t part = layout->by_columns ? elements_in(layout, LW_BLOCK_BYTES) : span_length;
  const size_t first = span * span_length, last = at_most(first + span_length, layout->length);
  const lw_row_part *x = step == LW_WRITE && p->powers.first ? &p->powers : &p->x;
  const lw_row_part *y = step != LW_WRITE && p->powers.first ? &p->powers : &p->y;
  tile->work = b->room->work;
  for (size_t begin = first; begin < last; begin += part) {
    const size_t end = at_most(begin + part, last);
    tile->x = x->first ? from_element(*x, begin) : lw_load_values(b, begin, end);
    tile->y = y->first ? from_element(*y, begin) : lw_dense_part(b, b->room->large);
    tile->continues = begin > first;
    tile->upcoming[0] = upcoming(p->upcoming[0], tile->x, begin);
    tile->upcoming[1] = upcoming(p->upcoming[1], tile->y, begin);
    if (step == LW_WRITE) {
      write_part(b, p, tile, begin, end);
    } else {
      take_step(b->job, tile, step, end - begin);
    }
  }
}

static void merge_span(passes *p, lw_row_step step, size_t span, void *totals) {
  if (step == LW_WRITE) return;
  p->tile.x.first = totals;
  if (span == 0) {
    memcpy(p->tile.totals, totals, totals_bytes(&p->tile));
  } else {
    take_step(p->shared->job, &p->tile, step == LW_ADD_UP ? LW_MERGE_SUMS : LW_MERGE_EXTREMES, 0);
  }
}

static void pass_alone(lw_row_buffers *b, passes *p, lw_row_step step) {
  pass_over_span(b, p, &p->tile, step, 0);
  for (size_t span = 1; span < span_count(b->layout) && !lw_is_stopped_at(span); span++) {
    lw_row_tile own = p->tile;
    own.totals = b->room->span_totals;
    pass_over_span(b, p, &own, step, span);
    merge_span(p, step, span, own.totals);
  }
}

static void do_spans(void *context, lw_queue *queue) {
  const passes *p = context;
  shared_job *shared = p->shared;
  lw_row_buffers b;
  if (!lw_begin_rows(&b, shared->job, &shared->layout)) return;
  b.rows = lw_select_rows(shared->job->program, b.layout, p->index, &b.box);
  lw_row_tile own = p->tile;
  for (size_t begin, end; lw_take(queue, &begin, &end); shared->done += end - begin) {
    for (size_t k = begin; k < end; k++) {
      own.totals =
          p->tile.step == LW_WRITE ? NULL : (double *)(p->span_totals + k * totals_bytes(&own));
      pass_over_span(&b, p, &own, p->tile.step, p->first_span + k);
    }
  }
  lw_end_walk(&b.walker);
}

static bool pass_together(passes *p, lw_row_step step) {
  shared_job *shared = p->shared;
  const size_t spans = span_count(&shared->layout), bytes = totals_bytes(&p->tile);
  const size_t span_work = shared->work / shared->layout.tiles / spans / 2;
  for (size_t first = 0, count; first < spans; first += count) {
    count = step == LW_WRITE ? spans : at_most(spans - first, SHARED_TOTALS_BYTES / bytes);
    p->first_span = first;
    p->tile.step = step;
    shared->done = 0;
    lw_parallel(do_spans, p, count, count * span_work);
    if (shared->done != count) return false;
    for (size_t k = 0; k < count && step != LW_WRITE; k++) {
      merge_span(p, step, first + k, p->span_totals + k * bytes);
    }
  }
  return true;
}

static inline bool pass(lw_row_buffers *b, passes *p, lw_row_step step) {
  if (p->span_totals) return pass_together(p, step);
  pass_alone(b, p, step);
  return true;
}

static bool run_passes(lw_row_buffers *b, passes *p) {
  const lw_normalisation *job = b->job;
  // The norms of float32 add in doubles, which need no scaling.
  if (!is_norm(job) || b->layout->size == sizeof(double)) {
    if (!pass(b, p, LW_FIND_EXTREMES)) return false;
    take_step(job, &p->tile, LW_PREPARE, 0);
  }
  do {
    if (!pass(b, p, LW_ADD_UP)) return false;
    take_step(job, &p->tile, LW_CONCLUDE, 0);
  } while (p->tile.recentres);
  if (job->function != LW_LOGSUMEXP) return pass(b, p, LW_WRITE);
  lw_store_results(b, p->tile.terms, 0, 1);
  return true;
}

static void begin_passes(passes *p, shared_job *shared, char *terms, double *totals) {
  const size_t group = elements_in(&shared->layout, LW_GROUP_BYTES);
  p->shared = shared;
  p->span_totals = NULL;
  p->tile.weight = p->tile.bias = NULL;
  p->tile.recentres = false;
  p->tile.length = shared->layout.length;
  p->tile.eps = shared->job->eps;
  p->tile.terms = terms;
  p->tile.totals = totals;
  p->tile.pitch = (shared->layout.rows + group - 1) & -group;
  // Lanes without a row compute too, and leftovers could be slow subnormals.
  memset(totals, 0, totals_bytes(&p->tile));
}

// Finds what the tile has in place.
static void select_tile(lw_row_buffers *b, passes *p, size_t index) {
  const lw_row_function function = b->job->function;
  p->index = index;
  p->tile.rows = b->rows = lw_select_rows(b->job->program, b->layout, index, &b->box);
  p->tile.by_columns = b->layout->by_columns;
  p->x = lw_values_in_place(b, 0, b->layout->length);
  p->y.first = p->powers.first = NULL;
  if (function != LW_LOGSUMEXP) p->y = lw_results_in_place(b, 0, b->layout->length);
  if (function == LW_SOFTMAX) p->powers = p->y;
  p->upcoming[0] = p->upcoming[1] = NULL;
}

// The next tile's values, and the results that are written next.
static void plan_upcoming(lw_row_buffers *b, passes *p) {
  const lw_row_layout *layout = b->layout;
  const size_t elements = b->rows * (layout->by_columns ? 1 : layout->length);
  const lw_row_part lead = p->x.first ? p->x : lw_part_in_place(b, layout->lead, 0, layout->length);
  if (lead.first && (p->x.first || !layout->by_columns)) {
    p->upcoming[0] = lead.first + elements * layout->lead->size;
  }
  if (p->y.first) p->upcoming[1] = p->y.first + (p->powers.first ? elements * layout->size : 0);
  if (b->job->narrow && b->job->function != LW_LOGSUMEXP && !layout->by_columns) {
    p->upcoming[1] = lw_part_in_place(b, lw_output_of(b), 0, layout->length).first;
  }
}

// From the tile's present order to the other.
static void turn(lw_row_buffers *b, lw_row_tile *tile, char *to, char *from) {
  const size_t length = b->layout->length, size = b->layout->size;
  if (length * size >= LW_PIECE_BYTES && b->rows * size >= LW_GROUP_BYTES) {
    tile->x.first = from;
    tile->y.first = to;
    take_step(b->job, tile, LW_TURN, length);
  } else if (tile->by_columns) {
    lw_transpose_part(b, to, from, length, b->rows);
  } else {
    lw_transpose_part(b, to, from, b->rows, length);
  }
  tile->by_columns = !tile->by_columns;
}

static void do_tile(lw_row_buffers *b, passes *p) {
  const size_t length = b->layout->length, size = b->layout->size;
  if (b->rows * length * size > LW_ROW_BUFFER_BYTES) {
    run_passes(b, p);
    return;
  }
  plan_upcoming(b, p);
  const bool is_buffered = !p->y.first, has_rows = !b->layout->by_columns && b->rows > 1;
  const size_t longest = is_norm(b->job) ? LONGEST_TURNED_NORM : LONGEST_TURNED_SOFTMAX;
  const bool turns = has_rows && b->rows >= LEAST_TURNED_ROWS && length <= longest;
  if (!p->x.first) p->x = lw_load_values(b, 0, length);
  if (is_buffered) p->y = lw_dense_part(b, b->room->large);
  char *const results = p->y.first;
  if (turns) {
    turn(b, &p->tile, b->room->small, p->x.first);
    p->x = p->y = (lw_row_part){b->room->small, b->rows * size};
  }
  if (b->job->function == LW_SOFTMAX) {
    p->powers = p->y;
    if (has_rows && p->x.first == p->y.first) p->powers.first = b->room->small;
  }
  run_passes(b, p);
  if (b->job->function == LW_LOGSUMEXP) return;
  if (turns) turn(b, &p->tile, results, p->y.first);
  if (is_buffered) lw_store_results(b, results, 0, length);
}

static void do_tiles(void *context, lw_queue *queue) {
  shared_job *shared = context;
  lw_row_buffers b;
  passes p;
  if (!lw_begin_rows(&b, shared->job, &shared->layout)) return;
  begin_passes(&p, shared, b.room->terms, b.room->totals);
  for (size_t begin, end; lw_take(queue, &begin, &end); shared->done += end - begin) {
    for (size_t index = begin; index < end; index++) {
      select_tile(&b, &p, index);
      do_tile(&b, &p);
    }
  }
  lw_end_walk(&b.walker);
}

static bool share_spans(shared_job *shared) {
  lw_row_buffers b;
  passes p;
  // The tasks take this thread's scratch memory too, so what outlasts them is elsewhere.
  char *memory = calloc(1, LW_TERMS_BYTES + LW_TOTALS_BYTES + SHARED_TOTALS_BYTES);
  if (!memory) return false;
  bool done = lw_begin_rows(&b, shared->job, &shared->layout);
  if (done) {
    begin_passes(&p, shared, memory, (double *)(memory + LW_TERMS_BYTES));
    p.span_totals = memory + LW_TERMS_BYTES + LW_TOTALS_BYTES;
    for (size_t index = 0; done && index < shared->layout.tiles; index++) {
      select_tile(&b, &p, index);
      done = run_passes(&b, &p);
    }
    lw_end_walk(&b.walker);
  }
  free(memory);
  return done;
}

static bool has_few_long_rows(const shared_job *shared) {
  const size_t threads = lw_get_threads(), tiles = shared->layout.tiles;
  return threads > 1 && tiles < 4 * threads && tiles % threads != 0 &&
         span_count(&shared->layout) > tiles && shared->work / tiles >= 2 * LW_PARALLEL_WORK;
}

size_t lw_normalisation_work(const lw_normalisation *job) {
  size_t rows = 1, length = 1, work;
  for (int dim = 0; dim < job->program->ndim; dim++) {
    *(job->axes >> dim & 1 ? &length : &rows) *= job->program->shape[dim];
  }
  const bool overflows = __builtin_mul_overflow(length, job->kernel->cost, &work) ||
                         __builtin_add_overflow(work, ROW_COST, &work) ||
                         __builtin_mul_overflow(work, rows, &work) ||
                         __builtin_add_overflow(work, lw_work(job->program), &work);
  return overflows ? SIZE_MAX : work;
}

bool lw_normalise(const lw_normalisation *job, size_t work) {
  const lw_flags flags = lw_read_flags();
  shared_job shared = {.job = job, .work = work};
  lw_lay_out_rows(job, &shared.layout);
  bool done;
  if (has_few_long_rows(&shared)) {
    done = share_spans(&shared);
  } else {
    lw_parallel(do_tiles, &shared, shared.layout.tiles, work);
    done = shared.done == shared.layout.tiles;
  }
  lw_restore_flags(flags);
  return done;
}
