// The least element, and where it first is. Flipping bits makes that the greatest, and makes
// unsigned integers signed. NaN is below everything. -0 is below +0, but not for a position.
// dtypes: i8 i16 i32 i64 f32 f64
#include "kernels/loop.h"

enum { RUN = UNROLL(LANE_BITS >= 32 ? 4 : 2) };
#include "batches.h"

#if LW_IS_FLOAT(DTYPE)
#define WORST splat(__builtin_inf())
#else
#define WORST splat(INT64_MAX >> (64 - LANE_BITS))
#endif

// It stays in the first-level cache, in case it must be searched.
enum { ROW_BLOCK = 8192 / ELEMENT_SIZE };

INLINE vec flipped(vec x, vu flip) { return (vec)((vu)x ^ flip); }

INLINE vu flip_of(const lw_block_options *options, int side) {
  const vu opposite = LW_IS_FLOAT(DTYPE) ? ~(~(vu){0} >> 1) : ~(vu){0};
  return (vu)splat_index(options->flip) ^ (side ? opposite : (vu){0});
}

INLINE mask is_nan(vec x) { return v_ne(x, x); }
INLINE mask precedes(vec a, vec b) { return v_lt(a, b) | (is_nan(a) & v_eq(b, b)); }
INLINE mask matches(vec x, vec least) { return v_eq(x, least) | (is_nan(x) & is_nan(least)); }

// What a total holds: the element itself, and for any NaN the same one.
INLINE vec as_element(vec least, vu flip) {
#if LW_IS_FLOAT(DTYPE)
  return v_select(is_nan(least), splat(__builtin_nan("")), flipped(least, flip));
#else
  return flipped(least, flip);
#endif
}

INLINE void least_of_strips(strips s, bool along, vu flip, vec *least) {
  EACH(v, RUN) least[v] = WORST;
  EACH_STRIP(at, s) {
    if (!along) prefetch_beyond(at);
    EACH(v, RUN) least[v] = v_minimum(least[v], flipped(load(at, v), flip));
  }
}

// `found` has a row for each column, or -1 if the block had only skipped elements there.
INLINE void keep_positions(const lw_block *block, size_t column, vi found, mask is_better) {
  int64_t *positions = block->totals->position + block->index + column;
  const int64_t first = block->position, step = block->position_step;
#if LANE_BITS == 64
  const vi before = block->is_first ? splat_index(-1) : v_load(vi, positions, sizeof(vi));
  const mask takes = (is_better | v_lt(before, 0)) & v_ge(found, 0);
  v_store(positions, v_select(takes, first + (step == 1 ? found : found * step), before),
          sizeof(vi));
#else
  __typeof__(found[0]) rows[LANES], better[LANES];
  v_store(rows, found, sizeof found);
  v_store(better, v_from_mask(is_better), sizeof found);
  if (block->is_first) {
    for (size_t k = 0; k < LANES; k++) positions[k] = rows[k] < 0 ? -1 : first + rows[k] * step;
    return;
  }
  for (size_t k = 0; k < LANES; k++) {
    const int64_t takes = (better[k] | positions[k] >> 63) & ~((int64_t)rows[k] >> 63);
    positions[k] ^= (positions[k] ^ (first + rows[k] * step)) & takes;
  }
#endif
}

// For one strip of columns. A column that has had only skipped elements has WORST and no position.
INLINE void locate_down(const lw_block *block, size_t column, const vec *least, const vec *before,
                        vu flip) {
  mask may_move = {0}, has_nan = {0};
  EACH(v, RUN) {
    may_move |= precedes(least[v], before[v]) | v_eq(before[v], WORST);
    has_nan |= is_nan(least[v]);
  }
  if (!v_any(may_move)) return;
  const bool finds_nan = v_any(has_nan);
  vec wanted[RUN];
  vi found[RUN], row = splat_index(block->rows);
  EACH(v, RUN) wanted[v] = flipped(least[v], flip), found[v] = splat_index(-1);
  for (ptrdiff_t k = block->rows - 1; k >= 0; k--) {
    const char *at = block->original + k * block->original_step + column * ELEMENT_SIZE;
    row -= 1;
    if (UNLIKELY(finds_nan)) {
      EACH(v, RUN) found[v] = v_select(matches(load(at, v), wanted[v]), row, found[v]);
    } else {
      EACH(v, RUN) found[v] = v_select(v_eq(load(at, v), wanted[v]), row, found[v]);
    }
  }
  EACH(v, RUN) keep_positions(block, column + v * LANES, found[v], precedes(least[v], before[v]));
}

