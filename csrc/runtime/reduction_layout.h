// Cutting a reduction into groups of results, and each group's elements into boxes.
#pragma once

#include "program.h"

// What a thread's buffers may take of its scratch memory.
enum { LW_REDUCTION_BUFFER_BYTES = 232 << 10 };

static inline size_t least(size_t a, size_t b) { return a < b ? a : b; }

typedef struct {
  int first, end;
} lw_dims;

// The program's dimensions are the kept ones and then the reduced ones if a box's columns are
// reduced, and the other way round if its rows are.
typedef struct {
  bool by_columns;
  lw_dims kept, reduced;
  size_t length;                  // how many elements go into one result
  size_t groups, boxes;           // the boxes of one group
  size_t capacity;                // of a box
  ptrdiff_t extent[LW_MAX_DIMS];  // of a whole box
} lw_reduction_layout;

// With `keeps_order`, the boxes of a group take its elements in the order of their indices.
void lw_lay_out_reduction(lw_program *program, bool keeps_order, lw_reduction_layout *layout);

// Sets the start and the extent along `dims` of the group, or the box, with this number. Returns
// the product of those extents.
static inline size_t lw_move_box(const lw_program *program, const lw_reduction_layout *layout,
                                 lw_dims dims, size_t number, ptrdiff_t *start, ptrdiff_t *extent) {
  size_t elements = 1;
  for (int dim = dims.first; dim < dims.end; dim++) {
    const ptrdiff_t whole = layout->extent[dim], size = program->shape[dim];
    size_t place = number;
    if (number > 0 && dim + 1 < dims.end) {
      const size_t count = (size - 1) / whole + 1;
      place = number % count;
      number /= count;
    }
    start[dim] = place * whole;
    extent[dim] = size - start[dim] < whole ? size - start[dim] : whole;
    elements *= extent[dim];
  }
  return elements;
}
