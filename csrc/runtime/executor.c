// Runs a program: tile by tile, and on each tile step by step.
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "pool.h"
#include "scratch.h"
#include "tiling.h"

enum {
  INPUT_BUFFERS = 8,
  FIRST_OUTPUT_BUFFER = INPUT_BUFFERS,
  FIRST_TEMPORARY = FIRST_OUTPUT_BUFFER + LW_MAX_OUTPUTS,
  BUFFERS = FIRST_TEMPORARY + LW_TEMPORARIES,
  // Keeps the buffers from falling on the same cache sets.
  BUFFER_GAP = 320,
  // From this length on, a run is split so that most of its stores are aligned.
  ALIGNED_RUN_BYTES = 2048,
  // Threads share a call that needs no tiles in pieces of this many elements.
  FLAT_PIECE = 1024,
};
_Static_assert(BUFFERS *(LW_MAX_TILE_BYTES + BUFFER_GAP) <= LW_SCRATCH_BYTES, "scratch too small");

typedef struct {
  const lw_program *program;
  lw_tiling tiling;
} job;

typedef struct {
  ptrdiff_t start[LW_MAX_DIMS], extent[LW_MAX_DIMS];
  size_t elements;
  uint64_t cut_dims;  // where it is smaller than a whole tile
} tile;

// What an input buffer holds. A broadcast operand's stays good from tile to tile.
typedef struct {
  const lw_operand *operand;
  const char *origin;
  size_t elements;
  uint64_t cut_dims;
} contents;

// One thread's state.
typedef struct {
  const lw_program *program;
  const lw_tiling *tiling;
  char *scratch;
  tile tile;
  contents held[INPUT_BUFFERS];
} walker;

static void advance(const lw_kernel *kernel, lw_args *args, size_t elements) {
  for (int k = 0; k < LW_MAX_INPUTS && kernel->inputs[k]; k++) {
    args->input[k] = (const char *)args->input[k] + elements * LW_SIZE(kernel->inputs[k]);
  }
  for (int k = 0; k < LW_MAX_OUTPUTS && kernel->outputs[k]; k++) {
    args->output[k] = (char *)args->output[k] + elements * LW_SIZE(kernel->outputs[k]);
  }
}

static inline void call(const lw_kernel *kernel, size_t n, const lw_args *args) {
  const size_t size = LW_SIZE(kernel->outputs[0]);
  const size_t head = (-(uintptr_t)args->output[0] % 64) >> __builtin_ctz(size);
  if (n * size < ALIGNED_RUN_BYTES || head == 0) {
    kernel->run(n, args);
  } else {
    lw_args rest = *args;
    advance(kernel, &rest, head);
    kernel->run(head, args);
    kernel->run(n - head, &rest);
  }
}

static char *buffer(const walker *w, size_t index) {
  return w->scratch + index * ((w->tiling->buffer_bytes + 63) / 64 * 64 + BUFFER_GAP);
}

static char *origin(const walker *w, const lw_operand *operand) {
  char *at = operand->data;
  for (int dim = 0; dim < w->program->ndim; dim++) at += w->tile.start[dim] * operand->strides[dim];
  return at;
}

static void swap_bytes(const walker *w, char *data, size_t size) {
  const lw_args args = {.input = {data}, .output = {data}};
  w->program->movers->swap[__builtin_ctz(size)](w->tile.elements, &args);
}

typedef struct {
  ptrdiff_t extent, array_step, buffer_step;
} axis;

// Copies the tile between an operand and a dense buffer, as planes: the innermost axis, and the one
// that suits the copy kernel best.
static void transfer(const walker *w, const lw_operand *operand, char *array, char *dense,
                     bool gather) {
  axis axes[LW_MAX_DIMS + 2];
  int count = 0;
  ptrdiff_t buffer_step = operand->size;
  for (int dim = 0; dim < w->program->ndim; dim++) {
    const axis next = {w->tile.extent[dim], operand->strides[dim], buffer_step};
    if (next.extent == 1) continue;
    buffer_step *= next.extent;
    if (count > 0 && next.array_step == axes[count - 1].array_step * axes[count - 1].extent) {
      axes[count - 1].extent *= next.extent;
    } else {
      axes[count++] = next;
    }
  }
  while (count < 2) axes[count++] = (axis){1, operand->size, operand->size};

  int best = 1;
  for (int i = 2; i < count; i++) {
    if (axes[best].array_step == operand->size && axes[best].extent >= 16) break;
    const bool transposes = axes[i].array_step == operand->size && axes[i].extent >= 16;
    if (transposes || axes[i].extent > axes[best].extent) best = i;
  }
  axis columns = axes[0], rows = axes[best];
  axes[best] = axes[1];
  if (!gather && columns.array_step != operand->size && rows.extent > columns.extent) {
    columns = rows;
    rows = axes[0];
  }

  lw_args args;
  args.constant[LW_ROWS].i64 = rows.extent;
  args.constant[gather ? LW_FROM_ROW_STEP : LW_TO_ROW_STEP].i64 = rows.array_step;
  args.constant[gather ? LW_FROM_STEP : LW_TO_STEP].i64 = columns.array_step;
  args.constant[gather ? LW_TO_ROW_STEP : LW_FROM_ROW_STEP].i64 = rows.buffer_step;
  args.constant[gather ? LW_TO_STEP : LW_FROM_STEP].i64 = columns.buffer_step;
  ptrdiff_t index[LW_MAX_DIMS];
  for (int i = 2; i < count; i++) index[i] = 0;
  for (;;) {
    args.input[0] = gather ? array : dense;
    args.output[0] = gather ? dense : array;
    w->program->movers->copy[__builtin_ctz(operand->size)](columns.extent, &args);
    int i = 2;
    for (; i < count && ++index[i] == axes[i].extent; i++) {
      index[i] = 0;
      array -= (axes[i].extent - 1) * axes[i].array_step;
      dense -= (axes[i].extent - 1) * axes[i].buffer_step;
    }
    if (i == count) return;
    array += axes[i].array_step;
    dense += axes[i].buffer_step;
  }
}

