// Conversions: one rounding to nearest even, and saturation to an integer's range.
// dtypes: bool u8 i8 u16 i16 u32 i32 u64 i64 f16 bf16 f32 f64
#include "convert.h"

// Clamps integer lanes to the range that DTYPE and `to` share, on the sides where that matters.
#define SATURATE(bits)                                                                    \
  INLINE vi##bits saturate_##bits(vi##bits x, int to) {                                   \
    if (lowest_of(to) > lowest_of(DTYPE)) x = v_greater(x, (int##bits##_t)lowest_of(to)); \
    if (highest_of(to) >= highest_of(DTYPE)) return x;                                    \
    if (LW_IS_SIGNED(DTYPE)) return v_lesser(x, (int##bits##_t)highest_of(to));           \
    return (vi##bits)v_lesser((vu##bits)x, (uint##bits##_t)highest_of(to));               \
  }
SATURATE(32)
SATURATE(64)

INLINE void cast(position at, int to) {
  if (IS_HALF && to == DTYPE) {
    store_at(at, 0, load_at(vu16, at, 0, 2), 2);
  } else if (LW_IS_FLOAT(DTYPE) || LW_IS_FLOAT(to)) {
    // An int32 that float32 rounds is infinite in float16.
    const bool in_f32 = FITS_F32(DTYPE) ? FITS_F32(to) || to == LW_I32
                                        : DTYPE == LW_I32 && (to == LW_F32 || to == LW_F16);
    if (in_f32) {
      write_f32(at, to, read_f32(at));
    } else {
      write_f64(at, to, read_f64(at, to != LW_F64));
    }
  } else if (ELEMENT_SIZE < 8 && LW_SIZE(to) < 8) {
    write_i32(at, to, saturate_32(read_i32(at), to));
  } else {
    const pair_i64 x = read_i64(at);
    write_i64(at, to, EACH_HALF(pair_i64, saturate_64, x, to));
  }
}

#define CAST(name, to) \
  KERNEL(cast_##name, 2, IN(DTYPE), OUT(to), .is_copy = to == DTYPE) { cast(at, to); }
#if DTYPE != LW_BOOL  // logic.c does these a whole vector of bytes at a time
CAST(u8, LW_U8)
CAST(i8, LW_I8)
#endif
CAST(u16, LW_U16)
CAST(i16, LW_I16)
CAST(u32, LW_U32)
CAST(i32, LW_I32)
CAST(u64, LW_U64)
CAST(i64, LW_I64)
CAST(f16, LW_F16)
CAST(bf16, LW_BF16)
CAST(f32, LW_F32)
CAST(f64, LW_F64)

#if DTYPE == LW_U64
// A power or a root this large depends on nothing but whether it is odd.
INLINE vi64 keep_parity(vi64 n) { return v_select(v_lt(n, 0), (n & 1) | (INT64_MAX - 1), n); }

KERNEL(exponent_i64, 1, IN(LW_U64), OUT(LW_I64)) {
  const pair_i64 n = read_i64(at);
  write_i64(at, LW_I64, EACH_HALF(pair_i64, keep_parity, n));
}
#endif
