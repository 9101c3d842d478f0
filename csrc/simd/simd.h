// The primitives that kernels are written in, and their contract. Every variant gives the same
// bits for each of them, apart from a NaN's sign and payload and the two estimates.
//
// Vectors are GCC/Clang vector types, so + - * / & | ^ ~ << >> work lane by lane, with a scalar on
// either side, and v[i] is one lane. A cast between vector types keeps the bits. A primitive takes
// its type from its first vector; its other operands may be scalars of the lane's type, or
// literals that it holds exactly.
#pragma once

#include VARIANT_HEADER

// ---- Constants and bits ----

// `value` in every lane; a vector passes through. Subtracting zero keeps the sign of -0.
#define v_splat(type, value) ((value) - (type){0})

#define v_bits(x) BY_FLOAT(bits, x)              // the bits, as unsigned lanes
#define v_signed_bits(x) ((SIGNED(x))(x))        // the bits of any 32- or 64-bit lanes, signed
#define v_from_bits(bits) ((FLOAT(bits))(bits))  // the float with these bits

// ---- Masks: combine with & | ^, and store the result in a mask8 to mask64 ----

#define v_eq(a, b) BY_LANE(eq, a, b)
#define v_ne(a, b) BY_LANE(ne, a, b)  // true for NaN; the other comparisons are false for it
#define v_lt(a, b) BY_LANE(lt, a, b)
#define v_le(a, b) BY_LANE(le, a, b)
#define v_gt(a, b) BY_LANE(gt, a, b)
#define v_ge(a, b) BY_LANE(ge, a, b)
#define v_not_lt(a, b) BY_FLOAT2(not_lt, a, b)  // true for NaN
#define v_is_nan(x) BY_FLOAT(is_nan, x)
#define v_has_bits(x, bits) BY_INTEGER(has_bits, x, bits)  // (x & bits) != 0
#define v_any(mask) FOR_MASK(any, mask)(mask)
#define v_from_mask(mask) FOR_MASK(from_mask, mask)(mask)  // signed lanes of -1 or 0
// The mask8 of an array of masks laid end to end, as many as have a lane for each byte of a vector.
#define v_join_masks(masks) FOR_MASK(join_masks, (masks)[0])(masks)
// A mask of this type: which of the first bytes of a vu8 are 0.
#define v_zero_bytes(mask_type, bytes) FOR_MASK(zero_bytes, (mask_type){0})(bytes)
// `yes` where the mask is set, else `no`. Either one may be a scalar.
#define v_select(mask, yes, no)                                                  \
  ({                                                                             \
    typedef __typeof__((yes) + (no)) both_;                                      \
    FOR_LANE(select, (both_){0})(mask, v_splat(both_, yes), v_splat(both_, no)); \
  })

// ---- Arithmetic ----

#define v_fma(a, b, c) BY_FLOAT3(fma, a, b, c)    // a * b + c, rounded once
#define v_fms(a, b, c) BY_FLOAT3(fms, a, b, c)    // a * b - c
#define v_fnma(a, b, c) BY_FLOAT3(fnma, a, b, c)  // c - a * b
#define v_sqrt(x) BY_FLOAT(sqrt, x)
#define v_abs(x) BY_FLOAT(abs, x)
#define v_copysign(x, sign) BY_FLOAT2(copysign, x, sign)
#define v_xorsign(x, sign) BY_FLOAT2(xorsign, x, sign)  // x, negated where `sign` has its sign bit

#define v_lesser(a, b) BY_LANE(lesser, a, b)    // a < b ? a : b, so b on a NaN or a tie
#define v_greater(a, b) BY_LANE(greater, a, b)  // a > b ? a : b
// IEEE 754-2019: NaN propagates, and -0 is below +0.
#define v_minimum(a, b) BY_LANE(minimum, a, b)
#define v_maximum(a, b) BY_LANE(maximum, a, b)
// minimum(maximum(x, lo), hi), quickest with bounds that are the same throughout a loop.
#define v_clamp(x, lo, hi) BY_LANE3(clamp, x, lo, hi)

// For unsigned lanes.
#define v_mul_high(a, b) BY_UNSIGNED2(mul_high, a, b)  // the upper half of the whole product
#define v_count_bits(x) BY_UNSIGNED(count_bits, x)     // how many are set

#define v_rint(x) BY_FLOAT(rint, x)  // to nearest, ties to even
#define v_floor(x) BY_FLOAT(floor, x)
#define v_ceil(x) BY_FLOAT(ceil, x)
#define v_trunc(x) BY_FLOAT(trunc, x)

