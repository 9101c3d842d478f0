// Primitives in plain C. A variant with no instruction for one of them expands its macro.
#pragma once

#include "types.h"

// Masks as vectors whose lanes are all ones or all zeros.
#define VECTOR_MASKS              \
  typedef vi8 mask8;              \
  typedef vi16 mask16;            \
  typedef vi32 mask32;            \
  typedef vi64 mask64;            \
  EACH_INTEGER(PORTABLE_COMPARE)  \
  EACH_FLOAT(PORTABLE_COMPARE)    \
  EACH_INTEGER(PORTABLE_HAS_BITS) \
  EACH_FLOAT(PORTABLE_NAN_TESTS)  \
  EACH_WIDTH(PORTABLE_FROM_MASK)

#define PORTABLE_FROM_MASK(bits) \
  INLINE vi##bits from_mask_##bits(mask##bits mask) { return mask; }

// One lane is compared as a scalar. On AArch64, GCC 12 makes 1, not -1, of the `&` of two
// comparisons of such vectors.
#ifdef VECTOR_BYTES
#define MASK_WHERE(bits, a, relation, b) ((mask##bits)(a relation b))
#else
#define MASK_WHERE(bits, a, relation, b) ((mask##bits){-(a[0] relation b[0])})
#endif

#define PORTABLE_COMPARE(t, bits)                                                 \
  INLINE mask##bits eq_##t(v##t a, v##t b) { return MASK_WHERE(bits, a, ==, b); } \
  INLINE mask##bits ne_##t(v##t a, v##t b) { return MASK_WHERE(bits, a, !=, b); } \
  INLINE mask##bits lt_##t(v##t a, v##t b) { return MASK_WHERE(bits, a, <, b); }  \
  INLINE mask##bits le_##t(v##t a, v##t b) { return MASK_WHERE(bits, a, <=, b); } \
  INLINE mask##bits gt_##t(v##t a, v##t b) { return MASK_WHERE(bits, a, >, b); }  \
  INLINE mask##bits ge_##t(v##t a, v##t b) { return MASK_WHERE(bits, a, >=, b); }

#define PORTABLE_HAS_BITS(t, bits) \
  INLINE mask##bits has_bits_##t(v##t a, v##t b) { return ne_##t(a & b, (v##t){0}); }

#define PORTABLE_NAN_TESTS(t, bits)                                      \
  INLINE mask##bits not_lt_##t(v##t a, v##t b) { return ~lt_##t(a, b); } \
  INLINE mask##bits is_nan_##t(v##t x) { return ne_##t(x, x); }

#define PORTABLE_SELECT(t, bits)                                        \
  INLINE v##t select_##t(mask##bits mask, v##t yes, v##t no) {          \
    return (v##t)((mask & (mask##bits)yes) | (~mask & (mask##bits)no)); \
  }

#define PORTABLE_ORDER(t, bits)                                                     \
  INLINE v##t lesser_##t(v##t a, v##t b) { return select_##t(lt_##t(a, b), a, b); } \
  INLINE v##t greater_##t(v##t a, v##t b) { return select_##t(gt_##t(a, b), a, b); }

// lesser(a, b) and lesser(b, a) differ only for two zeros or a NaN. Or-ing them then gives -0 or a
// NaN; the maximum needs the `and` of the signs instead.
// The clamp lets NaN and zeros through as they are, then forces the sign that the bounds imply.
#define PORTABLE_MINIMUM(t, bits)                                                             \
  INLINE v##t minimum_##t(v##t a, v##t b) {                                                   \
    return (v##t)((vu##bits)lesser_##t(a, b) | (vu##bits)lesser_##t(b, a));                   \
  }                                                                                           \
  INLINE v##t maximum_##t(v##t a, v##t b) {                                                   \
    const vu##bits one = (vu##bits)greater_##t(a, b), other = (vu##bits)greater_##t(b, a);    \
    return (v##t)((one | other) ^ ((one ^ other) & SIGN_BITS(t, u##bits)));                   \
  }                                                                                           \
  INLINE v##t clamp_##t(v##t x, v##t lo, v##t hi) {                                           \
    const vu##bits sign = SIGN_BITS(t, u##bits), keep = (vu##bits)lo | ~sign;                 \
    const vu##bits force =                                                                    \
        select_u##bits(is_nan_##t(lo) | is_nan_##t(hi), ~(vu##bits){0}, (vu##bits)hi & sign); \
    return (v##t)(((vu##bits)lesser_##t(hi, greater_##t(lo, x)) & keep) | force);             \
  }

