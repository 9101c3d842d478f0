// Runs a program: tile by tile, and on each tile step by step.
//
// Nothing here copies a struct that it has just filled in: such a load waits for every earlier
// store, which drains the stream of results.
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "pool.h"
#include "scratch.h"
#include "tiling.h"
#include "transfer.h"

enum {
  INPUT_BUFFERS = LW_MAX_INPUTS,
  FIRST_OUTPUT_BUFFER = INPUT_BUFFERS,
  FIRST_TEMPORARY = FIRST_OUTPUT_BUFFER + LW_MAX_OUTPUTS,
  BUFFERS = FIRST_TEMPORARY + LW_TEMPORARIES,
  // Keeps the buffers from falling on the same cache sets.
  BUFFER_GAP = 320,
  // From this length on, a run is split so that most of its stores are aligned.
  ALIGNED_RUN_BYTES = 2048,
  // Threads share a call that needs no tiles in pieces of this many elements.
  FLAT_PIECE = 1024,
  PREFETCHED_TILES = 2,
};
_Static_assert(BUFFERS *(LW_MAX_TILE_BYTES + BUFFER_GAP) <= LW_SCRATCH_BYTES, "scratch too small");
_Static_assert((FIRST_OUTPUT_BUFFER + 1) * (LW_MAX_TILE_BYTES + BUFFER_GAP) <=
                   LW_SCRATCH_BYTES - LW_HELD_BYTES,
               "a copy would overwrite the held block");

#define EACH_INPUT(k, kernel) for (int k = 0; k < LW_MAX_INPUTS && (kernel)->inputs[k]; k++)
#define EACH_OUTPUT(k, kernel) for (int k = 0; k < LW_MAX_OUTPUTS && (kernel)->outputs[k]; k++)

static inline void advance(const lw_kernel *kernel, lw_args *args, ptrdiff_t elements) {
  EACH_INPUT(k, kernel) {
    args->input[k] = (const char *)args->input[k] + elements * LW_SIZE(kernel->inputs[k]);
  }
  EACH_OUTPUT(k, kernel) {
    args->output[k] = (char *)args->output[k] + elements * LW_SIZE(kernel->outputs[k]);
  }
}

// Leaves the arrays of `args` anywhere.
static inline void call(const lw_kernel *kernel, size_t n, lw_args *args) {
  const size_t size = LW_SIZE(kernel->outputs[0]);
  if (kernel->is_copy && n * size >= ALIGNED_RUN_BYTES) {
    memmove(args->output[0], args->input[0], n * size);
    return;
  }
  const size_t head = (-(uintptr_t)args->output[0] % LW_CACHE_LINE) >> __builtin_ctz(size);
  if (n * size >= ALIGNED_RUN_BYTES && head > 0) {
    kernel->run(head, args);
    advance(kernel, args, head);
    n -= head;
  }
  kernel->run(n, args);
}

typedef struct {
  const lw_program *program;
  lw_tiling tiling;
} tiled_job;

// What an input buffer holds. A broadcast operand's stays good from tile to tile.
typedef struct {
  const lw_operand *operand;
  const char *origin;
  size_t elements;
  uint64_t cut_dims;
} contents;

// One thread's state, and the tile that it is on.
typedef struct {
  const lw_program *program;
  const lw_tiling *tiling;
  char *scratch;
  size_t buffer_step;
  contents held[INPUT_BUFFERS];
  size_t elements;
  uint64_t cut_dims;  // where the tile is smaller than a whole one
  ptrdiff_t start[LW_MAX_DIMS], extent[LW_MAX_DIMS];
} walker;

// Where a step finds one of its arrays in this tile.
typedef struct {
  char *first;
  ptrdiff_t row_step;
} view;

static inline char *origin(const walker *w, const lw_operand *operand) {
  char *at = operand->data;
  for (int dim = 0; dim < w->program->ndim; dim++) at += w->start[dim] * operand->strides[dim];
  return at;
}

static char *gathered(walker *w, size_t index) {
  const lw_operand *operand = &w->program->operands[index];
  char *from = origin(w, operand), *to = w->scratch + index % INPUT_BUFFERS * w->buffer_step;
  contents *held = &w->held[index % INPUT_BUFFERS];
  if (held->operand != operand || held->origin != from || held->elements != w->elements ||
      held->cut_dims != w->cut_dims) {
    lw_transfer(w->program, operand, w->extent, from, to, LW_GATHER);
    *held = (contents){operand, from, w->elements, w->cut_dims};
  }
  return to;
}

static inline __attribute__((always_inline)) view locate(walker *w, ptrdiff_t array, int type,
                                                         bool *by_rows) {
  const ptrdiff_t dense_step = w->extent[0] * LW_SIZE(type);
  if (array < 0) {
    return (view){w->scratch + (FIRST_TEMPORARY + LW_TEMPORARY(array)) * w->buffer_step,
                  dense_step};
  }
  const lw_operand *operand = &w->program->operands[array];
  if (operand->access == LW_DENSE) return (view){origin(w, operand), dense_step};
  if (operand->access == LW_BY_ROWS || operand->access == LW_ROW_CONSTANT) {
    *by_rows = true;
    return (view){origin(w, operand), operand->strides[w->tiling->row_dim]};
  }
  const ptrdiff_t output = array - (ptrdiff_t)w->program->inputs;
  if (output < 0) return (view){gathered(w, array), dense_step};
  return (view){w->scratch + (FIRST_OUTPUT_BUFFER + output) * w->buffer_step, dense_step};
}