// One instruction each on avx512; elsewhere a few, and a branch for subnormals and the like.
// x * 2^floor(k), rounded once. k is any float, but infinite only where x is finite and not 0.
#define v_scale(x, k) BY_FLOAT2(scale, x, k)
// floor(log2 |x|) as a float, subnormals included; -inf for 0, +inf for an infinity, NaN for NaN.
#define v_exponent(x) BY_FLOAT(exponent, x)
// |x| / 2^v_exponent(x), in [1, 2); 1 for zeros and infinities, NaN for NaN.
#define v_mantissa(x) BY_FLOAT(mantissa, x)
#define v_mantissa_or_nan(x) BY_FLOAT(mantissa_or_nan, x)  // the same, but NaN where x < 0

// Also, with fixed types:
//   vf32 v_recip_estimate(vf32), v_rsqrt_estimate(vf32)
// They are within 1.5 * 2^-12 where x and the result are normal, and exact for 0 and inf. Their
// bits depend on the CPU, so they are for lw.approx only.

// ---- Conversions ----

// Between floats and signed integers of one width, to nearest even. v_to_int is unspecified out of
// range, but for a float32 NaN its low 16 bits are 0. v_to_float takes unsigned lanes too.
#ifdef EMULATES_64_BIT_CONVERSIONS
#define v_to_float(x)                      \
  _Generic((x),                            \
      vi64: to_float_64((vu64)(x), true),  \
      vu64: to_float_64((vu64)(x), false), \
      default: __builtin_convertvector(x, FLOAT(x)))
#else
#define v_to_float(x) __builtin_convertvector(x, FLOAT(x))
#endif
#define v_to_int(x) BY_FLOAT(to_int, x)

// A vf32 or vi32 as two vectors of 64-bit lanes, and back (floats round, integers wrap). The scalar
// variant has one lane: there `hi` repeats `lo` and v_narrow ignores it.
#define v_widen_lo(x) _Generic((x), vf32: widen_lo_f32, vi32: widen_lo_i32)(x)
#define v_widen_hi(x) _Generic((x), vf32: widen_hi_f32, vi32: widen_hi_i32)(x)
#define v_narrow(lo, hi) _Generic((lo), vf64: narrow_f64, vi64: narrow_i64)(lo, hi)

// Between 32-bit lanes and as many narrow lanes at the start of a vector:
//   vi32 v_extend_u8(vu8), v_extend_i8(vi8), v_extend_u16(vu16), v_extend_i16(vi16)
//   vu8 v_pack_8(vi32), vu16 v_pack_16(vi32)    keep each lane's low bits
//   vf32 v_from_f16(vu16), vu16 v_to_f16(vf32)  to nearest even

// ---- Moving lanes ----

// Lane i of the result is lane `index` of a and b laid end to end; `index` is a formula in i.
// For integer vectors of any size, in variables.
#ifdef __clang__
#define v_permute(a, b, index)  \
  PER_LANE(__typeof__((a) + 0), \
           ((index) / LANES_OF(__typeof__(a)) % 2 ? b : a)[(index) % LANES_OF(__typeof__(a))])
#else
#define v_permute(a, b, index) __builtin_shuffle(a, b, PER_LANE(__typeof__((a) + 0), index))
#endif

// ---- Tables ----

// table[index % length] for an array of floats or doubles whose length is a power of two, 4 or
// more, and integer lanes of the same width. These lengths stay in registers:
//   avx512: 32 floats or 16 doubles in one instruction, twice that in three
//   avx2:   8 floats in one instruction, 16 in three, 32 in seven
//   neon:   16 floats or 8 doubles
// Longer tables cost about a load a lane.
#define v_lookup(table, index)                                 \
  _Generic((table)[0], float: lookup_f32, double: lookup_f64)( \
      table, sizeof(table) / sizeof(table)[0], (UNSIGNED(index))(index))

// Both columns of a `double table[length][2]`, for about the cost of one long v_lookup.
#define v_lookup_pair(table, index, first, second) \
  lookup_pair_f64(table, (vu64)(index) & (sizeof(table) / sizeof(table)[0] - 1), first, second)

// c[0] + c[1] x + c[2] x^2 + ..., by Horner's rule, for an array c.
#define v_polynomial(x, c) \
  _Generic((x), vf32: polynomial_f32, vf64: polynomial_f64)(x, c, sizeof(c) / sizeof(c)[0])

// ---- Memory, at any alignment ----

// Touch the first `bytes` bytes only; what the other lanes load is unspecified.
//   type v_load(type, const void *, size_t bytes)
//   void v_store(void *, vector, size_t bytes)
//   void v_copy_short(void *, const void *, size_t bytes)  for less than a vector
// A store that bypasses the caches, to an address aligned to VECTOR_BYTES. A sequentially
// consistent fence must follow before another thread reads it.
//   void v_stream(void *, vu8)

// ---- Choosing a primitive by type. Operands are named once, so that calls nest cheaply. ----

// clang-format off
#define SIGNED(x) __typeof__(_Generic((x), \
    vf32: (vi32){0}, vi32: (vi32){0}, vu32: (vi32){0}, default: (vi64){0}))