KERNEL_ON(const lw_block, least_columns, STRIP) {
  const lw_block block = *given;
  const vu flip = flip_of(block.options, block.side);
  const bool locates = block.options->locates;
  for (size_t column = 0; column < n; column += STRIP) {
    char *totals = block.totals->extreme[block.side] + (block.index + column) * ELEMENT_SIZE;
    vec least[RUN], before[RUN];
    least_of_strips(strips_down(&block, column), false, flip, least);
    EACH(v, RUN) {
      before[v] = block.is_first ? WORST : flipped(load(totals, v), flip);
      store(totals, v, as_element(v_minimum(least[v], before[v]), flip));
    }
    if (locates) locate_down(&block, column, least, before, flip);
  }
}

// The first index at which the row has the element, or -1.
INLINE ptrdiff_t search(const char *row, size_t n, vec wanted) {
  size_t next = 0;
  for (const bool is_number = !v_any(is_nan(wanted)); is_number && next + STRIP < n;
       next += STRIP) {
    mask is_found = {0};
    EACH(v, RUN) is_found |= v_eq(load(row + next * ELEMENT_SIZE, v), wanted);
    if (v_any(is_found)) break;
  }
  for (; next < n; next += LANES) {
    const size_t start = next + LANES <= n ? next : n > LANES ? n - LANES : 0;
    const char *from = row + start * ELEMENT_SIZE;
    const mask is_found =
        matches(n >= LANES ? load(from, 0) : v_load(vec, from, n * ELEMENT_SIZE), wanted);
    if (!v_any(is_found)) continue;
    const vi lanes = v_select(is_found, lane_numbers(), splat_index(LANES));
    const size_t index = start + ACROSS(v_lesser, lanes);
    return index < n ? (ptrdiff_t)index : -1;
  }
  return -1;
}

INLINE vec load_one(const char *totals, size_t i) {
  lw_scalar value;
  memcpy(&value, totals + i * ELEMENT_SIZE, ELEMENT_SIZE);
  return splat_scalar(value);
}

INLINE void store_one(char *totals, size_t i, vec x) {
  const lane value = x[0];
  memcpy(totals + i * ELEMENT_SIZE, &value, ELEMENT_SIZE);
}

INLINE void locate_along(const lw_block *block, size_t row, size_t start, size_t n, vec wanted) {
  const char *first = block->original + (ptrdiff_t)row * block->original_step;
  const ptrdiff_t found =
      search(first + start * ELEMENT_SIZE, at_most(n - start, ROW_BLOCK), wanted);
  if (found >= 0) block->totals->position[block->index + row] = block->position + start + found;
}

OUT_OF_LINE void take_rows(const lw_block *block, size_t row, size_t end, size_t n) {
  const vu flip = flip_of(block->options, block->side);
  const bool locates = block->options->locates;
  char *totals = block->totals->extreme[block->side];
  for (; row < end; row++) {
    const size_t i = block->index + row;
    vec best = block->is_first ? WORST : flipped(load_one(totals, i), flip);
    int64_t *position = &block->totals->position[i];
    if (locates && block->is_first) *position = -1;
    size_t best_start = n;
    for (size_t done = 0; done < n; done += ROW_BLOCK) {
      const char *first = block->first + (ptrdiff_t)row * block->step + done * ELEMENT_SIZE;
      vec last[RUN], lanes[RUN];
      const strips s =
          strips_along(first, at_most(n - done, ROW_BLOCK), flipped(WORST, flip), last);
      least_of_strips(s, true, flip, lanes);
      EACH(v, RUN - 1) lanes[0] = v_minimum(lanes[0], lanes[v + 1]);
      const lane least_lane = ACROSS(v_minimum, lanes[0]);
      const vec least = splat(least_lane);
      if (locates && v_any(precedes(least, best))) {
        best_start = done;
      } else if (locates && *position < 0 && best_start == n) {
        locate_along(block, row, done, n, flipped(WORST, flip));
      }
      best = v_minimum(best, least);
    }
    if (best_start < n) locate_along(block, row, best_start, n, flipped(best, flip));
    store_one(totals, i, as_element(best, flip));
  }
}

