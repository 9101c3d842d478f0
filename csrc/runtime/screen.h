// Tells the elements of a math function at which NumPy may warn or have a special value of its own
// from the ordinary ones. It looks at bits only, and so raises no flag.
#pragma once

#include "kernel.h"

// Magnitudes of a float type, as bits. Elements are ordinary if the operands are in
// [least_operand, huge) and the result is in [least_result, huge).
typedef struct {
  uint64_t least_operand;  // a square inside NumPy's loop may underflow below this
  uint64_t least_result;   // twice the least normal number, since NumPy's result may be less
  uint64_t huge;           // half of what overflows, likewise
  uint64_t infinity, quiet_nan, sign;
} lw_float_marks;

static inline lw_float_marks lw_marks(size_t size) {
  const int digits = size == 2 ? 10 : size == 4 ? 23 : 52;
  const uint64_t sign = 1ULL << (8 * size - 1), binade = 1ULL << digits, infinity = sign - binade;
  // NumPy computes float16 in float32, where its squares are normal.
  const uint64_t least_operand = size == 2 ? binade : sign / 4 + 3 * binade;
  return (lw_float_marks){least_operand,         2 * binade, infinity - binade, infinity,
                          infinity + binade / 2, sign};
}

enum { LW_MOST_KNOWN = 4 };

// Kinds of elements that have nothing more to tell.
enum {
  LW_UNDERFLOWS = 1,
  LW_OVERFLOWS = 2,
  LW_INVALID_OPERATIONS = 4,
  LW_QUIET_NANS = 8,    // that come from an operand
  LW_ABSORPTIONS = 16,  // results that are an operand; the other may have underflowed on the way
};

// What a call has learnt so far. It starts as zeros.
typedef struct {
  unsigned settled;
  int known_count;
  uint64_t known[LW_MOST_KNOWN][2];  // operands that have nothing more to tell either
} lw_screen;

// The kernel stops at the vector in which it has found this many.
enum { LW_ENOUGH_SUSPECTS = 16, LW_MOST_SUSPECTS = LW_ENOUGH_SUSPECTS + 32 };

// Elements that are not ordinary, and may have something to tell.
typedef struct {
  size_t next;  // the element that the kernel starts at, and then the one that it stopped before
  size_t count;
  uint16_t indices[LW_MOST_SUSPECTS];
} lw_suspects;

// The inputs of the kernel `screen`, whose output is a lw_suspects. For a function of one operand,
// that is both X and Y.
enum { LW_SCREEN_X, LW_SCREEN_Y, LW_SCREEN_RESULT, LW_SCREEN_STATE };
