// The loops of softmax and the norms over a tile; runtime/row_tile.h has the order of their sums.
// Along a row, the lanes are neighbouring elements. By columns, each lane is a row.
#pragma once

#include "format.h"
#include "kernels/loop.h"
#include "runtime/row_tile.h"
#include "wide.h"

enum {
  LANES = LANES_OF(vec),
  SIZE = sizeof(lane),
  GROUP = LW_GROUP_BYTES / SIZE,
  BLOCK = LW_BLOCK_BYTES / SIZE,
};

typedef struct {
  vec of[LW_ROW_TERMS];
} row_terms;

typedef struct {
  wide of[2][PARTS];
} row_sums;

// What a source adds up. These are constants, so that each loop is compiled for its own.
typedef struct {
  int sums;      // 1 or 2
  bool keeps;    // stores what add_element returns
  bool counts;   // the second total is a count, which needs no wide numbers
  bool centres;  // for the source's own use
} summation;

// The source defines these. Only the first `count` lanes of x are to be added.
INLINE row_sums open_sums(row_terms terms);
INLINE vec add_element(summation how, row_sums *sums, vec *tally, vec x, size_t count,
                       row_terms terms);
INLINE row_sums close_sums(row_sums sums, row_terms terms);
INLINE vec result_of(int form, vec x, row_terms terms, const vec *weight, const vec *bias);

// ---- Elements, terms and totals ----

INLINE size_t at_most(size_t a, size_t b) { return a < b ? a : b; }

INLINE vec first_lanes(vec x, size_t count, vec others) {
  if (__builtin_constant_p(count) && count == LANES) return x;
  const vec places = PER_LANE(vec, i);
  return v_select(v_lt(places, splat((int)count)), x, others);
}

INLINE vec load_whole(const char *array, size_t index) {
  return v_load(vec, array + index * SIZE, sizeof(vec));
}
INLINE void store_whole(char *array, size_t index, vec x) {
  v_store(array + index * SIZE, x, sizeof(vec));
}

// As many lanes as lie before `end`.
INLINE vec load_before(const char *array, size_t index, size_t end) {
  if (UNLIKELY(index + LANES > end)) return v_load(vec, array + index * SIZE, (end - index) * SIZE);
  return load_whole(array, index);
}
INLINE void store_before(char *array, size_t index, size_t end, vec x) {
  if (UNLIKELY(index + LANES > end)) {
    v_store(array + index * SIZE, x, (end - index) * SIZE);
  } else {
    store_whole(array, index, x);
  }
}

INLINE vec load_everywhere(const char *array, size_t index) {
  lane value;
  memcpy(&value, array + index * SIZE, SIZE);
  return splat(value);
}

INLINE lane *term(const lw_row_tile *tile, int k) { return (lane *)tile->terms + k * tile->pitch; }
INLINE vec load_term(const lw_row_tile *tile, int k, size_t row) {
  return load_whole((const char *)term(tile, k), row);
}
INLINE void store_term(const lw_row_tile *tile, int k, size_t row, vec x) {
  store_whole((char *)term(tile, k), row, x);
}

INLINE row_terms terms_of_row(const lw_row_tile *tile, size_t row) {
  row_terms terms;
  UNROLLED for (int k = 0; k < LW_ROW_TERMS; k++) terms.of[k] = splat(term(tile, k)[row]);
  return terms;
}
INLINE row_terms terms_from_row(const lw_row_tile *tile, size_t row) {
  row_terms terms;
  UNROLLED for (int k = 0; k < LW_ROW_TERMS; k++) terms.of[k] = load_term(tile, k, row);
  return terms;
}

INLINE wide load_sum(const double *totals, size_t pitch, int k, size_t row, size_t count) {
  const double *hi = totals + 2 * k * pitch + row;
  if (count == 1) return wide_from(v_splat(vf64, hi[0]), v_splat(vf64, hi[pitch]));
  return wide_from(v_load(vf64, hi, sizeof(vf64)), v_load(vf64, hi + pitch, sizeof(vf64)));
}
INLINE wide sum_from_row(const lw_row_tile *tile, int k, size_t row) {
  return load_sum(tile->totals, tile->pitch, k, row, WIDE_LANES);
}

// Sets or adds to sum k of `count` rows: one, or WIDE_LANES.
INLINE void record_sum(const lw_row_tile *tile, int k, size_t row, size_t count, bool adds,
                       wide x) {
  if (adds) x = wide_sum(load_sum(tile->totals, tile->pitch, k, row, count), x);
  double *hi = tile->totals + 2 * k * tile->pitch + row;
  const vf64 parts[2] = {leading(x), trailing(x)};
  UNROLLED for (int part = 0; part < (LANE_BITS == 64 ? 2 : 1); part++) {
    memcpy(hi + part * tile->pitch, &parts[part], count * sizeof(double));
  }
}

INLINE void merge_sums(const lw_row_tile *tile) {
  for (size_t row = 0; row < tile->rows; row += WIDE_LANES) {
    for (int k = 0; k < 2; k++) {
      const wide next = load_sum((const double *)tile->x, tile->pitch, k, row, WIDE_LANES);
      record_sum(tile, k, row, WIDE_LANES, true, next);
    }
  }
}

