// One call of a ufunc's loop: how its arrays lie, and the two ways to run it.
#pragma once

#include "tiling.h"
#include "ufunc.h"

typedef struct {
  const lw_ufunc_loop *loop;
  char **arrays;
  size_t n;
  const intptr_t *steps;
  void *data;
} lw_ufunc_call;

// Gives our results, with the original loop's floating-point flags and special values.
void lw_run_math_loop(const lw_ufunc_call *call);

// Gives the original loop's results and flags, sooner if it can.
void lw_run_exact_loop(const lw_ufunc_call *call);

static inline char *element(const lw_ufunc_call *call, int array, size_t index) {
  return call->arrays[array] + (intptr_t)index * call->steps[array];
}

// The elements from `begin` on. `arrays` gets their addresses.
static inline lw_ufunc_call part_of(const lw_ufunc_call *call, size_t begin, size_t n,
                                    char **arrays) {
  for (int k = 0; k < call->loop->inputs + call->loop->outputs; k++) {
    arrays[k] = element(call, k, begin);
  }
  return (lw_ufunc_call){call->loop, arrays, n, call->steps, call->data};
}

static inline void run_original(const lw_ufunc_call *call, size_t begin, intptr_t n) {
  char *arrays[LW_MAX_UFUNC_ARRAYS];
  call->loop->original(part_of(call, begin, n, arrays).arrays, &n, call->steps, call->data);
}

typedef struct {
  uintptr_t begin, end;
} span;

static inline span span_of(const lw_ufunc_call *call, int k) {
  const uintptr_t first = (uintptr_t)call->arrays[k], last = first + (call->n - 1) * call->steps[k];
  const size_t size = call->loop->sizes[k];
  return first < last ? (span){first, last + size} : (span){last, first + size};
}

static inline size_t distance(const lw_ufunc_call *call, int k) {
  return call->steps[k] < 0 ? -call->steps[k] : call->steps[k];
}

// Whether the elements may be done in any order: each output has memory of its own, or is exactly
// an input. That is not so in `reduce` and `accumulate`.
static inline bool has_independent_elements(const lw_ufunc_call *call) {
  const lw_ufunc_loop *loop = call->loop;
  for (int out = loop->inputs; out < loop->inputs + loop->outputs; out++) {
    if (distance(call, out) < loop->sizes[out]) return false;
    const span written = span_of(call, out);
    for (int k = 0; k < out; k++) {
      const span other = span_of(call, k);
      const bool is_same = call->arrays[k] == call->arrays[out] &&
                           call->steps[k] == call->steps[out] && loop->sizes[k] == loop->sizes[out];
      if (!is_same && other.begin < written.end && written.begin < other.end) return false;
    }
  }
  return true;
}

// Of so many elements, in the unit of LW_PARALLEL_WORK.
static inline size_t work_of(const lw_ufunc_call *call, size_t n) {
  size_t work = call->loop->plans ? call->loop->plans->of_arrays->cost : 0;
  for (int k = 0; k < call->loop->inputs + call->loop->outputs; k++) {
    work += distance(call, k) < LW_CACHE_LINE ? distance(call, k) : LW_CACHE_LINE;
  }
  return __builtin_mul_overflow(work, n, &work) ? SIZE_MAX : work;
}
