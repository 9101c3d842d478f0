// The primitives on one lane, in plain C, for any CPU. simd.h has their contract.
#include "portable.h"

VECTOR_MASKS

#define SCALAR_SELECT(t, bits)                                 \
  INLINE v##t select_##t(mask##bits mask, v##t yes, v##t no) { \
    return (v##t){mask[0] ? yes[0] : no[0]};                   \
  }
#define SCALAR_ORDER(t, bits)                                                          \
  INLINE v##t lesser_##t(v##t a, v##t b) { return (v##t){a[0] < b[0] ? a[0] : b[0]}; } \
  INLINE v##t greater_##t(v##t a, v##t b) { return (v##t){a[0] > b[0] ? a[0] : b[0]}; }
EACH_INTEGER(SCALAR_SELECT)
EACH_FLOAT(SCALAR_SELECT)
EACH_INTEGER(SCALAR_ORDER)
EACH_FLOAT(SCALAR_ORDER)
EACH_FLOAT(PORTABLE_MINIMUM)

#define SCALAR_BITS(bits)                                     \
  INLINE bool any_##bits(mask##bits mask) { return mask[0]; } \
  INLINE vu##bits count_bits_u##bits(vu##bits x) { return (vu##bits){__builtin_popcountll(x[0])}; }
EACH_WIDTH(SCALAR_BITS)
EACH_WIDTH(PORTABLE_MUL_HIGH)

#define SCALAR_WIDE_MASK(bits)                                                             \
  INLINE mask8 join_masks_##bits(const mask##bits *masks) { return (mask8){masks[0][0]}; } \
  INLINE mask##bits zero_bytes_##bits(vu8 x) { return (mask##bits){-(x[0] == 0)}; }
SCALAR_WIDE_MASK(16)
SCALAR_WIDE_MASK(32)
SCALAR_WIDE_MASK(64)

// An x86 CPU that has the instruction runs another variant.
#if defined(__x86_64__) || defined(__i386__)
#define EMULATES_FMA
#else
INLINE vf32 fma_f32(vf32 a, vf32 b, vf32 c) { return (vf32){__builtin_fmaf(a[0], b[0], c[0])}; }
INLINE vf64 fma_f64(vf64 a, vf64 b, vf64 c) { return (vf64){__builtin_fma(a[0], b[0], c[0])}; }
EACH_FLOAT(PORTABLE_NEGATED_FMA)
#endif

#define FROM_LIBM(name)                                                        \
  INLINE vf32 name##_f32(vf32 x) { return (vf32){__builtin_##name##f(x[0])}; } \
  INLINE vf64 name##_f64(vf64 x) { return (vf64){__builtin_##name(x[0])}; }
FROM_LIBM(sqrt)
FROM_LIBM(rint)
FROM_LIBM(floor)
FROM_LIBM(ceil)
FROM_LIBM(trunc)

INLINE vf32 v_recip_estimate(vf32 x) { return 1 / x; }
INLINE vf32 v_rsqrt_estimate(vf32 x) { return 1 / sqrt_f32(x); }

// C leaves a conversion out of range undefined.
INLINE vi32 to_int_f32(vf32 x) {
  return (vi32){__builtin_fabsf(x[0]) < 0x1p31f ? (int32_t)rint_f32(x)[0] : INT32_MIN};
}
INLINE vi64 to_int_f64(vf64 x) {
  return (vi64){__builtin_fabs(x[0]) < 0x1p63 ? (int64_t)rint_f64(x)[0] : INT64_MIN};
}

INLINE vf64 widen_lo_f32(vf32 x) { return (vf64){x[0]}; }
INLINE vf64 widen_hi_f32(vf32 x) { return (vf64){x[0]}; }
INLINE vi64 widen_lo_i32(vi32 x) { return (vi64){x[0]}; }
INLINE vi64 widen_hi_i32(vi32 x) { return (vi64){x[0]}; }
INLINE vf32 narrow_f64(vf64 lo, vf64 hi __attribute__((unused))) { return (vf32){(float)lo[0]}; }
INLINE vi32 narrow_i64(vi64 lo, vi64 hi __attribute__((unused))) { return (vi32){(int32_t)lo[0]}; }

INLINE vi32 v_extend_u8(vu8 x) { return (vi32){x[0]}; }
INLINE vi32 v_extend_i8(vi8 x) { return (vi32){x[0]}; }
INLINE vi32 v_extend_u16(vu16 x) { return (vi32){x[0]}; }
INLINE vi32 v_extend_i16(vi16 x) { return (vi32){x[0]}; }
INLINE vu8 v_pack_8(vi32 x) { return (vu8){(uint8_t)x[0]}; }
INLINE vu16 v_pack_16(vi32 x) { return (vu16){(uint16_t)x[0]}; }
PORTABLE_F16

PORTABLE_LOOKUP
PORTABLE_LOOKUP_PAIR

#define v_load(type, from, bytes)                         \
  ({                                                      \
    __typeof__((type){0}[0]) lane_ = 0;                   \
    if ((bytes) != 0) memcpy(&lane_, from, sizeof lane_); \
    (type){lane_};                                        \
  })
#define v_store(to, x, bytes)                           \
  ({                                                    \
    const __auto_type lane_ = (x)[0];                   \
    if ((bytes) != 0) memcpy(to, &lane_, sizeof lane_); \
  })
INLINE void v_stream(void *to, vu8 x) { v_store(to, x, 1); }
INLINE void v_copy_short(void *to, const void *from, size_t bytes) { memcpy(to, from, bytes); }
