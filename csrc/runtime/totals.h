// The kernels of reductions, and what they work on. Each gets one of the structs below as its
// `input[0]`. A reduction works on a group of results at a time, and has a total for each.
#pragma once

#include "kernel.h"

enum {
  LW_GROUP = 2048,
  // Kernels work on whole vectors of totals. The odd size also spreads the arrays over the cache.
  LW_PADDED_GROUP = LW_GROUP + 136,
  // Of a block whose columns are reduced.
  LW_MOST_ROWS = 64,
  // Of any kernel's batch tile.
  LW_MOST_STRIP_BYTES = 256,
};

typedef struct {
  union {
    // A sum of floats is within `error` of high + low. If `high` is not finite, it is the sum.
    struct {
      double high[LW_PADDED_GROUP], low[LW_PADDED_GROUP], error[LW_PADDED_GROUP];
    };
    // A sum of integers, in 128 bits. That of integers of up to 16 bits has no `upper`.
    struct {
      uint64_t lower[LW_PADDED_GROUP], upper[LW_PADDED_GROUP];
    };
    // Two arrays of elements, for minmax; and where the first is found, or -1.
    struct {
      char extreme[2][LW_PADDED_GROUP * 8];
      int64_t position[LW_PADDED_GROUP];
    };
  };
  int64_t kept[LW_PADDED_GROUP];  // how many elements were not skipped, if any can be
} lw_totals;

// What stays the same from block to block.
typedef struct {
  bool by_columns;  // each column has a total; otherwise each row
  // Elements are xor-ed with this. It orders them as signed numbers, the best first; for a sum it
  // makes them unsigned.
  uint64_t flip;
  bool counts;        // a byte that is not 0 adds 1
  bool locates;       // positions are wanted
  double limit;       // no total of elements up to this size can overflow
  bool allows_error;  // of 2^-45 in a sum of float32, since that will seldom leave it open
  bool zeroes_nan;    // in a sum of floats
  // If it is not NULL, the block is all of a sum of floats. That over `divisor` is stored here in
  // the elements' type, and the totals are not set; or else the kernel gives up.
  char *results;
  double divisor;
  bool skips;
  lw_scalar skip, neutral;   // `neutral` takes the place of what is skipped
  const lw_scalar *centres;  // one for each total; of the elements' type, but double for float32
  double scale;              // of the deviations from the centres
} lw_block_options;

// How often a thread's quickest way to sum has failed of late. It starts as zeros.
typedef struct {
  unsigned wait, penalty;
  bool has_given_up;  // on `results`
} lw_backoff;

// `rows` rows of n elements. If its columns are reduced, n is a multiple of the batch tile.
typedef struct {
  const lw_block_options *options;
  lw_backoff *backoff;  // or NULL, if that way is not worth trying
  const char *first;
  ptrdiff_t step;
  size_t rows;
  lw_totals *totals;
  size_t index;   // of the first total
  bool is_first;  // the totals hold nothing yet
  int side;       // which `extreme`; the second has the opposite order
  // That of the first element along the reduced axes, and by columns how far apart the rows are.
  int64_t position, position_step;
  const char *original;  // the elements before any were replaced by `neutral`
  ptrdiff_t original_step;
  char *output;  // for `drop` and `deviate`: dense rows, and room for a vector after them
} lw_block;

// The first n totals take in those of `from` that start at `offset`. `kept` is left alone.
typedef struct {
  const lw_block_options *options;
  lw_totals *into;
  const lw_totals *from;
  size_t offset;
  bool is_first;
  int side;
  int64_t position;  // is added to those in `from`
} lw_merge;

// Divides n sums of floats, and finds what converts to `type` as the exact quotient would round.
typedef struct {
  const lw_totals *totals;
  const double *divisors;  // or NULL, for `divisor`
  double divisor;
  bool has_small_divisors;  // whole, and below 2^28
  int type;
  double *values;
  uint16_t *uncertain;  // gets the indices of the values that the error leaves open
  size_t uncertain_count;
} lw_rounding;

// Finds what converts to `type` as n variances, or their roots, would round.
typedef struct {
  const lw_totals *totals;
  const double *counts;  // or NULL, for `count`
  double count, ddof;
  bool takes_root;
  int type;
  double *values;
  bool is_certain;  // of all the values
} lw_moments;

// By the kernels' names.
typedef enum {
  LW_SUM_ROWS,
  LW_SUM_COLUMNS,
  LW_SUM_MERGE,
  LW_SUM_ROUND,
  LW_MOMENTS_ROWS,
  LW_MOMENTS_COLUMNS,
  LW_MOMENTS_MERGE,
  LW_MOMENTS_ROUND,
  LW_LEAST_ROWS,
  LW_LEAST_COLUMNS,
  LW_LEAST_MERGE,
  LW_DROP,     // replaces what is skipped, and counts the rest
  LW_DEVIATE,  // gives the squares of the deviations in float64, and 0 for what is skipped
  LW_SQRT,
  LW_REDUCTION_KERNELS,
} lw_reduction_kernel;

// Integers of one size share their kernels, whatever their sign.
typedef struct {
  const lw_kernel *of[LW_REDUCTION_KERNELS][LW_TYPE_COUNT];
  const lw_kernel *cast[LW_TYPE_COUNT][LW_TYPE_COUNT];  // from, to
} lw_reduction_kernels;

static inline void lw_run_on(const lw_kernel *kernel, size_t n, const void *described) {
  lw_args args;
  args.input[0] = described;
  kernel->run(n, &args);
}
