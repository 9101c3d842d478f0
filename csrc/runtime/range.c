#include "range.h"

#include <string.h>

#define INLINE static inline __attribute__((always_inline))

// The element in the highest bytes, where a shift to the right extends its sign.
INLINE uint64_t read_element(const char *from, size_t size, bool swapped) {
  uint64_t word = 0;
  memcpy(&word, from, size);
  if (swapped) word = __builtin_bswap64(word);
  const bool is_at_top = swapped == (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
  return is_at_top ? word : word << (64 - 8 * size);
}

INLINE void inspect_integers(lw_range *range, size_t size, bool is_signed, bool swapped,
                             const char *data, intptr_t count, intptr_t step) {
  const uint64_t sign_mask = is_signed ? UINT64_MAX : 0;
  uint64_t magnitudes = 0, signs = 0;
  for (intptr_t i = 0; i < count; i++) {
    const uint64_t word = read_element(data + i * step, size, swapped);
    magnitudes |= word ^ (((int64_t)word >> 63) & sign_mask);
    signs |= word;
  }
  range->magnitudes |= magnitudes >> (64 - 8 * size);
  range->has_negative |= (signs & sign_mask) >> 63;
}

INLINE void inspect_row(lw_range *range, int type, bool swapped, const char *data, intptr_t count,
                        intptr_t step) {
  const bool is_signed = LW_IS_SIGNED(type);
  if (type == LW_F64) {
    bool has_extreme = false;
    for (intptr_t i = 0; i < count; i++) {
      const lw_scalar element = {.u64 = read_element(data + i * step, 8, swapped)};
      has_extreme |= lw_is_extreme(element.f64);
    }
    range->has_extreme |= has_extreme;
  } else if (LW_SIZE(type) == 8) {
    inspect_integers(range, 8, is_signed, swapped, data, count, step);
  } else if (LW_SIZE(type) == 4) {
    inspect_integers(range, 4, is_signed, swapped, data, count, step);
  } else if (LW_SIZE(type) == 2) {
    inspect_integers(range, 2, is_signed, swapped, data, count, step);
  } else {
    inspect_integers(range, 1, is_signed, swapped, data, count, step);
  }
}

void lw_inspect(lw_range *range, int type, bool swapped, const char *data, int ndim,
                const intptr_t *shape, const intptr_t *strides) {
  // What is broadcast is read once.
  const intptr_t count = ndim == 0 ? 1 : strides[0] == 0 && shape[0] > 1 ? 1 : shape[0];
  const intptr_t step = ndim == 0 ? 0 : strides[0];
  if (ndim > 1) {
    for (intptr_t i = 0; i < count; i++) {
      lw_inspect(range, type, swapped, data + i * step, ndim - 1, shape + 1, strides + 1);
    }
  } else if (swapped) {
    inspect_row(range, type, true, data, count, step);
  } else {
    inspect_row(range, type, false, data, count, step);
  }
}