INLINE uint64_t high_product(uint64_t a, uint64_t b) {
#ifdef __SIZEOF_INT128__
  return (unsigned __int128)a * b >> 64;
#else
  const uint64_t middle = (a >> 32) * (uint32_t)b + ((a & UINT32_MAX) * (uint32_t)b >> 32);
  const uint64_t other = (uint32_t)a * (b >> 32) + (uint32_t)middle;
  return (a >> 32) * (b >> 32) + (middle >> 32) + (other >> 32);
#endif
}

#define PORTABLE_MUL_HIGH(bits)                                                   \
  INLINE vu##bits mul_high_u##bits(vu##bits a, vu##bits b) {                      \
    return PER_LANE(vu##bits, high_product((uint64_t)a[i] << (64 - bits), b[i])); \
  }

#define PORTABLE_NEGATED_FMA(t, bits)                                       \
  INLINE v##t fms_##t(v##t a, v##t b, v##t c) { return fma_##t(a, b, -c); } \
  INLINE v##t fnma_##t(v##t a, v##t b, v##t c) { return fma_##t(-a, b, c); }

INLINE vf32 gather_f32(const float *table, size_t length, vu32 index) {
  index &= (uint32_t)length - 1;
  return PER_LANE(vf32, table[index[i]]);
}

INLINE vf64 gather_f64(const double *table, size_t length, vu64 index) {
  index &= (uint64_t)length - 1;
  return PER_LANE(vf64, table[index[i]]);
}

#define PORTABLE_LOOKUP                                                    \
  INLINE vf32 lookup_f32(const float *table, size_t length, vu32 index) {  \
    return gather_f32(table, length, index);                               \
  }                                                                        \
  INLINE vf64 lookup_f64(const double *table, size_t length, vu64 index) { \
    return gather_f64(table, length, index);                               \
  }

#define PORTABLE_LOOKUP_PAIR                                                                     \
  INLINE void lookup_pair_f64(const double (*table)[2], vu64 index, vf64 *first, vf64 *second) { \
    *first = PER_LANE(vf64, table[index[i]][0]);                                                 \
    *second = PER_LANE(vf64, table[index[i]][1]);                                                \
  }

// Between float16, in the low bits of 32-bit lanes, and float32. Subnormal halves are the multiples
// of 2^-24, which is also the spacing of float32 just above 0.5.
#define PORTABLE_F16                                                                          \
  INLINE vf32 v_from_f16(vu16 halves) {                                                       \
    const vi32 half = v_extend_u16(halves), size = half & 0x7fff;                             \
    const vi32 normal = (size << 13) + (112 << 23) + ((size >= 0x7c00) & (112 << 23));        \
    const vi32 subnormal = (vi32)((vf32)(size | 0x3f000000) - 0.5f);                          \
    return (vf32)(select_i32(size < 0x400, subnormal, normal) | (half ^ size) << 16);         \
  }                                                                                           \
  INLINE vu16 v_to_f16(vf32 x) {                                                              \
    const vi32 size = (vi32)x & 0x7fffffff;                                                   \
    const vi32 normal = (size - (112 << 23) + 0xfff + ((size >> 13) & 1)) >> 13;              \
    const vi32 subnormal = (vi32)((vf32)size + 0.5f) & 0x7ff;                                 \
    const vi32 finite = select_i32(size < (113 << 23), subnormal, normal);                    \
    const vi32 half = lesser_i32(finite, 0x7c00 - (vi32){0}) | ((size > 0x7f800000) & 0x200); \
    return v_pack_16(half | (((vi32)x >> 16) & 0x8000));                                      \
  }
