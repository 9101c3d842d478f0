// Comparisons and other tests of each element. Their results are bools: bytes of 0 or 1.
// dtypes: u8 i8 u16 i16 u32 i32 u64 i64 f16 bf16 f32 f64
#include "parts.h"

typedef enum { IS_TRUE, IS_FALSE } outcome;

// Whether `test`, a mask for the elements at `part`, has the outcome. Negating the bytes is cheaper
// than negating each part, where only the opposite test has an instruction.
#define TEST(name, test, wanted, ...)                              \
  KERNEL(name, PARTS == 1 ? 2 : 1, OUT(LW_BOOL), __VA_ARGS__) {    \
    mask masks[PARTS] = {0};                                       \
    EACH_PART(masks, at, test)                                     \
    const vi8 truth = v_from_mask(v_join_masks(masks));            \
    store_at(at, 0, wanted == IS_TRUE ? truth & 1 : truth + 1, 1); \
  }

#define SYMMETRIC(name, test, wanted)                                        \
  TEST(name, test(input(part, 0), input(part, 1)), wanted, IN(DTYPE, DTYPE)) \
  TEST(name##c, test(input(part, 0), constant(part, 0)), wanted, IN(DTYPE), CONSTANTS(DTYPE))
#define ORDERED(name, test, wanted) \
  SYMMETRIC(name, test, wanted)     \
  TEST(r##name##c, test(constant(part, 0), input(part, 0)), wanted, IN(DTYPE), CONSTANTS(DTYPE))

SYMMETRIC(eq, v_eq, IS_TRUE)
SYMMETRIC(ne, v_eq, IS_FALSE)
ORDERED(lt, v_lt, IS_TRUE)
#if LW_IS_FLOAT(DTYPE)
ORDERED(le, v_le, IS_TRUE)
#else
ORDERED(le, v_gt, IS_FALSE)
#endif

TEST(cast_bool, v_eq(input(part, 0), 0), IS_FALSE, IN(DTYPE))

#if LW_IS_FLOAT(DTYPE)
TEST(isnan, v_is_nan(input(part, 0)), IS_TRUE, IN(DTYPE))
TEST(isinf, v_eq(v_abs(input(part, 0)), splat(__builtin_inf())), IS_TRUE, IN(DTYPE))
TEST(isfinite, v_lt(v_abs(input(part, 0)), splat(__builtin_inf())), IS_TRUE, IN(DTYPE))
TEST(signbit, v_lt((vi)input(part, 0), 0), IS_TRUE, IN(DTYPE))
#endif

#if DTYPE == LW_I64
// An int64 with a uint64, which no type holds both of. Where either has its top bit set, the int64
// is the lesser; elsewhere their difference cannot overflow.
INLINE mask is_same(vec i, vec u) { return v_eq(i, u) & v_gt(i, -1); }
INLINE mask is_below(vec i, vec u) { return v_lt(i | u | (i - u), 0); }
INLINE mask is_at_most(vec i, vec u) { return v_lt(i | u | ~(u - i), 0); }

#define WITH_U64(name, test, wanted) \
  TEST(name##_u64, test(input(part, 0), input(part, 1)), wanted, IN(LW_I64, LW_U64))
WITH_U64(eq, is_same, IS_TRUE)
WITH_U64(ne, is_same, IS_FALSE)
WITH_U64(lt, is_below, IS_TRUE)
WITH_U64(le, is_at_most, IS_TRUE)
WITH_U64(gt, is_at_most, IS_FALSE)
WITH_U64(ge, is_below, IS_FALSE)
#endif
