// Our kernels raise arbitrary flags, and only the original loop knows which ones it would raise. So
// ours are discarded, and the original runs on the few elements that are not ordinary. It does so
// on the calling thread and outside any job of the pool, because SciPy's loops may call Python.
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "flags.h"
#include "pool.h"
#include "screen.h"
#include "tiling.h"
#include "ufunc.h"

enum { BLOCK = 1024, SHORT_BLOCK = 128 };

// A block's dense operands and results.
#define ROOM_BYTES(block) ((block) * 3 * sizeof(double))

typedef struct {
  const lw_ufunc_call *call;
  const lw_ufunc_math *math;
  const lw_plan *plan;
  lw_scalar constants[LW_MAX_CONSTANTS];
  size_t size, block;
  size_t skew;  // the first block is this much shorter, so that the others start on a cache line
  bool stores_directly;  // the output is dense, and no operand's memory
  lw_screen screen;
  uint64_t last_asked[2];
  bool *is_done;  // for each block, if the pool takes part
} math_call;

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

static inline bool is_special(uint64_t bits, lw_float_marks marks) {
  return (bits & ~marks.sign) - 1 >= marks.infinity - 1;
}

static inline bool is_nan(uint64_t bits, lw_float_marks marks) {
  return (bits & ~marks.sign) > marks.infinity;
}

// Where both results are zero, infinite or NaN, the original's counts: gammaln(-inf) is -inf.
static inline bool is_overruled(uint64_t ours, uint64_t theirs, lw_float_marks marks) {
  const bool agree = ours == theirs || (is_nan(ours, marks) && is_nan(theirs, marks));
  return !agree && is_special(ours, marks) && is_special(theirs, marks);
}

static void copy(const math_call *m, size_t n, char *to, intptr_t to_step, const char *from,
                 intptr_t from_step) {
  lw_args args;
  args.input[0] = from;
  args.output[0] = to;
  args.constant[LW_ROWS].i64 = 1;
  args.constant[LW_FROM_ROW_STEP].i64 = args.constant[LW_TO_ROW_STEP].i64 = 0;
  args.constant[LW_FROM_STEP].i64 = from_step;
  args.constant[LW_TO_STEP].i64 = to_step;
  m->math->copy(n, &args);
}

static inline char *element(const lw_ufunc_call *call, int array, size_t index) {
  return call->arrays[array] + (intptr_t)index * call->steps[array];
}

// False if this thread has no scratch memory.
static inline bool compute(const math_call *m, size_t index, char *room, block *b) {
  const lw_ufunc_call *call = m->call;
  const size_t end = (index + 1) * m->block - m->skew;
  const size_t begin = b->begin = index > 0 ? end - m->block : 0;
  const size_t n = b->n = (end < call->n ? end : call->n) - begin;
  const size_t inputs = m->plan->inputs, bytes = m->block * m->size;
  char *slots[3 + LW_MAX_UFUNC_TEMPORARIES];
  for (size_t k = 0; k < inputs; k++) {
    slots[k] = element(call, k, begin);
    if (call->steps[k] == (intptr_t)m->size) continue;
    copy(m, n, room + k * bytes, m->size, slots[k], call->steps[k]);
    slots[k] = room + k * bytes;
  }
  b->operands[0] = slots[0];
  b->operands[1] = slots[inputs - 1];
  b->results = m->stores_directly ? element(call, call->loop->inputs, begin) : room + 2 * bytes;
  slots[inputs] = b->results;

  const lw_flags flags = lw_read_flags();
  const bool has_run = lw_run_short(m->plan, slots, m->constants, n, NULL);
  lw_write_flags(flags);
  b->suspects.next = 0;
  return has_run;
}

// Lists the block's next few suspects. False if there are no more.
static inline bool find_suspects(const math_call *m, block *b) {
  lw_args args;
  args.input[LW_SCREEN_X] = b->operands[0];
  args.input[LW_SCREEN_Y] = b->operands[1];
  args.input[LW_SCREEN_RESULT] = b->results;
  args.input[LW_SCREEN_STATE] = &m->screen;
  args.output[0] = &b->suspects;
  m->math->screen(b->n, &args);
  return b->suspects.count > 0;
}

static inline void store(const math_call *m, const block *b) {
  if (m->stores_directly) return;
  const int out = m->call->loop->inputs;
  copy(m, b->n, element(m->call, out, b->begin), m->call->steps[out], b->results, m->size);
}

// Flags stay raised, so it is enough to ask once about operands that recur, such as 0.
static void note_agreement(math_call *m, uint64_t x, uint64_t y) {
  lw_screen *screen = &m->screen;
  const uint64_t operands[2] = {x, y};
  bool is_new =
      screen->known_count < LW_MOST_KNOWN && x == m->last_asked[0] && y == m->last_asked[1];
  for (int k = 0; is_new && k < screen->known_count; k++) {
    is_new = screen->known[k][0] != x || screen->known[k][1] != y;
  }
  if (is_new) memcpy(screen->known[screen->known_count++], operands, sizeof operands);
  memcpy(m->last_asked, operands, sizeof operands);
}

