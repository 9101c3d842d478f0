// Rolling an array of any layout along any of its dimensions. It is all done in bytes: those of one
// item are a dimension like the others.
#pragma once

#include <string.h>

#include "program.h"

// One more for an item's bytes, and one for cutting a dimension in two.
enum { LW_ROLL_DIMS = LW_MAX_DIMS + 2 };

typedef struct {
  ptrdiff_t extent;
  ptrdiff_t shift;  // from 0 to extent - 1
  ptrdiff_t from_step, to_step;
} lw_roll_dim;

typedef struct {
  lw_kernel_fn roll;
  const lw_kernel *copy[4];  // by log2 of the element's size
  const lw_movers *movers;
} lw_roll_kernels;

typedef struct {
  const lw_roll_kernels *kernels;
  const char *from;
  char *to;
  // The dimensions are the digits of one index, least first: what wraps in one carries to the next.
  bool carries;
  bool cold_output;
  int ndim;
  lw_roll_dim dims[LW_ROLL_DIMS];
} lw_roll;

// Both return false if memory ran out; then nothing is written. No extent is 0.

// Between arrays that do not overlap. `work` is as in lw_parallel: 0 keeps it on this thread.
bool lw_roll_copy(const lw_roll *roll, size_t work);

// For an input that is the output, with scratch memory only.
bool lw_roll_in_place(const lw_roll *roll);

// The same roll in the fewest dimensions. The first has steps of 1, if need be with an extent of 1,
// and the others follow in the output's order unless they carry.
void lw_roll_simplify(const lw_roll *given, lw_roll *simple);

static inline bool lw_roll_moves(const lw_roll *roll) {
  for (int i = 0; i < roll->ndim; i++) {
    if (roll->dims[i].shift != 0) return true;
  }
  return false;
}

// Copies only the dimensions that are in use.
static inline void lw_roll_assign(lw_roll *to, const lw_roll *from) {
  memcpy(to, from, offsetof(lw_roll, dims) + from->ndim * sizeof(lw_roll_dim));
}
