// Our kernels raise arbitrary flags, and only the original loop knows which ones it would raise. So
// ours are discarded, and the original runs on the few elements that are not ordinary. It does so
// on the calling thread and outside any job of the pool, because SciPy's loops may call Python.
#include <stdlib.h>

#include "pool.h"
#include "ufunc_blocks.h"

// So short a block has its room on the stack.
enum { SHORT_BLOCK = 128 };

typedef struct {
  blocks all;
  uint64_t last_asked[2];
  bool *is_done;  // for each block, if the pool takes part
} math_call;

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

// Flags stay raised, so it is enough to ask once about operands that recur, such as 0.
static void note_agreement(math_call *m, uint64_t x, uint64_t y) {
  lw_screen *screen = &m->all.screen;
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
  const lw_ufunc_call *call = m->all.call;
  const size_t size = m->all.size;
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
      if (is_nan(ours, marks)) m->all.screen.settled |= LW_QUIET_NANS;
    } else {
      note_agreement(m, x, y);
    }
  }
  const int raised = lw_raised(LW_FLAG_UNDERFLOW | LW_FLAG_OVERFLOW | LW_FLAG_INVALID);
  m->all.screen.settled |= (raised & LW_FLAG_UNDERFLOW ? LW_UNDERFLOWS | LW_ABSORPTIONS : 0) |
                           (raised & LW_FLAG_OVERFLOW ? LW_OVERFLOWS : 0) |
                           (raised & LW_FLAG_INVALID ? LW_INVALID_OPERATIONS : 0);
}

// On the calling thread. Returns whether the block had no suspects.
static bool finish_block(math_call *m, size_t index, char *room) {
  block b;
  if (!compute(&m->all, index, room, &b)) {
    run_original(m->all.call, b.begin, b.n);  // a loop has no way to fail
    return false;
  }
  bool is_clear = true;
  for (; find_suspects(&m->all, &b); is_clear = false) ask_original(m, &b);
  store(&m->all, &b);
  return is_clear;
}

// Blocks with suspects are left to the caller, with their operands intact.
static void try_blocks(void *context, lw_queue *queue) {
  const math_call *m = context;
  char *room = malloc(ROOM_BYTES(BLOCK));
  for (size_t index, end; room && lw_take(queue, &index, &end);) {
    for (block b; index < end; index++) {
      if (m->is_done[index] || !compute(&m->all, index, room, &b)) continue;
      if (find_suspects(&m->all, &b)) continue;
      store(&m->all, &b);
      m->is_done[index] = true;
    }
  }
  free(room);
}

// The pool takes over after a block without suspects. If it left that block before, the screen has
// learnt something since, which happens only a few times.
static void share_blocks(math_call *m, char *room) {
  size_t left = m->all.count;
  for (size_t index = 0; index < m->all.count; index++) {
    if (m->is_done[index]) continue;
    const bool was_clear = finish_block(m, index, room);
    m->is_done[index] = true;
    const size_t work = work_of(m->all.call, --left * BLOCK);
    if (!was_clear || work < LW_PARALLEL_WORK) continue;
    lw_parallel(try_blocks, m, m->all.count, work);
    left = 0;
    for (size_t later = index + 1; later < m->all.count; later++) left += !m->is_done[later];
  }
}

static __attribute__((noinline)) void run_blocks(const lw_ufunc_call *call) {
  char short_room[ROOM_BYTES(SHORT_BLOCK)];
  char *room = call->n > SHORT_BLOCK ? malloc(ROOM_BYTES(BLOCK)) : NULL;
  const bool is_independent = has_independent_elements(call);
  math_call m;
  cut_into_blocks(&m.all, call, room ? BLOCK : SHORT_BLOCK, is_independent);
  m.last_asked[0] = m.last_asked[1] = UINT64_MAX;
  if (room && is_independent && work_of(call, call->n) >= LW_PARALLEL_WORK &&
      (m.is_done = calloc(m.all.count, sizeof(bool)))) {
    share_blocks(&m, room);
    free(m.is_done);
  } else {
    for (size_t index = 0; index < m.all.count; index++)
      finish_block(&m, index, room ? room : short_room);
  }
  if (room) free(room);
}

// A call on a scalar takes NumPy less than 100 ns in all, so it has no time for blocks.
static inline __attribute__((always_inline)) void run_single(const lw_ufunc_call *call,
                                                             size_t size) {
  const int out = call->loop->inputs;
  const lw_float_marks marks = lw_marks(size);
  const lw_plan *plan = choose_plan(call->loop->plans, call, size);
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
  const bool keeps_zero = out == 1 && x == 0 && bits == 0;
  const bool is_plain =
      (keeps_zero || is_ordinary(bits, marks.least_result, marks)) &&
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
    char *arrays[LW_MAX_UFUNC_ARRAYS];
    const lw_ufunc_call single = part_of(call, i, 1, arrays);
    lw_run_math_loop(&single);
  }
}

// In `reduce` and `accumulate`, each result is the next element's first operand.
static inline bool is_chained(const lw_ufunc_call *call) {
  return call->loop->inputs == 2 && call->n > 1 && call->steps[0] == call->steps[2] &&
         element(call, 0, 1) == call->arrays[2];
}

void lw_run_math_loop(const lw_ufunc_call *call) {
  const size_t single_size =
      call->n == 1 && call->loop->plans->of_arrays->step_count == 1 ? call->loop->sizes[0] : 0;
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
