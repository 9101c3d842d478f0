// The primitives for AVX-512 F, BW, DQ and VL. simd.h has their contract.
#include <immintrin.h>

#define VECTOR_BYTES 64
#define HAS_EXPONENT_INSTRUCTIONS
#define MM(name) _mm512_##name
typedef __m512 mm_f32;
typedef __m512d mm_f64;
typedef __m512i mm_int;

#include "portable.h"
#include "x86.h"

typedef __mmask64 mask8;
typedef __mmask32 mask16;
typedef __mmask16 mask32;
typedef __mmask8 mask64;
#define AVX512_MASK(bits)                                  \
  INLINE bool any_##bits(mask##bits mask) { return mask; } \
  INLINE vi##bits from_mask_##bits(mask##bits mask) {      \
    return (vi##bits)_mm512_movm_epi##bits(mask);          \
  }
EACH_WIDTH(AVX512_MASK)

INLINE mask8 join_masks_16(const mask16 *m) { return _mm512_kunpackd(m[1], m[0]); }
INLINE mask8 join_masks_32(const mask32 *m) {
  return _mm512_kunpackd(_mm512_kunpackw(m[3], m[2]), _mm512_kunpackw(m[1], m[0]));
}
INLINE mask8 join_masks_64(const mask64 *m) {
  const mask32 pairs[] = {_mm512_kunpackb(m[1], m[0]), _mm512_kunpackb(m[3], m[2]),
                          _mm512_kunpackb(m[5], m[4]), _mm512_kunpackb(m[7], m[6])};
  return join_masks_32(pairs);
}
INLINE mask16 zero_bytes_16(vu8 x) { return _mm512_testn_epi8_mask((mm_int)x, (mm_int)x); }
INLINE mask32 zero_bytes_32(vu8 x) { return zero_bytes_16(x); }
INLINE mask64 zero_bytes_64(vu8 x) { return zero_bytes_16(x); }

#define COMPARISON(name, t, bits, mm, suffix, predicate)        \
  INLINE mask##bits name##_##t(v##t a, v##t b) {                \
    return _mm512_cmp_##suffix##_mask((mm)a, (mm)b, predicate); \
  }

#define AVX512_INTEGER(t, bits, suffix)                                    \
  COMPARISON(eq, t, bits, mm_int, suffix, _MM_CMPINT_EQ)                   \
  COMPARISON(ne, t, bits, mm_int, suffix, _MM_CMPINT_NE)                   \
  COMPARISON(lt, t, bits, mm_int, suffix, _MM_CMPINT_LT)                   \
  COMPARISON(le, t, bits, mm_int, suffix, _MM_CMPINT_LE)                   \
  COMPARISON(gt, t, bits, mm_int, suffix, _MM_CMPINT_NLE)                  \
  COMPARISON(ge, t, bits, mm_int, suffix, _MM_CMPINT_NLT)                  \
  INLINE mask##bits has_bits_##t(v##t a, v##t b) {                         \
    return _mm512_test_epi##bits##_mask((mm_int)a, (mm_int)b);             \
  }                                                                        \
  INLINE v##t select_##t(mask##bits mask, v##t yes, v##t no) {             \
    return (v##t)_mm512_mask_mov_epi##bits((mm_int)no, mask, (mm_int)yes); \
  }
AVX512_INTEGER(i8, 8, epi8)
AVX512_INTEGER(u8, 8, epu8)
AVX512_INTEGER(i16, 16, epi16)
AVX512_INTEGER(u16, 16, epu16)
AVX512_INTEGER(i32, 32, epi32)
AVX512_INTEGER(u32, 32, epu32)
AVX512_INTEGER(i64, 64, epi64)
AVX512_INTEGER(u64, 64, epu64)
X86_ORDER(i64, mm_int, epi64)
X86_ORDER(u64, mm_int, epu64)

