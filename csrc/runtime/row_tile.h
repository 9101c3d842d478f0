// How the kernels of softmax and the norms are called. Each gets a tile as its only output, and
// does one step of the work on it. `n` is the number of each row's elements that the tile has.
#pragma once

#include "kernel.h"

// A row is added up in one order, whatever the vectors, the layout and the threads. It is cut into
// spans, and those into blocks. In a block, each place in a group has a sum of its own, and these
// are added as a tree. Blocks are then added from the first to the last, and so are spans.
enum { LW_GROUP_BYTES = 64, LW_BLOCK_BYTES = 2 << 10, LW_SPAN_BYTES = 32 << 10 };

// For each row, so many doubles of totals and so many numbers that are worked out from them.
enum { LW_ROW_TOTALS = 4, LW_ROW_TERMS = 8 };

// A tile by columns has a sum or two for each place in a group and each row.
enum { LW_MOST_TILE_ROWS = 256, LW_ROW_WORK_BYTES = 66 << 10 };

// So far ahead, lines are fetched that the processor would not foresee.
enum { LW_LINES_AHEAD = 4 };

// LW_TURN needs rows of at least so many bytes, and as many rows as a group has elements.
enum { LW_PIECE_BYTES = 16 };

typedef enum {
  LW_FIND_EXTREMES,   // of x, into the totals
  LW_MERGE_EXTREMES,  // x holds other totals
  LW_PREPARE,         // from the extremes, the terms that the sums need
  LW_ADD_UP,          // x into the totals; softmax also keeps its exponentials in y
  LW_MERGE_SUMS,      // x holds the totals of the next span
  LW_CONCLUDE,        // from the sums, the terms of the results; logsumexp's result is the first
  LW_WRITE,           // y from x, which for softmax is the exponentials
  LW_TURN,            // a dense x into y, from rows to columns or back
} lw_row_step;

// A tile's values or results. `step` is the bytes from a row's element to its next one.
typedef struct {
  char *first;
  ptrdiff_t step;
} lw_row_part;

typedef struct {
  lw_row_step step;
  // Of the kernel's type, from the start of a block on. By columns they have at most a block, in
  // lines that hold one element of each row. Else they have at most a span, and the rows follow one
  // another. They may be the same, except where LW_ADD_UP has several such rows.
  lw_row_part x, y;
  const char *weight, *bias;  // n elements, or NULL
  size_t rows;
  bool by_columns;
  bool continues;  // the totals hold earlier blocks of the span
  bool recentres;  // set by LW_CONCLUDE to have the rows added up once more, and then cleared
  double length;   // of a whole row
  double eps;
  // Arrays with an element for each row, `pitch` apart. That is a whole number of groups.
  double *totals;
  char *terms;
  size_t pitch;
  char *work;  // LW_ROW_WORK_BYTES on a cache line's boundary
  // Memory to fetch during the work, laid out like x and like y.
  const char *upcoming[2];
} lw_row_tile;
