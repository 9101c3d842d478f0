// Integer powers by repeated squaring. They wrap, and so serve the signed types too.
// dtypes: u8 u16 u32 u64
#define KERNEL_COST (4 * ELEMENT_SIZE)
#include "loop.h"

INLINE vec power(vec base, vec exponent) {
  vec result = v_select(v_has_bits(exponent, 1), base, 1);
  while (exponent >>= 1, v_any(v_ne(exponent, 0))) {
    base *= base;
    result = v_select(v_has_bits(exponent, 1), result * base, result);
  }
  return result;
}

// From the highest bit down, which takes the fewest products.
INLINE vec power_by_constant(vec base, uint64_t exponent) {
  if (exponent == 0) return splat(1);
  vec result = base;
  for (uint64_t bit = (1ULL << 62) >> __builtin_clzll(exponent); bit != 0; bit >>= 1) {
    result *= result;
    if (exponent & bit) result *= base;
  }
  return result;
}

BINARY(power, power, 1)
KERNEL(powerc, 2, IN(DTYPE), OUT(DTYPE), CONSTANTS(DTYPE)) {
  output(at, 0, power_by_constant(input(at, 0), constant(at, 0)[0]));
}
