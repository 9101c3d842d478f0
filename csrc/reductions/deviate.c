// The squares of the deviations from a centre, in float64. Each depends on its element alone, so
// their exact sum is the same in any order.
// dtypes: u64 f32 f64
enum { RUN = 1 };
#include "strips.h"

enum { WIDE_LANES = LANES_OF(vf64) };

#if DTYPE == LW_U64
typedef vu64 wide;
#else
typedef vf64 wide;
#endif

INLINE wide load_wide(const void *from, size_t count) {
#if DTYPE == LW_F32
  return v_widen_lo(v_load(vf32, from, count * 4));
#else
  return v_load(wide, from, count * 8);
#endif
}

INLINE vf64 square(wide x, wide centre, const lw_block_options *options, bool skips) {
#if DTYPE == LW_U64
  const vu64 a = x ^ options->flip, b = centre ^ options->flip;
  const vf64 deviation = v_to_float(v_select(v_lt(a, b), b - a, a - b));
  const mask64 is_skipped = v_eq(x, options->skip.u64);
#else
  const vf64 deviation = DTYPE == LW_F64 ? (x - centre) * options->scale : x - centre;
  const vf64 skip = v_splat(vf64, DTYPE == LW_F32 ? options->skip.f32 : options->skip.f64);
  const mask64 is_skipped = v_eq(x, skip) | (v_is_nan(x) & v_is_nan(skip));
#endif
  return skips ? v_select(is_skipped, 0, deviation * deviation) : deviation * deviation;
}

INLINE void deviate_rows(size_t n, const lw_block *given, bool skips) {
  const lw_block block = *given;
  const lw_block_options options = *block.options;
  const size_t last = n > WIDE_LANES ? n - WIDE_LANES : 0;
  for (size_t row = 0; row < block.rows; row++) {
    const char *from = block.first + (ptrdiff_t)row * block.step;
    double *to = (double *)block.output + row * n;
    // Along a row, the centres are the same vector over and over.
    const vu64 repeated = v_splat(vu64, options.centres[block.index + row].u64);
    const char *centres = options.by_columns ? (const char *)(options.centres + block.index)
                                             : (const char *)&repeated;
    const size_t centre_step = options.by_columns ? sizeof(lw_scalar) : 0;
    _Pragma("GCC unroll 2") for (size_t i = 0; i < last; i += WIDE_LANES) {
      const wide centre = v_load(wide, centres + i * centre_step, sizeof(wide));
      const wide x = load_wide(from + i * ELEMENT_SIZE, WIDE_LANES);
      __builtin_prefetch(from + (i + n) * ELEMENT_SIZE);
      v_store(to + i, square(x, centre, &options, skips), sizeof(vf64));
    }
    const wide centre = v_load(wide, centres + last * centre_step, sizeof(wide));
    const wide x =
        n < WIDE_LANES ? load_wide(from, n) : load_wide(from + last * ELEMENT_SIZE, WIDE_LANES);
    v_store(to + last, square(x, centre, &options, skips), sizeof(vf64));
  }
}

KERNEL_ON(const lw_block, deviate, WIDE_LANES) {
  given->options->skips ? deviate_rows(n, given, true) : deviate_rows(n, given, false);
}
