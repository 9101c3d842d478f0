// The vector types of a variant. Its header defines VECTOR_BYTES first, unless it is scalar.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline, unused))
// For the paths of rare inputs, which must not take registers from the loop.
#define OUT_OF_LINE static __attribute__((noinline, unused))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define UNROLLED _Pragma("GCC unroll 64")

#ifdef VECTOR_BYTES
#define VECTOR_OF(type) type __attribute__((vector_size(VECTOR_BYTES)))
#else
#define VECTOR_OF(type) type __attribute__((vector_size(sizeof(type))))
#endif

typedef VECTOR_OF(float) vf32;
typedef VECTOR_OF(double) vf64;
typedef VECTOR_OF(int8_t) vi8;
typedef VECTOR_OF(uint8_t) vu8;
typedef VECTOR_OF(int16_t) vi16;
typedef VECTOR_OF(uint16_t) vu16;
typedef VECTOR_OF(int32_t) vi32;
typedef VECTOR_OF(uint32_t) vu32;
typedef VECTOR_OF(int64_t) vi64;
typedef VECTOR_OF(uint64_t) vu64;

#define LANES_OF(vector) (sizeof(vector) / sizeof((vector){0}[0]))
#define SIGN_BITS(t, u) ((v##u)(-(v##t){0}))

// A vector whose lane i is the expression.
#define PER_LANE(vector, expression)                                               \
  ({                                                                               \
    vector lanes_ = {0};                                                           \
    UNROLLED for (size_t i = 0; i < LANES_OF(vector); i++) lanes_[i] = expression; \
    lanes_;                                                                        \
  })

// clang-format off
#define EACH_INTEGER(X) \
  X(i8, 8) X(u8, 8) X(i16, 16) X(u16, 16) X(i32, 32) X(u32, 32) X(i64, 64) X(u64, 64)
#define EACH_WIDTH(X) X(8) X(16) X(32) X(64)
#define EACH_FLOAT(X) X(f32, 32) X(f64, 64)
// clang-format on