#define UNSIGNED(x) __typeof__(_Generic((x), vi32: (vu32){0}, vu32: (vu32){0}, default: (vu64){0}))
#define FLOAT(x) __typeof__(_Generic((x), vi32: (vf32){0}, vu32: (vf32){0}, default: (vf64){0}))

#define FLOAT_CASES(f) vf32: f##_f32, vf64: f##_f64
#define INTEGER_CASES(f) vi8: f##_i8, vu8: f##_u8, vi16: f##_i16, vu16: f##_u16, \
                         vi32: f##_i32, vu32: f##_u32, vi64: f##_i64, vu64: f##_u64
#define FOR_FLOAT(f, x) _Generic((x), FLOAT_CASES(f))
#define FOR_INTEGER(f, x) _Generic((x), INTEGER_CASES(f))
#define FOR_LANE(f, x) _Generic((x), FLOAT_CASES(f), INTEGER_CASES(f))
#define FOR_UNSIGNED(f, x) _Generic((x), vu8: f##_u8, vu16: f##_u16, vu32: f##_u32, vu64: f##_u64)
#define FOR_MASK(f, x) _Generic((x), mask8: f##_8, mask16: f##_16, mask32: f##_32, mask64: f##_64)

#define LIKE_A(x) v_splat(__typeof__(a_), x)
#define BY_FLOAT(f, a) ({ __auto_type a_ = (a); FOR_FLOAT(f, a_)(a_); })
#define BY_FLOAT2(f, a, b) ({ __auto_type a_ = (a); FOR_FLOAT(f, a_)(a_, LIKE_A(b)); })
#define BY_FLOAT3(f, a, b, c) ({ __auto_type a_ = (a); FOR_FLOAT(f, a_)(a_, LIKE_A(b), LIKE_A(c)); })
#define BY_INTEGER(f, a, b) ({ __auto_type a_ = (a); FOR_INTEGER(f, a_)(a_, LIKE_A(b)); })
#define BY_UNSIGNED(f, a) ({ __auto_type a_ = (a); FOR_UNSIGNED(f, a_)(a_); })
#define BY_UNSIGNED2(f, a, b) ({ __auto_type a_ = (a); FOR_UNSIGNED(f, a_)(a_, LIKE_A(b)); })
#define BY_LANE(f, a, b) ({ __auto_type a_ = (a); FOR_LANE(f, a_)(a_, LIKE_A(b)); })
#define BY_LANE3(f, a, b, c) ({ __auto_type a_ = (a); FOR_LANE(f, a_)(a_, LIKE_A(b), LIKE_A(c)); })
// clang-format on

// ---- What every variant builds alike ----

INLINE mask8 join_masks_8(const mask8 *masks) { return masks[0]; }
INLINE mask8 zero_bytes_8(vu8 x) { return v_eq(x, 0); }

#define COMMON_FLOAT(t, u)                                                   \
  INLINE v##u bits_##t(v##t x) { return (v##u)x; }                           \
  INLINE v##t abs_##t(v##t x) { return (v##t)((v##u)x & ~SIGN_BITS(t, u)); } \
  INLINE v##t xorsign_##t(v##t x, v##t sign) {                               \
    return (v##t)((v##u)x ^ ((v##u)sign & SIGN_BITS(t, u)));                 \
  }                                                                          \
  INLINE v##t copysign_##t(v##t x, v##t sign) {                              \
    return (v##t)((v##u)x ^ (((v##u)x ^ (v##u)sign) & SIGN_BITS(t, u)));     \
  }
COMMON_FLOAT(f32, u32)
COMMON_FLOAT(f64, u64)

#define COMMON_INTEGER(t, bits)                                         \
  INLINE v##t minimum_##t(v##t a, v##t b) { return lesser_##t(a, b); }  \
  INLINE v##t maximum_##t(v##t a, v##t b) { return greater_##t(a, b); } \
  INLINE v##t clamp_##t(v##t x, v##t lo, v##t hi) { return lesser_##t(greater_##t(x, lo), hi); }
EACH_INTEGER(COMMON_INTEGER)

#ifndef HAS_EXPONENT_INSTRUCTIONS
#include "exponent.h"
#endif
#ifdef EMULATES_FMA
#include "fma.h"
#endif

#define COMMON_POLYNOMIAL(t, real)                                                          \
  INLINE v##t polynomial_##t(v##t x, const real *c, int length) {                           \
    v##t sum = v_splat(v##t, c[length - 1]);                                                \
    UNROLLED for (int i = length - 2; i >= 0; i--) sum = fma_##t(sum, x, c[i] - (v##t){0}); \
    return sum;                                                                             \
  }
COMMON_POLYNOMIAL(f32, float)
COMMON_POLYNOMIAL(f64, double)
