// Adding up rows, in the order that runtime/row_tile.h states.
#pragma once

#include "rows.h"

// What a source adds up. These are constants, so that each loop is compiled for its own.
typedef struct {
  int sums;      // 1 or 2
  bool keeps;    // stores what add_element returns
  bool counts;   // the second total is a count, which needs no wide numbers
  bool staged;   // begin_element has a loop of its own, since one long chain of steps would stall
  bool centres;  // for the source's own use
} summation;

typedef struct {
  wide of[2][PARTS];
} row_sums;

// Only the first `count` lanes are to be added. `source` has them too, if it is not NULL.
typedef struct {
  vec x;
  size_t count;
  const char *source;
} row_values;

// The source defines these, and the type begun_element before it includes this.
INLINE row_sums open_sums(row_terms terms);
INLINE begun_element begin_element(summation how, vec *tally, row_values values, row_terms terms);
INLINE vec add_element(summation how, row_sums *sums, begun_element begun, size_t count,
                       row_terms terms);
INLINE wide close_sum(int k, wide sum, row_terms terms);

INLINE void merge_sums(const lw_row_tile *tile) {
  for (size_t row = 0; row < tile->rows; row += WIDE_LANES) {
    for (int k = 0; k < 2; k++) {
      const wide next = load_sum((const double *)tile->x.first, tile->pitch, k, row, WIDE_LANES);
      record_sum(tile, k, row, WIDE_LANES, true, next);
    }
  }
}

// In the tree, from the last place to the second, each is added to this one.
INLINE size_t partner_of(unsigned place) { return place - (1u << (31 - __builtin_clz(place))); }

// ---- By columns. The sums are in memory, so that the inner loops run along the lines. ----

INLINE wide *sums_at(summation how, const lw_row_tile *tile, size_t place, size_t row) {
  wide *sums = (wide *)(tile->work + LW_MOST_TILE_ROWS * SIZE);  // the tallies come first
  return sums + (place * tile->pitch + row) / LANES * (how.sums * PARTS);
}
_Static_assert(LW_MOST_TILE_ROWS *(SIZE + GROUP * 2 * sizeof(wide) / WIDE_LANES) <=
                   LW_ROW_WORK_BYTES,
               "the sums must fit");

INLINE begun_element begin_in_line(summation how, const lw_row_tile *tile, const char *x,
                                   size_t row, bool is_first) {
  vec *tally = (vec *)(tile->work + row * SIZE);
  if (how.counts && is_first) *tally = splat(0);
  const row_values values = {load_before(x, row, tile->rows), LANES, NULL};
  return begin_element(how, tally, values, terms_from_row(tile, row));
}

INLINE void add_line(summation how, const lw_row_tile *tile, size_t i) {
  const char *x = line_of(tile->x, i);
  begun_element begun[LW_MOST_TILE_ROWS / LANES], *next = begun;
  for (size_t row = 0; how.staged && row < tile->rows; row += LANES) {
    *next++ = begin_in_line(how, tile, x, row, i == 0);
  }
  next = begun;
  wide *held = sums_at(how, tile, i % GROUP, 0);
  for (size_t row = 0; row < tile->rows; row += LANES, held += how.sums * PARTS) {
    prefetch(tile->upcoming[0] + (ptrdiff_t)i * tile->x.step, row);
    prefetch(tile->upcoming[1] + (ptrdiff_t)i * tile->y.step, row);
    const row_terms terms = terms_from_row(tile, row);
    row_sums sums = open_sums(terms);
    if (i >= GROUP) {
      UNROLLED for (int k = 0; k < how.sums * PARTS; k++) sums.of[k / PARTS][k % PARTS] = held[k];
    }
    const begun_element element = how.staged ? *next++ : begin_in_line(how, tile, x, row, i == 0);
    const vec kept = add_element(how, &sums, element, LANES, terms);
    if (how.keeps) store_before(line_of(tile->y, i), row, tile->rows, kept);
    UNROLLED for (int k = 0; k < how.sums * PARTS; k++) held[k] = sums.of[k / PARTS][k % PARTS];
  }
}

// Places with no element are left out of the tree, which changes no bit.
INLINE void add_up_by_columns(summation how, const lw_row_tile *tile, size_t n) {
  for (size_t i = 0; i < n; i++) add_line(how, tile, i);
  const size_t used = at_most(n, GROUP), vectors = (tile->rows + LANES - 1) / LANES;
  for (size_t place = 0; place < used; place++) {
    for (size_t row = 0; row < tile->rows; row += LANES) {
      wide *sums = sums_at(how, tile, place, row);
      UNROLLED for (int k = 0; k < how.sums * PARTS; k++) {
        sums[k] = close_sum(k / PARTS, sums[k], terms_from_row(tile, row));
      }
    }
  }
  for (size_t place = used - 1; place > 0; place--) {
    wide *to = sums_at(how, tile, partner_of(place), 0);
    const wide *from = sums_at(how, tile, place, 0);
    for (size_t v = 0; v < vectors; v++, to += how.sums * PARTS, from += how.sums * PARTS) {
      UNROLLED for (int k = 0; k < how.sums * PARTS; k++) to[k] = wide_sum(to[k], from[k]);
    }
  }
  for (size_t row = 0; row < tile->rows; row += LANES) {
    UNROLLED for (int part = 0; part < PARTS; part++) {
      const size_t first = row + part * WIDE_LANES;
      UNROLLED for (int k = 0; k < how.sums; k++) {
        const wide sum = sums_at(how, tile, 0, row)[k * PARTS + part];
        record_sum(tile, k, first, WIDE_LANES, tile->continues, sum);
      }
      if (!how.counts) continue;
      const wide tally = widened(part_of(load_whole(tile->work, row), part));
      record_sum(tile, 1, first, WIDE_LANES, tile->continues, tally);
    }
  }
}