#if LANE_BITS >= 32 && defined(VECTOR_BYTES)

// False if a row lacks its element, which is then a NaN or was skipped.
INLINE bool locate_in_batch(const lw_block *block, size_t row, size_t n, vec elements) {
  const batch b = batch_of(block->original, block->original_step, block->rows, row);
  lane wanted[LANES];
  store(wanted, 0, elements);
  vec last[BATCH];
  vi found[BATCH], places = lane_numbers() + splat_index(start_of_last(n));
  const mask is_in_row = v_lt(places, splat_index(n));
  load_last(&b, n, WORST, last);
  const mask is_new = is_in_row & v_ge(places, splat_index(vectors_before_last(n) * LANES));
  places = v_select(is_new, places, splat_index(n));
  EACH(r, BATCH) found[r] = v_select(v_eq(last[r], splat(wanted[r])), places, splat_index(n));
  for (size_t v = vectors_before_last(n); v-- > 0;) {
    places = lane_numbers() + splat_index(v * LANES);
    EACH(r, BATCH)
    found[r] = v_select(v_eq(load(b.rows[r], v), splat(wanted[r])), places, found[r]);
  }
  const vi first = ACROSS_BATCH(v_lesser, found);
  if (v_any(v_eq(first, splat_index(n)))) return false;
#if LANE_BITS == 32
  const vi64 positions = v_widen_lo(first) + block->position;
#else
  const vi64 positions = first + block->position;
#endif
  v_store(block->totals->position + block->index + row, positions, b.count * sizeof(int64_t));
  return true;
}

OUT_OF_LINE void take_batches(const lw_block *given, size_t n) {
  const lw_block block = *given;
  const vu flip = flip_of(block.options, block.side);
  for (size_t row = 0; row < block.rows; row += BATCH) {
    const batch b = batch_of(block.first, block.step, block.rows, row);
    vec lanes[BATCH];
    load_last(&b, n, flipped(WORST, flip), lanes);
    EACH(r, BATCH) lanes[r] = flipped(lanes[r], flip);
    for (size_t v = 0; v < vectors_before_last(n); v++) {
      EACH(r, BATCH) {
        prefetch_next_batch(&b, r, v);
        lanes[r] = v_minimum(lanes[r], flipped(load(b.rows[r], v), flip));
      }
    }
    vec least = ACROSS_BATCH(v_minimum, lanes);
    if (block.options->locates && !locate_in_batch(&block, row, n, flipped(least, flip))) {
      take_rows(given, row, row + b.count, n);
      continue;
    }
    char *totals = block.totals->extreme[block.side] + (block.index + row) * ELEMENT_SIZE;
    if (!block.is_first) least = v_minimum(least, flipped(load(totals, 0), flip));
    v_store(totals, as_element(least, flip), b.count * ELEMENT_SIZE);
  }
}

#endif

KERNEL_ON(const lw_block, least_rows, STRIP) {
#if LANE_BITS >= 32 && defined(VECTOR_BYTES)
  if (is_batched(given, n) && (given->is_first || !given->options->locates)) {
    return take_batches(given, n);
  }
#endif
  take_rows(given, 0, given->rows, n);
}

KERNEL_ON(const lw_merge, least_merge, LANES) {
  const lw_merge merge = *given;
  const vu flip = flip_of(merge.options, merge.side);
  char *into = merge.into->extreme[merge.side];
  const char *from = merge.from->extreme[merge.side] + merge.offset * ELEMENT_SIZE;
  for (size_t i = 0; merge.options->locates && i < n; i++) {
    const vec ours = flipped(load_one(into, i), flip), theirs = flipped(load_one(from, i), flip);
    int64_t *position = &merge.into->position[i], other = merge.from->position[merge.offset + i];
    if (other >= 0) other += merge.position;
    if (merge.is_first || *position < 0 || v_any(precedes(theirs, ours)) ||
        (other >= 0 && other < *position && !v_any(precedes(ours, theirs)))) {
      *position = other;
    }
  }
  for (size_t v = 0; v * LANES < n; v++) {
    const vec before = merge.is_first ? WORST : flipped(load(into, v), flip);
    store(into, v, as_element(v_minimum(before, flipped(load(from, v), flip)), flip));
  }
}
