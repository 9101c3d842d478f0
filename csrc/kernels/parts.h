// Steps for kernels whose results are narrower than their operands. A step fills a whole vector of
// bytes, and so reads several vectors: its parts.
#pragma once

#define STEP_LANES LANES_OF(vu8)
#include "loop.h"

enum { PARTS = STEP_LANES / LANES_OF(vec) };

// The elements of a step from `first` on, up to `most` of them. There must be one.
INLINE position part_of(position at, size_t first, size_t most) {
  return (position){at.args, at.index + first, at.count - first < most ? at.count - first : most};
}

// Sets results[k] to the expression, in which `part` is where part k lies. A tail takes only the
// parts that it has, in a loop, which keeps the code small.
#define EACH_PART(results, at, expression)                                 \
  if (__builtin_constant_p((at).count) || PARTS == 1) {                    \
    UNROLLED for (size_t k = 0; k < PARTS; k++) {                          \
      const position part = part_of(at, k * LANES_OF(vec), LANES_OF(vec)); \
      (results)[k] = (expression);                                         \
    }                                                                      \
  } else {                                                                 \
    for (size_t k = 0; k * LANES_OF(vec) < (at).count; k++) {              \
      const position part = part_of(at, k * LANES_OF(vec), LANES_OF(vec)); \
      (results)[k] = (expression);                                         \
    }                                                                      \
  }
