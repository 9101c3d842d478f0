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
  // Keeps the buffers from falling on the same cache sets.
  BUFFER_GAP = 320,
  // From this length on, a run is split so that most of its stores are aligned.
  ALIGNED_RUN_BYTES = 2048,
  // Threads share a call that needs no tiles in pieces of this many elements.
  FLAT_PIECE = 1024,
  PREFETCHED_TILES = 2,
};
_Static_assert(3 * (LW_MAX_TILE_BYTES + BUFFER_GAP) <= LW_SCRATCH_BYTES - LW_HELD_BYTES,
               "a copy would overwrite the held block");

// Leaves the arrays of `args` anywhere.
static inline void call(const lw_kernel *kernel, const lw_place *inputs, int input_count,
                        const lw_place *outputs, int output_count, size_t n, lw_args *args) {
  const size_t size = outputs[0].size;
  if (n * size >= ALIGNED_RUN_BYTES) {
    if (kernel->is_copy) {
      memmove(args->output[0], args->input[0], n * size);
      return;
    }
    const size_t head = (-(uintptr_t)args->output[0] % LW_CACHE_LINE) >> __builtin_ctz(size);
    if (head > 0) {
      kernel->run(head, args);
      for (int k = 0; k < input_count; k++) {
        args->input[k] = (const char *)args->input[k] + head * inputs[k].size;
      }
      for (int k = 0; k < output_count; k++) {
        args->output[k] = (char *)args->output[k] + head * outputs[k].size;
      }
      n -= head;
    }
  }
  kernel->run(n, args);
}

static inline void call_step(const lw_step *step, size_t n, lw_args *args) {
  call(step->kernel, step->arrays, step->inputs, step->arrays + step->inputs, step->outputs, n,
       args);
}

static inline void set_constants(const lw_step *step, const lw_scalar *constants, lw_args *args) {
  for (int k = 0; k < LW_MAX_CONSTANTS; k++)
    args->constant[k] = constants[step->first_constant + k];
}

typedef struct {
  lw_program *program;
  lw_tiling tiling;
  struct walker *callers_walker;
} tiled_job;

// What an operand's buffer holds. A broadcast operand's stays good from tile to tile.
typedef struct {
  const lw_operand *operand;
  const char *origin;
  size_t elements;
  uint64_t cut_dims;
} contents;

// Where the steps find a slot in this tile.
typedef struct {
  char *first;
  ptrdiff_t row_step;  // if `by_rows`; otherwise the tile is in one piece
  bool by_rows;
  bool awaits_gather;
} view;

// One thread's state, and the tile that it is on.
typedef struct walker {
  lw_program *program;
  const lw_tiling *tiling;
  view *views;     // one for each slot
  contents *held;  // one for each buffer
  char *buffers;
  size_t buffer_step;
  void *own_memory;  // for a plan that outgrows the thread's scratch memory
  size_t elements;
  uint64_t cut_dims;  // where the tile is smaller than a whole one
  ptrdiff_t start[LW_MAX_DIMS], extent[LW_MAX_DIMS];
} walker;

// The caller sets up its walker first, so that a lack of memory shows before anything is written.
static _Thread_local walker *current_walker;

static inline char *origin(const walker *w, const lw_operand *operand) {
  char *at = operand->data;
  for (int dim = 0; dim < w->program->ndim; dim++) at += w->start[dim] * operand->strides[dim];
  return at;
}

static inline char *buffer_of(const walker *w, size_t operand) {
  return w->buffers + w->program->plan->buffer_of_operand[operand] * w->buffer_step;
}

static void gather(walker *w, size_t input) {
  const lw_operand *operand = &w->program->operands[input];
  contents *held = &w->held[w->program->plan->buffer_of_operand[input]];
  char *from = origin(w, operand);
  w->views[input].awaits_gather = false;
  if (operand->offsets) {
    lw_gather_rolled(w->program, operand, w->start, w->extent, w->views[input].first);
    held->operand = NULL;
  } else if (held->operand != operand || held->origin != from || held->elements != w->elements ||
             held->cut_dims != w->cut_dims) {
    lw_transfer(w->program, operand, w->extent, from, w->views[input].first, LW_GATHER);
    *held = (contents){operand, from, w->elements, w->cut_dims};
  }
}

static inline bool is_in_buffer(const lw_operand *operand) {
  return operand->access == LW_BUFFERED || operand->access == LW_STREAMED;
}