static char *gathered(walker *w, size_t index) {
  const lw_operand *operand = &w->program->operands[index];
  char *from = origin(w, operand), *to = buffer(w, index % INPUT_BUFFERS);
  const contents wanted = {operand, from, w->tile.elements, w->tile.cut_dims};
  contents *held = &w->held[index % INPUT_BUFFERS];
  if (memcmp(held, &wanted, sizeof wanted) != 0) {
    transfer(w, operand, from, to, true);
    if (operand->swapped) swap_bytes(w, to, operand->size);
    *held = wanted;
  }
  return to;
}

static void write_back(const walker *w, const lw_operand *operand, char *from) {
  if (operand->access == LW_STREAMED) {
    const lw_args args = {.input = {from}, .output = {origin(w, operand)}};
    w->program->movers->stream(w->tile.elements * operand->size, &args);
  } else if (operand->access == LW_BUFFERED) {
    if (operand->swapped) swap_bytes(w, from, operand->size);
    transfer(w, operand, origin(w, operand), from, false);
  }
}

// Where a step finds one of its arrays in this tile. `row_step` is set if its rows lie apart.
static inline char *locate(walker *w, ptrdiff_t array, bool *by_rows, ptrdiff_t *row_step) {
  if (array < 0) return buffer(w, FIRST_TEMPORARY + LW_TEMPORARY(array));
  const lw_operand *operand = &w->program->operands[array];
  if (operand->access == LW_BY_ROWS) {
    *by_rows = true;
    *row_step = operand->strides[w->tiling->row_dim];
  }
  if (operand->access <= LW_BY_ROWS) return origin(w, operand);
  const ptrdiff_t output = array - (ptrdiff_t)w->program->inputs;
  return output < 0 ? gathered(w, array) : buffer(w, FIRST_OUTPUT_BUFFER + output);
}

static void run_step(walker *w, const lw_step *step) {
  const lw_kernel *kernel = step->kernel;
  const ptrdiff_t columns = w->tile.extent[0];
  lw_args args = {0};
  ptrdiff_t input_step[LW_MAX_INPUTS] = {0}, output_step[LW_MAX_OUTPUTS] = {0};
  bool by_rows = false;
  memcpy(args.constant, step->constant, sizeof args.constant);
  for (int k = 0; k < LW_MAX_INPUTS && kernel->inputs[k]; k++) {
    input_step[k] = columns * LW_SIZE(kernel->inputs[k]);
    args.input[k] = locate(w, step->input[k], &by_rows, &input_step[k]);
  }
  char *results[LW_MAX_OUTPUTS] = {0};
  for (int k = 0; k < LW_MAX_OUTPUTS && kernel->outputs[k]; k++) {
    output_step[k] = columns * LW_SIZE(kernel->outputs[k]);
    args.output[k] = results[k] = locate(w, step->output[k], &by_rows, &output_step[k]);
  }

  if (!by_rows) call(kernel, w->tile.elements, &args);
  for (ptrdiff_t rows = by_rows ? w->tile.extent[w->tiling->row_dim] : 0; rows > 0; rows--) {
    call(kernel, columns, &args);
    for (int k = 0; k < LW_MAX_INPUTS; k++)
      args.input[k] = (const void *)((uintptr_t)args.input[k] + input_step[k]);
    for (int k = 0; k < LW_MAX_OUTPUTS; k++)
      args.output[k] = (void *)((uintptr_t)args.output[k] + output_step[k]);
  }

  for (int k = 0; k < LW_MAX_OUTPUTS && results[k]; k++) {
    if (step->output[k] >= 0) write_back(w, &w->program->operands[step->output[k]], results[k]);
  }
}

