// The sums of float32 elements and of their squares, in one pass and in plain float64. They settle
// a variance that is not far below the mean's square. A total has the first in `high`, the second
// in `low`, and in `error` the most additions that any element has gone through.
// dtypes: f32
#include "wide.h"

INLINE void add(vf64 x, vf64 *sum, vf64 *squares) {
  *sum += x;
  *squares = plus_product(*squares, x, x);
}

INLINE void add_strips(strips s, bool along, vf64 *sums, vf64 *squares) {
  EACH(w, WIDE_RUN) sums[w] = squares[w] = (vf64){0};
  EACH_STRIP(at, s) {
    if (!along) prefetch_beyond(at);
    EACH(w, WIDE_RUN) add(load_wide(at, w), &sums[w], &squares[w]);
  }
}

INLINE total joined(total a, total b) {
  return (total){a.high + b.high, a.low + b.low, v_greater(a.error, b.error) + 1};
}

KERNEL_ON(const lw_block, moments_columns, STRIP) {
  const lw_block block = *given;
  for (size_t column = 0; column < n; column += STRIP) {
    vf64 sums[WIDE_RUN], squares[WIDE_RUN];
    add_strips(strips_down(&block, column), false, sums, squares);
    EACH(w, WIDE_RUN) {
      const size_t i = block.index + column + w * WIDE_LANES;
      const total t = {sums[w], squares[w], v_splat(vf64, (double)(int)block.rows)};
      store_total(block.totals, i, block.is_first ? t : joined(load_total(block.totals, i), t));
    }
  }
}

OUT_OF_LINE void add_batches(const lw_block *given, size_t n) {
  const lw_block block = *given;
  const vf64 additions = v_splat(vf64, (double)(int)(PARTS * vectors_before_last(n) + LANES));
  for (size_t row = 0; row < block.rows; row += BATCH) {
    const batch b = batch_of(block.first, block.step, block.rows, row);
    vf64 sums[BATCH], squares[BATCH];
    EACH(r, BATCH) sums[r] = squares[r] = (vf64){0};
    EACH_WIDE(b, n, false, r, x, add(x, &sums[r], &squares[r]));
    total t = {ACROSS_BATCH(PLUS, sums), ACROSS_BATCH(PLUS, squares), additions};
    if (!block.is_first) t = joined(load_total(block.totals, block.index + row), t);
    store_some(block.totals, block.index + row, b.count, t);
  }
}

KERNEL_ON(const lw_block, moments_rows, STRIP) {
  if (is_batched(given, n)) return add_batches(given, n);
  const lw_block block = *given;
  lw_totals *to = block.totals;
  for (size_t row = 0; row < block.rows; row++) {
    const size_t i = block.index + row;
    for (size_t done = 0; done < n; done += ROW_BLOCK) {
      const char *first = block.first + (ptrdiff_t)row * block.step + done * ELEMENT_SIZE;
      vec last[RUN];
      vf64 sums[WIDE_RUN], squares[WIDE_RUN];
      const strips s = strips_along(first, at_most(n - done, ROW_BLOCK), splat(0), last);
      add_strips(s, true, sums, squares);
      EACH(w, WIDE_RUN - 1) sums[0] += sums[w + 1], squares[0] += squares[w + 1];
      const double sum = ACROSS(PLUS, sums[0]), square = ACROSS(PLUS, squares[0]);
      total t = {{sum}, {square}, {(int)s.count + 1 + WIDE_RUN + WIDE_LANES}};
      if (done > 0 || !block.is_first) {
        t = joined((total){{to->high[i]}, {to->low[i]}, {to->error[i]}}, t);
      }
      to->high[i] = t.high[0], to->low[i] = t.low[0], to->error[i] = t.error[0];
    }
  }
}

KERNEL_ON(const lw_merge, moments_merge, WIDE_LANES) {
  const lw_merge merge = *given;
  for (size_t i = 0; i < n; i += WIDE_LANES) {
    const total added = load_total(merge.from, merge.offset + i);
    store_total(merge.into, i, merge.is_first ? added : joined(load_total(merge.into, i), added));
  }
}
