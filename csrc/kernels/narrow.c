// Integer results that are narrower than their operands: the low bits, and the count of bits.
// dtypes: u8 i8 u16 i16 u32 i32 u64 i64
#include "parts.h"

// Stores the low `size` bytes of each lane of the parts.
INLINE void output_low_bytes(position at, vu *parts, size_t size) {
#ifdef VECTOR_BYTES
  size_t vectors = PARTS;
#define HALVE(narrow)                                                               \
  if (sizeof((narrow){0}[0]) >= size && sizeof((narrow){0}[0]) < ELEMENT_SIZE) {    \
    vectors /= 2;                                                                   \
    UNROLLED for (size_t k = 0; k < vectors; k++) {                                 \
      const narrow first = (narrow)parts[2 * k], second = (narrow)parts[2 * k + 1]; \
      parts[k] = (vu)v_permute(first, second, 2 * i);                               \
    }                                                                               \
  }
  HALVE(vu32)
  HALVE(vu16)
  HALVE(vu8)
  const size_t lanes = VECTOR_BYTES / size;
  UNROLLED for (size_t k = 0; k < vectors; k++) {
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
