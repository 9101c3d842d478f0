// Runs a program: in one go if it can, else tile by tile, and on the pool if that pays.
#include <stdatomic.h>
#include <stdlib.h>

#include "pool.h"
#include "scratch.h"
#include "step.h"
#include "walker.h"

// Threads share a call that needs no tiles in pieces of this many elements.
enum { FLAT_PIECE = 1024 };

typedef struct {
  lw_program *program;
  lw_tiling tiling;
  lw_walker *callers_walker;
} tiled_job;

// The caller sets up its walker first, so that a lack of memory shows before anything is written.
static _Thread_local lw_walker *current_walker;

static void take_tiles(lw_walker *w, lw_queue *queue) {
  for (size_t begin, end; lw_take(queue, &begin, &end);) lw_walk_tiles(w, begin, end);
  if (w->tiling->streams) atomic_thread_fence(memory_order_seq_cst);
}

// A worker that gets no memory takes no tiles.
static __attribute__((noinline)) void help(const tiled_job *job, lw_queue *queue) {
  lw_walker w;
  if (!lw_begin_tiles(&w, job->program, &job->tiling)) return;
  take_tiles(&w, queue);
  lw_end_walk(&w);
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
    const size_t step = llabs(operand->strides[dim]);
    if (least == 0 || (step != 0 && step < least)) least = step;
  }
  return least < LW_CACHE_LINE ? least : LW_CACHE_LINE;
}

size_t lw_work(const lw_program *program) {
  size_t work = program->plan->cost;
  for (size_t i = 0; i < lw_operand_count(program); i++) {
    const lw_operand *operand = &program->operands[i];
    work += bytes_per_element(program, operand) / (lw_is_read_already(program, operand) ? 2 : 1);
  }
  for (int dim = 0; dim < program->ndim; dim++) {
    if (__builtin_mul_overflow(work, program->shape[dim], &work)) return SIZE_MAX;
  }
  return work;
}

static __attribute__((noinline)) bool run_tiled(lw_program *program, size_t work) {
  tiled_job job;
  lw_walker w;
  job.program = program;
  lw_tile(program, &job.tiling);
  if (!lw_begin_tiles(&w, program, &job.tiling)) return false;
  if (work < LW_PARALLEL_WORK && !job.tiling.streams) {
    lw_walk_tiles(&w, 0, job.tiling.tiles);
  } else {
    job.callers_walker = current_walker = &w;
    lw_parallel(run_tiles, &job, job.tiling.tiles, work);
    current_walker = NULL;
  }
  lw_end_walk(&w);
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
    call_step(step, n, &args);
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
