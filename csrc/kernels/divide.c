// Integer division as NumPy has it: `floor_divide` and `remainder` round the quotient down, and
// `fmod` toward zero. A divisor of 0 gives 0, and is reported.
// dtypes: u8 i8 u16 i16 u32 i32 u64 i64
#define KERNEL_COST (2 * ELEMENT_SIZE)
#include "loop.h"
#include "quotient.h"

typedef enum { QUOTIENT = 1, REMAINDER = 2, BOTH = 3 } results;

// The idle lanes of a tail hold anything, so they are left out.
INLINE void report_where(position at, mask faulty, unsigned fault) {
  if (!UNLIKELY(v_any(faulty))) return;
  const vec index = PER_LANE(vec, i);  // GCC 11 rejects its pragma inside v_lt's arguments
  const mask counted = faulty & v_lt(index, splat(at.count));
  if (v_any(counted)) lw_report(at.args, fault);
}

INLINE mask overflows(vec a, vec b) {
  if (!LW_IS_SIGNED(DTYPE)) return (mask){0};
  return v_eq(a, splat(1ULL << (LANE_BITS - 1))) & v_eq(b, splat(-1));
}

INLINE void output_results(position at, results wanted, vec whole, vec rest) {
  if (wanted & QUOTIENT) output(at, 0, whole);
  if (wanted & REMAINDER) output(at, wanted == BOTH ? 1 : 0, rest);
}

INLINE void divide(position at, vec a, vec b, results wanted, rounding how) {
  const mask by_zero = v_eq(b, 0);
  report_where(at, by_zero, LW_DIVIDED_BY_ZERO);
  if (wanted & QUOTIENT) report_where(at, overflows(a, b), LW_OVERFLOWED);
  const vec whole = quotient(a, b, how), kept = ~(vec)v_from_mask(by_zero);
  output_results(at, wanted, whole & kept, (a - whole * b) & kept);
}

// The constants are the divisor and its reciprocal.
INLINE void divide_by_constant(position at, results wanted, rounding how) {
  const vec a = input(at, 0), b = constant(at, 0);
  const reciprocal by = {at.args->constant[1].u64, at.args->constant[2].u64};
  const vec whole = quotient_by_constant(a, b[0], by, how);
  output_results(at, wanted, whole, a - whole * b);
}

// By 0, 1 or -1, each of which is its own reciprocal here.
OUT_OF_LINE void divide_by_small(size_t n, const lw_args *args, results wanted) {
  const vec b = constant((position){args, 0, 0}, 0);
  if (n > 0 && b[0] == 0) lw_report(args, LW_DIVIDED_BY_ZERO);
  for (size_t i = 0; i < n; i += STEP_LANES) {
    const position at = {args, i, n - i < STEP_LANES ? n - i : STEP_LANES};
    const vec a = input(at, 0);
    if (wanted & QUOTIENT) report_where(at, overflows(a, b), LW_OVERFLOWED);
    output_results(at, wanted, a * b, splat(0));
  }
}

INLINE void run_by_constant(size_t n, const lw_args *shared, results wanted, lw_kernel_fn loop) {
  const lane divisor = constant((position){shared, 0, 0}, 0)[0];
  if (divisor == 0 || divisor == 1 || (LW_IS_SIGNED(DTYPE) && divisor == (lane)-1)) {
    divide_by_small(n, shared, wanted);
    return;
  }
  const reciprocal by = reciprocal_of(divisor);
  lw_args args = *shared;
  args.constant[1].u64 = by.factor;
  args.constant[2].u64 = by.shift;
  loop(n, &args);
}

#define DIVISION(name, wanted, how, ...)                                           \
  KERNEL(name, 1, IN(DTYPE, DTYPE), OUT(__VA_ARGS__)) {                            \
    divide(at, input(at, 0), input(at, 1), wanted, how);                           \
  }                                                                                \
  INLINE void step_##name##c(position at) { divide_by_constant(at, wanted, how); } \
  LOOP(loop_##name##c, step_##name##c, 2)                                          \
  static void SYMBOL(name##c)(size_t n, const lw_args *args) {                     \
    run_by_constant(n, args, wanted, loop_##name##c);                              \
  }                                                                                \
  REGISTER(name##c, UNROLL(2) * STEP_LANES, IN(DTYPE), OUT(__VA_ARGS__), CONSTANTS(DTYPE))

DIVISION(floor_divide, QUOTIENT, DOWN, DTYPE)
DIVISION(remainder, REMAINDER, DOWN, DTYPE)
DIVISION(divmod, BOTH, DOWN, DTYPE, DTYPE)
DIVISION(fmod, REMAINDER, TOWARD_ZERO, DTYPE)

// 1 / x, toward zero.
KERNEL(reciprocal, 2, IN(DTYPE), OUT(DTYPE)) {
  const vec x = input(at, 0);
  report_where(at, v_eq(x, 0), LW_DIVIDED_BY_ZERO);
  const mask is_unit = v_eq(x, 1) | v_eq(x, splat(LW_IS_SIGNED(DTYPE) ? -1 : 1));
  output(at, 0, x & (vec)v_from_mask(is_unit));
}
