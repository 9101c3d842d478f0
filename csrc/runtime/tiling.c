#include "tiling.h"

#include <stdlib.h>

#include "cpu.h"

enum {
  // A few tiles of this size stay in the first-level cache. A transposed operand gets the largest
  // tiles instead, since it needs long runs in two directions.
  TILE_BYTES = 8 << 10,
  // Streaming stores overlap with the next tile's loads only if the tiles are short.
  STREAMED_TILE_BYTES = 2 << 10,
  // A shorter row that repeats is copied once and kept, rather than read in place.
  REPEATED_ROW_BYTES = 512,
  STENCIL_INPUTS = 8,
  // A longer formula gains more from fewer calls than from the first-level cache.
  FEW_STEPS = 16,
};

#define EACH_OPERAND(operand, program)            \
  for (lw_operand *operand = (program)->operands; \
       operand < (program)->operands + lw_operand_count(program); operand++)

static lw_operand *first_output(const lw_program *program) {
  return &program->operands[program->plan->inputs];
}

static void exchange(ptrdiff_t *values, int a, int b) {
  const ptrdiff_t kept = values[a];
  values[a] = values[b];
  values[b] = kept;
}

void lw_exchange_dims(lw_program *program, int a, int b) {
  exchange(program->shape, a, b);
  EACH_OPERAND(operand, program) {
    exchange(operand->strides, a, b);
    if (operand->offsets) exchange(operand->offsets, a, b);
  }
}

void lw_reverse_dim(lw_program *program, int dim) {
  EACH_OPERAND(operand, program) {
    operand->data += (program->shape[dim] - 1) * operand->strides[dim];
    operand->strides[dim] = -operand->strides[dim];
    if (operand->offsets && operand->offsets[dim] > 0) {
      operand->offsets[dim] = program->shape[dim] - operand->offsets[dim];
    }
  }
}

static bool continues(const lw_program *program, int inner, int outer) {
  EACH_OPERAND(operand, program) {
    if (operand->strides[outer] != operand->strides[inner] * program->shape[inner]) return false;
    if (operand->offsets && operand->offsets[inner] > 0) return false;
  }
  return true;
}

void lw_merge_dims(lw_program *program, int ndim) {
  int last = 0;
  for (int dim = 1; dim < ndim; dim++) {
    if (continues(program, last, dim)) {
      EACH_OPERAND(operand, program) {
        if (operand->offsets) operand->offsets[last] = operand->offsets[dim] * program->shape[last];
      }
      program->shape[last] *= program->shape[dim];
    } else if (++last != dim) {
      lw_exchange_dims(program, last, dim);
    }
  }
  program->ndim = last + 1;
}

void lw_simplify(lw_program *program) {
  const ptrdiff_t *order = first_output(program)->strides;
  int ndim = 0;
  for (int dim = 0; dim < program->ndim; dim++) {
    if (program->shape[dim] == 1) continue;
    if (order[dim] < 0) lw_reverse_dim(program, dim);
    int place = ndim++;
    if (place != dim) lw_exchange_dims(program, place, dim);
    for (; place > 0 && order[place] < order[place - 1]; place--) {
      lw_exchange_dims(program, place, place - 1);
    }
  }
  lw_merge_dims(program, ndim);
}

// Among the dimensions that the tile does not span yet, the one with the operand's least step.
static int finest_dim(const lw_program *program, const lw_operand *operand,
                      const ptrdiff_t *extent) {
  int finest = -1;
  for (int dim = 0; dim < program->ndim; dim++) {
    const ptrdiff_t step = llabs(operand->strides[dim]);
    if (step == 0 || extent[dim] == program->shape[dim]) continue;
    if (finest < 0 || step < llabs(operand->strides[finest])) finest = dim;
  }
  return finest;
}

static const lw_operand *find_transposed(const lw_program *program) {
  EACH_OPERAND(operand, program) {
    ptrdiff_t last = 0;
    for (int dim = 0; dim < program->ndim; dim++) {
      const ptrdiff_t step = llabs(operand->strides[dim]);
      if (step != 0 && step < last) return operand;
      if (step != 0) last = step;
    }
  }
  return NULL;
}

