// The kernels that move elements between arrays and tiles, and how they are called.
#pragma once

#include "kernel.h"

// `copy` moves a plane whose rows have n elements. Its constants are int64, with steps in bytes.
enum { LW_ROWS, LW_FROM_ROW_STEP, LW_FROM_STEP, LW_TO_ROW_STEP, LW_TO_STEP };

typedef struct {
  lw_kernel_fn copy[4];  // by log2 of the element's size
  lw_kernel_fn swap[4];  // reverses the bytes of each element
  lw_kernel_fn stream;   // copies n bytes past the caches; see v_stream
} lw_movers;
