// Calling the kernel of one step.
#pragma once

#include <string.h>

#include "tiling.h"

// From this length on, a run is split so that most of its stores are aligned.
enum { ALIGNED_RUN_BYTES = 2048 };

// Leaves the arrays of `args` anywhere.
static inline void call(const lw_kernel *kernel, const lw_place *inputs, int input_count,
                        const lw_place *outputs, int output_count, size_t n, lw_args *args) {
  const size_t size = outputs[0].size;
  if (n * size >= ALIGNED_RUN_BYTES) {
    if (kernel->is_copy) {
      memmove(args->output[0], args->input[0], n * size);
      return;
    }
    const size_t head = (-(uintptr_t)args->output[0] % LW_CACHE_LINE) >> __builtin_ctz(size);
    if (head > 0) {
      kernel->run(head, args);
      for (int k = 0; k < input_count; k++) {
        args->input[k] = (const char *)args->input[k] + head * inputs[k].size;
      }
      for (int k = 0; k < output_count; k++) {
        args->output[k] = (char *)args->output[k] + head * outputs[k].size;
      }
      n -= head;
    }
  }
  kernel->run(n, args);
}

static inline void call_step(const lw_step *step, size_t n, lw_args *args) {
  call(step->kernel, step->arrays, step->inputs, step->arrays + step->inputs, step->outputs, n,
       args);
}

static inline void set_constants(const lw_step *step, const lw_scalar *constants, lw_args *args) {
  for (int k = 0; k < LW_MAX_CONSTANTS; k++)
    args->constant[k] = constants[step->first_constant + k];
}

static inline size_t whole_lines(size_t bytes) {
  return (bytes + LW_CACHE_LINE - 1) / LW_CACHE_LINE * LW_CACHE_LINE;
}
