// The primitives for AArch64. simd.h has their contract.
#include <arm_neon.h>

#define VECTOR_BYTES 16
#include "portable.h"

VECTOR_MASKS
EACH_INTEGER(PORTABLE_SELECT)
EACH_FLOAT(PORTABLE_SELECT)
INLINE bool any_32(mask32 mask) {
  return vget_lane_u64((uint64x1_t)vmovn_u32((uint32x4_t)mask), 0);
}
INLINE bool any_64(mask64 mask) { return any_32((mask32)mask); }
INLINE bool any_8(mask8 mask) { return vmaxvq_u32((vu32)mask); }
INLINE bool any_16(mask16 mask) { return any_8((mask8)mask); }

INLINE mask8 join_masks_16(const mask16 *m) { return vuzp1q_s8((vi8)m[0], (vi8)m[1]); }
INLINE mask8 join_masks_32(const mask32 *m) {
  return vuzp1q_s8(join_masks_16((const mask16 *)m), join_masks_16((const mask16 *)m + 2));
}
INLINE mask8 join_masks_64(const mask64 *m) {
  return vuzp1q_s8(join_masks_32((const mask32 *)m), join_masks_32((const mask32 *)m + 4));
}
#define NEON_ZERO_BYTES(bits)                                           \
  INLINE mask##bits zero_bytes_##bits(vu8 x) {                          \
    return (vi##bits)vqtbl1q_u8(x, PER_LANE(vu8, i / (bits / 8))) == 0; \
  }
NEON_ZERO_BYTES(16)
NEON_ZERO_BYTES(32)
NEON_ZERO_BYTES(64)

#define NEON_MUL_HIGH(bits)                                                                  \
  INLINE vu##bits mul_high_u##bits(vu##bits a, vu##bits b) {                                 \
    return vuzp2q_u##bits((vu##bits)vmull_u##bits(vget_low_u##bits(a), vget_low_u##bits(b)), \
                          (vu##bits)vmull_high_u##bits(a, b));                               \
  }
NEON_MUL_HIGH(8)
NEON_MUL_HIGH(16)
NEON_MUL_HIGH(32)
PORTABLE_MUL_HIGH(64)

INLINE vu8 count_bits_u8(vu8 x) { return vcntq_u8(x); }
INLINE vu16 count_bits_u16(vu16 x) { return vpaddlq_u8(count_bits_u8((vu8)x)); }
INLINE vu32 count_bits_u32(vu32 x) { return vpaddlq_u16(count_bits_u16((vu16)x)); }
INLINE vu64 count_bits_u64(vu64 x) { return (vu64)vpaddlq_u32(count_bits_u32((vu32)x)); }

#define NEON_ORDER(t, neon, s)                                                         \
  INLINE v##t lesser_##t(v##t a, v##t b) { return (v##t)vminq_##s((neon)a, (neon)b); } \
  INLINE v##t greater_##t(v##t a, v##t b) { return (v##t)vmaxq_##s((neon)a, (neon)b); }
NEON_ORDER(i8, int8x16_t, s8)
NEON_ORDER(u8, uint8x16_t, u8)
NEON_ORDER(i16, int16x8_t, s16)
NEON_ORDER(u16, uint16x8_t, u16)
NEON_ORDER(i32, int32x4_t, s32)
NEON_ORDER(u32, uint32x4_t, u32)
PORTABLE_ORDER(i64, 64)
PORTABLE_ORDER(u64, 64)

#define NEON_FLOAT(t, bits)                                                                   \
  PORTABLE_ORDER(t, bits)                                                                     \
  INLINE v##t minimum_##t(v##t a, v##t b) { return vminq_##t(a, b); }                         \
  INLINE v##t maximum_##t(v##t a, v##t b) { return vmaxq_##t(a, b); }                         \
  INLINE v##t clamp_##t(v##t x, v##t lo, v##t hi) { return vminq_##t(vmaxq_##t(x, lo), hi); } \
  INLINE v##t fma_##t(v##t a, v##t b, v##t c) { return vfmaq_##t(c, a, b); }                  \
  INLINE v##t fms_##t(v##t a, v##t b, v##t c) { return vfmaq_##t(-c, a, b); }                 \
  INLINE v##t fnma_##t(v##t a, v##t b, v##t c) { return vfmsq_##t(c, a, b); }                 \
  INLINE v##t sqrt_##t(v##t x) { return vsqrtq_##t(x); }                                      \
  INLINE v##t rint_##t(v##t x) { return vrndnq_##t(x); }                                      \
  INLINE v##t floor_##t(v##t x) { return vrndmq_##t(x); }                                     \
  INLINE v##t ceil_##t(v##t x) { return vrndpq_##t(x); }                                      \
  INLINE v##t trunc_##t(v##t x) { return vrndq_##t(x); }                                      \
  INLINE vi##bits to_int_##t(v##t x) { return (vi##bits)vcvtnq_s##bits##_##t(x); }
