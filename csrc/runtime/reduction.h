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

// A small dense array needs no program. It has `results` rows of `length` elements, or as many
// columns of that length.
typedef struct {
  const char *first;
  size_t results, length;
  bool by_columns;
} lw_plane;

// Whether that is the quicker way.
static inline bool lw_is_small_plane(const lw_reduction *reduction, const lw_plane *plane) {
  const size_t elements = plane->results * plane->length, size = LW_SIZE(reduction->type);
  if (elements == 0 || elements > (plane->results == 1 ? 32768 : 8192)) return false;
  // Many short rows are better transposed.
  const bool is_long = plane->by_columns || plane->length > 16 * (size == 1 ? 2 : 1);
  return plane->results <= (is_long ? LW_GROUP : size >= 4 ? 64 : 16);
}

// `results` is dense, and for minmax the reduction has its `plane_step`. False if memory ran out.
bool lw_reduce_plane(lw_reduction *reduction, const lw_plane *plane, const lw_movers *movers,
                     char *results);
