// The steps of min_n and max_n. A longer list is folded four at a time through a tile.
// dtypes: u8 i8 u16 i16 u32 i32 u64 i64 f16 bf16 f32 f64
#include "loop.h"

#if LW_IS_FLOAT(DTYPE)
#define HIGHEST splat(__builtin_inf())
#define LOWEST splat(-__builtin_inf())
INLINE mask is_skipped(vec x, vec skip) { return v_eq(x, skip) | (v_is_nan(x) & v_is_nan(skip)); }
#else
#include "saturate.h"
#define HIGHEST splat(LANE_MAX)
#define LOWEST splat(LANE_MIN)
INLINE mask is_skipped(vec x, vec skip) { return v_eq(x, skip); }
#endif

// NAME4_skip gives `skip` only where all four are skipped, so its result can be an input again.
#define FOLDS(name, op, identity)                                                         \
  KERNEL(name##3, 2, IN(DTYPE, DTYPE, DTYPE), OUT(DTYPE)) {                               \
    output(at, 0, op(op(input(at, 0), input(at, 1)), input(at, 2)));                      \
  }                                                                                       \
  KERNEL(name##4, 2, IN(DTYPE, DTYPE, DTYPE, DTYPE), OUT(DTYPE)) {                        \
    output(at, 0, op(op(input(at, 0), input(at, 1)), op(input(at, 2), input(at, 3))));    \
  }                                                                                       \
  KERNEL(name##4_skip, 1, IN(DTYPE, DTYPE, DTYPE, DTYPE), OUT(DTYPE), CONSTANTS(DTYPE)) { \
    const vec skip = constant(at, 0);                                                     \
    mask none_kept = v_not((mask){0});                                                    \
    vec best = identity;                                                                  \
    UNROLLED for (int k = 0; k < 4; k++) {                                                \
      const vec x = input(at, k);                                                         \
      const mask skipped = is_skipped(x, skip);                                           \
      best = v_select(skipped, best, k == 0 ? x : op(best, x));                           \
      none_kept &= skipped;                                                               \
    }                                                                                     \
    output(at, 0, v_select(none_kept, skip, best));                                       \
  }
FOLDS(min, v_minimum, HIGHEST)
FOLDS(max, v_maximum, LOWEST)

// 0 where the element is skipped, else 1.
KERNEL(kept, 1, IN(DTYPE), OUT(DTYPE), CONSTANTS(DTYPE)) {
  output(at, 0, v_select(is_skipped(input(at, 0), constant(at, 0)), splat(0), splat(1)));
}

// The second input where the first is not 0, else the constant.
KERNEL(wherec, 1, IN(DTYPE, DTYPE), OUT(DTYPE), CONSTANTS(DTYPE)) {
  output(at, 0, v_select(v_eq(input(at, 0), 0), constant(at, 0), input(at, 1)));
}