// ---- Extremes. They pass over NaN, which the sums then find. ----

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
    record_extremes(tile, row, both, true, load_extremes(tile->x, tile->pitch, row));
  }
}

// Of n vectors, `step` elements apart, in an array that has `end` elements.
INLINE extremes extremes_of(const char *x, size_t index, size_t step, size_t n, size_t end) {
  extremes found[4] = {no_extremes(), no_extremes(), no_extremes(), no_extremes()};
  for (; n >= 4 && index + 3 * step + LANES <= end; n -= 4, index += 4 * step) {
    UNROLLED for (int k = 0; k < 4; k++) {
      found[k] = including(found[k], load_whole(x, index + k * step));
    }
  }
  for (; n > 0; n--, index += step) found[0] = including(found[0], load_before(x, index, end));
  return joined(joined(found[0], found[1]), joined(found[2], found[3]));
}

// The least are found only if `both` are wanted.
INLINE void find_extremes(const lw_row_tile *tile, size_t n, bool both) {
  const size_t end = tile->rows * n;
  if (tile->by_columns) {
    for (size_t row = 0; row < tile->rows; row += LANES) {
      const extremes found = extremes_of(tile->x, row, tile->rows, n, end);
      record_extremes(tile, row, both, tile->continues, found);
    }
    return;
  }
  for (size_t row = 0; row < tile->rows; row++) {
    const vec last = n >= LANES
                         ? load_whole(tile->x, (row + 1) * n - LANES)
                         : first_lanes(load_before(tile->x, row * n, end), n, splat(LANE_NAN));
    extremes found =
        including(extremes_of(tile->x, row * n, LANES, (n - 1) / LANES, SIZE_MAX), last);
    UNROLLED for (size_t distance = LANES / 2; distance > 0; distance /= 2) {
      const vec greatest = TRADE_LANES(vec, vu, found.greatest, distance);
      const vec least = TRADE_LANES(vec, vu, found.least, distance);
      found = joined(found, (extremes){greatest, least});
    }
    ((lane *)tile->totals)[row] = found.greatest[0];
    if (both) ((lane *)tile->totals)[tile->pitch + row] = found.least[0];
  }
}

// ---- Sums ----

INLINE void add_sums(summation how, row_sums *to, const row_sums *from) {
  UNROLLED for (int k = 0; k < how.sums; k++) {
    UNROLLED for (int part = 0; part < PARTS; part++) {
      to->of[k][part] = wide_sum(to->of[k][part], from->of[k][part]);
    }
  }
}

// A block of LANES rows from `row` on, whose n elements start at `index` and are `step` apart.
INLINE void add_up_across(summation how, const lw_row_tile *tile, size_t row, size_t index,
                          size_t step, size_t n, size_t end, bool continues) {
  const row_terms terms = terms_from_row(tile, row);
  const size_t count = at_most(tile->rows - row, LANES);
  row_sums places[GROUP];
  vec tally = {0};
  size_t used = at_most(n, GROUP);
  for (size_t place = 0; place < used; place++) {
    row_sums sums = open_sums(terms);
    size_t i = place;
    do {
      const size_t at = index + i * step;
      const vec kept = add_element(how, &sums, &tally, load_before(tile->x, at, end), LANES, terms);
      if (how.keeps) store_before(tile->y, at, at + count, kept);
    } while ((i += GROUP) < n);
    sums = close_sums(sums, terms);
    UNROLLED for (int k = 0; k < how.sums; k++) {
      UNROLLED for (int part = 0; part < PARTS; part++) places[place].of[k][part] =
          sums.of[k][part];
    }
  }
  UNROLLED for (size_t half = GROUP / 2; half > 0; half /= 2) {
    for (; used > half; used--) add_sums(how, &places[used - 1 - half], &places[used - 1]);
  }
  UNROLLED for (int part = 0; part < PARTS; part++) {
    const size_t first = row + part * WIDE_LANES;
    UNROLLED for (int k = 0; k < how.sums; k++) {
      record_sum(tile, k, first, WIDE_LANES, continues, places[0].of[k][part]);
    }
    if (how.counts)
      record_sum(tile, 1, first, WIDE_LANES, continues, widened(part_of(tally, part)));
  }
}