static inline void write_back(const walker *w, const lw_operand *operand, char *from) {
  if (operand->access == LW_STREAMED) {
    lw_args args;
    args.input[0] = from;
    args.output[0] = origin(w, operand);
    w->program->movers->stream(w->elements * operand->size, &args);
  } else if (operand->access == LW_BUFFERED) {
    lw_transfer(w->program, operand, w->extent, origin(w, operand), from, LW_SCATTER);
  }
}

static inline void read_constant(lw_scalar *constant, const char *from, int size) {
  switch (size) {
    case 1:
      memcpy(constant, from, 1);
      break;
    case 2:
      memcpy(constant, from, 2);
      break;
    case 4:
      memcpy(constant, from, 4);
      break;
    default:
      memcpy(constant, from, 8);
  }
}

static inline ptrdiff_t row_count(const walker *w) {
  return w->tiling->row_dim ? w->extent[w->tiling->row_dim] : 1;
}

static void run_form(const walker *w, const lw_step *step, const view *inputs, view output) {
  const lw_form *form = w->tiling->form;
  const int count = form->count;
  const view array = inputs[form->first == 0 ? count : 0], *fixed = &inputs[form->first];
  lw_args args;
  for (int k = count; k < LW_MAX_CONSTANTS; k++) args.constant[k] = step->constant[k - count];
  for (ptrdiff_t row = 0; row < row_count(w); row++) {
    for (int k = 0; k < count; k++) {
      read_constant(&args.constant[k], fixed[k].first + row * fixed[k].row_step,
                    LW_SIZE(form->kernel->constants[k]));
    }
    args.input[0] = array.first + row * array.row_step;
    args.output[0] = output.first + row * output.row_step;
    call(form->kernel, w->extent[0], &args);
  }
}

// A copy into a dense output needs no buffer in between.
static inline bool gather_directly(const walker *w, const lw_step *step) {
  if (!step->kernel->is_copy || w->program->step_count > 1) return false;
  const lw_operand *from = &w->program->operands[step->input[0]];
  const lw_operand *to = &w->program->operands[step->output[0]];
  if (to->access != LW_DENSE || from->access == LW_DENSE) return false;
  lw_transfer(w->program, from, w->extent, origin(w, from), origin(w, to), LW_GATHER);
  return true;
}

static inline __attribute__((always_inline)) void run_step(walker *w, const lw_step *step) {
  if (gather_directly(w, step)) return;
  const lw_kernel *kernel = step->kernel;
  view inputs[LW_MAX_INPUTS], outputs[LW_MAX_OUTPUTS] = {0};
  bool by_rows = false;
  EACH_INPUT(k, kernel) inputs[k] = locate(w, step->input[k], kernel->inputs[k], &by_rows);
  EACH_OUTPUT(k, kernel) outputs[k] = locate(w, step->output[k], kernel->outputs[k], &by_rows);

  if (w->tiling->form) {
    run_form(w, step, inputs, outputs[0]);
  } else {
    lw_args args;
    memcpy(args.constant, step->constant, sizeof args.constant);
    for (ptrdiff_t row = 0; row < (by_rows ? row_count(w) : 1); row++) {
      EACH_INPUT(k, kernel) args.input[k] = inputs[k].first + row * inputs[k].row_step;
      EACH_OUTPUT(k, kernel) args.output[k] = outputs[k].first + row * outputs[k].row_step;
      call(kernel, by_rows ? (size_t)w->extent[0] : w->elements, &args);
    }
  }

  EACH_OUTPUT(k, kernel) {
    if (step->output[k] >= 0)
      write_back(w, &w->program->operands[step->output[k]], outputs[k].first);
  }
}

static inline void move_to(walker *w, size_t index) {
  const lw_tiling *tiling = w->tiling;
  w->elements = 1;
  w->cut_dims = 0;
  for (int dim = 0; dim < w->program->ndim; dim++) {
    ptrdiff_t place = tiling->count[dim] > 1 ? index : 0;
    if (place >= tiling->count[dim]) place %= tiling->count[dim];
    if (tiling->count[dim] > 1 && dim + 1 < w->program->ndim) index /= tiling->count[dim];
    ptrdiff_t start = place * tiling->extent[dim] - (dim == 0 ? tiling->skew : 0);
    ptrdiff_t end = start + tiling->extent[dim];
    if (start < 0) start = 0;
    if (end > w->program->shape[dim]) end = w->program->shape[dim];
    w->start[dim] = start;
    w->extent[dim] = end - start;
    w->elements *= end - start;
    w->cut_dims |= (uint64_t)(end - start < tiling->extent[dim]) << dim;
  }
}

