// One thread's way through a program: it runs the steps on one box of elements at a time.
#pragma once

#include "tiling.h"

// Its members are walker.c's own, but for `room`.
typedef struct {
  lw_program *program;
  const lw_tiling *tiling;   // or NULL, if the caller chooses the boxes
  struct lw_view *views;     // one for each slot
  struct lw_contents *held;  // one for each buffer
  char *buffers;
  size_t buffer_step;
  char *room;        // what lw_begin_boxes set aside for the caller, on a cache line's boundary
  void *own_memory;  // for a plan that outgrows the thread's scratch memory
  size_t elements;
  ptrdiff_t rows, row_length;
  uint64_t shape_key;  // two boxes with the same key and `elements` have the same extents
  ptrdiff_t start[LW_MAX_DIMS], extent[LW_MAX_DIMS];
} lw_walker;

// ---- The tiles of a tiling, stored in the program's outputs ----

// False if memory ran out.
bool lw_begin_tiles(lw_walker *walker, lw_program *program, const lw_tiling *tiling);
void lw_walk_tiles(lw_walker *walker, size_t begin, size_t end);

// ---- Any boxes of a program with one output, which is handed over instead of stored ----

// Rows whose elements are adjacent, and need not be aligned.
typedef struct {
  const char *first;
  ptrdiff_t step;  // in bytes; may be 0 or negative
} lw_rows;

// Whether the output is just the input, so that its boxes can be read in place.
static inline bool lw_only_copies(const lw_plan *plan) {
  const lw_kernel *kernel = plan->steps->kernel;
  return plan->step_count == 1 && plan->inputs == 1 && kernel && kernel->is_copy;
}

// The most elements in a box, if no buffer is to exceed `bytes`, nor all of them `total_bytes`.
size_t lw_box_capacity(const lw_plan *plan, size_t bytes, size_t total_bytes);

// For boxes of up to `capacity` elements. It takes the thread's scratch memory until lw_end_walk,
// and sets `room_bytes` of it aside. False if memory ran out.
bool lw_begin_boxes(lw_walker *walker, lw_program *program, size_t capacity, size_t room_bytes);

// The output's values in a box, until the next call. The first `row_dims` dimensions make up a row,
// and the others count the rows. The output operand is not looked at.
lw_rows lw_evaluate_box(lw_walker *walker, const ptrdiff_t *start, const ptrdiff_t *extent,
                        int row_dims);

// ---- Either way ----

void lw_end_walk(lw_walker *walker);
