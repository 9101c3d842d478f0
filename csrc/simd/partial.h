// v_load and v_store for vector variants with no masked moves. The variant supplies load_fixed and
// store_fixed, for a size that is known when compiling.
#pragma once

// Two fixed moves that overlap cover any size between them, without a call.
INLINE void v_copy_short(void *to, const void *from, size_t bytes) {
  UNROLLED for (size_t piece = VECTOR_BYTES / 2; piece > 0; piece /= 2) {
    if (bytes >= piece) {
      memcpy(to, from, piece);
      memcpy((char *)to + bytes - piece, (const char *)from + bytes - piece, piece);
      return;
    }
  }
}

OUT_OF_LINE vu8 load_any(const void *from, size_t bytes) {
  uint8_t padded[VECTOR_BYTES] = {0};
  if (bytes == VECTOR_BYTES) return load_fixed(from, VECTOR_BYTES);
  v_copy_short(padded, from, bytes);
  return load_fixed(padded, VECTOR_BYTES);
}

OUT_OF_LINE void store_any(void *to, vu8 x, size_t bytes) {
  if (bytes == VECTOR_BYTES) {
    memcpy(to, &x, VECTOR_BYTES);
  } else {
    v_copy_short(to, &x, bytes);
  }
}

#define v_load(type, from, bytes) \
  ((type)(__builtin_constant_p(bytes) ? load_fixed(from, bytes) : load_any(from, bytes)))
#define v_store(to, x, bytes) \
  (__builtin_constant_p(bytes) ? store_fixed(to, (vu8)(x), bytes) : store_any(to, (vu8)(x), bytes))
