// A loop for functions that are short beside the wait for a 16-bit float to be loaded and widened.
// It reads each vector a turn before it is needed. The last turn reads its own vectors again.
#pragma once

#include "staged.h"

#define AHEAD_VECTORS UNROLL(4)

#define UNARY_READING_AHEAD(name, function)                                                   \
  static void SYMBOL(name)(size_t n, const lw_args *shared) {                                 \
    const lw_args args = *shared;                                                             \
    const size_t whole = n / STEP_LANES;                                                      \
    size_t v = 0;                                                                             \
    if (whole >= AHEAD_VECTORS) {                                                             \
      vec x[AHEAD_VECTORS];                                                                   \
      UNROLLED for (int k = 0; k < AHEAD_VECTORS; k++) x[k] = input(whole_step(&args, k), 0); \
      for (; v + AHEAD_VECTORS <= whole; v += AHEAD_VECTORS) {                                \
        const size_t next = v + 2 * AHEAD_VECTORS <= whole ? v + AHEAD_VECTORS : v;           \
        UNROLLED for (int k = 0; k < AHEAD_VECTORS; k++) {                                    \
          output(whole_step(&args, v + k), 0, function(x[k]));                                \
          x[k] = input(whole_step(&args, next + k), 0);                                       \
        }                                                                                     \
      }                                                                                       \
    }                                                                                         \
    for (size_t i = v * STEP_LANES; i < n; i += STEP_LANES) {                                 \
      const position at = {&args, i, n - i < STEP_LANES ? n - i : STEP_LANES};                \
      output(at, 0, function(input(at, 0)));                                                  \
    }                                                                                         \
  }                                                                                           \
  REGISTER(name, (AHEAD_VECTORS) * (STEP_LANES), IN(DTYPE), OUT(DTYPE))
