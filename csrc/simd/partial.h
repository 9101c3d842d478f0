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

// Little-endian: the bytes from `start` on, of an array that may end before eight more.
INLINE uint64_t load_word(const uint8_t *from, size_t start, size_t bytes) {
  const size_t last = bytes - 8, place = start < last ? start : last;
  uint64_t word;
  memcpy(&word, from + place, sizeof word);
  return word >> (8 * (start - place) % 64);
}

// Put together in registers: a load from a padded copy would wait for the stores that made it.
OUT_OF_LINE vu8 load_part(const uint8_t *from, size_t bytes) {
  if (bytes >= 8) return (vu8)PER_LANE(vu64, load_word(from, 8 * i, bytes));
  uint64_t word = 0;
  while (bytes > 0) word = word << 8 | from[--bytes];
  return (vu8)(vu64){word};
}

OUT_OF_LINE void store_part(void *to, vu8 x, size_t bytes) { v_copy_short(to, &x, bytes); }

INLINE vu8 load_bytes(const void *from, size_t bytes) {
  if (__builtin_constant_p(bytes)) return load_fixed(from, bytes);
  return bytes == VECTOR_BYTES ? load_fixed(from, VECTOR_BYTES) : load_part(from, bytes);
}

INLINE void store_bytes(void *to, vu8 x, size_t bytes) {
  if (__builtin_constant_p(bytes)) {
    store_fixed(to, x, bytes);
  } else if (bytes == VECTOR_BYTES) {
    store_fixed(to, x, VECTOR_BYTES);
  } else {
    store_part(to, x, bytes);
  }
}

#define v_load(type, from, bytes) ((type)load_bytes(from, bytes))
#define v_store(to, x, bytes) store_bytes(to, (vu8)(x), bytes)
