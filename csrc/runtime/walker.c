// Nothing here copies a struct that it has just filled in: such a load waits for every earlier
// store, which drains the stream of results.
#include "walker.h"

#include <stdlib.h>

#include "scratch.h"
#include "step.h"
#include "system.h"
#include "transfer.h"

enum {
  // Keeps the buffers from falling on the same cache sets.
  BUFFER_GAP = 320,
  PREFETCHED_TILES = 2,
  // From here on, copying a rolled row costs more than two short calls of a generated kernel.
  PIECED_ROW_BYTES = 4096,
};
_Static_assert(3 * (LW_MAX_TILE_BYTES + BUFFER_GAP) <= LW_SCRATCH_BYTES - LW_HELD_BYTES,
               "a copy would overwrite the held block");

// What an operand's buffer holds. A broadcast operand's stays good from tile to tile.
typedef struct lw_contents {
  const lw_operand *operand;
  const char *origin;
  size_t elements;
  uint64_t shape_key;
} contents;

// Where the steps find a slot in this tile.
typedef struct lw_view {
  char *first;
  ptrdiff_t row_step;  // if `by_rows`; otherwise the tile is in one piece
  bool by_rows;
  bool awaits_gather;
} view;

static inline char *origin(const lw_walker *w, const lw_operand *operand) {
  char *at = operand->data;
  for (int dim = 0; dim < w->program->ndim; dim++) at += w->start[dim] * operand->strides[dim];
  return at;
}

static inline char *buffer_of(const lw_walker *w, size_t operand) {
  return w->buffers + w->program->plan->buffer_of_operand[operand] * w->buffer_step;
}

static void gather(lw_walker *w, size_t input) {
  const lw_operand *operand = &w->program->operands[input];
  contents *held = &w->held[w->program->plan->buffer_of_operand[input]];
  char *from = origin(w, operand);
  w->views[input].awaits_gather = false;
  if (operand->offsets) {
    lw_gather_rolled(w->program, operand, w->start, w->extent, w->views[input].first);
    held->operand = NULL;
  } else if (held->operand != operand || held->origin != from || held->elements != w->elements ||
             held->shape_key != w->shape_key) {
    lw_transfer(w->program, operand, w->extent, from, w->views[input].first, LW_GATHER);
    *held = (contents){operand, from, w->elements, w->shape_key};
  }
}

static inline bool is_in_buffer(const lw_operand *operand) {
  return operand->access == LW_BUFFERED || operand->access == LW_STREAMED;
}

// The box's first element in a rolled input, or NULL if the input wraps inside the box.
static char *rolled_origin(const lw_walker *w, const lw_operand *operand) {
  const lw_program *program = w->program;
  char *first = operand->data;
  for (int dim = 0; dim < program->ndim; dim++) {
    const ptrdiff_t index = lw_rolled_index(program, operand, dim, w->start[dim]);
    if (index + w->extent[dim] > program->shape[dim]) return NULL;
    first += index * operand->strides[dim];
  }
  return first;
}

static void locate_rolled(lw_walker *w, size_t input) {
  const lw_operand *operand = &w->program->operands[input];
  char *first = is_in_buffer(operand) ? NULL : rolled_origin(w, operand);
  view *found = &w->views[input];
  found->first = first ? first : buffer_of(w, input);
  found->by_rows = first && operand->access == LW_BY_ROWS;
  found->awaits_gather = !first;
}