// ---- Along rows ----

INLINE row_values whole_values(const char *x, size_t i) {
  return (row_values){load_whole(x, i), LANES, x + i * SIZE};
}

// A block of one row: the n elements from `index` on, of `end` in the tile. The last vector may
// reach into the next row, and spoil y there before it is written.
INLINE void add_up_along(summation how, const lw_row_tile *tile, size_t row, size_t index, size_t n,
                         size_t end, bool continues) {
  enum { VECTORS = GROUP / LANES };
  const char *x = tile->x.first + index * SIZE;
  char *y = tile->y.first + index * SIZE;
  const row_terms terms = terms_of_row(tile, row);
  begun_element begun[BLOCK / LANES], *next = begun;
  vec tally = {0};
  size_t i = 0;
  if (how.staged) {
    _Pragma("GCC unroll 4") for (; i < n - n % LANES; i += LANES) {
      *next++ = begin_element(how, &tally, whole_values(x, i), terms);
    }
    if (i < n) {
      const row_values last = {load_before(x, i, end - index), n - i, NULL};
      *next = begin_element(how, &tally, last, terms);
    }
    next = begun;
  }
  row_sums sums[VECTORS];
  UNROLLED for (int v = 0; v < VECTORS; v++) sums[v] = open_sums(terms);
  for (i = 0; i < n - n % GROUP; i += GROUP) {
    // Quick sums leave the next values to the loop of the results, which evens out the traffic.
    UNROLLED for (int k = !how.staged; k < 2; k++) prefetch(tile->upcoming[k], index + i);
    UNROLLED for (int v = 0; v < VECTORS; v++) {
      const size_t at = i + v * LANES;
      const begun_element element =
          how.staged ? *next++ : begin_element(how, &tally, whole_values(x, at), terms);
      const vec kept = add_element(how, &sums[v], element, LANES, terms);
      if (how.keeps) store_whole(y, at, kept);
    }
  }
  UNROLLED for (int v = 0; v < VECTORS; v++, i += LANES) {
    if (i >= n) break;
    const begun_element element =
        how.staged
            ? *next++
            : begin_element(how, &tally, (row_values){load_before(x, i, end - index), n - i, NULL},
                            terms);
    const vec kept = add_element(how, &sums[v], element, n - i, terms);
    if (how.keeps) store_before(y, i, end - index, kept);
  }
  UNROLLED for (int k = 0; k < how.sums; k++) {
    wide tree[VECTORS * PARTS];
    UNROLLED for (int w = 0; w < VECTORS * PARTS; w++) {
      tree[w] = close_sum(k, sums[w / PARTS].of[k][w % PARTS], terms);
    }
    UNROLLED for (int w = VECTORS * PARTS - 1; w > 0; w--) {
      tree[partner_of(w)] = wide_sum(tree[partner_of(w)], tree[w]);
    }
    record_sum(tile, k, row, 1, continues, wide_total(tree[0]));
  }
  if (how.counts) {
    EACH_DISTANCE(distance, LANES) { tally += TRADE_LANES(vec, vu, tally, distance); }
    record_sum(tile, 1, row, 1, continues, widened(part_of(tally, 0)));
  }
}

// With one lane, each block of a row is taken as a column, which spares a second loop.
INLINE void add_up_singly(summation how, const lw_row_tile *tile, size_t n) {
  for (size_t row = 0; row < (tile->by_columns ? 1 : tile->rows); row++) {
    for (size_t first = 0; first < n; first += BLOCK) {
      lw_row_tile column = *tile;
      column.x.first += (row * n + first) * SIZE;
      column.y.first += (row * n + first) * SIZE;
      column.rows = tile->by_columns ? tile->rows : 1;
      column.continues |= first > 0;
      column.totals += row;
      column.terms += row * SIZE;
      add_up_by_columns(how, &column, at_most(n - first, BLOCK));
    }
  }
}

INLINE void add_up(summation how, const lw_row_tile *tile, size_t n) {
  if (LANES == 1) return add_up_singly(how, tile, n);
  if (tile->by_columns) return add_up_by_columns(how, tile, n);
  for (size_t row = 0; row < tile->rows; row++) {
    for (size_t first = 0; first < n; first += BLOCK) {
      add_up_along(how, tile, row, row * n + first, at_most(n - first, BLOCK), tile->rows * n,
                   first > 0);
    }
  }
}
