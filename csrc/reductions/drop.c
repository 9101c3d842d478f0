// Replaces the elements that are skipped by one that changes no total, and counts the others.
// dtypes: u8 u16 u32 u64 f32 f64
enum { RUN = 1 };
#include "strips.h"

// So many vectors can be counted in lanes of any width.
enum { ROW_BLOCK = 255 * LANES };

typedef struct {
  vec skip, neutral;
} choice;

// Returns -1 in the lanes that it skipped.
INLINE vi drop_vector(vec x, char *to, choice c, bool skips_nan) {
  const mask is_skipped = skips_nan ? v_ne(x, x) : v_eq(x, c.skip);
  store(to, 0, v_select(is_skipped, c.neutral, x));
  return v_from_mask(is_skipped);
}

INLINE void add_counts(int64_t *kept, vi counts) {
#if LANE_BITS == 64
  v_store(kept, v_load(vi64, kept, sizeof(vi64)) + counts, sizeof(vi64));
#elif LANE_BITS == 32 && defined(VECTOR_BYTES)
  v_store(kept, v_load(vi64, kept, sizeof(vi64)) + v_widen_lo(counts), sizeof(vi64));
  kept += LANES_OF(vi64);
  v_store(kept, v_load(vi64, kept, sizeof(vi64)) + v_widen_hi(counts), sizeof(vi64));
#else
  for (size_t k = 0; k < LANES; k++) kept[k] += counts[k];
#endif
}

INLINE void drop_down(size_t n, lw_block block, choice c, bool skips_nan) {
  for (size_t column = 0; column < n; column += LANES) {
    const char *from = block.first + column * ELEMENT_SIZE;
    char *to = block.output + column * ELEMENT_SIZE;
    vi counts = splat_index(block.rows);
    for (size_t row = 0; row < block.rows; row++, from += block.step, to += n * ELEMENT_SIZE) {
      __builtin_prefetch(from + PREFETCH_BYTES);
      counts += drop_vector(load(from, 0), to, c, skips_nan);
    }
    add_counts(block.totals->kept + block.index + column, counts);
  }
}

INLINE uint64_t count_of(vi negated) {
  return sum_of_lanes(AS_LANES(vu64, (vu)-negated), LANE_BITS);
}

INLINE void drop_along(size_t n, lw_block block, choice c, bool skips_nan) {
  const size_t whole = n / LANES * LANES, last = n > LANES ? n - LANES : 0;
  const vi numbers = lane_numbers();
  const mask is_left_over =
      v_ge(numbers, splat_index(whole - last)) & v_lt(numbers, splat_index(n - last));
  for (size_t row = 0; row < block.rows; row++) {
    const char *from = block.first + (ptrdiff_t)row * block.step;
    char *to = block.output + row * n * ELEMENT_SIZE;
    vi skipped = {0};
    if (whole < n) {
      const vec x = v_load(vec, from + last * ELEMENT_SIZE, (n - last) * ELEMENT_SIZE);
      skipped = drop_vector(x, to + last * ELEMENT_SIZE, c, skips_nan) & v_from_mask(is_left_over);
    }
    size_t kept = n, i = 0;
    do {
      const size_t end = whole - i < ROW_BLOCK - LANES ? whole : i + ROW_BLOCK - LANES;
      _Pragma("GCC unroll 2") for (; i < end; i += LANES) {
        skipped +=
            drop_vector(load(from + i * ELEMENT_SIZE, 0), to + i * ELEMENT_SIZE, c, skips_nan);
      }
      kept -= count_of(skipped);
      skipped = (vi){0};
    } while (i < whole);
    block.totals->kept[block.index + row] += kept;
  }
}

KERNEL_ON(const lw_block, drop, LANES) {
  const lw_block_options *options = given->options;
  const choice c = {splat_scalar(options->skip), splat_scalar(options->neutral)};
  const bool skips_nan = LW_IS_FLOAT(DTYPE) && v_any(v_ne(c.skip, c.skip));
  if (given->is_first) {
    const size_t totals = options->by_columns ? n : given->rows;
    memset(given->totals->kept + given->index, 0, totals * sizeof(int64_t));
  }
  if (options->by_columns) {
    skips_nan ? drop_down(n, *given, c, true) : drop_down(n, *given, c, false);
  } else {
    skips_nan ? drop_along(n, *given, c, true) : drop_along(n, *given, c, false);
  }
}
