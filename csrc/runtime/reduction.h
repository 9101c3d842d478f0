// Reducing a program's one output along some dimensions, without storing it. The program's output
// operand is the reduction's result instead, with a stride of 0 along what is reduced.
#pragma once

#include "program.h"
#include "totals.h"

typedef enum {
  LW_SUM,
  LW_MEAN,
  LW_VAR,
  LW_STD,
  LW_MIN,
  LW_MAX,
  LW_MINMAX,  // in two planes
  LW_ARGMIN,
  LW_ARGMAX,
  // Planes of float64, which start as zeros: how many elements were kept, and then the exact sum,
  // as a multiplier of 2^1023 and terms.
  LW_PARTIAL_SUM,
  // The sum over the divisor that the result holds, as float64 that converts to `result_type`.
  LW_DIVIDED_SUM,
} lw_statistic;

enum { LW_KEPT_PLANE, LW_OVERFLOW_PLANE, LW_FIRST_TERM_PLANE };

// What a reduction came across.
enum { LW_ALL_SKIPPED = 1, LW_NO_FREEDOM = 2 };

typedef struct {
  const lw_reduction_kernels *kernels;
  lw_statistic statistic;
  // Of the program's output: no 16-bit float, and for a variance no integer below 64 bits.
  int type;
  int result_type;
  bool skips;
  lw_scalar skip;  // of `type`
  bool fills;
  lw_scalar fill;  // of `result_type`, for where every element is skipped
  double ddof;
  ptrdiff_t plane_step;  // in bytes, between results that have the same strides
  unsigned planes;
  unsigned findings;
  unsigned needed_planes;  // for LW_PARTIAL_SUM, which is incomplete if it has fewer
} lw_reduction;

// How much there is to do, in the unit of LW_PARALLEL_WORK.
size_t lw_reduction_work(const lw_reduction *reduction, const lw_program *program);

// Reorders the shape and the strides as it likes. False if memory ran out; then nothing is written.
bool lw_reduce(lw_reduction *reduction, lw_program *program, size_t work);

// A short dense row needs no program. `results` has room for two. False if memory ran out.
bool lw_reduce_row(lw_reduction *reduction, const char *row, size_t n, lw_scalar *results);

static inline bool lw_is_short_row(size_t n) { return n > 0 && n <= 32768; }