bool lw_is_read_already(const lw_program *program, const lw_operand *operand) {
  if (operand >= first_output(program) || program->plan->inputs <= 3) return false;
  size_t reach = 0;
  for (int dim = 0; dim < program->ndim; dim++) {
    reach += llabs(operand->strides[dim]) * (program->shape[dim] - 1);
  }
  for (int back = 1; back <= STENCIL_INPUTS && back <= operand - program->operands; back++) {
    const uintptr_t own = (uintptr_t)operand->data, other = (uintptr_t)operand[-back].data;
    if ((own > other ? own - other : other - own) < reach / 8) return true;
  }
  return false;
}

bool lw_streams(const lw_program *program) {
  // A generated kernel overlaps its loads and stores, which a pass through a buffer would undo.
  const lw_plan *plan = program->plan;
  if (!program->cold_outputs || plan->steps[plan->step_count - 1].generated) return false;
  size_t bytes = 0;
  EACH_OPERAND(operand, program) {
    size_t own = operand->size;
    for (int dim = 0; dim < program->ndim; dim++) {
      if (operand->strides[dim] != 0) own *= program->shape[dim];
    }
    bytes += lw_is_read_already(program, operand) ? 0 : own;
  }
  return bytes > lw_cache_bytes();
}

// Whole inner dimensions, and as much of the next as fits, in whole cache lines if it can.
static void fill_tile(const lw_program *program, ptrdiff_t capacity, ptrdiff_t *extent) {
  for (int dim = 0; dim < program->ndim; dim++) {
    if (program->shape[dim] > capacity) {
      extent[dim] = capacity > LW_CACHE_LINE ? capacity - capacity % LW_CACHE_LINE : capacity;
      capacity = 1;
    } else {
      extent[dim] = program->shape[dim];
      capacity /= extent[dim];
    }
  }
}

// The output and the transposed operand take turns to double the tile along their finest dimension.
static void balance_tile(const lw_program *program, const lw_operand *transposed,
                         ptrdiff_t capacity, ptrdiff_t *extent) {
  ptrdiff_t elements = 1;
  for (int dim = 0; dim < program->ndim; dim++) extent[dim] = 1;
  for (int turn = 0;; turn++) {
    int dim = turn % 2 ? finest_dim(program, transposed, extent) : -1;
    if (dim < 0) dim = finest_dim(program, first_output(program), extent);
    if (dim < 0) return;
    const ptrdiff_t others = elements / extent[dim], whole = program->shape[dim];
    // A dimension is not cut if that still leaves room for a cache line of the transposed operand.
    const ptrdiff_t room = capacity / others / (LW_CACHE_LINE / transposed->size);
    const bool spans = whole <= 2 * extent[dim] || whole <= room;
    const ptrdiff_t grown = spans ? whole : 2 * extent[dim];
    if (others * grown > capacity) return;
    extent[dim] = grown;
    elements = others * grown;
  }
}

static bool is_dense(const lw_program *program, const lw_operand *operand,
                     const ptrdiff_t *extent) {
  ptrdiff_t expected = operand->size;
  bool spans = true;
  for (int dim = 0; dim < program->ndim; dim++) {
    if (extent[dim] == 1) continue;
    if (!spans || operand->strides[dim] != expected) return false;
    spans = extent[dim] == program->shape[dim];
    expected *= extent[dim];
  }
  return true;
}

// A lone step's form whose constants are inputs that do not change along a row.
static const lw_row_form *find_form(const lw_program *program) {
  const lw_step *step = program->plan->steps;
  if (program->plan->step_count > 1) return NULL;
  for (const lw_row_form *form = step->row_forms; form < step->row_forms + 2 && form->kernel;
       form++) {
    bool fits = true;
    for (int k = form->first; k < form->first + form->count; k++) {
      const lw_operand *operand = &program->operands[step->arrays[k].slot];
      fits &= operand->strides[0] == 0 && !operand->swapped && !operand->offsets;
    }
    if (fits) return form;
  }
  return NULL;
}

// Whether an operand has to be copied for each tile, or a step hands its result to another.
static bool works_in_buffers(const lw_program *program) {
  EACH_OPERAND(operand, program) {
    const bool long_rows = program->shape[0] * operand->size >= REPEATED_ROW_BYTES;
    const bool by_rows =
        long_rows && (operand->strides[0] == operand->size || operand->strides[0] == 0);
    if (operand->swapped || operand->offsets || !by_rows) return true;
  }
  return program->plan->step_count > 1;
}

