// A box is copied as planes, of its innermost axis and the one that suits the copy kernel best.
#include "transfer.h"

// From this length on, an axis fills the copy kernel's squares.
enum { TRANSPOSABLE = 16 };

typedef struct {
  ptrdiff_t extent, array_step, buffer_step;
} axis;

// The axes that are longer than 1, merged where they can be, and padded to at least two.
static int list_axes(int ndim, const lw_operand *operand, const ptrdiff_t *extent, axis *axes,
                     size_t *elements) {
  int count = 0;
  *elements = 1;
  for (int dim = 0; dim < ndim; dim++) {
    if (extent[dim] == 1) continue;
    if (count > 0 && operand->strides[dim] == axes[count - 1].array_step * axes[count - 1].extent) {
      axes[count - 1].extent *= extent[dim];
    } else {
      axes[count++] = (axis){extent[dim], operand->strides[dim], *elements * operand->size};
    }
    *elements *= extent[dim];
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

void lw_transfer(const lw_program *program, const lw_operand *operand, const ptrdiff_t *extent,
                 char *array, char *dense, lw_direction direction) {
  const bool gather = direction == LW_GATHER;
  const int log_size = __builtin_ctz(operand->size);
  axis axes[LW_MAX_DIMS + 2];
  size_t elements;
  const int count = list_axes(program->ndim, operand, extent, axes, &elements);
  int columns = 0, rows = choose_rows(axes, count, operand->size);
  // Elements that go singly had better go in the longer direction.
  if (!gather && axes[0].array_step != operand->size && axes[rows].extent > axes[0].extent) {
    columns = rows;
    rows = 0;
  }

  lw_args args;
  args.input[0] = args.output[0] = dense;
  if (operand->swapped && !gather) program->movers->swap[log_size](elements, &args);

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

  args.input[0] = args.output[0] = dense;
  if (operand->swapped && gather) program->movers->swap[log_size](elements, &args);
}
