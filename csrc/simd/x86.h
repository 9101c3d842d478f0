// The primitives that sse4, avx2 and avx512 spell alike. MM(name) is the variant's intrinsic, and
// mm_f32, mm_f64 and mm_int are its register types.
#pragma once

#define X86_ORDER(t, mm, suffix)                                                          \
  INLINE v##t lesser_##t(v##t a, v##t b) { return (v##t)MM(min_##suffix)((mm)a, (mm)b); } \
  INLINE v##t greater_##t(v##t a, v##t b) { return (v##t)MM(max_##suffix)((mm)a, (mm)b); }
X86_ORDER(f32, mm_f32, ps)
X86_ORDER(f64, mm_f64, pd)
X86_ORDER(i8, mm_int, epi8)
X86_ORDER(u8, mm_int, epu8)
X86_ORDER(i16, mm_int, epi16)
X86_ORDER(u16, mm_int, epu16)
X86_ORDER(i32, mm_int, epi32)
X86_ORDER(u32, mm_int, epu32)

#define X86_ROUNDING(t, s, round)                                                                  \
  INLINE v##t sqrt_##t(v##t x) { return MM(sqrt_##s)(x); }                                         \
  INLINE v##t rint_##t(v##t x) { return round(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC); } \
  INLINE v##t floor_##t(v##t x) { return round(x, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC); }    \
  INLINE v##t ceil_##t(v##t x) { return round(x, _MM_FROUND_TO_POS_INF | _MM_FROUND_NO_EXC); }     \
  INLINE v##t trunc_##t(v##t x) { return round(x, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC); }

#define X86_FMA(t, s)                                                            \
  INLINE v##t fma_##t(v##t a, v##t b, v##t c) { return MM(fmadd_##s)(a, b, c); } \
  INLINE v##t fms_##t(v##t a, v##t b, v##t c) { return MM(fmsub_##s)(a, b, c); } \
  INLINE v##t fnma_##t(v##t a, v##t b, v##t c) { return MM(fnmadd_##s)(a, b, c); }

INLINE vu64 mul_low_words(vu64 a, vu64 b) { return (vu64)MM(mul_epu32)((mm_int)a, (mm_int)b); }
INLINE vu8 mul_high_u8(vu8 a, vu8 b) {
  const vu16 even = ((vu16)a & 0xff) * ((vu16)b & 0xff), odd = ((vu16)a >> 8) * ((vu16)b >> 8);
  return (vu8)(even >> 8 | (odd & 0xff00));
}
INLINE vu16 mul_high_u16(vu16 a, vu16 b) { return (vu16)MM(mulhi_epu16)((mm_int)a, (mm_int)b); }
INLINE vu32 mul_high_u32(vu32 a, vu32 b) {
  const vu64 even = mul_low_words((vu64)a, (vu64)b);
  const vu64 odd = mul_low_words((vu64)a >> 32, (vu64)b >> 32);
  return (vu32)(even >> 32 | (odd & ~(uint64_t)UINT32_MAX));
}
INLINE vu64 mul_high_u64(vu64 a, vu64 b) {
  const vu64 middle = mul_low_words(a >> 32, b) + (mul_low_words(a, b) >> 32);
  const vu64 other = mul_low_words(a, b >> 32) + (middle & UINT32_MAX);
  return mul_low_words(a >> 32, b >> 32) + (middle >> 32) + (other >> 32);
}

INLINE vu8 count_in_nibbles(vu8 nibbles) {
  const vu8 counts = PER_LANE(vu8, __builtin_popcount(i % 16));
  return (vu8)MM(shuffle_epi8)((mm_int)counts, (mm_int)nibbles);
}
INLINE vu8 count_bits_u8(vu8 x) {
  return count_in_nibbles(x & 15) + count_in_nibbles((vu8)((vu16)x >> 4) & 15);
}
INLINE vu16 count_bits_u16(vu16 x) {
  return (vu16)MM(maddubs_epi16)((mm_int)count_bits_u8((vu8)x), MM(set1_epi8)(1));
}
INLINE vu32 count_bits_u32(vu32 x) {
  return (vu32)MM(madd_epi16)((mm_int)count_bits_u16((vu16)x), MM(set1_epi16)(1));
}
INLINE vu64 count_bits_u64(vu64 x) {
  return (vu64)MM(sad_epu8)((mm_int)count_bits_u8((vu8)x), (mm_int){0});
}

INLINE vi32 to_int_f32(vf32 x) { return (vi32)MM(cvtps_epi32)(x); }

INLINE void v_stream(void *to, vu8 x) { MM(stream_ps)(to, (mm_f32)x); }

#if VECTOR_BYTES == 64
INLINE __m128i low_128(vu8 x) { return _mm512_castsi512_si128((mm_int)x); }
#elif VECTOR_BYTES == 32
INLINE __m128i low_128(vu8 x) { return _mm256_castsi256_si128((mm_int)x); }
#else
INLINE __m128i low_128(vu8 x) { return (mm_int)x; }
#endif
INLINE vi32 v_extend_u8(vu8 x) { return (vi32)MM(cvtepu8_epi32)(low_128(x)); }
INLINE vi32 v_extend_i8(vi8 x) { return (vi32)MM(cvtepi8_epi32)(low_128((vu8)x)); }

