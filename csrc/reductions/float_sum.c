// Sums of floats, in any order, with a bound on their error that is usually 0. These are
// the ways for the blocks that watched_sum.h cannot do.
//
// The elements of a block are multiples of the last bit of the least of them, and their sum is at
// most their count times the greatest. So the ratio of those two magnitudes tells whether a sum
// has lost anything. float32 is first simply added in float64. If that may lose bits, and always
// for float64, each element is split at one bit position for the whole block: the upper parts add
// up exactly, and the lower ones do unless the ratio is beyond 2^30 or so.
// dtypes: f32 f64
#include "watched_sum.h"

enum {
  PRECISION = DTYPE == LW_F32 ? 24 : 53,
  // Sums of so few elements often lie next to a tie, where a bound would not settle them.
  FEW_ROWS = 16,
};

// Of the magnitudes that are neither 0 nor NaN. `least` may be one ULP too small.
typedef struct {
  vec greatest[RUN], least[RUN];
} range;

INLINE double power_of_two(int exponent) {
  return ((lw_scalar){.u64 = (uint64_t)(exponent + 1023) << 52}).f64;
}

INLINE int log2_above(size_t count) { return 63 - __builtin_clzll(2 * count - 1); }

// Also adds float32 up. Along a row, every lane gets the range of all.
INLINE range range_of(strips s, bool along, vf64 *sums) {
  range r;
  EACH(v, RUN) r.greatest[v] = splat(0), r.least[v] = splat(__builtin_inf());
  EACH(w, WIDE_RUN) sums[w] = (vf64){0};
  EACH_STRIP(at, s) {
    if (!along) prefetch_beyond(at);
    EACH(v, RUN) {
      const vec size = v_abs(load(at, v));
      r.greatest[v] = v_greater(size, r.greatest[v]);
      r.least[v] = v_lesser((vec)(v_bits(size) - 1), r.least[v]);  // 0 becomes a NaN
    }
    vf64 x[WIDE_RUN];
    load_strip(s, at, x);
    if (DTYPE == LW_F32) EACH(w, WIDE_RUN) sums[w] += x[w];
  }
  if (!along) return r;
  EACH(v, RUN - 1) {
    r.greatest[0] = v_greater(r.greatest[0], r.greatest[v + 1]);
    r.least[0] = v_lesser(r.least[0], r.least[v + 1]);
  }
  const lane greatest = ACROSS(v_greater, r.greatest[0]), least = ACROSS(v_lesser, r.least[0]);
  EACH(v, RUN) r.greatest[v] = splat(greatest), r.least[v] = splat(least);
  return r;
}

// These three do float64 vector `w` of the strips.
INLINE vf64 load_one(const strips *s, const char *at, size_t w) {
  return s->zeroes_nan ? nan_as_zero(load_wide(at, w)) : load_wide(at, w);
}

// Of up to FEW_ROWS strips. While the sum has cancelled down to its error, a sweep of exact
// additions lets the greatest terms cancel first.
OUT_OF_LINE void add_one_by_one(const strips *s, size_t w, total *sum) {
  vf64 terms[FEW_ROWS];
  const size_t n = s->count;
  for (size_t k = 0; k < n; k++) terms[k] = load_one(s, s->first + (ptrdiff_t)k * s->step, w);
  for (size_t sweeps = 0;; sweeps++) {
    total t = {terms[n - 1], {0}, {0}};
    for (size_t k = n - 1; k-- > 0;) t = plus(t, terms[k]);
    *sum = t;
    if (sweeps == n || !v_any(v_gt(t.error * 0x1p64, v_abs(t.high + t.low)))) return;
    for (size_t k = 1; k < n; k++) terms[k] = two_sum(terms[k], terms[k - 1], &terms[k - 1]);
  }
}

// Infinities and NaNs decide a sum. Huge numbers alone leave it unknown.
OUT_OF_LINE void give_up_on_huge(const strips *s, size_t w, mask64 is_huge, total *sum) {
  vf64 special = {0};
  EACH_STRIP(at, *s) {
    const vf64 x = load_one(s, at, w);
    special += v_select(v_lt(v_abs(x), __builtin_inf()), 0, x);
  }
  sum->high = v_select(is_huge, special, sum->high);
  sum->low = v_select(is_huge, 0, sum->low);
  sum->error = v_select(is_huge, __builtin_inf(), sum->error);
}

// Up to 2^bits elements go into one total. Its `high` starts at an offset so great that it keeps
// its exponent, and so takes exactly the bits above its last.
INLINE vf64 offset_for(vf64 greatest, int bits) {
  return power_below(v_greater(greatest, 0x1p-1022)) * (1.5 * power_of_two(bits + 2));
}