// Inputs share buffers, so each is gathered only when a step first needs it.
static inline void locate_operands(lw_walker *w) {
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

static inline void store_outputs(const lw_walker *w) {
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

static inline ptrdiff_t row_step_of(const lw_walker *w, lw_place array) {
  const view *found = &w->views[array.slot];
  return found->by_rows ? found->row_step : w->row_length * array.size;
}

static inline char *row_of(const lw_walker *w, lw_place array, ptrdiff_t row) {
  return w->views[array.slot].first + row * row_step_of(w, array);
}

static void run_row_form(const lw_walker *w, const lw_step *step) {
  const lw_row_form *form = w->tiling->form;
  const lw_place *array = &step->arrays[form->first == 0 ? form->count : 0];
  const lw_place *fixed = &step->arrays[form->first], *output = &step->arrays[step->inputs];
  lw_args args;
  args.faults = &w->program->faults;
  for (int k = form->count; k < LW_MAX_CONSTANTS; k++) {
    args.constant[k] = w->program->constants[step->first_constant + k - form->count];
  }
  for (ptrdiff_t row = 0; row < w->rows; row++) {
    for (int k = 0; k < form->count; k++) {
      read_constant(&args.constant[k], row_of(w, fixed[k], row), fixed[k].size);
    }
    args.input[0] = row_of(w, *array, row);
    args.output[0] = row_of(w, *output, row);
    call(form->kernel, array, 1, output, 1, w->row_length, &args);
  }
}

// A copy into a dense output needs no buffer in between.
static inline bool gathers_directly(const lw_program *program) {
  return lw_only_copies(program->plan) && !program->operands[0].offsets &&
         program->operands[0].access != LW_DENSE && program->operands[1].access == LW_DENSE;
}

// Whether an input that wraps inside the tile had better be read in place, in pieces of rows.
// That is so only if it is in cache; from memory, one copy after another is the faster order.
static inline bool is_read_in_pieces(const lw_walker *w, const lw_operand *operand) {
  return w->tiling && operand->offsets && !is_in_buffer(operand) &&
         w->row_length * operand->size >= PIECED_ROW_BYTES &&
         w->rows * w->row_length == (ptrdiff_t)w->elements &&
         lw_is_read_already(w->program, operand);
}

// Where an element of the tile is in a rolled input. Shortens `length` to end before it wraps.
static inline char *piece_of(const lw_walker *w, const lw_operand *operand, ptrdiff_t row,
                             ptrdiff_t column, ptrdiff_t *length) {
  const lw_program *program = w->program;
  const ptrdiff_t first = lw_rolled_index(program, operand, 0, w->start[0] + column);
  if (*length > program->shape[0] - first) *length = program->shape[0] - first;
  char *at = operand->data + first * operand->size;
  for (int dim = 1; dim < program->ndim; dim++) {
    const ptrdiff_t index = w->start[dim] + (dim == w->tiling->row_dim ? row : 0);
    at += lw_rolled_index(program, operand, dim, index) * operand->strides[dim];
  }
  return at;
}

static void run_in_pieces(const lw_walker *w, const lw_step *step, char **arrays) {
  for (ptrdiff_t row = 0; row < w->rows; row++) {
    for (ptrdiff_t column = 0, length; column < w->row_length; column += length) {
      length = w->row_length - column;
      for (int k = 0; k < step->inputs + step->outputs; k++) {
        const lw_place array = step->arrays[k];
        arrays[k] = w->views[array.slot].awaits_gather
                        ? piece_of(w, &w->program->operands[array.slot], row, column, &length)
                        : row_of(w, array, row) + column * array.size;
      }
      step->generated(length, arrays, w->program->constants);
    }
  }
}

static __attribute__((noinline)) void run_generated(lw_walker *w, const lw_step *step) {
  char *arrays[LW_MAX_GENERATED_ARRAYS];
  const int count = step->inputs + step->outputs;
  bool by_rows = false, in_pieces = false;
  for (int k = 0; k < count; k++) {
    const size_t slot = step->arrays[k].slot;
    const view *array = &w->views[slot];
    if (array->awaits_gather && !is_read_in_pieces(w, &w->program->operands[slot])) gather(w, slot);
    by_rows |= array->by_rows;
    in_pieces |= array->awaits_gather;
  }
  if (in_pieces) {
    run_in_pieces(w, step, arrays);
    return;
  }
  for (ptrdiff_t row = 0; row < (by_rows ? w->rows : 1); row++) {
    for (int k = 0; k < count; k++) arrays[k] = row_of(w, step->arrays[k], row);
    step->generated(by_rows ? (size_t)w->row_length : w->elements, arrays, w->program->constants);
  }
}

// A short row takes only a few cycles, so with the usual few arrays all stays in registers.
static inline void run_short_rows(const lw_walker *w, const lw_step *step, int inputs,
                                  lw_args *args) {
  const lw_kernel_fn run = step->kernel->run;
  const size_t n = w->row_length;
  const ptrdiff_t first = row_step_of(w, step->arrays[0]), last = row_step_of(w, step->arrays[1]);
  const ptrdiff_t output = row_step_of(w, step->arrays[inputs]);
  for (ptrdiff_t rows = w->rows; rows > 0; rows--) {
    run(n, args);
    args->input[0] = (const char *)args->input[0] + first;
    if (inputs == 2) args->input[1] = (const char *)args->input[1] + last;
    args->output[0] = (char *)args->output[0] + output;
  }
}

static __attribute__((noinline)) void run_by_rows(const lw_walker *w, const lw_step *step,
                                                  lw_args *args) {
  const lw_place *inputs = step->arrays, *outputs = inputs + step->inputs;
  if (step->inputs <= 2 && step->outputs == 1 &&
      w->row_length * outputs->size < ALIGNED_RUN_BYTES) {
    return step->inputs == 1 ? run_short_rows(w, step, 1, args) : run_short_rows(w, step, 2, args);
  }
  for (ptrdiff_t row = 0; row < w->rows; row++) {
    for (int k = 0; k < step->inputs; k++) args->input[k] = row_of(w, inputs[k], row);
    for (int k = 0; k < step->outputs; k++) args->output[k] = row_of(w, outputs[k], row);
    call_step(step, w->row_length, args);
  }
}

static inline __attribute__((always_inline)) void run_step(lw_walker *w, const lw_step *step) {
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
  } else if (w->tiling && w->tiling->form) {
    run_row_form(w, step);
  } else {
    run_by_rows(w, step, &args);
  }
}

static inline void move_to(lw_walker *w, size_t index) {
  const lw_tiling *tiling = w->tiling;
  w->elements = 1;
  w->shape_key = 0;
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
    // The dimensions along which the tile is smaller than a whole one.
    w->shape_key |= (uint64_t)(end - start < tiling->extent[dim]) << dim;
  }
  w->row_length = w->extent[0];
  w->rows = tiling->row_dim ? w->extent[tiling->row_dim] : 1;
}

