// An elementwise computation. A plan lists the kernels to run on each tile, and knows no arrays; a
// program binds a plan to operands of one shape.
#pragma once

#include <stdbool.h>

#include "kernel.h"
#include "move.h"
#include "pool.h"

enum { LW_MAX_DIMS = 64, LW_MAX_GENERATED_ARRAYS = 64 };

// Where a step finds one of its arrays. The slots are the inputs, then the outputs, then the
// temporaries, which are tiles of intermediate values.
typedef struct {
  uint32_t slot;
  uint32_t size;  // of an element
} lw_place;

// A kernel that does a step's work on one of its arrays. It takes the others, `count` from `first`
// on, as constants before the step's own.
typedef struct {
  const lw_kernel *kernel;
  int first, count;
} lw_row_form;

// A kernel that was generated from several steps. It gets its step's arrays, of which there are at
// most LW_MAX_GENERATED_ARRAYS, and all the plan's constants.
typedef void (*lw_generated_fn)(size_t n, char *const *arrays, const lw_scalar *constants);

typedef struct {
  const lw_kernel *kernel;  // or NULL
  lw_generated_fn generated;
  const lw_place *arrays;  // the inputs, then the outputs
  int inputs, outputs;
  size_t first_constant;
  lw_row_form row_forms[2];  // optional; up to the first with no kernel
} lw_step;

typedef struct {
  const lw_step *steps;
  size_t step_count;
  size_t inputs, outputs, temporaries;
  // Temporary k lives in buffer k. An operand has a later one, in case it must be copied.
  size_t buffers;
  const uint32_t *buffer_of_operand;
  size_t widest;  // the largest element that any step reads or writes
  size_t cost;    // of all the kernels, for one element
} lw_plan;

typedef struct {
  char *data;
  ptrdiff_t *strides;  // in bytes, one a dimension; 0 where it is broadcast
  // For a rolled input, else NULL: along each dimension, the index that is read first.
  ptrdiff_t *offsets;
  uint8_t size;    // of an element
  bool swapped;    // in the other byte order
  bool deferred;   // an output that may be stored only after a tile's last step
  uint8_t access;  // the executor's own
} lw_operand;

// Outputs follow the inputs among the operands. An output shares memory with an input element for
// element or not at all. If a step reads that input after the output is made, it is `deferred`.
typedef struct {
  const lw_plan *plan;
  lw_operand *operands;
  const lw_scalar *constants;  // readable for LW_MAX_CONSTANTS past any step's first
  const lw_movers *movers;
  // Whether the outputs are unlikely to be in cache: neither fresh pages nor inputs as well.
  bool cold_outputs;
  unsigned faults;  // what the kernels report
  int ndim;
  ptrdiff_t shape[LW_MAX_DIMS];  // innermost first; none is 0
} lw_program;

static inline size_t lw_operand_count(const lw_program *program) {
  return program->plan->inputs + program->plan->outputs;
}

// How much there is to do, in the unit of LW_PARALLEL_WORK.
size_t lw_work(const lw_program *program);

// A plan on short contiguous arrays needs no program. `slots` has the operands' addresses, and room
// for the temporaries'. An output may be an input only if it need not be deferred. False if memory
// ran out.
bool lw_run_short(const lw_plan *plan, char **slots, const lw_scalar *constants, size_t n,
                  unsigned *faults);

static inline bool lw_is_short(const lw_plan *plan, size_t n) {
  // Without temporaries, only the work that is worth sharing sets a limit.
  const size_t each = plan->cost + (plan->inputs + plan->outputs) * plan->widest;
  if (plan->step_count == 1 && plan->temporaries == 0) {
    return n < LW_PARALLEL_WORK && (uint64_t)n * each < LW_PARALLEL_WORK;
  }
  return n <= 2048 && n * plan->widest <= 2048 && plan->temporaries <= 256;
}

// Reorders the shape and the strides as it likes. False if memory ran out; then nothing is written.
bool lw_run(lw_program *program, size_t work);
