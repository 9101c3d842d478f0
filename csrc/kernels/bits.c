// Operations that only move or combine bits, and so serve every type of their size.
// dtypes: u8 u16 u32 u64
#include "loop.h"

#define BITWISE(name, operator)                                 \
  KERNEL(name, 4, IN(DTYPE, DTYPE), OUT(DTYPE)) {               \
    output(at, 0, input(at, 0) operator input(at, 1));          \
  }                                                             \
  KERNEL(name##c, 4, IN(DTYPE), OUT(DTYPE), CONSTANTS(DTYPE)) { \
    output(at, 0, input(at, 0) operator constant(at, 0));       \
  }
BITWISE(and, &)
BITWISE(or, |)
BITWISE(xor, ^)

// `yes` where the first input is true, else `no`.
INLINE void choose(position at, vec yes, vec no) {
  output(at, 0, v_select(v_zero_bytes(mask, load_at(vu8, at, 0, 1)), no, yes));
}

KERNEL(where, 4, IN(LW_BOOL, DTYPE, DTYPE), OUT(DTYPE)) { choose(at, input(at, 1), input(at, 2)); }
KERNEL(wherec, 4, IN(LW_BOOL, DTYPE), OUT(DTYPE), CONSTANTS(DTYPE)) {
  choose(at, input(at, 1), constant(at, 0));
}
KERNEL(rwherec, 4, IN(LW_BOOL, DTYPE), OUT(DTYPE), CONSTANTS(DTYPE)) {
  choose(at, constant(at, 0), input(at, 1));
}
