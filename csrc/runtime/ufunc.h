// Loops for NumPy's ufuncs, which stand in for those that the ufuncs had. They run without the GIL.
#pragma once

#include "program.h"

// NumPy's PyUFuncGenericFunction. The arrays are aligned and native, and the outputs come last.
typedef void (*lw_ufunc_fn)(char **arrays, const intptr_t *length, const intptr_t *steps,
                            void *data);

enum { LW_MAX_UFUNC_LOOPS = 1024, LW_MAX_UFUNC_ARRAYS = 4, LW_MAX_UFUNC_TEMPORARIES = 4 };

// A function of one or two operands of its result's type, in one variant. It must last as long as
// the process.
typedef struct {
  const lw_plan *of_arrays;
  const lw_plan *with_constant;  // optional; takes the second operand as its only constant
  lw_kernel_fn to_constant;      // the cast that makes it
  lw_kernel_fn copy;
  lw_kernel_fn screen;  // NULL for integers
} lw_ufunc_plans;

typedef struct {
  lw_ufunc_fn original;
  const lw_ufunc_plans *_Atomic plans;  // an exact function has them only if they are faster
  int inputs, outputs;
  uint8_t sizes[LW_MAX_UFUNC_ARRAYS];
  bool is_math;
  bool was_called;  // for a math function
} lw_ufunc_loop;

// NumPy lets a loop be replaced, but not its `data`. So each loop has a function of its own, and a
// thread that is still inside a withdrawn one finds everything in place.
extern lw_ufunc_loop lw_ufunc_loops[LW_MAX_UFUNC_LOOPS];
extern const lw_ufunc_fn lw_ufunc_functions[LW_MAX_UFUNC_LOOPS];
