// An exact function keeps its original loop, which the pool shares out. So its results and flags
// are NumPy's by construction.
#include "ufunc.h"

#include <fenv.h>
#include <stdatomic.h>

#include "pool.h"
#include "tiling.h"

enum {
  // A multiple of any vector's length, so that NumPy's loop ends in the same tail.
  PIECE = 1024,
  LEAST_SHARED = LW_PARALLEL_WORK / (LW_MAX_UFUNC_ARRAYS * 8),
  REPORTED_FLAGS = FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW | FE_INVALID,
};

lw_ufunc_loop lw_ufunc_loops[LW_MAX_UFUNC_LOOPS];

typedef struct {
  uintptr_t begin, end;
} span;

static span span_of(const lw_ufunc_call *call, int k) {
  const uintptr_t first = (uintptr_t)call->arrays[k], last = first + (call->n - 1) * call->steps[k];
  const size_t size = call->loop->sizes[k];
  return first < last ? (span){first, last + size} : (span){last, first + size};
}

static size_t distance(const lw_ufunc_call *call, int k) {
  return call->steps[k] < 0 ? -call->steps[k] : call->steps[k];
}

bool lw_has_independent_elements(const lw_ufunc_call *call) {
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

size_t lw_bytes_per_element(const lw_ufunc_call *call) {
  size_t bytes = 0;
  for (int k = 0; k < call->loop->inputs + call->loop->outputs; k++) {
    bytes += distance(call, k) < LW_CACHE_LINE ? distance(call, k) : LW_CACHE_LINE;
  }
  return bytes;
}

typedef struct {
  const lw_ufunc_call *call;
  atomic_int flags;
} shared_call;

static void run_pieces(void *context, lw_queue *queue) {
  shared_call *shared = context;
  const lw_ufunc_call *call = shared->call;
  for (size_t begin, end; lw_take(queue, &begin, &end);) {
    char *arrays[LW_MAX_UFUNC_ARRAYS];
    for (int k = 0; k < call->loop->inputs + call->loop->outputs; k++) {
      arrays[k] = call->arrays[k] + (intptr_t)(begin * PIECE) * call->steps[k];
    }
    const intptr_t length = (end == call->n / PIECE ? call->n : end * PIECE) - begin * PIECE;
    call->loop->original(arrays, &length, call->steps, call->data);
  }
  shared->flags |= fetestexcept(REPORTED_FLAGS);
}

// False if the call is better left whole.
static __attribute__((noinline)) bool share(const lw_ufunc_call *call) {
  size_t work;
  if (__builtin_mul_overflow(call->n, lw_bytes_per_element(call), &work)) work = SIZE_MAX;
  if (work < LW_PARALLEL_WORK || !lw_has_independent_elements(call)) return false;
  shared_call shared = {call, 0};
  lw_parallel(run_pieces, &shared, call->n / PIECE, work);
  feraiseexcept(shared.flags & ~fetestexcept(REPORTED_FLAGS));
  return true;
}

static __attribute__((noinline)) void run(char **arrays, const intptr_t *length,
                                          const intptr_t *steps, void *data, lw_ufunc_loop *loop) {
  const lw_ufunc_call call = {loop, arrays, *length, steps, data};
  if (loop->math) {
    if (!loop->was_called) loop->was_called = true;
    lw_run_math_loop(&call);
  } else if (call.n < LEAST_SHARED || !share(&call)) {
    loop->original(arrays, length, steps, data);
  }
}

// Applies `to` to the octal numbers of four digits, from 00000 to 01777.
// clang-format off
#define EACH_8(to, n) to(n##0) to(n##1) to(n##2) to(n##3) to(n##4) to(n##5) to(n##6) to(n##7)
#define EACH_64(to, n) \
  EACH_8(to, n##0) EACH_8(to, n##1) EACH_8(to, n##2) EACH_8(to, n##3) \
  EACH_8(to, n##4) EACH_8(to, n##5) EACH_8(to, n##6) EACH_8(to, n##7)
#define EACH_512(to, n) \
  EACH_64(to, n##0) EACH_64(to, n##1) EACH_64(to, n##2) EACH_64(to, n##3) \
  EACH_64(to, n##4) EACH_64(to, n##5) EACH_64(to, n##6) EACH_64(to, n##7)
#define EACH_LOOP(to) EACH_512(to, 00) EACH_512(to, 01)
// clang-format on

#define DEFINE(n)                                                                                  \
  static void loop_##n(char **arrays, const intptr_t *length, const intptr_t *steps, void *data) { \
    run(arrays, length, steps, data, &lw_ufunc_loops[n]);                                          \
  }
#define LIST(n) loop_##n,

EACH_LOOP(DEFINE)
const lw_ufunc_fn lw_ufunc_functions[LW_MAX_UFUNC_LOOPS] = {EACH_LOOP(LIST)};
