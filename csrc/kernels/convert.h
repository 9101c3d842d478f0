// Reading DTYPE as, and writing any type from, the lanes that conversions pass through. A step is
// one vector of 32-bit lanes, or two of 64-bit lanes. Every `to` is known when compiling.
#pragma once

#define STEP_LANES LANES_OF(vf32)
#include "loop.h"

typedef struct {
  vf64 lo, hi;
} pair_f64;

typedef struct {
  vi64 lo, hi;
} pair_i64;

#define EACH_HALF(pair, function, x, ...) \
  ((pair){function((x).lo, ##__VA_ARGS__), function((x).hi, ##__VA_ARGS__)})

// Whether float32 holds every value of the type.
#define FITS_F32(type) (LW_SIZE(type) <= 2 || (type) == LW_F32)

// An integer of up to 51 bits added to this lands in the low bits of the sum.
#define ROUNDER 0x1.8p52

// Whether it pays to look for steps whose integers are all that small.
#ifdef EMULATES_64_BIT_CONVERSIONS
#define PREFERS_ROUNDER true
#else
#define PREFERS_ROUNDER false
#endif

INLINE int64_t lowest_of(int type) {
  return LW_IS_SIGNED(type) ? INT64_MIN >> (64 - 8 * LW_SIZE(type)) : 0;
}
INLINE uint64_t highest_of(int type) {
  return UINT64_MAX >> (64 - 8 * LW_SIZE(type) + LW_IS_SIGNED(type));
}

// A bool is true for any byte but 0. A uint32 keeps its bits.
INLINE vi32 read_i32(position at) {
  switch (DTYPE) {
    case LW_BOOL:
      return v_lesser(v_extend_u8(load_at(vu8, at, 0, 1)), 1);
    case LW_U8:
      return v_extend_u8(load_at(vu8, at, 0, 1));
    case LW_I8:
      return v_extend_i8(load_at(vi8, at, 0, 1));
    case LW_U16:
      return v_extend_u16(load_at(vu16, at, 0, 2));
    case LW_I16:
      return v_extend_i16(load_at(vi16, at, 0, 2));
    default:
      return load_at(vi32, at, 0, 4);
  }
}

INLINE pair_i64 read_i64(position at) {
  if (ELEMENT_SIZE == 8) {
    return (pair_i64){load_at(vi64, low_half(at), 0, 8), load_at(vi64, high_half(at), 0, 8)};
  }
  const vi32 x = read_i32(at);
  const int64_t kept = DTYPE == LW_U32 ? (int64_t)UINT32_MAX : -1;
  return (pair_i64){v_widen_lo(x) & kept, v_widen_hi(x) & kept};
}

INLINE vf32 read_f32(position at) {
#if IS_HALF || DTYPE == LW_F32
  return input(at, 0);
#else
  return v_to_float(read_i32(at));
#endif
}

// Clears the low bits, and sets the next one if any was set. A later rounding to at least two bits
// fewer then gives what rounding the original would have.
INLINE vi64 round_to_odd(vi64 bits, int dropped) {
  const int64_t low = ((int64_t)1 << dropped) - 1;
  return (bits | ((bits & low) + low)) & ~low;
}

INLINE vi64 on_rounder(vi64 x) { return x + (vi64)v_splat(vf64, ROUNDER); }
INLINE vf64 small_as_f64(vi64 x) { return (vf64)on_rounder(x) - ROUNDER; }
INLINE vi64 small_as_i64(vf64 x) { return (vi64)(x + ROUNDER) - on_rounder((vi64){0}); }

INLINE bool are_small(pair_i64 x) {
  const int64_t offset = LW_IS_SIGNED(DTYPE) ? 1LL << 50 : 0;
  return !v_any(v_gt((vi64)((vu64)((x.lo + offset) | (x.hi + offset)) >> 51), 0));
}

INLINE vf64 as_f64(vi64 x, bool rounds_again) {
  if (DTYPE == LW_F64) return (vf64)x;
  if (ELEMENT_SIZE < 8) return small_as_f64(x);
  if (rounds_again) {
    const vi64 from_least = DTYPE == LW_I64 ? x + (1LL << 53) : x;
    const mask64 is_exact = v_eq((vu64)from_least >> (DTYPE == LW_I64 ? 54 : 53), 0);
    x = v_select(is_exact, x, round_to_odd(x, 11));
  }
  return DTYPE == LW_U64 ? v_to_float((vu64)x) : v_to_float(x);
}

// In the scalar variant, both halves are the one lane.
INLINE pair_f64 i32_as_f64(vi32 x) {
  typedef double __attribute__((vector_size(2 * sizeof x))) doubles;
  const union {
    doubles whole;
    vf64 halves[sizeof(doubles) / sizeof(vf64)];
  } y = {__builtin_convertvector(x, doubles)};
  return (pair_f64){y.halves[0], y.halves[sizeof y / sizeof(vf64) - 1]};
}

INLINE pair_f64 read_f64(position at, bool rounds_again) {
  if (DTYPE == LW_I32) return i32_as_f64(read_i32(at));
  if (FITS_F32(DTYPE)) {
    const vf32 x = read_f32(at);
    return (pair_f64){v_widen_lo(x), v_widen_hi(x)};
  }
  const pair_i64 x = read_i64(at);
  if (PREFERS_ROUNDER && (DTYPE == LW_I64 || DTYPE == LW_U64) && rounds_again && are_small(x)) {
    return EACH_HALF(pair_f64, small_as_f64, x);
  }
  return EACH_HALF(pair_f64, as_f64, x, rounds_again);
}

// The integers are within the type's range, or its bits.
INLINE void write_i32(position at, int to, vi32 x) {
  if (LW_SIZE(to) == 1) store_at(at, 0, v_pack_8(x), 1);
  if (LW_SIZE(to) == 2) store_at(at, 0, v_pack_16(x), 2);
  if (LW_SIZE(to) == 4) store_at(at, 0, x, 4);
}

INLINE void write_i64(position at, int to, pair_i64 x) {
  if (LW_SIZE(to) < 8) {
    write_i32(at, to, v_narrow(x.lo, x.hi));
  } else {
    store_at(low_half(at), 0, x.lo, 8);
    store_at(high_half(at), 0, x.hi, 8);
  }
}

// For integers of up to 16 bits. A NaN passes both limits, and converts to 0 in those bits.
INLINE vi32 nearest_within(vf32 x, vf32 least, vf32 most) {
  return v_to_int(v_lesser(most, v_greater(least, x)));
}

// For int32 and narrower types.
INLINE vi32 saturated(vf32 x, int to) {
  const vf32 least = v_splat(vf32, (float)lowest_of(to)),
             most = v_splat(vf32, (float)highest_of(to));
  if (to != LW_I32) return nearest_within(x, least, most);
  return v_select(v_ge(x, most), INT32_MAX, v_to_int(v_select(v_eq(x, x), v_greater(x, least), 0)));
}

// For the types that fit float32, and int32.
INLINE void write_f32(position at, int to, vf32 x) {
  if (to == LW_F32) store_at(at, 0, x, 4);
  if (to == LW_F16) store_at(at, 0, v_to_f16(x), 2);
  if (to == LW_BF16) store_at(at, 0, to_bf16(x), 2);
  if (LW_IS_FLOAT(to)) return;
  write_i32(at, to, saturated(x, to));
}

// NaN becomes 0, and so does whatever is negative for an unsigned type.
INLINE vf64 ordinary(vf64 x, int to) {
  return LW_IS_SIGNED(to) ? v_select(v_is_nan(x), 0, x) : v_greater(x, 0);
}

// The nearest integer of the type, to an ordinary x.
INLINE vi64 from_f64(vf64 x, int to) {
  if (LW_IS_SIGNED(to)) x = v_greater(x, (double)lowest_of(to));
  if (LW_SIZE(to) < 8) return (vi64)(v_lesser(x, (double)highest_of(to)) + ROUNDER);
  const mask64 beyond_i64 = v_ge(x, 0x1p63);
  if (to == LW_I64) return v_select(beyond_i64, INT64_MAX, v_to_int(x));
  return v_select(v_ge(x, 0x1p64), -1, v_to_int(v_select(beyond_i64, x - 0x1p64, x)));
}

// Thirteen bits are two more than float16 has, and exact in float32 down to bfloat16's subnormals.
INLINE vf64 before_half(vf64 x) { return (vf64)round_to_odd((vi64)x, 53 - 13); }

INLINE void write_f64(position at, int to, pair_f64 x) {
  if (to == LW_F16 || to == LW_BF16) x = EACH_HALF(pair_f64, before_half, x);
  if (to == LW_F64) {
    write_i64(at, to, (pair_i64){(vi64)x.lo, (vi64)x.hi});
  } else if (LW_IS_FLOAT(to)) {
    write_f32(at, to, v_narrow(x.lo, x.hi));
  } else {
    x = EACH_HALF(pair_f64, ordinary, x, to);
    const bool is_small = PREFERS_ROUNDER && LW_SIZE(to) == 8 &&
                          !v_any(v_ge(v_greater(v_abs(x.lo), v_abs(x.hi)), 0x1p51));
    write_i64(
        at, to,
        is_small ? EACH_HALF(pair_i64, small_as_i64, x) : EACH_HALF(pair_i64, from_f64, x, to));
  }
}
