// The quickest way to sum a block: add it up, and ask the CPU whether anything was rounded.
//
// float32 is added in float64. float64 is cut in two halves of its bits, which are added apart.
// Either leaves room for 27 bits of range and count, and most data needs less.
#pragma once

#include "runtime/flags.h"
#include "wide.h"

enum {
  // Of rows, or of columns, between two looks at the flags.
  MOST_WATCHED = 2048 / ELEMENT_SIZE,
  // Of one row. Each look waits for all the loads before it.
  WATCHED_LENGTH = 256 * STRIP * ELEMENT_SIZE < 4 * 8192 ? 256 * STRIP : 4 * ROW_BLOCK,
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
  double high[MOST_WATCHED], low[DTYPE == LW_F64 ? MOST_WATCHED : WIDE_LANES];
  vf64 size;  // of the greatest, for float64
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

OUT_OF_LINE bool has_negative(const char *first, ptrdiff_t step, size_t rows, size_t n) {
  for (size_t row = 0; row < rows; row++, first += step) {
    vec last[RUN];
    vu signs[RUN] = {0};
    const strips s = strips_along(first, n, splat(0), last);
    EACH_STRIP(at, s) EACH(v, RUN) signs[v] |= v_bits(load(at, v));
    EACH(v, RUN - 1) signs[0] |= signs[v + 1];
    if (v_any(v_lt((vi)signs[0], 0))) return true;
  }
  return false;
}

// Whether the sums of n elements of each row, from `first` on, will do. If so, each one's error is
// at most `relative_error` times its `high`.
INLINE bool end_watching(const lw_block *block, const char *first, size_t n,
                         const watched_sums *sums, double *relative_error) {
  __asm__ volatile("" : : "r"(sums) : "memory");  // they are computed before the flags are read
  const bool is_exact = !(lw_read_flags() & WATCHED_FLAGS);
  // No element goes through as many as 256 additions.
  *relative_error = is_exact ? 0 : 0x1p-45;
  const bool will_do = DTYPE == LW_F64
                           ? is_exact && !v_any(v_gt(sums->size, block->options->limit))
                           : is_exact || (block->options->allows_error &&
                                          !has_negative(first, block->step, block->rows, n));
  lw_backoff *backoff = block->backoff;
  backoff->wait = will_do ? 0 : backoff->penalty;
  backoff->penalty = will_do ? 0 : (2 * backoff->penalty + 1) & MOST_PENALTY;
  return will_do;
}

INLINE void add_plainly(vf64 x, vf64 *high, vf64 *low) {
  if (DTYPE == LW_F32) {
    *high = plus_aside(*high, x);
  } else {
    const vf64 upper = v_from_bits(v_bits(x) & UINT64_MAX << 27);
    *high += upper;
    *low += minus_aside(x, upper);
  }
}

typedef struct {
  vf64 high[SETS * WIDE_RUN], low[WIDE_RUN];
} plain_sums;

INLINE void add_strip(strips s, bool along, const char *at, size_t set, plain_sums *sums) {
  if (!along) prefetch_beyond(at);
  vf64 x[WIDE_RUN];
  load_strip(s, at, x);
  EACH(w, WIDE_RUN) add_plainly(x[w], &sums->high[set * WIDE_RUN + w], &sums->low[w]);
}

// Leaves the sums in the first set.
INLINE void sum_plainly(strips s, bool along, plain_sums *sums) {
  EACH(w, SETS * WIDE_RUN) sums->high[w] = (vf64){0};
  EACH(w, WIDE_RUN) sums->low[w] = (vf64){0};
  for (; s.count >= SETS; s.count -= SETS, s.first += SETS * s.step) {
    EACH(set, SETS) add_strip(s, along, s.first + (ptrdiff_t)set * s.step, set, sums);
  }
  if (s.count > 0) add_strip(s, along, s.first, 0, sums);
  if (s.last) add_strip(s, along, s.last, SETS - 1, sums);
  if (SETS > 1) EACH(w, WIDE_RUN) sums->high[w] += sums->high[(SETS - 1) * WIDE_RUN + w];
}

INLINE vf64 greater_size(vf64 size, vf64 high, vf64 low) {
  return DTYPE == LW_F64 ? v_greater(v_greater(v_abs(high), v_abs(low)), size) : size;
}

INLINE void note_sums(watched_sums *sums, size_t k, vf64 high, vf64 low, vf64 *size) {
  store_f64(sums->high + k, high);
  if (DTYPE == LW_F64) store_f64(sums->low + k, low);
  *size = greater_size(*size, high, low);
}

// The sums are exact and complete, so one rounding gives the results. Stores a whole last vector.
INLINE void store_results(char *to, double divisor, const watched_sums *sums, size_t count) {
  for (size_t k = 0; k < count; k += WIDE_LANES) {
    vf64 value = load_f64(sums->high + k);
    if (DTYPE == LW_F64) value += load_f64(sums->low + k);
    if (divisor != 1) value /= divisor;
    value = v_select(v_is_nan(value), __builtin_nan(""), value);
    if (DTYPE == LW_F64) store_f64((double *)to + k, value);
    if (DTYPE == LW_F32) v_store((float *)to + k, v_narrow(value, value), WIDE_LANES * 4);
  }
}

// Into `count` totals, or results, from `index` on.
INLINE void keep_sums(const lw_block *block, size_t index, size_t count, const watched_sums *sums,
                      double relative_error) {
  const lw_block_options *options = block->options;
  if (options->results) {
    return store_results(options->results + index * ELEMENT_SIZE, options->divisor, sums, count);
  }
  for (size_t k = 0; k < count; k += WIDE_LANES) {
    total sum = {load_f64(sums->high + k), {0}, {0}};
    // The halves of float64 overlap, until they are added.
    if (DTYPE == LW_F64) sum.high = two_sum(sum.high, load_f64(sums->low + k), &sum.low);
    if (DTYPE == LW_F32 && relative_error != 0) sum.error = sum.high * relative_error;
    if (!block->is_first) {
      total before = load_total(block->totals, index + k);
      if (DTYPE == LW_F32) before.error += sum.error;
      sum = DTYPE == LW_F32 ? plus(before, sum.high) : merged(before, sum);
    }
    store_some(block->totals, index + k, at_most(count - k, WIDE_LANES), sum);
  }
}

// Up to MOST_WATCHED columns. False if their totals are left as they were.
OUT_OF_LINE bool try_columns(const lw_block *given, size_t first, size_t n) {
  if (!begin_watching(given->backoff)) return false;
  const lw_block block = *given;
  watched_sums sums;
  vf64 size = {0};
  for (size_t column = 0; column < n; column += STRIP) {
    plain_sums plain;
    sum_plainly(strips_down(&block, first + column), false, &plain);
    EACH(w, WIDE_RUN) note_sums(&sums, column + w * WIDE_LANES, plain.high[w], plain.low[w], &size);
  }
  sums.size = size;
  double relative_error;
  if (!end_watching(&block, block.first + first * ELEMENT_SIZE, n, &sums, &relative_error))
    return false;
  keep_sums(&block, block.index + first, n, &sums, relative_error);
  return true;
}

INLINE void sum_batches(lw_block block, size_t n, bool zeroes_nan, watched_sums *sums) {
  vf64 size = {0};
  for (size_t row = 0; row < block.rows; row += BATCH) {
    const batch b = batch_of(block.first, block.step, block.rows, row);
    vf64 high[BATCH], low[BATCH];
    EACH(r, BATCH) high[r] = low[r] = (vf64){0};
    EACH_WIDE(b, n, zeroes_nan, r, x, add_plainly(x, &high[r], &low[r]));
    note_sums(sums, row, ACROSS_BATCH(PLUS, high), ACROSS_BATCH(PLUS, low), &size);
  }
  sums->size = size;
}

INLINE void sum_singly(const lw_block *block, size_t n, watched_sums *sums) {
  vf64 size = {0};
  for (size_t row = 0; row < block->rows; row++) {
    vec last[RUN];
    plain_sums plain;
    sum_plainly(strips_of_row(block, row, n, last), true, &plain);
    EACH(w, WIDE_RUN - 1) plain.high[0] += plain.high[w + 1], plain.low[0] += plain.low[w + 1];
    // Whole vectors, so that the loads of the last need not wait for memory.
    const vf64 high = {ACROSS(PLUS, plain.high[0])}, low = {ACROSS(PLUS, plain.low[0])};
    note_sums(sums, row, high, low, &size);
  }
  sums->size = size;
}

// Up to MOST_WATCHED / 2 rows of up to WATCHED_LENGTH elements. False as above.
OUT_OF_LINE bool try_rows(const lw_block *block, size_t n) {
  if (!begin_watching(block->backoff)) return false;
  watched_sums sums;
  if (!is_batched(block, n)) {
    sum_singly(block, n, &sums);
  } else if (block->options->zeroes_nan) {
    sum_batches(*block, n, true, &sums);
  } else {
    sum_batches(*block, n, false, &sums);
  }
  double relative_error;
  if (!end_watching(block, block->first, n, &sums, &relative_error)) return false;
  keep_sums(block, block->index, block->rows, &sums, relative_error);
  return true;
}
