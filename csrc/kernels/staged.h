// A loop for functions that are one long chain of dependent steps. The CPU looks only a few vectors
// ahead, and waits on such chains. So the chain is cut in two, best just after a division or a
// square root, and each turn starts one vector and finishes another that was started well before.
#pragma once

#include "loop.h"

// For an operand that a stage does not need.
#define UNUSED __attribute__((unused))

// Vectors between their two stages.
#define STAGED_VECTORS UNROLL(8)

INLINE position whole_step(const lw_args *args, size_t vector) {
  return (position){args, vector * STEP_LANES, STEP_LANES};
}

// From first_stage_NAME(at), which reads the inputs, and second_stage_NAME(at, started), which may
// read them again and writes the outputs.
#define STAGED_KERNEL(name, ...)                                                                \
  static void SYMBOL(name)(size_t n, const lw_args *shared) {                                   \
    const lw_args args = *shared;                                                               \
    const size_t whole = n / STEP_LANES;                                                        \
    started_##name ring[STAGED_VECTORS];                                                        \
    size_t v = 0;                                                                               \
    for (; v < STAGED_VECTORS && v < whole; v++)                                                \
      ring[v] = first_stage_##name(whole_step(&args, v));                                       \
    for (v = 0; v + STAGED_VECTORS < whole; v++) {                                              \
      second_stage_##name(whole_step(&args, v), ring[v % STAGED_VECTORS]);                      \
      ring[v % STAGED_VECTORS] = first_stage_##name(whole_step(&args, v + STAGED_VECTORS));     \
    }                                                                                           \
    for (; v < whole; v++) second_stage_##name(whole_step(&args, v), ring[v % STAGED_VECTORS]); \
    const position tail = {&args, whole * STEP_LANES, n % STEP_LANES};                          \
    if (tail.count) second_stage_##name(tail, first_stage_##name(tail));                        \
  }                                                                                             \
  REGISTER(name, (STAGED_VECTORS) * (STEP_LANES), __VA_ARGS__)

// The kernel finish(x, start(x)).
#define UNARY_STAGED(name, start, finish)                                               \
  typedef __typeof__(start(splat(0))) started_##name;                                   \
  INLINE started_##name first_stage_##name(position at) { return start(input(at, 0)); } \
  INLINE void second_stage_##name(position at, started_##name started) {                \
    output(at, 0, finish(input(at, 0), started));                                       \
  }                                                                                     \
  STAGED_KERNEL(name, IN(DTYPE), OUT(DTYPE))

// The kernel finish(start(a, b)).
#define BINARY_STAGED(name, start, finish)                               \
  typedef __typeof__(start(splat(0), splat(0))) started_##name;          \
  INLINE started_##name first_stage_##name(position at) {                \
    return start(input(at, 0), input(at, 1));                            \
  }                                                                      \
  INLINE void second_stage_##name(position at, started_##name started) { \
    output(at, 0, finish(started));                                      \
  }                                                                      \
  STAGED_KERNEL(name, IN(DTYPE, DTYPE), OUT(DTYPE))
