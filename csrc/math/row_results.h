// Writing the results of rows. `form` is a constant of the source's, and so is `affine`: how many
// of weight and bias the tile has. A bias comes only with a weight.
#pragma once

#include "rows.h"

// The source defines this. A missing weight is 1, and a missing bias 0.
INLINE vec result_of(int form, int affine, vec x, row_terms terms, vec weight, vec bias);

INLINE void write_by_columns(int form, int affine, const lw_row_tile *tile, size_t n) {
  for (size_t i = 0; i < n; i++) {
    const vec weight = affine > 0 ? load_everywhere(tile->weight, i) : splat(1);
    const vec bias = affine > 1 ? load_everywhere(tile->bias, i) : splat(0);
    for (size_t row = 0; row < tile->rows; row += LANES) {
      prefetch(line_of(tile->x, i + LW_LINES_AHEAD), row);
      prefetch(line_of(tile->y, i + LW_LINES_AHEAD), row);
      const vec x = load_before(line_of(tile->x, i), row, tile->rows);
      const vec y = result_of(form, affine, x, terms_from_row(tile, row), weight, bias);
      store_before(line_of(tile->y, i), row, tile->rows, y);
    }
  }
}

INLINE vec result_along(int form, int affine, const lw_row_tile *tile, const char *x, size_t i,
                        size_t end, row_terms terms) {
  const vec weight = affine > 0 ? load_before(tile->weight, i, end) : splat(1);
  const vec bias = affine > 1 ? load_before(tile->bias, i, end) : splat(0);
  return result_of(form, affine, load_before(x, i, end), terms, weight, bias);
}

// The last vector overlaps the one before it, so it is read before anything is written.
INLINE void write_row(int form, int affine, const lw_row_tile *tile, size_t row, size_t n) {
  const row_terms terms = terms_of_row(tile, row);
  const char *x = tile->x.first + row * n * SIZE;
  char *y = tile->y.first + row * n * SIZE;
  const size_t last = n > LANES ? n - LANES : 0;
  const vec last_result = result_along(form, affine, tile, x, last, n, terms);
  size_t i = 0;
  for (; LANES > 1 && i + GROUP <= last; i += GROUP) {
    prefetch(tile->upcoming[0], row * n + i);
    UNROLLED for (size_t at = 0; at < GROUP; at += LANES) {
      store_whole(y, i + at, result_along(form, affine, tile, x, i + at, SIZE_MAX, terms));
    }
  }
  for (; i < last; i += LANES) {
    store_whole(y, i, result_along(form, affine, tile, x, i, SIZE_MAX, terms));
  }
  store_before(y, last, n, last_result);
}

INLINE void write_results(int form, int affine, const lw_row_tile *tile, size_t n) {
  if (tile->by_columns) return write_by_columns(form, affine, tile, n);
  for (size_t row = 0; row < tile->rows; row++) write_row(form, affine, tile, row, n);
}
