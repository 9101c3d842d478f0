// An elementwise computation: operands of one shape, and the kernels to run on each tile of them.
#pragma once

#include <stdbool.h>

#include "kernel.h"
#include "move.h"

enum { LW_MAX_DIMS = 64, LW_TEMPORARIES = LW_MAX_INPUTS + LW_MAX_OUTPUTS };

typedef struct {
  char *data;
  ptrdiff_t *strides;  // in bytes, one a dimension; 0 where it is broadcast
  uint8_t size;        // of an element; 0 if no step uses the operand
  bool swapped;        // in the other byte order
  uint8_t access;      // the executor's own
} lw_operand;

// A step's arrays are operands, by index, or tiles of intermediate values.
#define LW_TEMPORARY(index) (-1 - (index))

// A kernel that does a step's work on one of its arrays. It takes the others, `count` from `first`
// on, as constants before the step's own.
typedef struct {
  const lw_kernel *kernel;
  int first, count;
} lw_form;

typedef struct {
  const lw_kernel *kernel;
  ptrdiff_t input[LW_MAX_INPUTS], output[LW_MAX_OUTPUTS];
  lw_scalar constant[LW_MAX_CONSTANTS];
  lw_form forms[2];  // optional; up to the first with no kernel
} lw_step;

// Outputs follow the inputs among the operands. An output shares memory with an input element for
// element or not at all, and is written only after the last step that reads an input.
typedef struct {
  int ndim;
  ptrdiff_t shape[LW_MAX_DIMS];  // innermost first; none is 0
  lw_operand *operands;
  size_t inputs, outputs;
  lw_step *steps;
  size_t step_count;
  const lw_movers *movers;
  // Whether the outputs are unlikely to be in cache: neither just allocated nor inputs as well.
  bool cold_outputs;
} lw_program;

// How much there is to do, in the unit of LW_PARALLEL_WORK.
size_t lw_work(const lw_program *program);

// Reorders the shape and the strides as it likes. False if memory ran out; then nothing is written.
bool lw_run(lw_program *program, size_t work);
