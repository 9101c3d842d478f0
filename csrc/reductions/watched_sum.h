// The quickest way to sum a block: add it up, and ask the CPU whether anything was rounded.
//
// float32 is added in float64. float64 is cut in two halves of its bits, which are added apart.
// Either leaves room for 27 bits of range and count, and most data needs less.
#pragma once

#include "runtime/flags.h"
#include "wide.h"

enum {
  // Of rows, or of columns, between two looks at the flags.
  MOST_WATCHED = 128,
  MOST_PENALTY = 63,
  // Conversions and additions would otherwise wait for each other.
  SETS = DTYPE == LW_F32 ? 2 : 1,
// The flags for inexact and for invalid operations. An infinity, or a NaN whose upper half looks
// like one, makes an operation invalid.
#if defined(__x86_64__)
  WATCHED_FLAGS = 0x21,
#else
  WATCHED_FLAGS = 0x11,
#endif
};

typedef struct {
  double high[MOST_WATCHED], low[MOST_WATCHED];
  bool has_negative, has_huge;
} watched_sums;

INLINE void clear_flags(void) {
  const lw_flags flags = lw_read_flags();
  if (flags & WATCHED_FLAGS) lw_write_flags(flags & ~(lw_flags)WATCHED_FLAGS);
}

// Emulators such as Valgrind keep no flags. The scalar variant never relies on them.
INLINE bool has_flags(void) {
#ifdef VECTOR_BYTES
  static int known;
  if (UNLIKELY(__atomic_load_n(&known, __ATOMIC_RELAXED) == 0)) {
    static volatile const double one = 1, tiny = 0x1p-80;
    clear_flags();
    volatile double sum __attribute__((unused)) = one + tiny;
    __atomic_store_n(&known, lw_read_flags() & WATCHED_FLAGS ? 1 : -1, __ATOMIC_RELAXED);
  }
  return __atomic_load_n(&known, __ATOMIC_RELAXED) > 0;
#else
  return false;
#endif
}

// After failures in a row, it is tried ever less often.
INLINE bool begin_watching(lw_backoff *backoff) {
  if (!backoff || !has_flags()) return false;
  if (backoff->wait > 0) {
    backoff->wait--;
    return false;
  }
  clear_flags();
  return true;
}

// Whether the sums will do. If so, each one's error is at most `relative_error` times its `high`.
INLINE bool end_watching(const lw_block *block, const watched_sums *sums, double *relative_error) {
  __asm__ volatile("" : : "r"(sums) : "memory");  // they are computed before the flags are read
  const bool is_exact = !(lw_read_flags() & WATCHED_FLAGS);
  // No element goes through as many as 256 additions.
  *relative_error = is_exact ? 0 : 0x1p-45;
  const bool will_do = DTYPE == LW_F64
                           ? is_exact && !sums->has_huge
                           : is_exact || (block->options->allows_error && !sums->has_negative);
  lw_backoff *backoff = block->backoff;
  backoff->wait = will_do ? 0 : backoff->penalty;
  backoff->penalty = will_do ? 0 : (2 * backoff->penalty + 1) & MOST_PENALTY;
  return will_do;
}

typedef struct {
  vf64 high[SETS * WIDE_RUN], low[WIDE_RUN];
} plain_sums;

INLINE void add_plainly(const char *strip, size_t set, plain_sums *sums, vu *signs) {
  prefetch_beyond(strip);
  if (DTYPE == LW_F32) EACH(v, RUN) *signs |= v_bits(load(strip, v));
  EACH(w, WIDE_RUN) {
    const vf64 x = load_wide(strip, w);
    vf64 *high = &sums->high[set * WIDE_RUN + w];
    if (DTYPE == LW_F32) {
      *high = plus_aside(*high, x);
    } else {
      const vf64 upper = v_from_bits(v_bits(x) & UINT64_MAX << 27);
      *high += upper;
      sums->low[w] += minus_aside(x, upper);
    }
  }
}

// Leaves the sums in the first set.
INLINE void sum_plainly(strips s, plain_sums *sums, vu *signs) {
  EACH(w, SETS * WIDE_RUN) sums->high[w] = (vf64){0};
  EACH(w, WIDE_RUN) sums->low[w] = (vf64){0};
  for (; s.count >= SETS; s.count -= SETS, s.first += SETS * s.step) {
    EACH(set, SETS) add_plainly(s.first + (ptrdiff_t)set * s.step, set, sums, signs);
  }
  if (s.count > 0) add_plainly(s.first, 0, sums, signs);
  if (s.last) add_plainly(s.last, SETS - 1, sums, signs);
  if (SETS > 1) EACH(w, WIDE_RUN) sums->high[w] += sums->high[(SETS - 1) * WIDE_RUN + w];
}

