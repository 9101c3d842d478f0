// What the kernels of softmax and the norms share; runtime/row_tile.h says how they are called.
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

INLINE char *line_of(lw_row_part part, size_t i) { return part.first + (ptrdiff_t)i * part.step; }
INLINE void prefetch(const char *array, size_t index) {
  __builtin_prefetch(array + index * SIZE, 0, 2);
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