static inline bool begin_walk(lw_walker *w, lw_program *program, size_t bytes, size_t room_bytes) {
  const lw_plan *plan = program->plan;
  const size_t operands = lw_operand_count(program);
  const size_t view_bytes = (operands + plan->temporaries) * sizeof(view);
  const size_t table_bytes = whole_lines(view_bytes + plan->buffers * sizeof(contents));
  w->program = program;
  w->buffer_step = whole_lines(bytes >= ALIGNED_RUN_BYTES ? bytes + BUFFER_GAP : bytes);
  const size_t needed = table_bytes + plan->buffers * w->buffer_step + whole_lines(room_bytes);
  w->own_memory = needed > LW_SCRATCH_BYTES ? lw_allocate_aligned(needed) : NULL;
  char *memory = needed > LW_SCRATCH_BYTES ? w->own_memory : lw_scratch();
  if (!memory) return false;
  w->views = (view *)memory;
  w->held = (contents *)(memory + view_bytes);
  w->buffers = memory + table_bytes;
  w->room = w->buffers + plan->buffers * w->buffer_step;

  for (size_t i = 0; i < operands; i++) {
    w->views[i] = (view){.first = buffer_of(w, i)};
    w->held[plan->buffer_of_operand[i]].operand = NULL;
  }
  for (size_t i = 0; i < plan->temporaries; i++) {
    w->views[operands + i] = (view){.first = w->buffers + i * w->buffer_step};
  }
  return true;
}

void lw_end_walk(lw_walker *w) {
  if (w->own_memory) lw_free_aligned(w->own_memory);
}

bool lw_begin_tiles(lw_walker *w, lw_program *program, const lw_tiling *tiling) {
  if (!begin_walk(w, program, tiling->buffer_bytes, 0)) return false;
  w->tiling = tiling;
  for (size_t i = 0; i < lw_operand_count(program); i++) {
    const lw_operand *operand = &program->operands[i];
    w->views[i].row_step = operand->strides[tiling->row_dim];
    w->views[i].by_rows = operand->access == LW_BY_ROWS || operand->access == LW_ROW_CONSTANT;
  }
  return true;
}

