// softmax, the norms and their relatives, on the rows of a program's output.
#pragma once

#include "program.h"

typedef enum {
  LW_SOFTMAX,
  LW_LOG_SOFTMAX,
  LW_LOGSUMEXP,
  LW_LAYER_NORM,
  LW_RMS_NORM
} lw_row_function;

// A weight or a bias: a value for each element of a row.
typedef struct {
  char *data;  // or NULL
  ptrdiff_t stride;
  bool swapped;
  const lw_kernel *cast;  // to the type of the function's kernel
} lw_row_factor;

typedef struct {
  lw_row_function function;
  const lw_kernel *kernel;  // the function's, for float32 or float64
  const lw_kernel *narrow;  // the cast to a result of 16 bits, or NULL
  // Its plan makes one value, of the kernel's type. Its output operand gets the results, and shares
  // memory with an input element for element or not at all. For logsumexp it shares none, and has
  // no stride along the rows.
  lw_program *program;
  uint64_t axes;               // a bit for each of the program's dimensions that a row runs along
  lw_row_factor weight, bias;  // a bias needs a weight
  double eps;
} lw_normalisation;

// How much there is to do, in the unit of LW_PARALLEL_WORK.
size_t lw_normalisation_work(const lw_normalisation *job);

// Reorders the program's dimensions as it likes, and needs room for one more in the strides and
// offsets, or two if there are none. False if memory ran out.
bool lw_normalise(const lw_normalisation *job, size_t work);
