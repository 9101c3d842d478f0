// Rows that are too short to pay for combining their lanes one row at a time. A batch of them is
// read side by side, and their lanes are combined together.
#pragma once

#include "strips.h"

enum { BATCH = LANES_OF(vu64), LONGEST_BATCHED = 2 * BATCH * LANES };

INLINE bool fills_batch(const lw_block *block) { return BATCH > 1 && block->rows > BATCH / 4 + 1; }
INLINE bool is_batched(const lw_block *block, size_t n) {
  return fills_batch(block) && n <= LONGEST_BATCHED;
}

// If it has fewer rows than BATCH, the last is repeated.
typedef struct {
  const char *rows[BATCH];
  size_t count;
  ptrdiff_t to_next;
} batch;

INLINE batch batch_of(const char *first, ptrdiff_t step, size_t rows, size_t row) {
  batch b = {.count = at_most(rows - row, BATCH), .to_next = BATCH * step};
  const char *at = first + (ptrdiff_t)row * step;
  EACH(r, BATCH) b.rows[r] = at, at += r + 1 < b.count ? step : 0;
  return b;
}

// A row is whole vectors, and then a last one, which overlaps them or is partial.
INLINE size_t vectors_before_last(size_t n) { return (n - 1) / LANES; }
INLINE size_t start_of_last(size_t n) { return n > LANES ? n - LANES : 0; }

INLINE void prefetch_next_batch(const batch *b, size_t r, size_t v) {
  __builtin_prefetch(b->rows[r] + b->to_next + v * sizeof(vec));
}

// With `neutral` for the elements that came before, and for what is beyond the row.
INLINE void load_last(const batch *b, size_t n, vec neutral, vec *last) {
  const size_t start = start_of_last(n), repeated = vectors_before_last(n) * LANES - start;
  const mask is_new =
      v_ge(lane_numbers(), splat_index(repeated)) & v_lt(lane_numbers(), splat_index(n - start));
  if (UNLIKELY(n < LANES)) {
    EACH(r, BATCH) last[r] = v_load(vec, b->rows[r], n * ELEMENT_SIZE);
  } else {
    EACH(r, BATCH) last[r] = load(b->rows[r] + start * ELEMENT_SIZE, 0);
  }
  EACH(r, BATCH) {
    prefetch_next_batch(b, r, vectors_before_last(n));
    last[r] = v_select(is_new, last[r], neutral);
  }
}

// Lane r of the result combines all the lanes of x[r], which have 32 or 64 bits. It spoils x.
#define ACROSS_BATCH(function, x)                                                        \
  ({                                                                                     \
    typedef __typeof__((x)[0] + 0) type_;                                                \
    EACH(round_, (size_t)__builtin_ctz(BATCH)) {                                         \
      EACH(k_, BATCH / 2) {                                                              \
        if (k_ >= (size_t)BATCH / 2 >> round_) continue;                                 \
        const type_ a_ = (x)[2 * k_], b_ = (x)[2 * k_ + 1];                              \
        const type_ even_ = EVERY_OTHER(a_, b_, 0), odd_ = EVERY_OTHER(a_, b_, 1);       \
        (x)[k_] = function(even_, odd_);                                                 \
      }                                                                                  \
    }                                                                                    \
    type_ all_ = (x)[0];                                                                 \
    if (LANES_OF(type_) > BATCH) {                                                       \
      const type_ even_ = EVERY_OTHER(all_, all_, 0), odd_ = EVERY_OTHER(all_, all_, 1); \
      all_ = function(even_, odd_);                                                      \
    }                                                                                    \
    all_;                                                                                \
  })

#define EVERY_OTHER(a, b, first)                                            \
  ({                                                                        \
    const SIGNED(a) a_bits_ = v_signed_bits(a), b_bits_ = v_signed_bits(b); \
    (__typeof__((a) + 0))v_permute(a_bits_, b_bits_, 2 * i + (first));      \
  })