static __attribute__((noinline)) void ask_original(math_call *m, const block *b) {
  const uint16_t *suspects = b->suspects.indices;
  const intptr_t count = b->suspects.count;
  const lw_ufunc_call *call = m->call;
  const size_t size = m->size;
  const int out = call->loop->inputs;
  const lw_float_marks marks = lw_marks(size);
  // The gaps keep NumPy from seeing an overlap, for which it has other code with other flags.
  uint64_t dense[3][LW_MOST_SUSPECTS + 8];
  char *arrays[3];
  intptr_t steps[3];
  for (int k = 0; k <= out; k++) {
    const bool is_single = k < out && call->steps[k] == 0;  // as in `x ** 0.5`, a case of its own
    arrays[k] = is_single ? call->arrays[k] : (char *)dense[k];
    steps[k] = is_single ? 0 : size;
    for (intptr_t i = 0; k < out && !is_single && i < count; i++) {
      set_bits(arrays[k], i, size, bits_at(b->operands[k], suspects[i], size));
    }
  }
  call->loop->original(arrays, &count, steps, call->data);

  for (intptr_t i = 0; i < count; i++) {
    const uint64_t theirs = bits_at((char *)dense[out], i, size);
    const uint64_t ours = bits_at(b->results, suspects[i], size);
    const uint64_t x = bits_at(b->operands[0], suspects[i], size);
    const uint64_t y = bits_at(b->operands[1], suspects[i], size);
    if (is_overruled(ours, theirs, marks)) {
      set_bits(b->results, suspects[i], size, theirs);
    } else if ((x & ~marks.sign) >= marks.quiet_nan || (y & ~marks.sign) >= marks.quiet_nan) {
      if (is_nan(ours, marks)) m->screen.settled |= LW_QUIET_NANS;
    } else {
      note_agreement(m, x, y);
    }
  }
  const int raised = fetestexcept(FE_UNDERFLOW | FE_OVERFLOW | FE_INVALID);
  m->screen.settled |= (raised & FE_UNDERFLOW ? LW_UNDERFLOWS : 0) |
                       (raised & FE_OVERFLOW ? LW_OVERFLOWS : 0) |
                       (raised & FE_INVALID ? LW_INVALID_OPERATIONS : 0);
}

static void run_original(const lw_ufunc_call *call, size_t begin, intptr_t n) {
  char *arrays[3];
  for (int k = 0; k <= call->loop->inputs; k++) arrays[k] = element(call, k, begin);
  call->loop->original(arrays, &n, call->steps, call->data);
}

// On the calling thread. Returns whether the block had no suspects.
static bool finish_block(math_call *m, size_t index, char *room) {
  block b;
  if (!compute(m, index, room, &b)) {
    run_original(m->call, b.begin, b.n);  // a loop has no way to fail
    return false;
  }
  bool is_clear = true;
  for (; find_suspects(m, &b); is_clear = false) ask_original(m, &b);
  store(m, &b);
  return is_clear;
}

static char *aligned(char *memory) { return memory + -(uintptr_t)memory % LW_CACHE_LINE; }

// Blocks with suspects are left to the caller, with their operands intact.
static void try_blocks(void *context, lw_queue *queue) {
  const math_call *m = context;
  char *memory = malloc(ROOM_BYTES(BLOCK) + LW_CACHE_LINE);
  for (size_t index, end; memory && lw_take(queue, &index, &end);) {
    for (block b; index < end; index++) {
      if (m->is_done[index] || !compute(m, index, aligned(memory), &b)) continue;
      if (find_suspects(m, &b)) continue;
      store(m, &b);
      m->is_done[index] = true;
    }
  }
  free(memory);
}

// The pool takes over after a block without suspects. For a block that it left, that means that the
// screen has learnt something, which happens only a few times. False if memory ran out.
static __attribute__((noinline)) bool run_long(math_call *m, bool may_share) {
  const uintptr_t output = (uintptr_t)m->call->arrays[m->call->loop->inputs];
  m->skew = output % LW_CACHE_LINE >> __builtin_ctz(m->size);
  const size_t blocks = (m->call->n + m->skew - 1) / BLOCK + 1;
  const size_t block_work = BLOCK * (m->plan->cost + lw_bytes_per_element(m->call));
  const size_t least_shared = LW_PARALLEL_WORK / block_work + 1;
  const size_t marks = may_share && blocks >= least_shared ? blocks : 0;
  char *memory = malloc(marks + ROOM_BYTES(BLOCK) + LW_CACHE_LINE);
  if (!memory) return false;
  m->block = BLOCK;
  m->is_done = memset(memory, 0, marks);
  for (size_t index = 0, left = marks; index < blocks; index++) {
    if (marks > 0 && m->is_done[index]) continue;
    const bool was_ordinary = finish_block(m, index, aligned(memory + marks));
    if (marks == 0) continue;
    m->is_done[index] = true;
    if (was_ordinary && left >= least_shared) {
      lw_parallel(try_blocks, m, blocks,
                  left < SIZE_MAX / block_work ? left * block_work : SIZE_MAX);
      left = 0;
      for (size_t later = index + 1; later < blocks; later++) left += !m->is_done[later];
    } else {
      left--;
    }
  }
  free(memory);
  return true;
}

