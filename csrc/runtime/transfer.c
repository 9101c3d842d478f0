// A box is copied as planes, of its innermost axis and the one that suits the copy kernel best.
#include "transfer.h"

// From this length on, an axis fills the copy kernel's squares.
enum { TRANSPOSABLE = 16 };

typedef struct {
  ptrdiff_t extent, array_step, buffer_step;
} axis;

// The axes that are longer than 1, merged where they can be, and padded to at least two. The buffer
// holds a box of the extents `whole`, of which this one is a part.
static inline int list_axes(int ndim, const lw_operand *operand, const ptrdiff_t *extent,
                            const ptrdiff_t *whole, axis *axes) {
  int count = 0;
  ptrdiff_t buffer_step = operand->size;
  for (int dim = 0; dim < ndim; buffer_step *= whole[dim++]) {
    if (extent[dim] == 1) continue;
    axis *last = count > 0 ? &axes[count - 1] : NULL;
    if (last && operand->strides[dim] == last->array_step * last->extent &&
        buffer_step == last->buffer_step * last->extent) {
      last->extent *= extent[dim];
    } else {
      axes[count++] = (axis){extent[dim], operand->strides[dim], buffer_step};
    }
  }
  while (count < 2) axes[count++] = (axis){1, operand->size, operand->size};
  return count;
}

// The array's own innermost axis if it is long enough to transpose, else the longest.
static int choose_rows(const axis *axes, int count, ptrdiff_t size) {
  int longest = 1;
  for (int i = 1; i < count; i++) {
    if (axes[i].array_step == size && axes[i].extent >= TRANSPOSABLE) return i;
    if (axes[i].extent > axes[longest].extent) longest = i;
  }
  return longest;
}

static void copy_box(const lw_program *program, const lw_operand *operand, const ptrdiff_t *extent,
                     const ptrdiff_t *whole, char *array, char *dense, bool gather) {
  const int log_size = __builtin_ctz(operand->size);
  axis axes[LW_MAX_DIMS + 2];
  const int count = list_axes(program->ndim, operand, extent, whole, axes);
  int columns = 0, rows = choose_rows(axes, count, operand->size);
  // Elements that go singly had better go in the longer direction.
  if (!gather && axes[0].array_step != operand->size && axes[rows].extent > axes[0].extent) {
    columns = rows;
    rows = 0;
  }

  lw_args args;
  args.constant[LW_ROWS].i64 = axes[rows].extent;
  args.constant[gather ? LW_FROM_ROW_STEP : LW_TO_ROW_STEP].i64 = axes[rows].array_step;
  args.constant[gather ? LW_FROM_STEP : LW_TO_STEP].i64 = axes[columns].array_step;
  args.constant[gather ? LW_TO_ROW_STEP : LW_FROM_ROW_STEP].i64 = axes[rows].buffer_step;
  args.constant[gather ? LW_TO_STEP : LW_FROM_STEP].i64 = axes[columns].buffer_step;
  ptrdiff_t index[LW_MAX_DIMS];
  for (int i = 1; i < count; i++) index[i] = 0;
  for (int moved = 1; moved < count;) {
    args.input[0] = gather ? array : dense;
    args.output[0] = gather ? dense : array;
    program->movers->copy[log_size](axes[columns].extent, &args);
    for (moved = 1; moved < count; moved++) {
      if (moved == rows || moved == columns) continue;
      const ptrdiff_t steps = index[moved] + 1 < axes[moved].extent ? 1 : -index[moved];
      index[moved] += steps;
      array += steps * axes[moved].array_step;
      dense += steps * axes[moved].buffer_step;
      if (steps == 1) break;
    }
  }
}

static void swap_bytes(const lw_program *program, const lw_operand *operand,
                       const ptrdiff_t *extent, char *dense) {
  size_t elements = 1;
  for (int dim = 0; dim < program->ndim; dim++) elements *= extent[dim];
  lw_args args;
  args.input[0] = args.output[0] = dense;
  program->movers->swap[__builtin_ctz(operand->size)](elements, &args);
}

void lw_transfer(const lw_program *program, const lw_operand *operand, const ptrdiff_t *extent,
                 char *array, char *dense, lw_direction direction) {
  if (operand->swapped && direction == LW_SCATTER) swap_bytes(program, operand, extent, dense);
  copy_box(program, operand, extent, extent, array, dense, direction == LW_GATHER);
  if (operand->swapped && direction == LW_GATHER) swap_bytes(program, operand, extent, dense);
}

// Where the box wraps along a dimension it has two parts. The bits of `late` choose among them.
void lw_gather_rolled(const lw_program *program, const lw_operand *operand, const ptrdiff_t *start,
                      const ptrdiff_t *extent, char *dense) {
  ptrdiff_t part[LW_MAX_DIMS];
  uint64_t late = 0, wrapping = 0;
  do {
    char *from = operand->data, *to = dense;
    ptrdiff_t buffer_step = operand->size;
    for (int dim = 0; dim < program->ndim; buffer_step *= extent[dim++]) {
      const ptrdiff_t first = lw_rolled_index(program, operand, dim, start[dim]);
      const ptrdiff_t before_end = program->shape[dim] - first;
      wrapping |= (uint64_t)(before_end < extent[dim]) << dim;
      if (late >> dim & 1) {
        part[dim] = extent[dim] - before_end;
        to += before_end * buffer_step;
      } else {
        part[dim] = before_end < extent[dim] ? before_end : extent[dim];
        from += first * operand->strides[dim];
      }
    }
    copy_box(program, operand, part, extent, from, to, true);
    late = (late - wrapping) & wrapping;  // the next subset
  } while (late != 0);
  if (operand->swapped) swap_bytes(program, operand, extent, dense);
}