// While a tile's results are streamed out, nothing else would be loading.
static inline void prefetch_inputs(const lw_walker *w) {
  for (size_t i = 0; i < w->program->plan->inputs; i++) {
    const lw_operand *operand = &w->program->operands[i];
    const size_t bytes = operand->access == LW_DENSE ? w->elements * operand->size : 0;
    const char *ahead = w->views[i].first + PREFETCHED_TILES * bytes;
    for (size_t line = 0; line < bytes; line += LW_CACHE_LINE) __builtin_prefetch(ahead + line);
  }
}

void lw_walk_tiles(lw_walker *w, size_t begin, size_t end) {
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

size_t lw_box_capacity(const lw_plan *plan, size_t bytes, size_t total_bytes) {
  while (bytes > LW_CACHE_LINE && (bytes + BUFFER_GAP) * plan->buffers > total_bytes) bytes /= 2;
  return bytes >> __builtin_ctz(plan->widest);
}

bool lw_begin_boxes(lw_walker *w, lw_program *program, size_t capacity, size_t room_bytes) {
  w->tiling = NULL;
  w->shape_key = 0;
  for (int dim = 0; dim < program->ndim; dim++) w->extent[dim] = 0;
  return begin_walk(w, program, capacity * program->plan->widest, room_bytes);
}

// Whether the box's elements along these dimensions lie at even steps. Sets `step`, if there is
// one.
static inline bool steps_evenly(const lw_walker *w, const lw_operand *operand, int dim, int end,
                                ptrdiff_t *step) {
  for (ptrdiff_t covered = 1; dim < end; covered *= w->extent[dim++]) {
    if (w->extent[dim] == 1) continue;
    if (covered == 1) *step = operand->strides[dim];
    if (operand->strides[dim] != *step * covered) return false;
  }
  return true;
}

// Rows of fewer than `least_bytes` are copied together, unless they are in one piece already.
static inline void locate_in_box(lw_walker *w, size_t input, int row_dims, ptrdiff_t least_bytes) {
  const lw_operand *operand = &w->program->operands[input];
  const ptrdiff_t row_bytes = w->row_length * operand->size;
  ptrdiff_t step = operand->size, row_step = row_bytes;
  char *first = operand->offsets ? rolled_origin(w, operand) : origin(w, operand);
  const bool in_place = first && !operand->swapped &&
                        steps_evenly(w, operand, 0, row_dims, &step) && step == operand->size &&
                        steps_evenly(w, operand, row_dims, w->program->ndim, &row_step) &&
                        (row_step == row_bytes || row_bytes >= least_bytes);
  view *found = &w->views[input];
  found->first = in_place ? first : buffer_of(w, input);
  found->row_step = in_place ? row_step : row_bytes;
  found->by_rows = found->row_step != row_bytes;
  found->awaits_gather = !in_place;
}

static inline size_t output_size(const lw_plan *plan) {
  for (const lw_step *step = plan->steps + plan->step_count - 1;; step--) {
    for (int k = step->inputs; k < step->inputs + step->outputs; k++) {
      if (step->arrays[k].slot == plan->inputs) return step->arrays[k].size;
    }
  }
}

lw_rows lw_evaluate_box(lw_walker *w, const ptrdiff_t *start, const ptrdiff_t *extent,
                        int row_dims) {
  const lw_plan *plan = w->program->plan;
  ptrdiff_t rows = 1, row_length = 1;
  for (int dim = 0; dim < w->program->ndim; dim++) {
    w->shape_key += w->extent[dim] != extent[dim];
    w->start[dim] = start[dim];
    w->extent[dim] = extent[dim];
    row_length *= dim < row_dims ? extent[dim] : 1;
    rows *= dim < row_dims ? 1 : extent[dim];
  }
  w->rows = rows;
  w->row_length = row_length;
  w->elements = rows * row_length;
  if (lw_only_copies(plan)) {
    locate_in_box(w, 0, row_dims, LW_CACHE_LINE);
    if (w->views[0].awaits_gather) gather(w, 0);
    return (lw_rows){w->views[0].first, w->views[0].row_step};
  }
  for (size_t i = 0; i < plan->inputs; i++) locate_in_box(w, i, row_dims, LW_LONG_ROW_BYTES);
  for (size_t i = 0; i < plan->step_count; i++) run_step(w, &plan->steps[i]);
  return (lw_rows){w->views[plan->inputs].first, row_length * output_size(plan)};
}
