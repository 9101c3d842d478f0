// Rolling an array of any layout along any of its dimensions. It is all done in bytes: those of one
// item are a dimension like the others.
#pragma once

#include <string.h>

#include "program.h"

// One more for an item's bytes.
enum { LW_ROLL_DIMS = LW_MAX_DIMS + 1 };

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
  // Rolls are made from each other several deep, and a thread may have a stack of only 32 KiB. So
  // each has room for just the dimensions that it needs.
  lw_roll_dim *dims;
} lw_roll;

// Both return false if memory ran out; then nothing is written. No extent is 0.

// Between arrays that do not overlap. `work` is as in lw_parallel: 0 keeps it on this thread.
bool lw_roll_copy(const lw_roll *roll, size_t work);

// For an input that is the output, with scratch memory only.
bool lw_roll_in_place(const lw_roll *roll);

// The same roll in the fewest dimensions. The first has steps of 1, if need be with an extent of 1,
// and the others follow in the output's order unless they carry.
lw_roll lw_roll_simplified(const lw_roll *given, lw_roll_dim *room);

// Enough for the simplified roll and one more dimension.
static inline int lw_roll_room(const lw_roll *roll) {
  int count = 2;
  for (int i = 0; i < roll->ndim; i++) count += roll->dims[i].extent > 1;
  return count;
}

static inline bool lw_roll_moves(const lw_roll *roll) {
  for (int i = 0; i < roll->ndim; i++) {
    if (roll->dims[i].shift != 0) return true;
  }
  return false;
}

// The first `ndim` dimensions, as a roll that can be changed by itself.
static inline lw_roll lw_roll_part(const lw_roll *roll, int ndim, lw_roll_dim *room) {
  lw_roll part = *roll;
  part.ndim = ndim;
  part.dims = memcpy(room, roll->dims, ndim * sizeof(lw_roll_dim));
  return part;
}
