// Running a loop's plan a block at a time. Results can be looked at while they are in cache, and
// while the operands are intact.
#pragma once

#include <string.h>

#include "flags.h"
#include "screen.h"
#include "ufunc_call.h"

enum { BLOCK = 1024 };

// For a block's dense operands and results, which start on a cache line.
#define ROOM_BYTES(length) ((length) * 3 * sizeof(double) + LW_CACHE_LINE)

typedef struct {
  const lw_ufunc_call *call;
  const lw_ufunc_plans *plans;
  const lw_plan *plan;
  lw_scalar constants[LW_MAX_CONSTANTS];
  size_t size;  // of an element
  size_t count, length;
  size_t skew;  // the first block is this much shorter, so that the others start on a cache line
  bool stores_directly;  // the output is dense, and no operand's memory
  lw_screen screen;
} blocks;

typedef struct {
  size_t begin, n;
  char *operands[2], *results;  // dense; the second operand is the first where the plan has one
  lw_suspects suspects;
} block;

static inline uint64_t bits_at(const char *array, size_t index, size_t size) {
  lw_scalar value;
  if (size == 8) return memcpy(&value, array + 8 * index, 8), value.u64;
  if (size == 4) return memcpy(&value, array + 4 * index, 4), value.u32;
  return memcpy(&value, array + 2 * index, 2), value.u16;
}

static inline void set_bits(char *array, size_t index, size_t size, uint64_t bits) {
  if (size == 8) memcpy(array + 8 * index, &bits, 8);
  if (size == 4) memcpy(array + 4 * index, &(uint32_t){bits}, 4);
  if (size == 2) memcpy(array + 2 * index, &(uint16_t){bits}, 2);
}

static inline bool is_ordinary(uint64_t bits, uint64_t least, lw_float_marks marks) {
  return (bits & ~marks.sign) - least < marks.huge - least;
}

// The screen does not see a constant, so that must be ordinary.
static inline const lw_plan *choose_plan(const lw_ufunc_plans *plans, const lw_ufunc_call *call,
                                         size_t size) {
  if (!plans->with_constant || call->steps[1] != 0) return plans->of_arrays;
  if (!plans->screen) return plans->with_constant;
  const lw_float_marks marks = lw_marks(size);
  const bool fits = is_ordinary(bits_at(call->arrays[1], 0, size), marks.least_operand, marks);
  return fits ? plans->with_constant : plans->of_arrays;
}

// `length` is a power of two, and at least a cache line.
static inline void cut_into_blocks(blocks *all, const lw_ufunc_call *call, size_t length,
                                   bool is_independent) {
  const int out = call->loop->inputs;
  char *const *arrays = call->arrays;
  all->call = call;
  all->plans = call->loop->plans;  // once, since another thread may patch with another variant
  all->size = call->loop->sizes[0];
  all->plan = choose_plan(all->plans, call, all->size);
  if (all->plan != all->plans->of_arrays) {
    const lw_flags flags = lw_read_flags();
    all->plans->to_constant(1, &(lw_args){.input = {arrays[1]}, .output = {all->constants}});
    lw_write_flags(flags);
  }
  all->length = length;
  all->skew = call->n > length ? (uintptr_t)arrays[out] % LW_CACHE_LINE / all->size : 0;
  all->count = (call->n + all->skew + length - 1) / length;
  all->stores_directly = is_independent && call->steps[out] == (intptr_t)all->size &&
                         arrays[out] != arrays[0] && arrays[out] != arrays[out - 1];
  all->screen.settled = all->screen.known_count = 0;
}

static inline void copy(const blocks *all, size_t n, char *to, intptr_t to_step, const char *from,
                        intptr_t from_step) {
  lw_args args;
  args.input[0] = from;
  args.output[0] = to;
  args.constant[LW_ROWS].i64 = 1;
  args.constant[LW_FROM_ROW_STEP].i64 = args.constant[LW_TO_ROW_STEP].i64 = 0;
  args.constant[LW_FROM_STEP].i64 = from_step;
  args.constant[LW_TO_STEP].i64 = to_step;
  all->plans->copy(n, &args);
}

// Leaves the floating-point flags alone. False on an integer fault, or without scratch memory.
static inline bool compute(const blocks *all, size_t index, char *room, block *b) {
  const lw_ufunc_call *call = all->call;
  const size_t end = (index + 1) * all->length - all->skew;
  const size_t begin = b->begin = index > 0 ? end - all->length : 0;
  const size_t n = b->n = (end < call->n ? end : call->n) - begin;
  const size_t inputs = all->plan->inputs, bytes = all->length * all->size;
  room += -(uintptr_t)room % LW_CACHE_LINE;
  unsigned faults = 0;
  char *slots[3 + LW_MAX_UFUNC_TEMPORARIES];
  for (size_t k = 0; k < inputs; k++) {
    slots[k] = element(call, k, begin);
    if (call->steps[k] == (intptr_t)all->size) continue;
    copy(all, n, room + k * bytes, all->size, slots[k], call->steps[k]);
    slots[k] = room + k * bytes;
  }
  b->operands[0] = slots[0];
  b->operands[1] = slots[inputs - 1];
  b->results = all->stores_directly ? element(call, call->loop->inputs, begin) : room + 2 * bytes;
  slots[inputs] = b->results;

  const lw_flags flags = lw_read_flags();
  const bool has_run = lw_run_short(all->plan, slots, all->constants, n, &faults);
  lw_write_flags(flags);
  b->suspects.next = 0;
  return has_run && faults == 0;
}

// Lists the block's next few suspects. False if there are no more.
static inline bool find_suspects(const blocks *all, block *b) {
  lw_args args;
  args.input[LW_SCREEN_X] = b->operands[0];
  args.input[LW_SCREEN_Y] = b->operands[1];
  args.input[LW_SCREEN_RESULT] = b->results;
  args.input[LW_SCREEN_STATE] = &all->screen;
  args.output[0] = &b->suspects;
  all->plans->screen(b->n, &args);
  return b->suspects.count > 0;
}

static inline void store(const blocks *all, const block *b) {
  if (all->stores_directly) return;
  const int out = all->call->loop->inputs;
  copy(all, b->n, element(all->call, out, b->begin), all->call->steps[out], b->results, all->size);
}
