// A loop for functions that are one long chain of dependent steps. The CPU looks only a few vectors
// ahead, and waits on such chains; it overlaps more of them when each is cut in two.
#pragma once

#include "kernels/loop.h"

#define STAGED_VECTORS UNROLL(16)

// The kernel finish(x, start(x)), which runs `start` on a block of vectors and then `finish`.
#define UNARY_STAGED(name, start, finish)                                 \
  static void SYMBOL(name)(size_t n, const lw_args *shared) {             \
    const lw_args args = *shared;                                         \
    position at = {&args, 0, STEP_LANES};                                 \
    while (n - at.index >= STEP_LANES) {                                  \
      __typeof__(start(splat(0))) started[STAGED_VECTORS];                \
      const size_t left = (n - at.index) / STEP_LANES;                    \
      const size_t count = left < STAGED_VECTORS ? left : STAGED_VECTORS; \
      position ahead = at;                                                \
      for (size_t v = 0; v < count; v++, ahead.index += STEP_LANES) {     \
        started[v] = start(input(ahead, 0));                              \
      }                                                                   \
      for (size_t v = 0; v < count; v++, at.index += STEP_LANES) {        \
        output(at, 0, finish(input(at, 0), started[v]));                  \
      }                                                                   \
    }                                                                     \
    at.count = n - at.index;                                              \
    if (STEP_LANES > 1 && at.count) {                                     \
      const vec x = input(at, 0);                                         \
      output(at, 0, finish(x, start(x)));                                 \
    }                                                                     \
  }                                                                       \
  REGISTER(name, STAGED_VECTORS *STEP_LANES, IN(DTYPE), OUT(DTYPE))
