// Turning short rows into columns and back. The rows are read and written 16 bytes at a time, so
// that they may be shorter than a vector, and the shuffles stay within those pieces.
#pragma once

#include "rows.h"

enum { PIECE = LANES == 1 ? 1 : LW_PIECE_BYTES / SIZE, PIECES = LANES / PIECE };

// Transposes the squares that the vectors' pieces make.
INLINE void transpose_pieces(vu x[PIECE]) {
  UNROLLED for (int round = 0; round < __builtin_ctz(PIECE); round++) {
    vu zipped[PIECE];
    UNROLLED for (size_t k = 0; k < PIECE; k++) {
      const vu a = x[k / 2], b = x[k / 2 + PIECE / 2];
      zipped[k] =
          v_permute(a, b, i - i % PIECE + k % 2 * (PIECE / 2) + i % PIECE / 2 + i % 2 * LANES);
    }
    UNROLLED for (int k = 0; k < PIECE; k++) x[k] = zipped[k];
  }
}

// A piece of each of LANES rows, and a vector of each of PIECE lines.
INLINE void turn_square(bool to_columns, char *rows, size_t row_step, char *lines,
                        size_t line_step) {
  vu x[PIECE];
  UNROLLED for (size_t k = 0; k < PIECE; k++) {
    if (!to_columns) {
      x[k] = v_load(vu, lines + k * line_step, sizeof(vu));
      continue;
    }
    x[k] = v_load(vu, rows + k * row_step, PIECE * SIZE);
    UNROLLED for (size_t p = 1; p < PIECES; p++) {
      const vu so_far = x[k], piece = v_load(vu, rows + (p * PIECE + k) * row_step, PIECE * SIZE);
      x[k] = v_permute(so_far, piece, i / PIECE == p ? LANES + i % PIECE : i);
    }
  }
  transpose_pieces(x);
  UNROLLED for (size_t k = 0; k < PIECE; k++) {
    const vu whole = x[k];
    if (to_columns) {
      v_store(lines + k * line_step, whole, sizeof(vu));
      continue;
    }
    UNROLLED for (size_t p = 0; p < PIECES; p++) {
      const vu piece = v_permute(whole, whole, (i + p * PIECE) % LANES);
      v_store(rows + (p * PIECE + k) * row_step, piece, PIECE * SIZE);
    }
  }
}

// The last squares overlap the ones before them.
INLINE void turn(bool to_columns, char *rows, char *lines, size_t count, size_t n) {
  for (size_t next_row = 0; next_row < count; next_row += LANES) {
    const size_t row = at_most(next_row, count - LANES);
    for (size_t next = 0; next < n; next += PIECE) {
      const size_t i = at_most(next, n - PIECE);
      turn_square(to_columns, rows + (row * n + i) * SIZE, n * SIZE,
                  lines + (i * count + row) * SIZE, count * SIZE);
    }
  }
}

OUT_OF_LINE void turn_tile(const lw_row_tile *tile, size_t n) {
  if (tile->by_columns) return turn(false, tile->y.first, tile->x.first, tile->rows, n);
  turn(true, tile->x.first, tile->y.first, tile->rows, n);
}
