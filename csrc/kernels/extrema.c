// The steps of min_n and max_n. More than nine inputs are folded through a tile.
// dtypes: u8 i8 u16 i16 u32 i32 u64 i64 f16 bf16 f32 f64
#include "loop.h"

#if LW_IS_FLOAT(DTYPE)
#define HIGHEST splat(__builtin_inf())
#define LOWEST splat(-__builtin_inf())
#else
#include "saturate.h"
#define HIGHEST splat(LANE_MAX)
#define LOWEST splat(LANE_MIN)
#endif

enum {
  // Taking several vectors from one input before the next is a quarter faster than taking turns.
  RUN = UNROLL(4),
  // The hardware's prefetchers fall behind on so many streams.
  PREFETCH_BYTES = 1024,
};

typedef enum { LEAST, GREATEST } extreme;
typedef enum { KEEP_ALL, SKIP_EQUAL, SKIP_NAN } skipping;

INLINE vec better(vec a, vec b, extreme which) {
  return which == LEAST ? v_minimum(a, b) : v_maximum(a, b);
}

INLINE mask is_kept(vec x, vec skip, skipping how) {
  return how == SKIP_NAN ? v_eq(x, x) : v_ne(x, skip);
}

// The result is `skip` only where every input is skipped, so it can be an input again.
INLINE void fold_run(position at, int vectors, int inputs, vec skip, extreme which, skipping how) {
  vec best[RUN];
  mask any_kept[RUN];
  UNROLLED for (int v = 0; v < vectors; v++) {
    const position here = {at.args, at.index + v * STEP_LANES, at.count};
    best[v] = how == KEEP_ALL ? input(here, 0) : which == LEAST ? HIGHEST : LOWEST;
    any_kept[v] = (mask){0};
  }
  for (int k = how == KEEP_ALL; k < inputs; k++) {
    UNROLLED for (int v = 0; v < vectors; v++) {
      const position here = {at.args, at.index + v * STEP_LANES, at.count};
      if (vectors > 1 && v * STEP_LANES * ELEMENT_SIZE % 64 == 0) {
        __builtin_prefetch((const char *)at.args->input[k] + here.index * ELEMENT_SIZE +
                           PREFETCH_BYTES);
      }
      const vec x = input(here, k), folded = better(best[v], x, which);
      const mask kept = is_kept(x, skip, how);
      best[v] = how == KEEP_ALL ? folded : v_select(kept, folded, best[v]);
      any_kept[v] |= kept;
    }
  }
  UNROLLED for (int v = 0; v < vectors; v++) {
    const position here = {at.args, at.index + v * STEP_LANES, at.count};
    output(here, 0, how == KEEP_ALL ? best[v] : v_select(any_kept[v], best[v], skip));
  }
}

INLINE void fold(size_t n, const lw_args *shared, int inputs, extreme which, skipping how) {
  const lw_args args = *shared;
  const vec skip = constant((position){&args, 0, 0}, 0);
  size_t i = 0;
  for (; i + RUN * STEP_LANES <= n; i += RUN * STEP_LANES) {
    fold_run((position){&args, i, STEP_LANES}, RUN, inputs, skip, which, how);
  }
  for (; STEP_LANES > 1 && i < n; i += STEP_LANES) {
    const position tail = {&args, i, n - i < STEP_LANES ? n - i : STEP_LANES};
    fold_run(tail, 1, inputs, skip, which, how);
  }
}

INLINE bool skips_nan(const lw_args *args) {
  const vec skip = constant((position){args, 0, 0}, 0);
  return LW_IS_FLOAT(DTYPE) && __builtin_isnan((double)skip[0]);
}

#define FOLDS(name, which)                                                      \
  OUT_OF_LINE void name##_of(size_t n, const lw_args *args, int inputs) {       \
    fold(n, args, inputs, which, KEEP_ALL);                                     \
  }                                                                             \
  OUT_OF_LINE void name##_skipping(size_t n, const lw_args *args, int inputs) { \
    if (skips_nan(args)) {                                                      \
      fold(n, args, inputs, which, SKIP_NAN);                                   \
    } else {                                                                    \
      fold(n, args, inputs, which, SKIP_EQUAL);                                 \
    }                                                                           \
  }
FOLDS(min, LEAST)
FOLDS(max, GREATEST)

#define FOLD_KERNEL(name, function, count, ...)                                         \
  static void SYMBOL(name)(size_t n, const lw_args *args) { function(n, args, count); } \
  REGISTER(name, (RUN) * STEP_LANES, .inputs = {[0 ... count - 1] = DTYPE}, OUT(DTYPE), __VA_ARGS__)

// min3 to min9 and min2_skip to min9_skip, and likewise for max.
#define SKIPPING(count)                                                 \
  FOLD_KERNEL(min##count##_skip, min_skipping, count, CONSTANTS(DTYPE)) \
  FOLD_KERNEL(max##count##_skip, max_skipping, count, CONSTANTS(DTYPE))
#define OF(count) \
  FOLD_KERNEL(min##count, min_of, count) FOLD_KERNEL(max##count, max_of, count) SKIPPING(count)
SKIPPING(2)
OF(3)
OF(4)
OF(5)
OF(6)
OF(7)
OF(8)
OF(9)
