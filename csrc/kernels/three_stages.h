// As staged.h, for a chain so long that it pays to cut it twice.
#pragma once

#include "staged.h"

// Vectors between one stage and the next.
#define STAGE_GAP 8

// The kernel third(at, second(at, first(x))), where x is its first input. Turn v starts vector v,
// and takes earlier ones through their later stages if they are below `end`. Before the first
// vector, their unsigned numbers are huge. The turns in the middle need no such tests.
#define THREE_STAGE_KERNEL(name, first, second, third, ...)                               \
  typedef struct {                                                                        \
    __typeof__(first(splat(0))) early[STAGE_GAP];                                         \
    __typeof__(second((position){0}, first(splat(0)))) late[STAGE_GAP];                   \
  } rings_##name;                                                                         \
  INLINE void turn_##name(const lw_args *args, rings_##name *rings, size_t v, size_t end, \
                          bool all) {                                                     \
    const size_t slot = v % STAGE_GAP, middle = v - STAGE_GAP, last = middle - STAGE_GAP; \
    const position done = whole_step(args, last);                                         \
    if (all || last < end) output(done, 0, third(done, rings->late[slot]));               \
    if (all || middle < end)                                                              \
      rings->late[slot] = second(whole_step(args, middle), rings->early[slot]);           \
    if (all || v < end) rings->early[slot] = first(input(whole_step(args, v), 0));        \
  }                                                                                       \
  static void SYMBOL(name)(size_t n, const lw_args *shared) {                             \
    const lw_args args = *shared;                                                         \
    const size_t whole = n / STEP_LANES;                                                  \
    rings_##name rings;                                                                   \
    size_t v = 0;                                                                         \
    for (; v < 2 * STAGE_GAP; v++) turn_##name(&args, &rings, v, whole, false);           \
    for (; v < whole; v++) turn_##name(&args, &rings, v, whole, true);                    \
    for (; v < whole + 2 * STAGE_GAP; v++) turn_##name(&args, &rings, v, whole, false);   \
    const position tail = {&args, whole * STEP_LANES, n % STEP_LANES};                    \
    if (tail.count) output(tail, 0, third(tail, second(tail, first(input(tail, 0)))));    \
  }                                                                                       \
  REGISTER(name, (STEP_LANES) * STAGE_GAP, __VA_ARGS__)
