// What a formula may want to know about an array's values before it chooses its steps.
#pragma once

#include <float.h>
#include <math.h>

#include "kernel.h"

typedef struct {
  uint64_t magnitudes;  // of integers: all of them or-ed together, the negative ones complemented
  bool has_negative;    // of integers
  bool has_extreme;     // of float64
} lw_range;

// Finite and not 0, but outside float32's normal numbers.
static inline bool lw_is_extreme(double x) {
  const double size = fabs(x);
  return ((size > 0) & (size < FLT_MIN)) | ((size > FLT_MAX) & (size <= DBL_MAX));
}

// Adds the values of an array of integers or float64 to `range`.
void lw_inspect(lw_range *range, int type, bool swapped, const char *data, int ndim,
                const intptr_t *shape, const intptr_t *strides);
