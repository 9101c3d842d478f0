// Rolls each row of `row` bytes by `shift` bytes. The input and the output do not overlap.
// dtypes: u8
#include "loop.h"

enum {
  LANES = LANES_OF(vec),
  VECTORS = UNROLL(4),
  TILE = VECTORS * LANES,
  // Rows up to this long are blended. Twice a place in the row has to fit a lane.
  SHORT_ROW = TILE < 128 ? TILE : 128,
  // From here on, the call to memcpy pays.
  LIBRARY_COPY = 8 * LANES,
};

INLINE void copy_vector(char *to, const char *from) {
  v_store(to, v_load(vec, from, LANES), LANES);
}

INLINE void copy_bytes(char *to, const char *from, size_t n) {
  if (LANES == 1 || n < LANES || n >= LIBRARY_COPY) {
    memcpy(to, from, n);
  } else {
    copy_vector(to, from);
    for (size_t i = LANES - (uintptr_t)to % LANES; i < n - LANES; i += LANES) {
      copy_vector(to + i, from + i);
    }
    copy_vector(to + n - LANES, from + n - LANES);
  }
}

// May copy up to a vector more.
INLINE void copy_at_least(char *to, const char *from, size_t n) {
  if (LANES > 1 && n < LANES) {
    copy_vector(to, from);
  } else {
    copy_bytes(to, from, n);
  }
}

// Modulo `row`, for values below twice that.
INLINE vec wrap(vec place, uint8_t row) { return v_lesser(place, place - row); }

INLINE vec first_places(uint8_t row) {
  vec place = PER_LANE(vec, i);
  unsigned multiple = row;
  while (2 * multiple < LANES) multiple *= 2;
  for (; multiple >= row; multiple /= 2) place = wrap(place, multiple);
  return place;
}

INLINE vec later(vec place, unsigned bytes, uint8_t row) {
  return wrap(place + (uint8_t)(bytes % row), row);
}

INLINE void blend(char *to, const char *from, size_t n, vec place, uint8_t row, uint8_t kept) {
  const vec here = v_load(vec, from, n), next = v_load(vec, from + row, n);
  v_store(to, v_select(v_lt((vi8)place, (int8_t)kept), here, next), n);
}

// to[i] = from[i] in the first `kept` places of each row, and from[i + row] in the others.
static void blend_rows(char *to, const char *from, size_t n, uint8_t row, uint8_t kept) {
  vec place[VECTORS] = {first_places(row)};
  size_t i = 0;
  if (n >= 2 * TILE) {
    i = -(uintptr_t)to % LANES;
    blend(to, from, LANES, place[0], row, kept);
    place[0] = later(place[0], i, row);
    UNROLLED for (int v = 1; v < VECTORS; v++) place[v] = later(place[v - 1], LANES, row);
    for (; i + TILE <= n; i += TILE) {
      UNROLLED for (int v = 0; v < VECTORS; v++) {
        blend(to + i + v * LANES, from + i + v * LANES, LANES, place[v], row, kept);
        place[v] = later(place[v], TILE, row);
      }
    }
  }
  for (; i + LANES <= n; i += LANES) {
    blend(to + i, from + i, LANES, place[0], row, kept);
    place[0] = later(place[0], LANES, row);
  }
  if (i == n) return;
  if (n < LANES) return blend(to, from, n, place[0], row, kept);
  // The last vector overlaps the one before it.
  place[0] = later(place[0], n - i + (row - 1) * LANES, row);
  blend(to + n - LANES, from + n - LANES, LANES, place[0], row, kept);
}

static void SYMBOL(roll)(size_t n, const lw_args *args) {
  const char *from = args->input[0];
  char *to = args->output[0];
  const size_t row = args->constant[0].u64, shift = args->constant[1].u64, kept = row - shift;
  if (shift == 0 || n == 0) {
    copy_bytes(to, from, n);
  } else if (row <= SHORT_ROW && n > row) {
    copy_bytes(to, from + kept, shift);
    blend_rows(to + shift, from, n - row, row, kept);
    copy_bytes(to + n - kept, from + n - row, kept);
  } else {
    for (; n > row; n -= row, to += row, from += row) {
      copy_at_least(to, from + kept, shift);
      copy_at_least(to + shift, from, kept);
    }
    copy_bytes(to, from + kept, shift);
    copy_bytes(to + shift, from, kept);
  }
}
REGISTER(roll, TILE, IN(DTYPE), OUT(DTYPE), CONSTANTS(LW_U64, LW_U64))