INLINE void add_apart(vf64 x, vf64 *high, vf64 *low) {
  const vf64 sum = *high + x;
  *low += minus_aside(x, minus_aside(sum, *high));
  *high = sum;
}

INLINE mask64 may_lose_bits(vf64 greatest, vf64 least, int bits) {
  return v_gt(greatest, least * power_of_two(105 - PRECISION - 2 * bits));
}

INLINE vf64 split_error(mask64 is_inexact, vf64 greatest, int bits) {
  return v_select(is_inexact, power_below(greatest), 0) * power_of_two(3 * bits - 104);
}

INLINE void add_split(strips s, bool along, const range *r, int bits, double limit, total *sums) {
  vf64 high[WIDE_RUN], low[WIDE_RUN], offset[WIDE_RUN];
  EACH(w, WIDE_RUN) {
    high[w] = offset[w] = offset_for(widened(r->greatest, w), bits);
    low[w] = (vf64){0};
  }
  EACH_STRIP(at, s) {
    vf64 x[WIDE_RUN];
    load_strip(s, at, x);
    EACH(w, WIDE_RUN) {
      if (along && w * WIDE_LANES % 8 == 0) {
        __builtin_prefetch(at + (ROW_BLOCK + w * WIDE_LANES) * ELEMENT_SIZE);
      }
      add_apart(x[w], &high[w], &low[w]);
    }
  }
  mask64 is_inexact[WIDE_RUN], is_huge[WIDE_RUN], is_rare = {0};
  EACH(w, WIDE_RUN) {
    const vf64 greatest = widened(r->greatest, w);
    is_inexact[w] = may_lose_bits(greatest, widened(r->least, w), bits);
    is_huge[w] = v_gt(greatest, limit);
    is_rare |= is_inexact[w] | is_huge[w];
    sums[w] = (total){high[w] - offset[w], low[w], {0}};
  }
  if (!UNLIKELY(v_any(is_rare))) return;
  const strips copy = s;
  EACH(w, WIDE_RUN) {
    total sum = sums[w];
    sum.error = split_error(is_inexact[w], widened(r->greatest, w), bits);
    if (!along && s.count <= FEW_ROWS && v_any(is_inexact[w])) add_one_by_one(&copy, w, &sum);
    if (v_any(is_huge[w])) give_up_on_huge(&copy, w, is_huge[w], &sum);
    sums[w] = sum;
  }
}

OUT_OF_LINE void add_split_apart(const strips *s, bool along, const range *r, int bits,
                                 double limit, total *sums) {
  add_split(*s, along, r, bits, limit, sums);
}

// Along a row, the lanes of `high` and of `low` may simply be added, and each has the whole error.
// Returns whether there is nothing but `high`.
INLINE bool add_strips(strips s, bool along, int bits, double limit, total *sums) {
  vf64 plain[WIDE_RUN];
  const range r = range_of(s, along, plain);
  if (DTYPE == LW_F64) {
    add_split(s, along, &r, bits, limit, sums);
    return false;
  }
  mask is_inexact = {0};
  EACH(v, RUN) {
    is_inexact |= v_gt(r.greatest[v], r.least[v] * (lane)(1 << (53 - 24 - bits))) &
                  v_lt(r.greatest[v], splat(__builtin_inf()));
  }
  EACH(w, WIDE_RUN) sums[w] = (total){plain[w], {0}, {0}};
  if (!UNLIKELY(v_any(is_inexact))) return true;
  // The copies let the usual path stay in registers.
  const strips s_copy = s;
  const range r_copy = r;
  total split[WIDE_RUN];
  add_split_apart(&s_copy, along, &r_copy, bits, limit, split);
  EACH(w, WIDE_RUN) sums[w] = split[w];
  return false;
}

OUT_OF_LINE void add_columns(const lw_block *given, size_t first, size_t n) {
  const lw_block block = *given;
  const int bits = log2_above(block.rows);
  const double limit = block.options->limit;
  for (size_t column = first; column < first + n; column += STRIP) {
    total sums[WIDE_RUN];
    const bool is_plain = add_strips(strips_down(&block, column), false, bits, limit, sums);
    const size_t index = block.index + column;
    if (block.is_first) {
      EACH(w, WIDE_RUN) store_total(block.totals, index + w * WIDE_LANES, sums[w]);
      continue;
    }
    EACH(w, WIDE_RUN) {
      const total before = load_total(block.totals, index + w * WIDE_LANES);
      store_total(block.totals, index + w * WIDE_LANES,
                  is_plain ? plus(before, sums[w].high) : merged(before, sums[w]));
    }
  }
}

// A pass that is for results at once has no other way.
INLINE bool gives_up(const lw_block *block) {
  if (block->options->results) block->backoff->has_given_up = true;
  return block->options->results;
}