// A block of one row: the elements from `index` to `stop`. The last vector may reach into the next
// row, and spoil y there before it is written.
INLINE void add_up_along(summation how, const lw_row_tile *tile, size_t row, size_t index,
                         size_t stop, size_t end, bool continues) {
  enum { VECTORS = GROUP / LANES };
  const row_terms terms = terms_of_row(tile, row);
  row_sums sums[VECTORS];
  vec tally = {0};
  UNROLLED for (int v = 0; v < VECTORS; v++) sums[v] = open_sums(terms);
  for (; index + GROUP <= stop; index += GROUP) {
    UNROLLED for (int k = 0; k < 2; k++) __builtin_prefetch(tile->upcoming[k] + index * SIZE, 0, 2);
    UNROLLED for (int v = 0; v < VECTORS; v++) {
      const size_t at = index + v * LANES;
      const vec kept = add_element(how, &sums[v], &tally, load_whole(tile->x, at), LANES, terms);
      if (how.keeps) store_whole(tile->y, at, kept);
    }
  }
  UNROLLED for (int v = 0; v < VECTORS; v++) {
    const size_t at = index + v * LANES;
    if (at >= stop) break;
    const vec x = load_before(tile->x, at, end);
    const vec kept = add_element(how, &sums[v], &tally, x, stop - at, terms);
    if (how.keeps) store_before(tile->y, at, end, kept);
  }
  UNROLLED for (int v = 0; v < VECTORS; v++) sums[v] = close_sums(sums[v], terms);
  UNROLLED for (int v = VECTORS - 1; v > 0; v--) {
    add_sums(how, &sums[v - (1 << (31 - __builtin_clz(v)))], &sums[v]);
  }
  UNROLLED for (int k = 0; k < how.sums; k++) {
    const wide *parts = sums[0].of[k];
    const wide sum = PARTS == 2 ? wide_sum(parts[0], parts[PARTS - 1]) : parts[0];
    record_sum(tile, k, row, 1, continues, wide_total(sum));
  }
  if (how.counts) {
    UNROLLED for (size_t distance = LANES / 2; distance > 0; distance /= 2) {
      tally += TRADE_LANES(vec, vu, tally, distance);
    }
    record_sum(tile, 1, row, 1, continues, widened(part_of(tally, 0)));
  }
}

INLINE void add_up(summation how, const lw_row_tile *tile, size_t n) {
  const size_t end = tile->rows * n;
  if (tile->by_columns || LANES == 1) {
    const size_t step = tile->by_columns ? tile->rows : 1, row_step = tile->by_columns ? 1 : n;
    for (size_t first = 0; first < n; first += BLOCK) {
      for (size_t row = 0; row < tile->rows; row += LANES) {
        add_up_across(how, tile, row, row * row_step + first * step, step,
                      at_most(n - first, BLOCK), end, tile->continues || first > 0);
      }
    }
    return;
  }
  for (size_t row = 0; row < tile->rows; row++) {
    for (size_t first = 0; first < n; first += BLOCK) {
      add_up_along(how, tile, row, row * n + first, row * n + at_most(first + BLOCK, n), end,
                   first > 0);
    }
  }
}

// ---- Results. `form` is a constant of the source's, and so is how many of weight and bias the
// tile has; a bias comes only with a weight. ----

INLINE vec result_along(int form, int affine, const lw_row_tile *tile, const char *x, size_t i,
                        size_t end, row_terms terms) {
  const vec weight = affine > 0 ? load_before(tile->weight, i, end) : splat(1);
  const vec bias = affine > 1 ? load_before(tile->bias, i, end) : splat(0);
  return result_of(form, load_before(x, i, end), terms, affine > 0 ? &weight : NULL,
                   affine > 1 ? &bias : NULL);
}

INLINE void write_results(int form, int affine, const lw_row_tile *tile, size_t n) {
  if (tile->by_columns) {
    for (size_t row = 0; row < tile->rows; row += LANES) {
      const row_terms terms = terms_from_row(tile, row);
      const size_t count = at_most(tile->rows - row, LANES);
      for (size_t i = 0, at = row; i < n; i++, at += tile->rows) {
        const vec weight = affine > 0 ? load_everywhere(tile->weight, i) : splat(1);
        const vec bias = affine > 1 ? load_everywhere(tile->bias, i) : splat(0);
        const vec y = result_of(form, load_before(tile->x, at, tile->rows * n), terms,
                                affine > 0 ? &weight : NULL, affine > 1 ? &bias : NULL);
        store_before(tile->y, at, at + count, y);
      }
    }
    return;
  }
  // The last vector overlaps the one before it, so it is read before anything is written.
  const size_t last = n > LANES ? n - LANES : 0;
  for (size_t row = 0; row < tile->rows; row++) {
    const row_terms terms = terms_of_row(tile, row);
    const char *x = tile->x + row * n * SIZE;
    char *y = tile->y + row * n * SIZE;
    const vec last_result = result_along(form, affine, tile, x, last, n, terms);
    _Pragma("GCC unroll 2") for (size_t i = 0; i < last; i += LANES) {
      store_whole(y, i, result_along(form, affine, tile, x, i, SIZE_MAX, terms));
    }
    store_before(y, last, n, last_result);
  }
}

// The tile is copied, so that no store can seem to change it.
#define ROW_STEP(name)                                         \
  INLINE void name##_on(const lw_row_tile *tile, size_t n);    \
  OUT_OF_LINE void name(const lw_row_tile *shared, size_t n) { \
    const lw_row_tile tile = *shared;                          \
    name##_on(&tile, n);                                       \
  }                                                            \
  INLINE void name##_on(const lw_row_tile *tile, size_t n)

#define ROW_KERNEL(name, form)                                                                     \
  static void SYMBOL(name)(size_t n, const lw_args *args) { take_step(form, args->output[0], n); } \
  REGISTER(name, GROUP, OUT(DTYPE))
