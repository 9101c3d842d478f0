// Integer results that are narrower than their operands: the low bits, and the count of bits.
// dtypes: u8 i8 u16 i16 u32 i32 u64 i64
#include "parts.h"

#ifdef VECTOR_BYTES
// The low halves of the lanes of two vectors, where they have `size` bytes.
INLINE vu low_halves(vu a, vu b, size_t size) {
  if (size == 8) return (vu)v_narrow((vi64)a, (vi64)b);
  if (size == 4) return (vu)v_permute((vu16)a, (vu16)b, 2 * i);
  return (vu)v_permute((vu8)a, (vu8)b, 2 * i);
}
#endif

// Stores the low `size` bytes of each lane of the parts.
INLINE void output_low_bytes(position at, vu *parts, size_t size) {
#ifdef VECTOR_BYTES
  UNROLLED for (size_t from = ELEMENT_SIZE; from > size; from /= 2) {
    UNROLLED for (size_t k = 0; k < from / 2; k++) parts[k] =
        low_halves(parts[2 * k], parts[2 * k + 1], from);
  }
  const size_t lanes = VECTOR_BYTES / size;
  UNROLLED for (size_t k = 0; k < size; k++) {
    if (k * lanes < at.count) store_at(part_of(at, k * lanes, lanes), 0, parts[k], size);
  }
#else
  memcpy((char *)at.args->output[0] + at.index * size, parts, size);
#endif
}

#define NARROW(name, to, value)               \
  KERNEL(name, 1, IN(DTYPE), OUT(to)) {       \
    vu parts[PARTS] = {0};                    \
    EACH_PART(parts, at, value)               \
    output_low_bytes(at, parts, LW_SIZE(to)); \
  }

// As in NumPy, a negative number counts as its magnitude.
INLINE vu magnitude(vec x) { return (vu)(LW_IS_SIGNED(DTYPE) ? v_greater(x, -x) : x); }
NARROW(bitwise_count, LW_U8, v_count_bits(magnitude(input(part, 0))))

#if !LW_IS_SIGNED(DTYPE) && ELEMENT_SIZE > 1
NARROW(wrap_u8, LW_U8, input(part, 0))
#endif
#if !LW_IS_SIGNED(DTYPE) && ELEMENT_SIZE > 2
NARROW(wrap_u16, LW_U16, input(part, 0))
#endif
#if DTYPE == LW_U64
NARROW(wrap_u32, LW_U32, input(part, 0))
#endif
