// v_scale, v_exponent and v_mantissa from integer arithmetic, where no instruction does them.
#pragma once

// A whole number added to `magic` lands in the low bits of the sum, and the other way round.
#define EXPONENT_PRIMITIVES(t, bits, digits, bias, magic)                                         \
  INLINE v##t power_of_two_##t(v##t k) {                                                          \
    return (v##t)((vu##bits)(k + (magic + bias)) << digits);                                      \
  }                                                                                               \
                                                                                                  \
  /* Through the mantissa, in two steps: the first is exact and the second rounds. */             \
  OUT_OF_LINE v##t scale_far_##t(v##t x, v##t k);                                                 \
  INLINE v##t scale_##t(v##t x, v##t k) {                                                         \
    k = v_floor(k);                                                                               \
    if (UNLIKELY(v_any(v_not_lt(v_abs(k), bias)))) return scale_far_##t(x, k);                    \
    return x * power_of_two_##t(k);                                                               \
  }                                                                                               \
                                                                                                  \
  INLINE mask##bits is_abnormal_##t(v##t x) {                                                     \
    const vu##bits lowest = v_splat(vu##bits, 1) << digits;                                       \
    return v_ge(v_bits(v_abs(x)) - lowest, lowest * (2 * bias));                                  \
  }                                                                                               \
  INLINE mask##bits is_tiny_##t(v##t x) { return v_eq(v_bits(v_abs(x)) >> digits, 0); }           \
  INLINE v##t normal_exponent_##t(v##t x) {                                                       \
    return (v##t)(v_bits(v_abs(x)) >> digits | v_bits(v_splat(v##t, magic))) - (magic + bias);    \
  }                                                                                               \
  INLINE v##t normal_mantissa_##t(v##t x) {                                                       \
    return (v##t)((v_bits(x) << (bits - digits)) >> (bits - digits) | v_bits(v_splat(v##t, 1)));  \
  }                                                                                               \
                                                                                                  \
  INLINE v##t exponent_##t(v##t x) {                                                              \
    if (!UNLIKELY(v_any(is_abnormal_##t(x)))) return normal_exponent_##t(x);                      \
    const v##t tiny = v_select(v_eq(x, 0), -__builtin_inff() - (v##t){0},                         \
                               normal_exponent_##t(x * magic) - digits);                          \
    return v_select(is_tiny_##t(x), tiny,                                                         \
                    v_select(is_abnormal_##t(x), v_abs(x), normal_exponent_##t(x)));              \
  }                                                                                               \
  INLINE v##t mantissa_##t(v##t x) {                                                              \
    if (!UNLIKELY(v_any(is_abnormal_##t(x)))) return normal_mantissa_##t(x);                      \
    return v_select(v_is_nan(x), x, normal_mantissa_##t(v_select(is_tiny_##t(x), x * magic, x))); \
  }                                                                                               \
  INLINE v##t mantissa_or_nan_##t(v##t x) {                                                       \
    return (v##t)((mask##bits)mantissa_##t(x) | v_lt(x, 0));                                      \
  }                                                                                               \
                                                                                                  \
  OUT_OF_LINE v##t scale_far_##t(v##t x, v##t k) {                                                \
    const v##t total = v_lesser(v_greater(exponent_##t(x) + k, 2 - 2 * bias), 2 * bias);          \
    const v##t half = v_floor(total / 2);                                                         \
    const v##t size = mantissa_##t(x) * power_of_two_##t(half) * power_of_two_##t(total - half);  \
    const mask##bits fixed = v_eq(x + x, x) | v_is_nan(x);                                        \
    return v_select(v_is_nan(k), k, v_select(fixed, x, v_copysign(size, x)));                     \
  }
EXPONENT_PRIMITIVES(f32, 32, 23, 127, 0x1p23f)
EXPONENT_PRIMITIVES(f64, 64, 52, 1023, 0x1p52)