// A rolled input is read in place, but for the tiles in which it wraps.
static void locate_rolled(walker *w, size_t input) {
  const lw_program *program = w->program;
  const lw_operand *operand = &program->operands[input];
  char *first = operand->data;
  bool gathers = is_in_buffer(operand);
  for (int dim = 0; dim < program->ndim; dim++) {
    const ptrdiff_t index = lw_rolled_index(program, operand, dim, w->start[dim]);
    gathers |= index + w->extent[dim] > program->shape[dim];
    first += index * operand->strides[dim];
  }
  view *found = &w->views[input];
  found->first = gathers ? buffer_of(w, input) : first;
  found->by_rows = !gathers && operand->access == LW_BY_ROWS;
  found->awaits_gather = gathers;
}

// Inputs share buffers, so each is gathered only when a step first needs it.
static inline void locate_operands(walker *w) {
  const size_t inputs = w->program->plan->inputs, count = lw_operand_count(w->program);
  for (size_t i = 0; i < count; i++) {
    const lw_operand *operand = &w->program->operands[i];
    if (operand->offsets) {
      locate_rolled(w, i);
    } else if (is_in_buffer(operand)) {
      w->views[i].awaits_gather = i < inputs;
    } else {
      w->views[i].first = origin(w, operand);
    }
  }
}