KERNEL_ON(const lw_block, sum_columns, STRIP) {
  for (size_t first = 0; first < n; first += MOST_WATCHED) {
    const size_t count = at_most(n - first, MOST_WATCHED);
    if (try_columns(given, first, count)) continue;
    if (gives_up(given)) return;
    add_columns(given, first, count);
  }
}

INLINE void add_to_totals(const lw_block *block, size_t row, size_t count, bool is_first,
                          total sum) {
  const size_t i = block->index + row;
  store_some(block->totals, i, count, is_first ? sum : merged(load_total(block->totals, i), sum));
}

OUT_OF_LINE void add_row(const lw_block *block, size_t row, size_t n) {
  lw_block part = *block;
  total sum = {0};
  for (size_t done = 0; done < n; done += ROW_BLOCK, part.first += ROW_BLOCK * ELEMENT_SIZE) {
    const size_t count = at_most(n - done, ROW_BLOCK);
    vec last[RUN];
    total sums[WIDE_RUN];
    const strips s = strips_of_row(&part, row, count, last);
    const bool is_plain = add_strips(s, true, log2_above(count), block->options->limit, sums);
    EACH(w, WIDE_RUN - 1) sums[0].high += sums[w + 1].high, sums[0].low += sums[w + 1].low;
    const double high = ACROSS(PLUS, sums[0].high), low = is_plain ? 0 : ACROSS(PLUS, sums[0].low);
    const total added = {{high}, {low}, sums[0].error};
    sum = done == 0 ? added : merged(sum, added);
  }
  add_to_totals(block, row, 1, block->is_first, sum);
}

// False if a row has a huge number.
INLINE bool add_batch(const lw_block *block, size_t row, size_t n) {
  const batch b = batch_of(block->first, block->step, block->rows, row);
  const int bits = log2_above(n);
  vf64 high[BATCH], low[BATCH];
  EACH(r, BATCH) high[r] = (vf64){0}, low[r] = v_splat(vf64, __builtin_inf());
  EACH_WIDE(b, n, false, r, x, high[r] = v_greater(v_abs(x), high[r]),
            low[r] = v_lesser((vf64)(v_bits(v_abs(x)) - 1), low[r]));
  const vf64 greatest = ACROSS_BATCH(v_greater, high), least = ACROSS_BATCH(v_lesser, low);
  if (v_any(v_gt(greatest, block->options->limit))) return false;
  double offsets[BATCH];
  store_f64(offsets, offset_for(greatest, bits));
  EACH(r, BATCH) high[r] = v_splat(vf64, offsets[r]), low[r] = (vf64){0};
  EACH_WIDE(b, n, false, r, x, add_apart(x, &high[r], &low[r]));
  EACH(r, BATCH) high[r] -= offsets[r];
  const vf64 error = split_error(may_lose_bits(greatest, least, bits), greatest, bits);
  const total sum = {ACROSS_BATCH(PLUS, high), ACROSS_BATCH(PLUS, low), error};
  add_to_totals(block, row, b.count, block->is_first, sum);
  return true;
}

OUT_OF_LINE void add_rows(const lw_block *given, size_t n) {
  const lw_block block = *given;
  // These rows are in cache by now, so longer ones gain too.
  const bool in_batches = DTYPE == LW_F64 && fills_batch(&block) && n <= 2 * LONGEST_BATCHED &&
                          !block.options->zeroes_nan;
  for (size_t first = 0; first < block.rows; first += BATCH) {
    if (in_batches && add_batch(&block, first, n)) continue;
    for (size_t row = first; row < at_most(first + BATCH, block.rows); row++)
      add_row(given, row, n);
  }
}

// Some short rows at a time, or a part of a long one.
KERNEL_ON(const lw_block, sum_rows, STRIP) {
  size_t rows = at_most(given->rows, MOST_WATCHED / 2);
  if (n * rows > WATCHED_LENGTH) {
    rows = n <= LONGEST_BATCHED ? WATCHED_LENGTH / n / BATCH * BATCH : WATCHED_LENGTH / n;
    if (rows == 0) rows = 1;
  }
  lw_block part = *given;
  for (size_t row = 0; row < given->rows; row += rows) {
    part.rows = at_most(given->rows - row, rows);
    part.index = given->index + row;
    for (size_t done = 0; done < n; done += WATCHED_LENGTH) {
      const size_t count = at_most(n - done, WATCHED_LENGTH);
      part.first = given->first + (ptrdiff_t)row * given->step + done * ELEMENT_SIZE;
      part.is_first = given->is_first && done == 0;
      if (done > 0 && gives_up(given)) return;
      if (try_rows(&part, count)) continue;
      if (gives_up(given)) return;
      add_rows(&part, count);
    }
  }
}