// The screen does not see a constant, so that must be ordinary.
static inline const lw_plan *choose_plan(const lw_ufunc_call *call, size_t size) {
  const lw_ufunc_math *math = call->loop->math;
  const lw_float_marks marks = lw_marks(size);
  const bool has_constant =
      math->with_constant && call->steps[1] == 0 &&
      is_ordinary(bits_at(call->arrays[1], 0, size), marks.least_operand, marks);
  return has_constant ? math->with_constant : math->plan;
}

static __attribute__((noinline)) void run_blocks(const lw_ufunc_call *call) {
  const int out = call->loop->inputs;
  math_call m;
  m.call = call;
  m.math = call->loop->math;
  m.size = call->loop->sizes[0];
  m.plan = choose_plan(call, m.size);
  if (m.plan != m.math->plan) {
    const lw_flags flags = lw_read_flags();
    m.math->to_constant(1, &(lw_args){.input = {call->arrays[1]}, .output = {m.constants}});
    lw_write_flags(flags);
  }
  m.screen.settled = m.screen.known_count = 0;
  m.last_asked[0] = m.last_asked[1] = UINT64_MAX;
  const bool is_independent = lw_has_independent_elements(call);
  m.stores_directly = is_independent && call->steps[out] == (intptr_t)m.size &&
                      call->arrays[out] != call->arrays[0] &&
                      call->arrays[out] != call->arrays[out - 1];
  if (call->n > SHORT_BLOCK && run_long(&m, is_independent)) return;
  uint64_t room[ROOM_BYTES(SHORT_BLOCK) / sizeof(uint64_t)];
  m.block = SHORT_BLOCK;
  m.skew = 0;
  for (size_t index = 0; index * SHORT_BLOCK < call->n; index++)
    finish_block(&m, index, (char *)room);
}

// A call on a scalar takes NumPy less than 100 ns in all, so it has no time for blocks.
static inline __attribute__((always_inline)) void run_single(const lw_ufunc_call *call,
                                                             size_t size) {
  const int out = call->loop->inputs;
  const lw_float_marks marks = lw_marks(size);
  const lw_plan *plan = choose_plan(call, size);
  const uint64_t x = bits_at(call->arrays[0], 0, size), y = bits_at(call->arrays[out - 1], 0, size);
  lw_scalar result;
  lw_args args;
  args.input[0] = call->arrays[0];
  args.input[1] = call->arrays[out - 1];
  args.output[0] = &result;
  set_bits((char *)args.constant, 0, size, y);
  const lw_flags flags = lw_read_flags();
  plan->steps->kernel->run(1, &args);
  lw_write_flags(flags);

  uint64_t bits = bits_at((char *)&result, 0, size);
  const bool is_plain =
      is_ordinary(bits, marks.least_result, marks) &&
      (x == 0 || is_ordinary(x, marks.least_operand, marks)) &&
      (out == 1 || (is_ordinary(y, marks.least_operand, marks) && bits != x && bits != y));
  if (!is_plain) {
    run_original(call, 0, 1);
    if (is_overruled(bits, bits_at(call->arrays[out], 0, size), marks)) return;
  }
  set_bits(call->arrays[out], 0, size, bits);
}

static __attribute__((noinline)) void run_one_by_one(const lw_ufunc_call *call) {
  for (size_t i = 0; i < call->n; i++) {
    char *arrays[] = {element(call, 0, i), element(call, 1, i), element(call, 2, i)};
    lw_run_math_loop(&(lw_ufunc_call){call->loop, arrays, 1, call->steps, call->data});
  }
}

// In `reduce` and `accumulate`, each result is the next element's first operand.
static inline bool is_chained(const lw_ufunc_call *call) {
  return call->loop->inputs == 2 && call->n > 1 && call->steps[0] == call->steps[2] &&
         element(call, 0, 1) == call->arrays[2];
}

void lw_run_math_loop(const lw_ufunc_call *call) {
  const size_t single_size =
      call->n == 1 && call->loop->math->plan->step_count == 1 ? call->loop->sizes[0] : 0;
  if (single_size == sizeof(double)) {
    run_single(call, sizeof(double));
  } else if (single_size == sizeof(float)) {
    run_single(call, sizeof(float));
  } else if (!is_chained(call)) {
    if (call->n > 0) run_blocks(call);
  } else if (call->steps[2] == 0) {
    run_original(call, 0, call->n);
  } else {
    run_one_by_one(call);  // NumPy promises that `accumulate` gives what single calls do
  }
}
