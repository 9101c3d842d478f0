// Cutting the rows of a normalisation into tiles. No choice here changes a result.
#pragma once

#include "normalise.h"

enum {
  LW_SMALL_TILE_BYTES = 16 << 10,  // short rows are taken together up to this size
  LW_ROW_BUFFER_BYTES = 128 << 10,
};

typedef struct {
  // The program's dimensions are in two runs: those along a row, in their own order, and those that
  // count the rows. The second run comes first if the tiles are `by_columns`.
  int along, along_end, across, across_end;
  bool by_columns;
  const lw_operand *lead;  // the input whose order in memory counts
  size_t size;             // of the kernel's elements
  size_t length;           // of a row
  size_t capacity;         // of the walker's boxes
  size_t rows, tiles;      // the most rows in a tile, and how many tiles there are
  // A tile has the whole of the dimensions across before `cut`, and `cut_extent` of that one.
  int cut;
  ptrdiff_t cut_extent;
} lw_row_layout;

typedef struct {
  ptrdiff_t start[LW_MAX_DIMS], extent[LW_MAX_DIMS];
} lw_row_box;

// Reorders the program's dimensions.
void lw_lay_out_rows(const lw_normalisation *job, lw_row_layout *layout);

// Gives the box a tile's rows, and returns how many they are.
size_t lw_select_rows(const lw_program *program, const lw_row_layout *layout, size_t tile,
                      lw_row_box *box);

// Gives the box as many of the rows' elements from `begin` on as it can have, up to `most`. Returns
// how many.
size_t lw_select_elements(const lw_program *program, const lw_row_layout *layout, size_t begin,
                          size_t most, lw_row_box *box);
