// Shifts. As in NumPy, a count that is negative, or not below the width, shifts every bit out.
// dtypes: u8 i8 u16 i16 u32 i32 u64 i64
#include "shift.h"

#include "loop.h"

typedef enum { LEFT, RIGHT } direction;

INLINE vu shift_all(vu x, int count, direction to) {
  return to == LEFT ? shift_left(x, count) : shift_right(x, count);
}

// By each lane's count, modulo the width. AVX2 has that for wide lanes only, so narrow ones take a
// step for each bit of the count.
INLINE vu shift_each(vu x, vu counts, direction to) {
#if defined(__x86_64__) && defined(VECTOR_BYTES) && LANE_BITS < (VECTOR_BYTES == 64 ? 16 : 32)
  UNROLLED for (int step = 1; step < LANE_BITS; step *= 2) {
    const vu bit = v_splat(vu, (__typeof__(x[0]))step);
    x = v_select(v_eq(counts & bit, bit), shift_all(x, step, to), x);
  }
  return x;
#else
  counts &= LANE_BITS - 1;
  return to == LEFT ? x << counts : x >> counts;
#endif
}

// What comes in: a negative number is shifted right as its complement.
INLINE vu filling(vec x, direction to) {
  return LW_IS_SIGNED(DTYPE) && to == RIGHT ? (vu)v_from_mask(v_lt((vi)x, 0)) : (vu){0};
}

INLINE vec by_lanes(vec x, vec counts, direction to) {
  if (DTYPE == LW_I32 && to == RIGHT) return x >> (vec)v_lesser((vu)counts, 31);
  const vu fill = filling(x, to), moved = shift_each((vu)x ^ fill, (vu)counts, to);
  const vu is_within = (vu)v_from_mask(v_eq((vi)counts & -LANE_BITS, 0));
  return (vec)((moved & is_within) ^ fill);
}

INLINE vec by_constant(vec x, vec counts, direction to) {
  const bool is_within = ((vu)counts)[0] < LANE_BITS;
  const int count = is_within ? counts[0] : LANE_BITS - 1;
  if (LW_IS_SIGNED(DTYPE) && to == RIGHT && (LANE_BITS == 16 || LANE_BITS == 32)) return x >> count;
  const vu fill = filling(x, to), moved = shift_all((vu)x ^ fill, count, to);
  return (vec)((moved & (vu)splat(-is_within)) ^ fill);
}

#define SHIFT(name, to)                                                \
  KERNEL(name, LANE_BITS < 32 ? 1 : 4, IN(DTYPE, DTYPE), OUT(DTYPE)) { \
    output(at, 0, by_lanes(input(at, 0), input(at, 1), to));           \
  }                                                                    \
  KERNEL(name##c, 4, IN(DTYPE), OUT(DTYPE), CONSTANTS(DTYPE)) {        \
    output(at, 0, by_constant(input(at, 0), constant(at, 0), to));     \
  }

SHIFT(right_shift, RIGHT)
#if !LW_IS_SIGNED(DTYPE)
SHIFT(left_shift, LEFT)
#endif
