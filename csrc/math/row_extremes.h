// The greatest and the least element of each row. They pass over NaN, which the sums then find.
#pragma once

#include "rows.h"

typedef struct {
  vec greatest, least;
} extremes;

INLINE extremes no_extremes(void) {
  return (extremes){splat(-LANE_INFINITY), splat(LANE_INFINITY)};
}
INLINE extremes joined(extremes known, extremes next) {
  return (extremes){v_greater(next.greatest, known.greatest), v_lesser(next.least, known.least)};
}
INLINE extremes including(extremes known, vec x) { return joined(known, (extremes){x, x}); }

INLINE extremes load_extremes(const void *totals, size_t pitch, size_t row) {
  return (extremes){load_whole(totals, row), load_whole(totals, pitch + row)};
}
INLINE void record_extremes(const lw_row_tile *tile, size_t row, bool both, bool joins,
                            extremes found) {
  if (joins) found = joined(load_extremes(tile->totals, tile->pitch, row), found);
  store_whole((char *)tile->totals, row, found.greatest);
  if (both) store_whole((char *)tile->totals, tile->pitch + row, found.least);
}

INLINE void merge_extremes(const lw_row_tile *tile, bool both) {
  for (size_t row = 0; row < tile->rows; row += LANES) {
    record_extremes(tile, row, both, true, load_extremes(tile->x.first, tile->pitch, row));
  }
}

INLINE void find_extremes_by_columns(const lw_row_tile *tile, size_t n, bool both) {
  for (size_t i = 0; i < n; i += LW_LINES_AHEAD) {
    const char *lines[LW_LINES_AHEAD];
    UNROLLED for (size_t k = 0; k < LW_LINES_AHEAD; k++) {
      lines[k] = line_of(tile->x, at_most(i + k, n - 1));
    }
    for (size_t row = 0; row < tile->rows; row += LANES) {
      extremes found = no_extremes();
      UNROLLED for (size_t k = 0; k < LW_LINES_AHEAD; k++) {
        prefetch(lines[k] + LW_LINES_AHEAD * tile->x.step, row);
        found = including(found, load_before(lines[k], row, tile->rows));
      }
      record_extremes(tile, row, both, tile->continues || i > 0, found);
    }
  }
}

// Of a row of at least a vector. Some elements are looked at twice.
INLINE extremes extremes_along(const char *x, size_t n) {
  extremes found[4] = {no_extremes(), no_extremes(), no_extremes(), no_extremes()};
  size_t i = 0;
  for (; i + 4 * LANES < n; i += 4 * LANES) {
    UNROLLED for (int k = 0; k < 4; k++) {
      found[k] = including(found[k], load_whole(x, i + k * LANES));
    }
  }
  UNROLLED for (int k = 0; k < 4; k++) {
    found[k] = including(found[k], load_whole(x, at_most(i + k * LANES, n - LANES)));
  }
  return joined(joined(found[0], found[1]), joined(found[2], found[3]));
}

INLINE extremes lanes_of_row(const lw_row_tile *tile, size_t row, size_t n) {
  if (n >= LANES) return extremes_along(tile->x.first + row * n * SIZE, n);
  const vec x = load_before(tile->x.first, row * n, tile->rows * n);
  return including(no_extremes(), first_lanes(x, n, splat(LANE_NAN)));
}

// Lane k gets the extremes of x[k]. It spoils x.
INLINE extremes extremes_of_each(extremes x[LANES]) {
  EACH_DISTANCE(half, LANES) {
    UNROLLED for (int k = 0; k != LANES / 2; k++) {
      if (k >= half) continue;
      const extremes a = x[2 * k], b = x[2 * k + 1];
      x[k] = joined((extremes){HALVES(vec, vu, a.greatest, b.greatest, half, 0),
                               HALVES(vec, vu, a.least, b.least, half, 0)},
                    (extremes){HALVES(vec, vu, a.greatest, b.greatest, half, 1),
                               HALVES(vec, vu, a.least, b.least, half, 1)});
    }
  }
  return x[0];
}

// Of LANES rows of at least a vector, which are read side by side.
INLINE extremes extremes_of_rows(const char *x, size_t n) {
  extremes found[LANES];
  UNROLLED for (int k = 0; k < LANES; k++) {
    found[k] = including(no_extremes(), load_whole(x, k * n + n - LANES));
  }
  for (size_t i = 0; i + LANES < n; i += LANES) {
    UNROLLED for (int k = 0; k < LANES; k++) found[k] =
        including(found[k], load_whole(x, k * n + i));
  }
  return extremes_of_each(found);
}

// The least are found only if `both` are wanted.
INLINE void find_extremes(const lw_row_tile *tile, size_t n, bool both) {
  if (tile->by_columns) return find_extremes_by_columns(tile, n, both);
  if (LANES >= 4 && tile->rows >= LANES && n >= LANES) {
    for (size_t next = 0; next < tile->rows; next += LANES) {
      const size_t row = at_most(next, tile->rows - LANES);
      record_extremes(tile, row, both, false, extremes_of_rows(tile->x.first + row * n * SIZE, n));
    }
    return;
  }
  for (size_t row = 0; row < tile->rows; row++) {
    extremes found = lanes_of_row(tile, row, n);
    EACH_DISTANCE(distance, LANES) {
      const vec greatest = TRADE_LANES(vec, vu, found.greatest, distance);
      const vec least = TRADE_LANES(vec, vu, found.least, distance);
      found = joined(found, (extremes){greatest, least});
    }
    ((lane *)tile->totals)[row] = found.greatest[0];
    if (both) ((lane *)tile->totals)[tile->pitch + row] = found.least[0];
  }
}