INLINE vf64 greater_size(vf64 size, vf64 high, vf64 low) {
  return DTYPE == LW_F64 ? v_greater(v_greater(v_abs(high), v_abs(low)), size) : size;
}

INLINE void note_range(const lw_block *block, vu signs, vf64 size, watched_sums *sums) {
  sums->has_negative = DTYPE == LW_F32 && v_any(v_lt((vi)signs, 0));
  sums->has_huge = DTYPE == LW_F64 && v_any(v_gt(size, block->options->limit));
}

// The halves of float64 overlap, until they are added.
INLINE total watched_total(vf64 high, vf64 low, double relative_error) {
  if (DTYPE == LW_F32)
    return (total){high, {0}, relative_error ? high * relative_error : (vf64){0}};
  high = two_sum(high, low, &low);
  return (total){high, low, {0}};
}

// Up to MOST_WATCHED columns. False if their totals are left as they were.
OUT_OF_LINE bool try_columns(const lw_block *given, size_t first, size_t n) {
  if (!begin_watching(given->backoff)) return false;
  const lw_block block = *given;
  watched_sums sums;
  vu signs = {0};
  vf64 size = {0};
  for (size_t column = 0; column < n; column += STRIP) {
    plain_sums plain;
    sum_plainly(strips_down(&block, first + column), &plain, &signs);
    EACH(w, WIDE_RUN) {
      store_f64(sums.high + column + w * WIDE_LANES, plain.high[w]);
      if (DTYPE == LW_F64) store_f64(sums.low + column + w * WIDE_LANES, plain.low[w]);
      size = greater_size(size, plain.high[w], plain.low[w]);
    }
  }
  note_range(&block, signs, size, &sums);
  double relative_error;
  if (!end_watching(&block, &sums, &relative_error)) return false;
  for (size_t k = 0; k < n; k += WIDE_LANES) {
    const size_t i = block.index + first + k;
    const vf64 low = DTYPE == LW_F64 ? load_f64(sums.low + k) : (vf64){0};
    total sum = watched_total(load_f64(sums.high + k), low, relative_error);
    if (!block.is_first) {
      total before = load_total(block.totals, i);
      if (DTYPE == LW_F32) before.error += sum.error;
      sum = DTYPE == LW_F32 ? plus(before, sum.high) : merged(before, sum);
    }
    store_total(block.totals, i, sum);
  }
  return true;
}

// Takes the first lane.
INLINE void add_to_total(lw_totals *to, size_t i, bool is_first, total sum) {
  if (!is_first) sum = merged((total){{to->high[i]}, {to->low[i]}, {to->error[i]}}, sum);
  to->high[i] = sum.high[0], to->low[i] = sum.low[0], to->error[i] = sum.error[0];
}

// Up to MOST_WATCHED rows of up to ROW_BLOCK elements. False as above.
OUT_OF_LINE bool try_rows(const lw_block *block, size_t n) {
  if (!begin_watching(block->backoff)) return false;
  watched_sums sums;
  vu signs = {0};
  vf64 size = {0};
  const char *row = block->first;
  for (size_t k = 0; k < block->rows; k++, row += block->step) {
    vec last[RUN];
    plain_sums plain;
    sum_plainly(strips_along(row, n, splat(0), last), &plain, &signs);
    EACH(w, WIDE_RUN - 1) plain.high[0] += plain.high[w + 1], plain.low[0] += plain.low[w + 1];
    sums.high[k] = ACROSS(PLUS, plain.high[0]);
    sums.low[k] = DTYPE == LW_F64 ? ACROSS(PLUS, plain.low[0]) : 0;
    size = greater_size(size, plain.high[0], plain.low[0]);
  }
  note_range(block, signs, size, &sums);
  double relative_error;
  if (!end_watching(block, &sums, &relative_error)) return false;
  for (size_t k = 0; k < block->rows; k++) {
    const total sum = watched_total((vf64){sums.high[k]}, (vf64){sums.low[k]}, relative_error);
    add_to_total(block->totals, block->index + k, block->is_first, sum);
  }
  return true;
}