#if VECTOR_BYTES < 64  // no mask registers

VECTOR_MASKS
#define X86_SELECT(t, bits, mm, suffix)                          \
  INLINE v##t select_##t(mask##bits mask, v##t yes, v##t no) {   \
    return (v##t)MM(blendv_##suffix)((mm)no, (mm)yes, (mm)mask); \
  }
#define X86_SELECT_INTEGER(t, bits) X86_SELECT(t, bits, mm_int, epi8)
EACH_INTEGER(X86_SELECT_INTEGER)
X86_SELECT(f32, 32, mm_f32, ps)
X86_SELECT(f64, 64, mm_f64, pd)
INLINE bool any_8(mask8 mask) { return MM(movemask_epi8)((mm_int)mask); }
INLINE bool any_16(mask16 mask) { return any_8((mask8)mask); }
INLINE bool any_32(mask32 mask) { return MM(movemask_ps)((mm_f32)mask); }
INLINE bool any_64(mask64 mask) { return MM(movemask_pd)((mm_f64)mask); }

INLINE mask16 zero_bytes_16(vu8 x) { return (vi16)MM(cvtepu8_epi16)(low_128(x)) == 0; }
INLINE mask32 zero_bytes_32(vu8 x) { return v_extend_u8(x) == 0; }
INLINE mask64 zero_bytes_64(vu8 x) { return (vi64)MM(cvtepu8_epi64)(low_128(x)) == 0; }

// Masks narrowed to bytes and joined, in each 16 bytes of the vectors apart.
INLINE mm_int pack_masks_16(const mask16 *m) { return MM(packs_epi16)((mm_int)m[0], (mm_int)m[1]); }
INLINE mm_int pack_masks_32(const mask32 *m) {
  return MM(packs_epi16)(MM(packs_epi32)((mm_int)m[0], (mm_int)m[1]),
                         MM(packs_epi32)((mm_int)m[2], (mm_int)m[3]));
}
INLINE mm_int pack_masks_64(const mask64 *m) {
  return MM(packs_epi16)(pack_masks_32((const mask32 *)m), pack_masks_32((const mask32 *)m + 4));
}

// Without the empty statements GCC loads an operand twice, and inverts a comparison with a
// constant.
#define X86_ORDER_64(name, t, relation)    \
  INLINE v##t name##_##t(v##t a, v##t b) { \
    __asm__("" : "+x"(a));                 \
    __asm__("" : "+x"(b));                 \
    return select_##t(a relation b, a, b); \
  }
X86_ORDER_64(lesser, i64, <)
X86_ORDER_64(lesser, u64, <)
X86_ORDER_64(greater, i64, >)
X86_ORDER_64(greater, u64, >)
EACH_FLOAT(PORTABLE_MINIMUM)
X86_ROUNDING(f32, ps, MM(round_ps))
X86_ROUNDING(f64, pd, MM(round_pd))

INLINE vf32 v_recip_estimate(vf32 x) { return MM(rcp_ps)(x); }
INLINE vf32 v_rsqrt_estimate(vf32 x) { return MM(rsqrt_ps)(x); }
INLINE vi32 v_extend_u16(vu16 x) { return (vi32)MM(cvtepu16_epi32)(low_128((vu8)x)); }
INLINE vi32 v_extend_i16(vi16 x) { return (vi32)MM(cvtepi16_epi32)(low_128((vu8)x)); }

// No instruction converts 64-bit integers. The last bit of a float near 2^84 is worth 2^32, and of
// one near 2^52 it is worth 1, so each holds half of the integer. Only the lower half is rounded.
#define EMULATES_64_BIT_CONVERSIONS
INLINE vu64 bits_of(double x) { return (vu64)(x - (vf64){0}); }
INLINE vi64 to_int_f64(vf64 x) {
  const vf64 upper = x + 0x1.8p84, lower = x - (upper - 0x1.8p84) + 0x1.8p52;
  return (vi64)(((vu64)upper << 32) + ((vu64)lower - bits_of(0x1.8p52)));
}
INLINE vf64 to_float_64(vu64 x, bool is_signed) {
  const double offset = is_signed ? 0x1p84 + 0x1p63 : 0x1p84;
  const vf64 upper = (vf64)(x >> 32 ^ bits_of(offset));
  const vf64 lower = (vf64)MM(blend_epi16)((mm_int)x, (mm_int)bits_of(0x1p52), 0xcc);
  return upper - (offset + 0x1p52) + lower;
}

#endif

// Moves of 4, 8 or 16 bytes, and loads of 2.
INLINE __m128i load_low(const void *from, size_t bytes) {
  int32_t word = 0;
  if (bytes == 16) return _mm_loadu_si128(from);
  if (bytes == 8) return _mm_loadl_epi64(from);
  memcpy(&word, from, bytes == 2 ? 2 : sizeof word);
  return _mm_cvtsi32_si128(word);
}

INLINE void store_low(void *to, __m128i x, size_t bytes) {
  const int32_t word = _mm_cvtsi128_si32(x);
  if (bytes == 16) _mm_storeu_si128(to, x);
  if (bytes == 8) _mm_storel_epi64(to, x);
  if (bytes == 4) memcpy(to, &word, sizeof word);
}
