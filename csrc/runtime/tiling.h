// Cutting a program's operands into boxes that fit the cache.
#pragma once

#include "program.h"

enum {
  LW_MAX_TILE_BYTES = 32 << 10,
  // Tiles shrink until all of a plan's buffers fit in this, but never below a cache line each.
  LW_ALL_BUFFERS_BYTES = 576 << 10,
  LW_CACHE_LINE = 64,
  // Shorter rows are copied together, so that the kernel gets whole vectors.
  LW_LONG_ROW_BYTES = 256,
};

// How a kernel reaches an operand's part of a tile.
enum {
  LW_DENSE,         // in place, in one piece
  LW_BY_ROWS,       // in place, a row at a time
  LW_ROW_CONSTANT,  // one value a row, as a constant of the tiling's `form`
  LW_BUFFERED,      // through a copy
  LW_STREAMED,      // an output in one piece, through a copy that bypasses the caches
};

typedef struct {
  ptrdiff_t extent[LW_MAX_DIMS];  // of a whole tile
  ptrdiff_t count[LW_MAX_DIMS];   // tiles along each dimension
  size_t tiles;
  size_t buffer_bytes;      // enough for a tile of any operand or temporary
  int row_dim;              // the dimension that LW_BY_ROWS steps along, or 0 for one row
  const lw_row_form *form;  // of the only step, if that is to run in its place
  bool streams;
  // The first tile of a row is this much shorter, so that the others start on a cache line.
  ptrdiff_t skew;
} lw_tiling;

// These change the shape and every operand alike.
void lw_exchange_dims(lw_program *program, int a, int b);
void lw_reverse_dim(lw_program *program, int dim);
// Keeps the first `ndim` dimensions, and merges the neighbours that it can. At least one is left.
void lw_merge_dims(lw_program *program, int ndim);

// Puts the dimensions in the first output's memory order, and merges those that it can.
void lw_simplify(lw_program *program);

// Whether an input is a shifted view of one just before it, as in a stencil, and so is in cache.
bool lw_is_read_already(const lw_program *program, const lw_operand *operand);

// Whether the operands outgrow the caches, so that the outputs had better bypass them.
bool lw_streams(const lw_program *program);

// Chooses the tiles and sets each operand's access.
void lw_tile(lw_program *program, lw_tiling *tiling);
