// Rolling each line of an array by a shift of its own.
#pragma once

#include "roll.h"

// An array of integers of any value, in the machine's byte order.
typedef struct {
  const char *data;
  int type;
  int along;                      // the roll's dimension that the lines run along
  ptrdiff_t steps[LW_ROLL_DIMS];  // for each of the roll's other dimensions
} lw_line_shifts;

// The roll's first dimension is an item's bytes, and its own shifts are 0. Its arrays are the same
// or do not overlap. False if memory ran out; then nothing is written.
bool lw_roll_each(const lw_roll *roll, const lw_line_shifts *shifts, size_t work);
