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

enum { VECTORS = GROUP / LANES, MOST_WAYS = 2 };

// So many blocks are added side by side. With one vector of sums, each addition waits for the last.
INLINE int ways_of(summation how) { return VECTORS == 1 && !how.staged ? MOST_WAYS : 1; }
INLINE int totals_of(summation how) { return how.sums + how.counts; }

// A block of one row, from element `index` on, of `end` in the tile.
typedef struct {
  size_t row, index, end;
  wide *lanes;  // gets each total before its lanes are added, WIDE_LANES apart
} row_block;

// The first of two stages. Returns the end of what it has begun.
INLINE begun_element *begin_block(summation how, const lw_row_tile *tile, row_block block, size_t n,
                                  begun_element *next) {
  const row_terms terms = terms_of_row(tile, block.row);
  const char *x = tile->x.first;
  vec tally = {0};
  size_t at = block.index;
  _Pragma("GCC unroll 2") for (; at + LANES <= block.index + n; at += LANES) {
    *next++ = begin_element(how, &tally, whole_values(x, at), terms);
  }
  if (n % LANES > 0) {
    const row_values last = {load_before(x, at, block.end), n % LANES, NULL};
    *next++ = begin_element(how, &tally, last, terms);
  }
  if (PARTS > 1) tally += TRADE_LANES(vec, vu, tally, LANES / 2);
  if (how.counts) block.lanes[WIDE_LANES] = widened(part_of(tally, 0));
  return next;
}

#define EACH_WAY(way) UNROLLED for (int way = 0; way < ways_of(how); way++)

// Blocks of n elements. The last vector may reach into the next row, and spoil y there before it is
// written.
INLINE void add_up_along(summation how, const lw_row_tile *tile, const row_block *blocks, size_t n,
                         const begun_element *next) {
  const size_t end = blocks[0].end;
  const char *x = tile->x.first;
  char *y = tile->y.first;
  row_terms terms[MOST_WAYS];
  EACH_WAY(way) terms[way] = terms_of_row(tile, blocks[way].row);
  vec tally = {0};
  size_t i;
  row_sums sums[MOST_WAYS][VECTORS];
  EACH_WAY(way) UNROLLED for (int v = 0; v < VECTORS; v++) sums[way][v] = open_sums(terms[way]);
  for (i = 0; i < n - n % GROUP; i += GROUP) {
    EACH_WAY(way) {
      const size_t index = blocks[way].index + i;
      // Quick sums leave the next values to the loop of the results, which evens out the traffic.
      UNROLLED for (int k = !how.staged; k < 2; k++) prefetch(tile->upcoming[k], index);
      UNROLLED for (int v = 0; v < VECTORS; v++) {
        const size_t at = index + v * LANES;
        const begun_element element =
            how.staged ? *next++ : begin_element(how, &tally, whole_values(x, at), terms[way]);
        const vec kept = add_element(how, &sums[way][v], element, LANES, terms[way]);
        if (how.keeps) store_whole(y, at, kept);
      }
    }
  }
  UNROLLED for (int v = 0; v < VECTORS; v++, i += LANES) {
    if (i >= n) break;
    EACH_WAY(way) {
      const size_t at = blocks[way].index + i;
      const begun_element element =
          how.staged
              ? *next++
              : begin_element(how, &tally, (row_values){load_before(x, at, end), n - i, NULL},
                              terms[way]);
      const vec kept = add_element(how, &sums[way][v], element, n - i, terms[way]);
      if (how.keeps) store_before(y, at, end, kept);
    }
  }
  EACH_WAY(way) UNROLLED for (int k = 0; k < how.sums; k++) {
    wide tree[VECTORS * PARTS];
    UNROLLED for (int w = 0; w < VECTORS * PARTS; w++) {
      tree[w] = close_sum(k, sums[way][w / PARTS].of[k][w % PARTS], terms[way]);
    }
    UNROLLED for (int w = VECTORS * PARTS - 1; w > 0; w--) {
      tree[partner_of(w)] = wide_sum(tree[partner_of(w)], tree[w]);
    }
    blocks[way].lanes[k * WIDE_LANES] = tree[0];
  }
}

// Rows of at most a block, up to WIDE_LANES at a time, so that their chains of steps overlap and
// their lanes are added together.
_Static_assert(WIDE_LANES *BLOCK / LANES * sizeof(begun_element) <= LW_ROW_WORK_BYTES,
               "the first stage must fit");
INLINE void add_up_short_rows(summation how, const lw_row_tile *tile, size_t n) {
  wide lanes[2 * WIDE_LANES];
  begun_element *begun = (begun_element *)tile->work, *next = begun;
  const size_t end = tile->rows * n, vectors = (n + LANES - 1) / LANES;
  for (size_t first = 0; first < tile->rows; first += WIDE_LANES, next = begun) {
    const size_t count = at_most(tile->rows - first, WIDE_LANES);
    for (size_t k = 0; how.staged && k < count; k++) {
      next =
          begin_block(how, tile, (row_block){first + k, (first + k) * n, end, &lanes[k]}, n, next);
    }
    for (size_t k = 0; k < count; k += ways_of(how)) {
      row_block blocks[MOST_WAYS];
      EACH_WAY(way) {
        const size_t place = at_most(k + way, count - 1);
        blocks[way] = (row_block){first + place, (first + place) * n, end, &lanes[place]};
      }
      add_up_along(how, tile, blocks, n, begun + k * vectors);
    }
    UNROLLED for (int k = 0; k < totals_of(how); k++) {
      wide each[WIDE_LANES];
      UNROLLED for (size_t r = 0; r < WIDE_LANES; r++) each[r] =
          lanes[k * WIDE_LANES + (r < count ? r : 0)];
      record_sum(tile, k, first, WIDE_LANES, false, wide_totals(each));
    }
  }
}

// Two rows side by side, or else two whole blocks. A block that has no partner is its own.
INLINE void add_up_long_rows(summation how, const lw_row_tile *tile, size_t n) {
  wide lanes[2 * WIDE_LANES];
  begun_element *begun = (begun_element *)tile->work;
  const size_t end = tile->rows * n;
  for (size_t row = 0; row < tile->rows; row += ways_of(how)) {
    const bool pairs_rows = ways_of(how) > 1 && row + 1 < tile->rows;
    for (size_t first = 0; first < n;) {
      const bool pairs_blocks = ways_of(how) > 1 && !pairs_rows && first + 2 * BLOCK <= n;
      const size_t index = row * n + first, apart = pairs_rows ? n : pairs_blocks ? BLOCK : 0;
      const row_block blocks[MOST_WAYS] = {{row, index, end, &lanes[0]},
                                           {row + pairs_rows, index + apart, end, &lanes[1]}};
      const size_t count = at_most(n - first, BLOCK);
      if (how.staged) begin_block(how, tile, blocks[0], count, begun);
      add_up_along(how, tile, blocks, count, begun);
      EACH_WAY(way) UNROLLED for (int k = 0; k < totals_of(how); k++) {
        if (way > 0 && apart == 0) break;
        const bool continues = first > 0 || (way > 0 && pairs_blocks);
        record_sum(tile, k, blocks[way].row, 1, continues, wide_total(lanes[k * WIDE_LANES + way]));
      }
      first += pairs_blocks ? 2 * BLOCK : BLOCK;
    }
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
  if (n <= BLOCK && tile->rows > 2) return add_up_short_rows(how, tile, n);
  add_up_long_rows(how, tile, n);
}
