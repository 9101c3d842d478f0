// The functions that NumPy calls.
#include "ufunc_call.h"

// A shorter call of an exact function has nothing to gain.
enum { LEAST_EXACT = 256 };

lw_ufunc_loop lw_ufunc_loops[LW_MAX_UFUNC_LOOPS];

static __attribute__((noinline)) void run(char **arrays, const intptr_t *length,
                                          const intptr_t *steps, void *data, lw_ufunc_loop *loop) {
  if (loop->is_math) {
    if (!loop->was_called) loop->was_called = true;
    lw_run_math_loop(&(lw_ufunc_call){loop, arrays, *length, steps, data});
  } else if (*length >= LEAST_EXACT) {
    lw_run_exact_loop(&(lw_ufunc_call){loop, arrays, *length, steps, data});
  } else {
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