static inline bool begin_walk(walker *w, const tiled_job *job) {
  w->program = job->program;
  w->tiling = &job->tiling;
  w->buffer_step = (job->tiling.buffer_bytes + BUFFER_GAP) / LW_CACHE_LINE * LW_CACHE_LINE;
  for (int i = 0; i < INPUT_BUFFERS; i++) w->held[i].operand = NULL;
  return (w->scratch = lw_scratch());
}

// While a tile's results are streamed out, nothing else would be loading.
static inline void prefetch_inputs(const walker *w) {
  for (size_t i = 0; i < w->program->inputs; i++) {
    const lw_operand *operand = &w->program->operands[i];
    const size_t bytes = operand->access == LW_DENSE ? w->elements * operand->size : 0;
    const char *ahead = origin(w, operand) + PREFETCHED_TILES * bytes;
    for (size_t line = 0; line < bytes; line += LW_CACHE_LINE) __builtin_prefetch(ahead + line);
  }
}

static void walk(walker *w, size_t begin, size_t end) {
  const bool prefetches =
      w->tiling->streams && w->program->step_count == 1 && w->program->inputs <= 3;
  for (size_t index = begin; index < end; index++) {
    move_to(w, index);
    if (prefetches) prefetch_inputs(w);
    for (size_t i = 0; i < w->program->step_count; i++) run_step(w, &w->program->steps[i]);
  }
}

static void run_tiles(void *context, lw_queue *queue) {
  walker w;
  if (!begin_walk(&w, context)) return;
  for (size_t begin, end; lw_take(queue, &begin, &end);) walk(&w, begin, end);
  if (w.tiling->streams) atomic_thread_fence(memory_order_seq_cst);
}

// A single kernel on contiguous arrays needs no tiles.
static inline bool is_flat(const lw_program *program) {
  if (program->ndim != 1 || program->step_count != 1) return false;
  for (size_t i = 0; i < program->inputs + program->outputs; i++) {
    const lw_operand *operand = &program->operands[i];
    if (operand->swapped || (operand->strides[0] != operand->size && program->shape[0] > 1))
      return false;
  }
  return true;
}

static inline void run_range(const lw_program *program, size_t begin, size_t end) {
  const lw_step *step = program->steps;
  const lw_operand *operands = program->operands;
  lw_args args;
  for (int k = 0; k < LW_MAX_CONSTANTS; k++) args.constant[k] = step->constant[k];
  EACH_INPUT(k, step->kernel) {
    args.input[k] = operands[step->input[k]].data + begin * operands[step->input[k]].size;
  }
  EACH_OUTPUT(k, step->kernel) {
    args.output[k] = operands[step->output[k]].data + begin * operands[step->output[k]].size;
  }
  call(step->kernel, end - begin, &args);
}

static void run_pieces(void *context, lw_queue *queue) {
  const lw_program *program = context;
  const size_t size = program->shape[0];
  for (size_t begin, end; lw_take(queue, &begin, &end);) {
    run_range(program, begin * FLAT_PIECE, end * FLAT_PIECE < size ? end * FLAT_PIECE : size);
  }
}

// Elements that lie apart bring the bytes between them along, up to a cache line.
static inline size_t bytes_per_element(const lw_program *program, const lw_operand *operand) {
  size_t least = 0;
  for (int dim = 0; dim < program->ndim; dim++) {
    const size_t step = labs(operand->strides[dim]);
    if (least == 0 || (step != 0 && step < least)) least = step;
  }
  return least < LW_CACHE_LINE ? least : LW_CACHE_LINE;
}

size_t lw_work(const lw_program *program) {
  size_t work = 0;
  for (size_t i = 0; i < program->inputs + program->outputs; i++) {
    work += bytes_per_element(program, &program->operands[i]);
  }
  for (size_t i = 0; i < program->step_count; i++) work += program->steps[i].kernel->cost;
  for (int dim = 0; dim < program->ndim; dim++) {
    if (__builtin_mul_overflow(work, program->shape[dim], &work)) return SIZE_MAX;
  }
  return work;
}

static __attribute__((noinline)) bool run_tiled(lw_program *program, size_t work) {
  tiled_job job;
  walker w;
  job.program = program;
  lw_tile(program, &job.tiling);
  if (!begin_walk(&w, &job)) return false;
  if (work < LW_PARALLEL_WORK && !job.tiling.streams) {
    walk(&w, 0, job.tiling.tiles);
  } else {
    lw_parallel(run_tiles, &job, job.tiling.tiles, work);
  }
  return true;
}

bool lw_run(lw_program *program, size_t work) {
  if (program->ndim > 1 || program->operands[program->inputs].strides[0] < 0) lw_simplify(program);
  if (!is_flat(program)) return run_tiled(program, work);
  if (work < LW_PARALLEL_WORK) {
    run_range(program, 0, program->shape[0]);
    return true;
  }
  if (lw_streams(program)) return run_tiled(program, work);
  lw_parallel(run_pieces, program, (program->shape[0] - 1) / FLAT_PIECE + 1, work);
  return true;
}
