// Exact sums of integers. Each lane of twice the elements' width holds two of them, and adding such
// lanes whole, and their upper halves apart, gives both sums without widening anything. A 64-bit
// element is itself taken as two halves.
// dtypes: u8 u16 u32 u64
#include "kernels/loop.h"

enum { RUN = UNROLL(2) };
#include "strips.h"

#if !defined(VECTOR_BYTES) || LANE_BITS >= 32
typedef vu64 pairs;
#elif LANE_BITS == 16
typedef vu32 pairs;
#else
typedef vu16 pairs;
#endif

enum {
  HALF_BITS = LANE_BITS == 64 ? 32 : LANE_BITS,
  PAIRS = LANES_OF(pairs),
  // So many strips of bytes can be added up in 16 bits, both halves of both vectors together.
  ROW_BLOCK = (LANE_BITS == 8 ? 64 : 1024) * STRIP,
};

INLINE void add_strips(strips s, bool along, const lw_block_options *options, pairs *lower,
                       pairs *upper) {
  const vec flip = splat(options->flip), most = splat(options->counts ? 1 : -1);
  EACH(v, RUN) lower[v] = upper[v] = (pairs){0};
  EACH_STRIP(at, s) {
    if (!along) prefetch_beyond(at);
    EACH(v, RUN) {
      const vec x = load(at, v) ^ flip;
      const pairs both = AS_LANES(pairs, LANE_BITS == 8 ? v_lesser(x, most) : x);
      lower[v] += both;
      upper[v] += both >> HALF_BITS;
    }
  }
  EACH(v, RUN) lower[v] -= upper[v] << HALF_BITS;
}

INLINE void add_128(lw_totals *to, size_t i, bool is_first, uint64_t lower, uint64_t upper) {
  if (!is_first) lower += to->lower[i];
  if (!is_first && LANE_BITS >= 32) upper += to->upper[i] + (lower < to->lower[i]);
  to->lower[i] = lower;
  if (LANE_BITS >= 32) to->upper[i] = upper;
}

// What flipping the sign bits of so many elements has added to the sum of their highest halves.
INLINE uint64_t bias_of(const lw_block_options *options, size_t count) {
  return count * (options->flip >> (LANE_BITS - HALF_BITS));
}

INLINE void add_whole(lw_totals *to, size_t i, bool is_first, int64_t sum) {
  add_128(to, i, is_first, sum, sum >> 63);
}

INLINE void add_halves(lw_totals *to, size_t i, bool is_first, uint64_t lower, int64_t upper) {
  const uint64_t sum = lower + ((uint64_t)upper << 32);
  add_128(to, i, is_first, sum, (upper >> 32) + (sum < lower));
}

enum { WIDE_LANES = LANES_OF(vu64) };

// As add_128, for a vector of totals.
INLINE void add_to_totals(lw_totals *to, size_t i, bool is_first, vu64 lower, vi64 upper) {
  if (!is_first) {
    const vu64 before = v_load(vu64, to->lower + i, sizeof(vu64));
    lower += before;
    if (LANE_BITS >= 32) {
      upper += v_load(vi64, to->upper + i, sizeof(vi64)) - v_from_mask(v_lt(lower, before));
    }
  }
  v_store(to->lower + i, lower, sizeof(vu64));
  if (LANE_BITS >= 32) v_store(to->upper + i, upper, sizeof(vi64));
}

#if LANE_BITS == 64

INLINE void add_columns(const lw_block *block, size_t i, pairs lower, pairs upper, uint64_t bias) {
  const vu64 sum = lower + ((upper - bias) << 32);
  const vi64 above = ((vi64)(upper - bias) >> 32) - v_from_mask(v_lt(sum, lower));
  add_to_totals(block->totals, i, block->is_first, sum, above);
}

#else

INLINE vu64 load_widened(const void *sums) {
#if !defined(VECTOR_BYTES) || LANE_BITS == 32
  return v_load(vu64, sums, sizeof(vu64));
#elif LANE_BITS == 16
  return (vu64)v_widen_lo(v_load(vi32, sums, WIDE_LANES * 4));
#else
  return (vu64)v_widen_lo(v_extend_u16(v_load(vu16, sums, WIDE_LANES * 2)));
#endif
}

// `lower` has the sums of the even columns, and `upper` those of the odd.
INLINE void add_columns(const lw_block *block, size_t first, pairs lower, pairs upper,
                        uint64_t bias) {
  const pairs in_order[2] = {v_permute(lower, upper, i / 2 + i % 2 * PAIRS),
                             v_permute(lower, upper, PAIRS / 2 + i / 2 + i % 2 * PAIRS)};
  EACH(w, LANES / WIDE_LANES) {
    const vu64 sum = load_widened((const char *)in_order + w * WIDE_LANES * sizeof lower[0]) - bias;
    add_to_totals(block->totals, first + w * WIDE_LANES, block->is_first, sum, (vi64)sum >> 63);
  }
}

#endif

KERNEL_ON(const lw_block, sum_columns, STRIP) {
  const lw_block block = *given;
  const lw_block_options options = *block.options;
  const uint64_t bias = bias_of(&options, block.rows);
  for (size_t column = 0; column < n; column += STRIP) {
    pairs lower[RUN], upper[RUN];
    add_strips(strips_down(&block, column), false, &options, lower, upper);
    EACH(v, RUN) add_columns(&block, block.index + column + v * LANES, lower[v], upper[v], bias);
  }
}

KERNEL_ON(const lw_block, sum_rows, STRIP) {
  const lw_block block = *given;
  const lw_block_options options = *block.options;
  for (size_t row = 0; row < block.rows; row++) {
    for (size_t done = 0; done < n; done += ROW_BLOCK) {
      const char *first = block.first + (ptrdiff_t)row * block.step + done * ELEMENT_SIZE;
      const size_t count = n - done < ROW_BLOCK ? n - done : ROW_BLOCK, i = block.index + row;
      const bool is_first = block.is_first && done == 0;
      vec last[RUN];
      pairs lower[RUN], upper[RUN];
      add_strips(strips_along(first, count, splat(options.flip), last), true, &options, lower,
                 upper);
      EACH(v, RUN - 1) lower[0] += lower[v + 1], upper[0] += upper[v + 1];
      const uint64_t bias = bias_of(&options, count);
      if (LANE_BITS == 64) {
        add_halves(block.totals, i, is_first, ACROSS(PLUS, lower[0]),
                   ACROSS(PLUS, upper[0]) - bias);
      } else {
        const uint64_t sum = sum_of_lanes((vu64)(lower[0] + upper[0]), 8 * sizeof lower[0][0]);
        add_whole(block.totals, i, is_first, sum - bias);
      }
    }
  }
}

KERNEL_ON(const lw_merge, sum_merge, 1) {
  const lw_merge merge = *given;
  for (size_t i = 0; i < n; i++) {
    const size_t from = merge.offset + i;
    add_128(merge.into, i, merge.is_first, merge.from->lower[from], merge.from->upper[from]);
  }
}
