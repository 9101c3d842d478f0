// What a formula may want to know about an array's values before it chooses its steps.
#pragma once

#include "kernel.h"

typedef struct {
  uint64_t magnitudes;  // of integers: all of them or-ed together, the negative ones complemented
  bool has_negative;    // of integers
  bool has_extreme;     // of float64: a finite value, not 0, outside float32's normal numbers
} lw_range;

// Adds the values of an array of integers or float64 to `range`.
void lw_inspect(lw_range *range, int type, bool swapped, const char *data, int ndim,
                const intptr_t *shape, const intptr_t *strides);
