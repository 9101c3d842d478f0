// Loops for NumPy's ufuncs, which stand in for those that the ufuncs had. They run without the GIL.
#pragma once

#include "program.h"

// NumPy's PyUFuncGenericFunction. The arrays are aligned and native, and the outputs come last.
typedef void (*lw_ufunc_fn)(char **arrays, const intptr_t *length, const intptr_t *steps,
                            void *data);

enum { LW_MAX_UFUNC_LOOPS = 1024, LW_MAX_UFUNC_ARRAYS = 4, LW_MAX_UFUNC_TEMPORARIES = 4 };

// A math function of one or two floats, in one variant. It must last as long as the process.
typedef struct {
  const lw_plan *plan;
  const lw_plan *with_constant;  // optional; takes the second operand as its only constant
  lw_kernel_fn to_constant;      // the cast that makes it
  lw_kernel_fn copy, screen;     // for elements of this size
} lw_ufunc_math;

typedef struct {
  lw_ufunc_fn original;
  const lw_ufunc_math *math;  // NULL for an exact function
  int inputs, outputs;
  uint8_t sizes[LW_MAX_UFUNC_ARRAYS];
  bool was_called;  // for a math function
} lw_ufunc_loop;

// NumPy lets a loop be replaced, but not its `data`. So each loop has a function of its own, and a
// thread that is still inside a withdrawn one finds everything in place.
extern lw_ufunc_loop lw_ufunc_loops[LW_MAX_UFUNC_LOOPS];
extern const lw_ufunc_fn lw_ufunc_functions[LW_MAX_UFUNC_LOOPS];

// One call of a loop.
typedef struct {
  const lw_ufunc_loop *loop;
  char **arrays;
  size_t n;
  const intptr_t *steps;
  void *data;
} lw_ufunc_call;

// Whether the elements may be done in any order: each output has memory of its own, or is exactly
// an input. That is not so in `reduce` and `accumulate`.
bool lw_has_independent_elements(const lw_ufunc_call *call);

// What one element counts for in LW_PARALLEL_WORK, without the computing.
size_t lw_bytes_per_element(const lw_ufunc_call *call);

// Gives our results, with the original loop's floating-point flags and special values.
void lw_run_math_loop(const lw_ufunc_call *call);