static void move_to(walker *w, size_t index) {
  const lw_tiling *tiling = w->tiling;
  w->tile.elements = 1;
  w->tile.cut_dims = 0;
  for (int dim = 0; dim < w->program->ndim; dim++) {
    ptrdiff_t place = index;
    if (dim + 1 < w->program->ndim) {
      place = index % tiling->count[dim];
      index /= tiling->count[dim];
    }
    ptrdiff_t start = place * tiling->extent[dim] - (dim == 0 ? tiling->skew : 0);
    ptrdiff_t end = start + tiling->extent[dim];
    if (start < 0) start = 0;
    if (end > w->program->shape[dim]) end = w->program->shape[dim];
    w->tile.start[dim] = start;
    w->tile.extent[dim] = end - start;
    w->tile.elements *= end - start;
    w->tile.cut_dims |= (uint64_t)(end - start < tiling->extent[dim]) << dim;
  }
}

static void run_tiles(void *context, lw_queue *queue) {
  const job *shared = context;
  walker w;
  w.program = shared->program;
  w.tiling = &shared->tiling;
  w.scratch = lw_scratch();
  if (!w.scratch) return;
  for (int i = 0; i < INPUT_BUFFERS; i++) w.held[i] = (contents){0};
  for (size_t index, end; lw_take(queue, &index, &end);) {
    for (; index < end; index++) {
      move_to(&w, index);
      for (size_t i = 0; i < w.program->step_count; i++) run_step(&w, &w.program->steps[i]);
    }
  }
  if (w.program->operands[w.program->inputs].access == LW_STREAMED ||
      w.program->operands[w.program->inputs + w.program->outputs - 1].access == LW_STREAMED) {
    atomic_thread_fence(memory_order_seq_cst);
  }
}

// A single kernel on contiguous arrays needs no tiles.
typedef struct {
  const lw_kernel *kernel;
  size_t elements;
  lw_args args;
} flat_job;

static inline bool is_adjacent(const lw_program *program, const lw_operand *operand) {
  return !operand->swapped && (operand->strides[0] == operand->size || program->shape[0] == 1);
}

static inline bool flatten(const lw_program *program, flat_job *flat) {
  if (program->ndim != 1 || program->step_count != 1) return false;
  const lw_step *step = program->steps;
  for (int k = 0; k < LW_MAX_INPUTS && step->kernel->inputs[k]; k++) {
    if (!is_adjacent(program, &program->operands[step->input[k]])) return false;
    flat->args.input[k] = program->operands[step->input[k]].data;
  }
  for (int k = 0; k < LW_MAX_OUTPUTS && step->kernel->outputs[k]; k++) {
    if (!is_adjacent(program, &program->operands[step->output[k]])) return false;
    flat->args.output[k] = program->operands[step->output[k]].data;
  }
  memcpy(flat->args.constant, step->constant, sizeof step->constant);
  flat->kernel = step->kernel;
  flat->elements = program->shape[0];
  return true;
}

static void run_flat(void *context, lw_queue *queue) {
  const flat_job *flat = context;
  for (size_t begin, end; lw_take(queue, &begin, &end);) {
    lw_args args = flat->args;
    advance(flat->kernel, &args, begin * FLAT_PIECE);
    end = end * FLAT_PIECE < flat->elements ? end * FLAT_PIECE : flat->elements;
    call(flat->kernel, end - begin * FLAT_PIECE, &args);
  }
}

size_t lw_work(const lw_program *program) {
  size_t work = 0;
  for (size_t i = 0; i < program->inputs + program->outputs; i++) work += program->operands[i].size;
  for (size_t i = 0; i < program->step_count; i++) work += program->steps[i].kernel->cost;
  for (int dim = 0; dim < program->ndim; dim++) {
    if (__builtin_mul_overflow(work, program->shape[dim], &work)) return SIZE_MAX;
  }
  return work;
}

bool lw_run(lw_program *program, size_t work) {
  if (program->ndim > 1 || program->operands[program->inputs].strides[0] < 0) lw_simplify(program);
  flat_job flat;
  if (flatten(program, &flat)) {
    if (work < LW_PARALLEL_WORK) {
      call(flat.kernel, flat.elements, &flat.args);
      return true;
    }
    if (!lw_streams(program)) {
      lw_parallel(run_flat, &flat, (flat.elements - 1) / FLAT_PIECE + 1, work);
      return true;
    }
  }
  if (!lw_scratch()) return false;
  job tiled;
  tiled.program = program;
  lw_tile(program, &tiled.tiling);
  lw_parallel(run_tiles, &tiled, tiled.tiling.tiles, work);
  return true;
}