EACH_FLOAT(NEON_FLOAT)

// The instructions give 8 bits, so each takes one Newton step.
INLINE vf32 v_recip_estimate(vf32 x) {
  const vf32 guess = vrecpeq_f32(x);
  return guess * vrecpsq_f32(x, guess);
}
INLINE vf32 v_rsqrt_estimate(vf32 x) {
  const vf32 guess = vrsqrteq_f32(x);
  return guess * vrsqrtsq_f32(x, guess * guess);
}

INLINE vf64 widen_lo_f32(vf32 x) { return vcvt_f64_f32(vget_low_f32(x)); }
INLINE vf64 widen_hi_f32(vf32 x) { return vcvt_high_f64_f32(x); }
INLINE vi64 widen_lo_i32(vi32 x) { return (vi64)vmovl_s32(vget_low_s32(x)); }
INLINE vi64 widen_hi_i32(vi32 x) { return (vi64)vmovl_high_s32(x); }
INLINE vf32 narrow_f64(vf64 lo, vf64 hi) { return vcvt_high_f32_f64(vcvt_f32_f64(lo), hi); }
INLINE vi32 narrow_i64(vi64 lo, vi64 hi) { return vuzp1q_s32((vi32)lo, (vi32)hi); }

INLINE vi32 v_extend_u16(vu16 x) { return (vi32)vmovl_u16(vget_low_u16(x)); }
INLINE vi32 v_extend_i16(vi16 x) { return vmovl_s16(vget_low_s16(x)); }
INLINE vi32 v_extend_u8(vu8 x) { return v_extend_u16(vmovl_u8(vget_low_u8(x))); }
INLINE vi32 v_extend_i8(vi8 x) { return v_extend_i16(vmovl_s8(vget_low_s8(x))); }
INLINE vu16 v_pack_16(vi32 x) { return vuzp1q_u16((vu16)x, (vu16)x); }
INLINE vu8 v_pack_8(vi32 x) { return vqtbl1q_u8((vu8)x, (vu8)vdupq_n_u32(0x0c080400)); }
INLINE vf32 v_from_f16(vu16 x) { return vcvt_f32_f16(vreinterpret_f16_u16(vget_low_u16(x))); }
INLINE vu16 v_to_f16(vf32 x) {
  return vcombine_u16(vreinterpret_u16_f16(vcvt_f16_f32(x)), vdup_n_u16(0));
}

INLINE vu8 lookup_bytes(const void *table, size_t bytes, vu8 index) {
  if (bytes == 16) return vqtbl1q_u8(vld1q_u8(table), index);
  if (bytes == 32) return vqtbl2q_u8(vld1q_u8_x2(table), index);
  return vqtbl4q_u8(vld1q_u8_x4(table), index);
}
INLINE vf32 lookup_f32(const float *table, size_t length, vu32 index) {
  if (length > 16) return gather_f32(table, length, index);
  index &= (uint32_t)length - 1;
  return (vf32)lookup_bytes(table, 4 * length, (vu8)(index * 0x04040404 + 0x03020100));
}
INLINE vf64 lookup_f64(const double *table, size_t length, vu64 index) {
  if (length > 8) return gather_f64(table, length, index);
  const vu32 words = vtrn1q_u32((vu32)index, (vu32)index) * 2 + (vu32){0, 1, 0, 1};
  return (vf64)lookup_f32((const float *)table, 2 * length, words);
}
PORTABLE_LOOKUP_PAIR

INLINE vu8 load_fixed(const void *from, size_t bytes) {
  uint64_t low = 0;
  if (bytes == 16) return vld1q_u8(from);
  memcpy(&low, from, bytes);
  return (vu8)(vu64){low, 0};
}
INLINE void store_fixed(void *to, vu8 x, size_t bytes) { memcpy(to, &x, bytes); }
#include "partial.h"

// Arm cores notice a run of whole-line stores and stop allocating for them on their own.
INLINE void v_stream(void *to, vu8 x) { vst1q_u8(to, x); }