static inline void store_outputs(const walker *w) {
  for (size_t i = w->program->plan->inputs; i < lw_operand_count(w->program); i++) {
    const lw_operand *operand = &w->program->operands[i];
    if (operand->access == LW_STREAMED) {
      lw_args args;
      args.input[0] = w->views[i].first;
      args.output[0] = origin(w, operand);
      w->program->movers->stream(w->elements * operand->size, &args);
    } else if (operand->access == LW_BUFFERED) {
      lw_transfer(w->program, operand, w->extent, origin(w, operand), w->views[i].first,
                  LW_SCATTER);
    }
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

static inline char *row_of(const walker *w, lw_place array, ptrdiff_t row) {
  const view *found = &w->views[array.slot];
  return found->first + row * (found->by_rows ? found->row_step : w->extent[0] * array.size);
}

static void run_row_form(const walker *w, const lw_step *step) {
  const lw_row_form *form = w->tiling->form;
  const lw_place *array = &step->arrays[form->first == 0 ? form->count : 0];
  const lw_place *fixed = &step->arrays[form->first], *output = &step->arrays[step->inputs];
  lw_args args;
  args.faults = &w->program->faults;
  for (int k = form->count; k < LW_MAX_CONSTANTS; k++) {
    args.constant[k] = w->program->constants[step->first_constant + k - form->count];
  }
  for (ptrdiff_t row = 0; row < row_count(w); row++) {
    for (int k = 0; k < form->count; k++) {
      read_constant(&args.constant[k], row_of(w, fixed[k], row), fixed[k].size);
    }
    args.input[0] = row_of(w, *array, row);
    args.output[0] = row_of(w, *output, row);
    call(form->kernel, array, 1, output, 1, w->extent[0], &args);
  }
}

// A copy into a dense output needs no buffer in between.
static inline bool gathers_directly(const lw_program *program) {
  const lw_kernel *kernel = program->plan->steps->kernel;
  return program->plan->step_count == 1 && program->plan->inputs == 1 && kernel &&
         kernel->is_copy && !program->operands[0].offsets &&
         program->operands[0].access != LW_DENSE && program->operands[1].access == LW_DENSE;
}

static __attribute__((noinline)) void run_generated(walker *w, const lw_step *step) {
  char *arrays[LW_MAX_GENERATED_ARRAYS];
  const int count = step->inputs + step->outputs;
  bool by_rows = false;
  for (int k = 0; k < count; k++) {
    const view *array = &w->views[step->arrays[k].slot];
    if (array->awaits_gather) gather(w, step->arrays[k].slot);
    by_rows |= array->by_rows;
  }
  for (ptrdiff_t row = 0; row < (by_rows ? row_count(w) : 1); row++) {
    for (int k = 0; k < count; k++) arrays[k] = row_of(w, step->arrays[k], row);
    step->generated(by_rows ? (size_t)w->extent[0] : w->elements, arrays, w->program->constants);
  }
}

static inline __attribute__((always_inline)) void run_step(walker *w, const lw_step *step) {
  if (step->generated) {
    run_generated(w, step);
    return;
  }
  const lw_place *inputs = step->arrays, *outputs = inputs + step->inputs;
  lw_args args;
  bool by_rows = false;
  for (int k = 0; k < step->inputs; k++) {
    const view *input = &w->views[inputs[k].slot];
    if (input->awaits_gather) gather(w, inputs[k].slot);
    args.input[k] = input->first;
    by_rows |= input->by_rows;
  }
  for (int k = 0; k < step->outputs; k++) {
    args.output[k] = w->views[outputs[k].slot].first;
    by_rows |= w->views[outputs[k].slot].by_rows;
  }
  set_constants(step, w->program->constants, &args);
  args.faults = &w->program->faults;
  if (!by_rows) {
    call_step(step, w->elements, &args);
  } else if (w->tiling->form) {
    run_row_form(w, step);
  } else {
    for (ptrdiff_t row = 0; row < row_count(w); row++) {
      for (int k = 0; k < step->inputs; k++) args.input[k] = row_of(w, inputs[k], row);
      for (int k = 0; k < step->outputs; k++) args.output[k] = row_of(w, outputs[k], row);
      call_step(step, w->extent[0], &args);
    }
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

static inline size_t whole_lines(size_t bytes) {
  return (bytes + LW_CACHE_LINE - 1) / LW_CACHE_LINE * LW_CACHE_LINE;
}

static inline bool begin_walk(walker *w, const tiled_job *job) {
  const lw_plan *plan = job->program->plan;
  const size_t operands = lw_operand_count(job->program), bytes = job->tiling.buffer_bytes;
  const size_t view_bytes = (operands + plan->temporaries) * sizeof(view);
  const size_t table_bytes = whole_lines(view_bytes + plan->buffers * sizeof(contents));
  w->program = job->program;
  w->tiling = &job->tiling;
  w->buffer_step = whole_lines(bytes >= ALIGNED_RUN_BYTES ? bytes + BUFFER_GAP : bytes);
  const size_t needed = table_bytes + plan->buffers * w->buffer_step;
  w->own_memory = needed > LW_SCRATCH_BYTES ? aligned_alloc(LW_CACHE_LINE, needed) : NULL;
  char *memory = needed > LW_SCRATCH_BYTES ? w->own_memory : lw_scratch();
  if (!memory) return false;
  w->views = (view *)memory;
  w->held = (contents *)(memory + view_bytes);
  w->buffers = memory + table_bytes;

  for (size_t i = 0; i < operands; i++) {
    const lw_operand *operand = &job->program->operands[i];
    w->views[i].first = buffer_of(w, i);
    w->views[i].row_step = operand->strides[job->tiling.row_dim];
    w->views[i].by_rows = operand->access == LW_BY_ROWS || operand->access == LW_ROW_CONSTANT;
    w->views[i].awaits_gather = false;
    w->held[plan->buffer_of_operand[i]].operand = NULL;
  }
  for (size_t i = 0; i < plan->temporaries; i++) {
    w->views[operands + i] = (view){.first = w->buffers + i * w->buffer_step};
  }
  return true;
}

static inline void end_walk(walker *w) {
  if (w->own_memory) free(w->own_memory);
}

// While a tile's results are streamed out, nothing else would be loading.
static inline void prefetch_inputs(const walker *w) {
  for (size_t i = 0; i < w->program->plan->inputs; i++) {
    const lw_operand *operand = &w->program->operands[i];
    const size_t bytes = operand->access == LW_DENSE ? w->elements * operand->size : 0;
    const char *ahead = w->views[i].first + PREFETCHED_TILES * bytes;
    for (size_t line = 0; line < bytes; line += LW_CACHE_LINE) __builtin_prefetch(ahead + line);
  }
}

static void walk(walker *w, size_t begin, size_t end) {
  const lw_program *program = w->program;
  const lw_plan *plan = program->plan;
  const bool prefetches = w->tiling->streams && plan->step_count == 1 && plan->inputs <= 3;
  const bool only_gathers = gathers_directly(program);
  for (size_t index = begin; index < end; index++) {
    move_to(w, index);
    if (only_gathers) {
      const lw_operand *from = &program->operands[0], *to = &program->operands[1];
      lw_transfer(program, from, w->extent, origin(w, from), origin(w, to), LW_GATHER);
      continue;
    }
    locate_operands(w);
    if (prefetches) prefetch_inputs(w);
    for (size_t i = 0; i < plan->step_count; i++) run_step(w, &plan->steps[i]);
    store_outputs(w);
  }
}

static void take_tiles(walker *w, lw_queue *queue) {
  for (size_t begin, end; lw_take(queue, &begin, &end);) walk(w, begin, end);
  if (w->tiling->streams) atomic_thread_fence(memory_order_seq_cst);
}

// A worker that gets no memory takes no tiles.
static __attribute__((noinline)) void help(const tiled_job *job, lw_queue *queue) {
  walker w;
  if (!begin_walk(&w, job)) return;
  take_tiles(&w, queue);
  end_walk(&w);
}

static void run_tiles(void *context, lw_queue *queue) {
  const tiled_job *job = context;
  if (job->callers_walker == current_walker) {
    take_tiles(current_walker, queue);
  } else {
    help(job, queue);
  }
}

// A single kernel on contiguous arrays needs no tiles.
static inline bool is_flat(const lw_program *program) {
  if (program->ndim != 1 || program->plan->step_count != 1) return false;
  if (program->plan->temporaries > 0) return false;  // a second result that nobody wants
  for (size_t i = 0; i < lw_operand_count(program); i++) {
    const lw_operand *operand = &program->operands[i];
    if (operand->swapped || operand->offsets) return false;
    if (operand->strides[0] != operand->size && program->shape[0] > 1) return false;
  }
  return true;
}

static inline void run_range(lw_program *program, size_t begin, size_t end) {
  const lw_step *step = program->plan->steps;
  const lw_place *inputs = step->arrays, *outputs = inputs + step->inputs;
  if (step->generated) {
    char *arrays[LW_MAX_GENERATED_ARRAYS];
    for (int k = 0; k < step->inputs + step->outputs; k++) {
      arrays[k] = program->operands[step->arrays[k].slot].data + begin * step->arrays[k].size;
    }
    step->generated(end - begin, arrays, program->constants);
    return;
  }
  lw_args args;
  set_constants(step, program->constants, &args);
  args.faults = &program->faults;
  for (int k = 0; k < step->inputs; k++) {
    args.input[k] = program->operands[inputs[k].slot].data + begin * inputs[k].size;
  }
  for (int k = 0; k < step->outputs; k++) {
    args.output[k] = program->operands[outputs[k].slot].data + begin * outputs[k].size;
  }
  call_step(step, end - begin, &args);
}

static void run_pieces(void *context, lw_queue *queue) {
  lw_program *program = context;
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
  size_t work = program->plan->cost;
  for (size_t i = 0; i < lw_operand_count(program); i++) {
    work += bytes_per_element(program, &program->operands[i]);
  }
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
    job.callers_walker = current_walker = &w;
    lw_parallel(run_tiles, &job, job.tiling.tiles, work);
    current_walker = NULL;
  }
  end_walk(&w);
  return true;
}

bool lw_run_short(const lw_plan *plan, char **slots, const lw_scalar *constants, size_t n,
                  unsigned *faults) {
  if (plan->temporaries > 0) {
    char *scratch = lw_scratch(), **temporaries = slots + plan->inputs + plan->outputs;
    if (!scratch) return false;
    const size_t bytes = whole_lines(n * plan->widest);
    for (size_t i = 0; i < plan->temporaries; i++) temporaries[i] = scratch + i * bytes;
  }
  lw_args args;
  args.faults = faults;
  for (const lw_step *step = plan->steps; step < plan->steps + plan->step_count; step++) {
    if (step->generated) {
      char *arrays[LW_MAX_GENERATED_ARRAYS];
      for (int k = 0; k < step->inputs + step->outputs; k++)
        arrays[k] = slots[step->arrays[k].slot];
      step->generated(n, arrays, constants);
      continue;
    }
    const lw_place *outputs = step->arrays + step->inputs;
    for (int k = 0; k < step->inputs; k++) args.input[k] = slots[step->arrays[k].slot];
    for (int k = 0; k < step->outputs; k++) args.output[k] = slots[outputs[k].slot];
    set_constants(step, constants, &args);
    step->kernel->run(n, &args);
  }
  return true;
}

bool lw_run(lw_program *program, size_t work) {
  if (program->ndim > 1 || program->operands[program->plan->inputs].strides[0] < 0) {
    lw_simplify(program);
  }
  if (!is_flat(program)) return run_tiled(program, work);
  if (work < LW_PARALLEL_WORK) {
    run_range(program, 0, program->shape[0]);
    return true;
  }
  if (lw_streams(program)) return run_tiled(program, work);
  lw_parallel(run_pieces, program, (program->shape[0] - 1) / FLAT_PIECE + 1, work);
  return true;
}