#define AVX512_FLOAT(t, bits, s)                                                             \
  COMPARISON(eq, t, bits, mm_##t, s, _CMP_EQ_OQ)                                             \
  COMPARISON(ne, t, bits, mm_##t, s, _CMP_NEQ_UQ)                                            \
  COMPARISON(lt, t, bits, mm_##t, s, _CMP_LT_OQ)                                             \
  COMPARISON(le, t, bits, mm_##t, s, _CMP_LE_OQ)                                             \
  COMPARISON(gt, t, bits, mm_##t, s, _CMP_GT_OQ)                                             \
  COMPARISON(ge, t, bits, mm_##t, s, _CMP_GE_OQ)                                             \
  COMPARISON(not_lt, t, bits, mm_##t, s, _CMP_NLT_UQ)                                        \
  INLINE mask##bits is_nan_##t(v##t x) { return ne_##t(x, x); }                              \
  INLINE v##t select_##t(mask##bits mask, v##t yes, v##t no) {                               \
    return _mm512_mask_mov_##s(no, mask, yes);                                               \
  }                                                                                          \
  X86_FMA(t, s)                                                                              \
  X86_ROUNDING(t, s, _mm512_roundscale_##s)                                                  \
  PORTABLE_MINIMUM(t, bits)                                                                  \
  INLINE v##t scale_##t(v##t x, v##t k) { return _mm512_scalef_##s(x, k); }                  \
  INLINE v##t exponent_##t(v##t x) { return _mm512_getexp_##s(x); }                          \
  INLINE v##t mantissa_##t(v##t x) {                                                         \
    return _mm512_getmant_##s(x, _MM_MANT_NORM_1_2, _MM_MANT_SIGN_zero);                     \
  }                                                                                          \
  INLINE v##t mantissa_or_nan_##t(v##t x) {                                                  \
    return _mm512_getmant_##s(x, _MM_MANT_NORM_1_2, _MM_MANT_SIGN_zero | _MM_MANT_SIGN_nan); \
  }
AVX512_FLOAT(f32, 32, ps)
AVX512_FLOAT(f64, 64, pd)

INLINE vf32 v_recip_estimate(vf32 x) { return _mm512_rcp14_ps(x); }
INLINE vf32 v_rsqrt_estimate(vf32 x) { return _mm512_rsqrt14_ps(x); }
INLINE vi64 to_int_f64(vf64 x) { return (vi64)_mm512_cvtpd_epi64(x); }

INLINE __m256i low_256(vu8 x) { return _mm512_castsi512_si256((mm_int)x); }
INLINE vf64 widen_lo_f32(vf32 x) { return _mm512_cvtps_pd(_mm512_castps512_ps256(x)); }
INLINE vf64 widen_hi_f32(vf32 x) { return _mm512_cvtps_pd(_mm512_extractf32x8_ps(x, 1)); }
INLINE vi64 widen_lo_i32(vi32 x) { return (vi64)_mm512_cvtepi32_epi64(low_256((vu8)x)); }
INLINE vi64 widen_hi_i32(vi32 x) {
  return (vi64)_mm512_cvtepi32_epi64(_mm512_extracti64x4_epi64((mm_int)x, 1));
}
INLINE vf32 narrow_f64(vf64 lo, vf64 hi) {
  return _mm512_insertf32x8(_mm512_castps256_ps512(_mm512_cvtpd_ps(lo)), _mm512_cvtpd_ps(hi), 1);
}
INLINE vi32 narrow_i64(vi64 lo, vi64 hi) {
  const vi32 even = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
  return (vi32)_mm512_permutex2var_epi32((mm_int)lo, (mm_int)even, (mm_int)hi);
}

INLINE vi32 v_extend_u16(vu16 x) { return (vi32)_mm512_cvtepu16_epi32(low_256((vu8)x)); }
INLINE vi32 v_extend_i16(vi16 x) { return (vi32)_mm512_cvtepi16_epi32(low_256((vu8)x)); }
INLINE vu8 v_pack_8(vi32 x) { return (vu8)_mm512_castsi128_si512(_mm512_cvtepi32_epi8((mm_int)x)); }
INLINE vu16 v_pack_16(vi32 x) {
  return (vu16)_mm512_castsi256_si512(_mm512_cvtepi32_epi16((mm_int)x));
}
INLINE vf32 v_from_f16(vu16 x) { return _mm512_cvtph_ps(low_256((vu8)x)); }
INLINE vu16 v_to_f16(vf32 x) {
  return (vu16)_mm512_castsi256_si512(_mm512_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT));
}

#define AVX512_LOOKUP(t, bits, s, real, broadcast_half)                                         \
  INLINE v##t lookup_two_##t(const real *table, vu##bits index) {                               \
    return _mm512_permutex2var_##s(_mm512_loadu_##s(table), (mm_int)index,                      \
                                   _mm512_loadu_##s(table + LANES_OF(v##t)));                   \
  }                                                                                             \
  INLINE v##t lookup_##t(const real *table, size_t length, vu##bits index) {                    \
    const uint##bits##_t lanes = LANES_OF(v##t);                                                \
    if (length == lanes / 2) {                                                                  \
      return _mm512_permutexvar_##s((mm_int)index, broadcast_half(_mm256_loadu_##s(table)));    \
    }                                                                                           \
    if (length == lanes) return _mm512_permutexvar_##s((mm_int)index, _mm512_loadu_##s(table)); \
    if (length == 2 * lanes) return lookup_two_##t(table, index);                               \
    if (length != 4 * lanes) return gather_##t(table, length, index);                           \
    return select_##t(has_bits_u##bits(index, 2 * lanes - (vu##bits){0}),                       \
                      lookup_two_##t(table + 2 * lanes, index), lookup_two_##t(table, index));  \
  }
AVX512_LOOKUP(f32, 32, ps, float, _mm512_broadcast_f32x8)
AVX512_LOOKUP(f64, 64, pd, double, _mm512_broadcast_f64x4)

INLINE mm_f64 every_other_row(const double (*table)[2], vu64 index, int first) {
  const __m256d lo = _mm256_loadu2_m128d(table[index[first + 2]], table[index[first]]);
  const __m256d hi = _mm256_loadu2_m128d(table[index[first + 6]], table[index[first + 4]]);
  return _mm512_insertf64x4(_mm512_castpd256_pd512(lo), hi, 1);
}
INLINE void lookup_pair_f64(const double (*table)[2], vu64 index, vf64 *first, vf64 *second) {
  const mm_f64 even = every_other_row(table, index, 0), odd = every_other_row(table, index, 1);
  *first = _mm512_unpacklo_pd(even, odd);
  *second = _mm512_unpackhi_pd(even, odd);
}

INLINE vu8 load_bytes(const void *from, size_t bytes) {
  if (!__builtin_constant_p(bytes)) return (vu8)_mm512_maskz_loadu_epi8(_bzhi_u64(-1, bytes), from);
  if (bytes == 64) return (vu8)_mm512_loadu_si512(from);
  if (bytes == 32) return (vu8)_mm512_castsi256_si512(_mm256_loadu_si256(from));
  return (vu8)_mm512_castsi128_si512(load_low(from, bytes));
}
INLINE void store_bytes(void *to, vu8 x, size_t bytes) {
  if (!__builtin_constant_p(bytes)) {
    _mm512_mask_storeu_epi8(to, _bzhi_u64(-1, bytes), (mm_int)x);
  } else if (bytes == 64) {
    _mm512_storeu_si512(to, (mm_int)x);
  } else if (bytes == 32) {
    _mm256_storeu_si256(to, low_256(x));
  } else {
    store_low(to, low_128(x), bytes);
  }
}
#define v_load(type, from, bytes) ((type)load_bytes(from, bytes))
#define v_store(to, x, bytes) store_bytes(to, (vu8)(x), bytes)
INLINE void v_copy_short(void *to, const void *from, size_t bytes) {
  store_bytes(to, load_bytes(from, bytes), bytes);
}
