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
    if (DTYPE == LW_F32) EACH(w, WIDE_RUN) sums[w] += load_wide(at, w);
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

// These two do float64 vector `w` of the strips.
OUT_OF_LINE void add_one_by_one(const strips *s, size_t w, total *sum) {
  total t = {0};
  EACH_STRIP(at, *s) t = plus(t, load_wide(at, w));
  *sum = t;
}

// Infinities and NaNs decide a sum. Huge numbers alone leave it unknown.
OUT_OF_LINE void give_up_on_huge(const strips *s, size_t w, mask64 is_huge, total *sum) {
  vf64 special = {0};
  EACH_STRIP(at, *s) {
    const vf64 x = load_wide(at, w);
    special += v_select(v_lt(v_abs(x), __builtin_inf()), 0, x);
  }
  sum->high = v_select(is_huge, special, sum->high);
  sum->low = v_select(is_huge, 0, sum->low);
  sum->error = v_select(is_huge, __builtin_inf(), sum->error);
}

// Up to 2^bits elements go into one total. Each `high` starts at an offset so great that it keeps
// its exponent, and so takes exactly the bits above its last.
INLINE void add_split(strips s, bool along, const range *r, int bits, double limit, total *sums) {
  vf64 high[WIDE_RUN], low[WIDE_RUN], power[WIDE_RUN];
  const double headroom = 1.5 * power_of_two(bits + 2);
  EACH(w, WIDE_RUN) {
    power[w] = power_below(v_greater(widened(r->greatest, w), 0x1p-1022));
    high[w] = power[w] * headroom;
    low[w] = (vf64){0};
  }
  EACH_STRIP(at, s) {
    EACH(w, WIDE_RUN) {
      if (along && w * WIDE_LANES % 8 == 0) {
        __builtin_prefetch(at + (ROW_BLOCK + w * WIDE_LANES) * ELEMENT_SIZE);
      }
      const vf64 x = load_wide(at, w), sum = high[w] + x;
      low[w] += minus_aside(x, minus_aside(sum, high[w]));
      high[w] = sum;
    }
  }
  mask64 is_inexact[WIDE_RUN], is_huge[WIDE_RUN], is_rare = {0};
  EACH(w, WIDE_RUN) {
    const vf64 greatest = widened(r->greatest, w);
    const double ratio = power_of_two(105 - PRECISION - 2 * bits);
    is_inexact[w] = v_gt(greatest, widened(r->least, w) * ratio);
    is_huge[w] = v_gt(greatest, limit);
    is_rare |= is_inexact[w] | is_huge[w];
    sums[w] = (total){high[w] - power[w] * headroom, low[w], {0}};
  }
  if (!UNLIKELY(v_any(is_rare))) return;
  const strips copy = s;
  EACH(w, WIDE_RUN) {
    total sum = sums[w];
    sum.error = v_select(is_inexact[w], power[w], 0) * power_of_two(3 * bits - 104);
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

KERNEL_ON(const lw_block, sum_columns, STRIP) {
  for (size_t first = 0; first < n; first += MOST_WATCHED) {
    const size_t count = at_most(n - first, MOST_WATCHED);
    if (!try_columns(given, first, count)) add_columns(given, first, count);
  }
}

// In the first lane.
INLINE total sum_of_row(const char *row, size_t n, double limit) {
  vec last[RUN];
  total sums[WIDE_RUN];
  const strips s = strips_along(row, n, splat(0), last);
  const bool is_plain = add_strips(s, true, log2_above(n), limit, sums);
  EACH(w, WIDE_RUN - 1) sums[0].high += sums[w + 1].high, sums[0].low += sums[w + 1].low;
  const double high = ACROSS(PLUS, sums[0].high), low = is_plain ? 0 : ACROSS(PLUS, sums[0].low);
  return (total){{high}, {low}, sums[0].error};
}

OUT_OF_LINE void add_rows(const lw_block *given, size_t n) {
  const lw_block block = *given;
  for (size_t row = 0; row < block.rows; row++) {
    const total sum =
        sum_of_row(block.first + (ptrdiff_t)row * block.step, n, block.options->limit);
    add_to_total(block.totals, block.index + row, block.is_first, sum);
  }
}

// A few short rows at a time, or a part of a long one.
KERNEL_ON(const lw_block, sum_rows, STRIP) {
  if (n * given->rows <= ROW_BLOCK && given->rows <= MOST_WATCHED) {
    if (!try_rows(given, n)) add_rows(given, n);
    return;
  }
  const size_t rows = n > ROW_BLOCK ? 1 : at_most(2 * ROW_BLOCK / n, MOST_WATCHED);
  lw_block part = *given;
  for (size_t row = 0; row < given->rows; row += rows) {
    part.rows = at_most(given->rows - row, rows);
    part.index = given->index + row;
    for (size_t done = 0; done < n; done += ROW_BLOCK) {
      const size_t count = at_most(n - done, ROW_BLOCK);
      part.first = given->first + (ptrdiff_t)row * given->step + done * ELEMENT_SIZE;
      part.is_first = given->is_first && done == 0;
      if (!try_rows(&part, count)) add_rows(&part, count);
    }
  }
}
