// The types that a kernel source sees when it is compiled for one DTYPE.
//   vec     a vector of the values; float32 lanes for the 16-bit floats
//   lane    one lane of it
//   mask    the result of comparing two
//   vi, vu  signed and unsigned integer lanes of the same width
#pragma once

#include "runtime/kernel.h"
#include "simd/simd.h"

#define PASTE(a, b) PASTE_EXPANDED(a, b)
#define PASTE_EXPANDED(a, b) a##b

#define ELEMENT_SIZE LW_SIZE(DTYPE)
#define IS_HALF (DTYPE == LW_F16 || DTYPE == LW_BF16)

#if ELEMENT_SIZE == 8
#define LANE_BITS 64
#elif ELEMENT_SIZE == 4 || IS_HALF
#define LANE_BITS 32
#elif ELEMENT_SIZE == 2
#define LANE_BITS 16
#else
#define LANE_BITS 8
#endif

typedef PASTE(vi, LANE_BITS) vi;
typedef PASTE(vu, LANE_BITS) vu;
typedef PASTE(mask, LANE_BITS) mask;
#if LW_IS_FLOAT(DTYPE)
typedef PASTE(vf, LANE_BITS) vec;
#elif LW_IS_SIGNED(DTYPE)
typedef vi vec;
#else
typedef vu vec;
#endif
typedef __typeof__((vec){0}[0]) lane;

// The value in every lane, converted to the lane's type.
#define splat(value) v_splat(vec, (lane)(value))

INLINE vf32 from_bf16(vu16 x) { return (vf32)(v_extend_u16(x) << 16); }

// To nearest even. A NaN is made quiet, lest cutting its payload short leave an infinity.
INLINE vu16 to_bf16(vf32 x) {
  const vu32 bits = v_bits(x), rounded = bits + 0x7fff + ((bits >> 16) & 1);
  return v_pack_16((vi32)(v_select(v_is_nan(x), bits | 0x400000, rounded) >> 16));
}

#if DTYPE == LW_F16
#define from_half v_from_f16
#define to_half v_to_f16
#elif DTYPE == LW_BF16
#define from_half from_bf16
#define to_half to_bf16
#endif
