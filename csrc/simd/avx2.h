// The primitives for AVX2 with FMA and F16C. simd.h has their contract.
#include <immintrin.h>

#define VECTOR_BYTES 32
#define MM(name) _mm256_##name
typedef __m256 mm_f32;
typedef __m256d mm_f64;
typedef __m256i mm_int;

#include "portable.h"
#include "x86.h"

X86_FMA(f32, ps)
X86_FMA(f64, pd)

INLINE mask8 join_masks_16(const mask16 *masks) {
  return (mask8)_mm256_permute4x64_epi64(pack_masks_16(masks), 0xd8);
}
INLINE mask8 join_masks_32(const mask32 *masks) {
  return (mask8)_mm256_permutevar8x32_epi32(pack_masks_32(masks),
                                            (mm_int)(vi32){0, 4, 1, 5, 2, 6, 3, 7});
}
INLINE mask8 join_masks_64(const mask64 *masks) {
  const vu8 interleave_pairs = PER_LANE(vu8, i % 2 + i / 2 % 2 * 8 + i / 4 % 4 * 2);
  return (mask8)_mm256_shuffle_epi8(_mm256_permute4x64_epi64(pack_masks_64(masks), 0xd8),
                                    (mm_int)interleave_pairs);
}

INLINE __m128i high_128(vi32 x) { return _mm256_extracti128_si256((mm_int)x, 1); }
INLINE vf64 widen_lo_f32(vf32 x) { return _mm256_cvtps_pd(_mm256_castps256_ps128(x)); }
INLINE vf64 widen_hi_f32(vf32 x) { return _mm256_cvtps_pd(_mm256_extractf128_ps(x, 1)); }
INLINE vi64 widen_lo_i32(vi32 x) { return (vi64)_mm256_cvtepi32_epi64(low_128((vu8)x)); }
INLINE vi64 widen_hi_i32(vi32 x) { return (vi64)_mm256_cvtepi32_epi64(high_128(x)); }
INLINE vf32 narrow_f64(vf64 lo, vf64 hi) {
  return _mm256_set_m128(_mm256_cvtpd_ps(hi), _mm256_cvtpd_ps(lo));
}
INLINE vi32 narrow_i64(vi64 lo, vi64 hi) {
  return (vi32)_mm256_permute4x64_epi64((mm_int)_mm256_shuffle_ps((mm_f32)lo, (mm_f32)hi, 0x88),
                                        0xd8);
}

INLINE vu8 v_pack_8(vi32 x) {
  const mm_int in_halves = _mm256_shuffle_epi8((mm_int)x, _mm256_set1_epi32(0x0c080400));
  return (vu8)_mm256_permutevar8x32_epi32(in_halves, _mm256_set1_epi64x(4LL << 32));
}
INLINE vu16 v_pack_16(vi32 x) {
  const mm_int in_halves = _mm256_shuffle_epi8((mm_int)x, _mm256_set1_epi64x(0x0d0c090805040100));
  return (vu16)_mm256_permute4x64_epi64(in_halves, 0x08);
}
INLINE vf32 v_from_f16(vu16 x) { return _mm256_cvtph_ps(low_128((vu8)x)); }
INLINE vu16 v_to_f16(vf32 x) {
  return (vu16)_mm256_castsi128_si256(_mm256_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT));
}

INLINE vf32 lookup_8(const float *table, vu32 index) {
  return _mm256_permutevar8x32_ps(_mm256_loadu_ps(table), (mm_int)index);
}
INLINE vf32 lookup_16(const float *table, vu32 index) {
  return _mm256_blendv_ps(lookup_8(table, index), lookup_8(table + 8, index),
                          (mm_f32)(index << 28));
}
INLINE vf32 lookup_f32(const float *table, size_t length, vu32 index) {
  if (length == 4) {
    return _mm256_permutevar_ps(_mm256_broadcast_ps((const __m128 *)table), (mm_int)index);
  }
  if (length == 8) return lookup_8(table, index);
  if (length == 16) return lookup_16(table, index);
  if (length > 32) return gather_f32(table, length, index);
  return _mm256_blendv_ps(lookup_16(table, index), lookup_16(table + 16, index),
                          (mm_f32)(index << 27));
}

// A double is looked up as its two 32-bit words.
INLINE vf64 lookup_f64(const double *table, size_t length, vu64 index) {
  if (length > 8) return gather_f64(table, length, index);
  const vu32 words =
      (vu32)_mm256_shuffle_epi32((mm_int)(index << 1), 0xa0) | (vu32){0, 1, 0, 1, 0, 1, 0, 1};
  return (vf64)lookup_f32((const float *)table, 2 * length, words);
}

INLINE void lookup_pair_f64(const double (*table)[2], vu64 index, vf64 *first, vf64 *second) {
  const mm_f64 even = _mm256_loadu2_m128d(table[index[2]], table[index[0]]);
  const mm_f64 odd = _mm256_loadu2_m128d(table[index[3]], table[index[1]]);
  *first = _mm256_unpacklo_pd(even, odd);
  *second = _mm256_unpackhi_pd(even, odd);
}

INLINE vu8 load_fixed(const void *from, size_t bytes) {
  return (vu8)(bytes == 32 ? _mm256_loadu_si256(from)
                           : _mm256_castsi128_si256(load_low(from, bytes)));
}
INLINE void store_fixed(void *to, vu8 x, size_t bytes) {
  if (bytes == 32) _mm256_storeu_si256(to, (mm_int)x);
  store_low(to, low_128(x), bytes);
}
#include "partial.h"
