// One thread's way to the elements of a tile of rows: in place where it can, else through buffers.
// A part is the rows' elements from `begin` to `end`, as the kernels take them.
#pragma once

#include "row_layout.h"
#include "row_tile.h"
#include "walker.h"

enum {
  LW_TOTALS_BYTES = LW_ROW_TOTALS * LW_MOST_TILE_ROWS * sizeof(double),
  LW_TERMS_BYTES = LW_ROW_TERMS * LW_MOST_TILE_ROWS * sizeof(double),
};

// The gaps keep the buffers from falling on the same cache sets.
typedef struct {
  char terms[LW_TERMS_BYTES];
  double totals[LW_TOTALS_BYTES / sizeof(double)], span_totals[LW_TOTALS_BYTES / sizeof(double)];
  char small[LW_SMALL_TILE_BYTES + 320];
  char large[LW_ROW_BUFFER_BYTES + 320];
  char work[LW_ROW_WORK_BYTES + 320];  // the kernel's; between steps, for elements of another type
  char factors[2][LW_SPAN_BYTES + 320];
} lw_row_room;
_Static_assert(LW_ROW_WORK_BYTES >= LW_ROW_BUFFER_BYTES / 2, "16-bit results must fit");

typedef struct {
  const lw_normalisation *job;
  const lw_row_layout *layout;
  lw_row_room *room;
  size_t rows;
  size_t held_factors;  // where the part begins whose weight and bias the room has, or SIZE_MAX
  lw_row_box box;
  lw_walker walker;
} lw_row_buffers;

// False if memory ran out. lw_end_walk ends it.
bool lw_begin_rows(lw_row_buffers *buffers, const lw_normalisation *job,
                   const lw_row_layout *layout);

static inline const lw_operand *lw_output_of(const lw_row_buffers *buffers) {
  return &buffers->job->program->operands[buffers->job->program->plan->inputs];
}

// Where an operand has the part, if it has it in that form. Else `first` is NULL.
lw_row_part lw_part_in_place(lw_row_buffers *buffers, const lw_operand *operand, size_t begin,
                             size_t end);
// Likewise for the values and the results, which must also be of the kernel's type.
lw_row_part lw_values_in_place(lw_row_buffers *buffers, size_t begin, size_t end);
lw_row_part lw_results_in_place(lw_row_buffers *buffers, size_t begin, size_t end);

static inline lw_row_part lw_dense_part(const lw_row_buffers *buffers, char *first) {
  return (lw_row_part){first,
                       (buffers->layout->by_columns ? buffers->rows : 1) * buffers->layout->size};
}

// These take parts that fit the large buffer. The values may come in it, and last until the next
// call. The results are dense, and may be spoilt.
lw_row_part lw_load_values(lw_row_buffers *buffers, size_t begin, size_t end);
void lw_store_results(lw_row_buffers *buffers, char *results, size_t begin, size_t end);

// Gives the tile its weight and bias, for a part of at most a span.
void lw_load_factors(lw_row_buffers *buffers, size_t begin, size_t end, lw_row_tile *tile);

// From a dense plane of so many lines to one of so many columns.
void lw_transpose_part(const lw_row_buffers *buffers, char *to, const char *from, size_t lines,
                       size_t line_length);