static size_t fastest_tile_bytes(const lw_program *program, bool transposes, bool streams) {
  if (transposes) return LW_MAX_TILE_BYTES;
  if (streams && program->plan->step_count == 1) return STREAMED_TILE_BYTES;
  if (!works_in_buffers(program)) return LW_MAX_TILE_BYTES;
  return program->plan->step_count > FEW_STEPS || program->plan->steps->generated ? 2 * TILE_BYTES
                                                                                  : TILE_BYTES;
}

// The greatest of `bytes` and its halves at which the buffers fit.
static size_t affordable(const lw_plan *plan, size_t bytes) {
  while (bytes > LW_CACHE_LINE && bytes * plan->buffers > LW_ALL_BUFFERS_BYTES) bytes /= 2;
  return bytes;
}

static void choose_extents(const lw_program *program, size_t widest, lw_tiling *tiling) {
  size_t bytes = widest;
  for (int dim = 0; dim < program->ndim; dim++) {
    bytes *= tiling->extent[dim] = program->shape[dim];
    tiling->count[dim] = 1;
  }
  tiling->buffer_bytes = bytes;
  tiling->tiles = 1;
  tiling->streams = false;
  tiling->skew = 0;
  if (bytes <= affordable(program->plan, TILE_BYTES)) return;

  const lw_operand *transposed = find_transposed(program), *output = first_output(program);
  // Streaming into part of a cache line is very slow, and tiles of short rows are not skewed.
  const bool fills_lines = program->shape[0] * output->size >= LW_LONG_ROW_BYTES ||
                           (uintptr_t)output->data % LW_CACHE_LINE == 0;
  tiling->streams = fills_lines && lw_streams(program);
  tiling->buffer_bytes =
      affordable(program->plan, fastest_tile_bytes(program, transposed, tiling->streams));
  if (transposed) {
    balance_tile(program, transposed, tiling->buffer_bytes / widest, tiling->extent);
  } else {
    fill_tile(program, tiling->buffer_bytes / widest, tiling->extent);
  }

  const ptrdiff_t head = -(uintptr_t)output->data % LW_CACHE_LINE / output->size;
  const bool long_row =
      program->shape[0] > 4 * tiling->extent[0] && output->strides[0] == output->size;
  if (long_row && head > 0 && head < tiling->extent[0]) tiling->skew = tiling->extent[0] - head;
  for (int dim = 0; dim < program->ndim; dim++) {
    const ptrdiff_t span = program->shape[dim] + (dim == 0 ? tiling->skew : 0);
    tiling->tiles *= tiling->count[dim] = (span - 1) / tiling->extent[dim] + 1;
  }
}

void lw_tile(lw_program *program, lw_tiling *tiling) {
  const size_t widest = program->plan->widest;
  choose_extents(program, widest, tiling);

  int outer_dims = 0;
  tiling->row_dim = 0;
  for (int dim = 1; dim < program->ndim; dim++) {
    if (tiling->extent[dim] == 1) continue;
    outer_dims++;
    tiling->row_dim = dim;
  }
  const size_t row_bytes = tiling->extent[0] * widest;
  const bool has_rows = outer_dims <= 1 && row_bytes >= LW_LONG_ROW_BYTES;
  tiling->form = has_rows ? find_form(program) : NULL;
  const bool keeps_rows = tiling->tiles > 1 && !tiling->form && row_bytes < REPEATED_ROW_BYTES;

  EACH_OPERAND(operand, program) {
    if (operand->swapped || operand->deferred) {
      operand->access = LW_BUFFERED;
    } else if (is_dense(program, operand, tiling->extent)) {
      const bool streamed = tiling->streams && operand >= first_output(program);
      operand->access = streamed ? LW_STREAMED : LW_DENSE;
    } else {
      const bool in_place = has_rows && operand->strides[0] == operand->size &&
                            !(keeps_rows && operand->strides[tiling->row_dim] == 0);
      operand->access = in_place ? LW_BY_ROWS : LW_BUFFERED;
    }
  }
  for (int k = 0; tiling->form && k < tiling->form->count; k++) {
    program->operands[program->plan->steps->arrays[tiling->form->first + k].slot].access =
        LW_ROW_CONSTANT;
  }
}
