// Exact functions of a float's bits. The 16-bit floats are not converted, so they fill the vector.
// dtypes: f16 bf16 f32 f64
#define STEP_LANES LANES_OF(word)
#include "format.h"

#if IS_HALF
typedef vi16 word;
#define UNSIGNED_TYPE LW_U16
#else
typedef vi word;
#define UNSIGNED_TYPE (LANE_BITS == 32 ? LW_U32 : LW_U64)
#endif
typedef __typeof__((word){0}[0]) word_lane;

#include "kernels/loop.h"

static const word_lane magnitude_bits = (1ULL << (8 * ELEMENT_SIZE - 1)) - 1;
static const word_lane quiet_bit = 1ULL << (ELEMENT_DIGITS - 2);

INLINE word magnitude(word x) { return x & magnitude_bits; }
INLINE word sign(word x) { return x ^ magnitude(x); }
INLINE word infinity(void) { return v_splat(word, magnitude_bits) & -v_splat(word, quiet_bit) * 2; }

INLINE word input_bits(position at, int k) { return load_at(word, at, k, ELEMENT_SIZE); }
INLINE void output_bits(position at, word x) { store_at(at, 0, x, ELEMENT_SIZE); }

KERNEL(fabs, 4, IN(DTYPE), OUT(DTYPE)) { output_bits(at, magnitude(input_bits(at, 0))); }

KERNEL(copysign, 4, IN(DTYPE, DTYPE), OUT(DTYPE)) {
  output_bits(at, magnitude(input_bits(at, 0)) | sign(input_bits(at, 1)));
}

KERNEL(make_nan, 2, IN(UNSIGNED_TYPE), OUT(DTYPE)) {
  output_bits(at, magnitude(input_bits(at, 0)) | infinity() | quiet_bit);
}

// Floats of one sign are in the order of their bits. A zero first takes the goal's sign, and the
// goal is mirrored with the start, so that it is negative if it lies across zero.
KERNEL(nextafter, 2, IN(DTYPE, DTYPE), OUT(DTYPE)) {
  const word x = input_bits(at, 0), y = input_bits(at, 1), size = magnitude(x);
  const word start = v_select(v_eq(size, 0), sign(y), x), goal = y ^ sign(start);
  const word next =
      v_select(v_gt(goal, size), start + 1, v_select(v_lt(goal, size), start - 1, start));
  const word larger = v_greater(size, magnitude(y));
  output_bits(at, v_select(v_gt(larger, infinity()), larger | quiet_bit, next));
}
