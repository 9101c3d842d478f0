// The primitives for x86-64-v2. simd.h has their contract.
#include <nmmintrin.h>

#define VECTOR_BYTES 16
#define EMULATES_FMA
#define MM(name) _mm_##name
typedef __m128 mm_f32;
typedef __m128d mm_f64;
typedef __m128i mm_int;

#include "portable.h"
#include "x86.h"

INLINE mask8 join_masks_16(const mask16 *masks) { return (mask8)pack_masks_16(masks); }
INLINE mask8 join_masks_32(const mask32 *masks) { return (mask8)pack_masks_32(masks); }
INLINE mask8 join_masks_64(const mask64 *masks) { return (mask8)pack_masks_64(masks); }

INLINE vf64 widen_lo_f32(vf32 x) { return _mm_cvtps_pd(x); }
INLINE vf64 widen_hi_f32(vf32 x) { return _mm_cvtps_pd(_mm_movehl_ps(x, x)); }
INLINE vi64 widen_lo_i32(vi32 x) { return (vi64)_mm_cvtepi32_epi64((mm_int)x); }
INLINE vi64 widen_hi_i32(vi32 x) { return (vi64)_mm_cvtepi32_epi64(_mm_srli_si128((mm_int)x, 8)); }
INLINE vf32 narrow_f64(vf64 lo, vf64 hi) {
  return _mm_movelh_ps(_mm_cvtpd_ps(lo), _mm_cvtpd_ps(hi));
}
INLINE vi32 narrow_i64(vi64 lo, vi64 hi) {
  return (vi32)_mm_shuffle_ps((mm_f32)lo, (mm_f32)hi, 0x88);
}

INLINE vu8 v_pack_8(vi32 x) { return (vu8)_mm_shuffle_epi8((mm_int)x, _mm_set1_epi32(0x0c080400)); }
INLINE vu16 v_pack_16(vi32 x) {
  return (vu16)_mm_shuffle_epi8((mm_int)x, _mm_set1_epi64x(0x0d0c090805040100));
}
PORTABLE_F16

PORTABLE_LOOKUP
PORTABLE_LOOKUP_PAIR

INLINE vu8 load_fixed(const void *from, size_t bytes) { return (vu8)load_low(from, bytes); }
INLINE void store_fixed(void *to, vu8 x, size_t bytes) { store_low(to, (mm_int)x, bytes); }
#include "partial.h"
