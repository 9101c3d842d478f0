// cast(clamp(x * scale + bias)), with the product rounded as NumPy rounds it. Types that fit
// float32 convert in the same kernel, and so does int32 to a float32 or float64, as a quantised
// product does. For the others the planner puts casts around the float64 one.
// dtypes: u8 i8 u16 i16 i32 f16 bf16 f32 f64
#include "runtime/kernel.h"

#if DTYPE == LW_F64
#include "loop.h"
#define WORKING LW_F64
#define read_x(at) input(at, 0)
#define read_array input
#define read_constant constant
#define scaled(x, scale, bias) ((x) * (scale) + (bias))
#define write_clamped(at, to, y, lo, hi) output(at, 0, v_clamp(y, lo, hi))
#elif DTYPE == LW_I32
#include "convert.h"
#define WORKING LW_F64
#define read_x(at) read_f64(at, false)

INLINE pair_f64 read_array(position at, int k) {
  return (pair_f64){load_at(vf64, low_half(at), k, 8), load_at(vf64, high_half(at), k, 8)};
}
INLINE pair_f64 read_constant(position at, int k) {
  const vf64 value = v_splat(vf64, at.args->constant[k].f64);
  return (pair_f64){value, value};
}
INLINE pair_f64 scaled(pair_f64 x, pair_f64 scale, pair_f64 bias) {
  return (pair_f64){x.lo * scale.lo + bias.lo, x.hi * scale.hi + bias.hi};
}

// Rounding keeps the order, so the clamp may follow it, where it takes half as many vectors.
INLINE vf32 narrowed(pair_f64 x) { return v_narrow(x.lo, x.hi); }
INLINE void write_clamped(position at, int to, pair_f64 y, pair_f64 lo, pair_f64 hi) {
  if (to == LW_F32) {
    write_f32(at, to, v_clamp(narrowed(y), narrowed(lo), narrowed(hi)));
  } else {
    write_f64(at, to, EACH_HALF(pair_f64, v_clamp, y, lo.lo, hi.lo));
  }
}
#else
#include "convert.h"
#define WORKING LW_F32
#define read_x read_f32
#define read_array(at, k) load_at(vf32, at, k, 4)
#define read_constant(at, k) v_splat(vf32, (at).args->constant[k].f32)
#define scaled(x, scale, bias) ((x) * (scale) + (bias))

// For an integer result the bounds are saturated instead, which is done once for the whole loop.
INLINE void write_clamped(position at, int to, vf32 y, vf32 lo, vf32 hi) {
  if (LW_IS_FLOAT(to)) {
    write_f32(at, to, v_clamp(y, lo, hi));
  } else {
    const mask32 is_nan = v_is_nan(lo) | v_is_nan(hi);
    const vi32 least = v_select(is_nan, 0, saturated(v_lesser(lo, hi), to));
    const vi32 most = v_select(is_nan, 0, saturated(hi, to));
    write_i32(at, to, nearest_within(y, v_to_float(least), v_to_float(most)));
  }
}
#endif

// The constants are scale and bias, unless those are arrays, and then the bounds.
#define AFFINE(name, to)                                                                         \
  KERNEL(affine_##name, 2, IN(DTYPE, WORKING, WORKING), OUT(to), CONSTANTS(WORKING, WORKING)) {  \
    const __auto_type y = scaled(read_x(at), read_array(at, 1), read_array(at, 2));              \
    write_clamped(at, to, y, read_constant(at, 0), read_constant(at, 1));                        \
  }                                                                                              \
  KERNEL(affinec_##name, 4, IN(DTYPE), OUT(to), CONSTANTS(WORKING, WORKING, WORKING, WORKING)) { \
    const __auto_type y = scaled(read_x(at), read_constant(at, 0), read_constant(at, 1));        \
    write_clamped(at, to, y, read_constant(at, 2), read_constant(at, 3));                        \
  }

#if DTYPE == LW_F64
AFFINE(f64, LW_F64)
#elif DTYPE == LW_I32
AFFINE(f32, LW_F32)
AFFINE(f64, LW_F64)
#else
AFFINE(u8, LW_U8)
AFFINE(i8, LW_I8)
AFFINE(u16, LW_U16)
AFFINE(i16, LW_I16)
AFFINE(f16, LW_F16)
AFFINE(bf16, LW_BF16)
AFFINE(f32, LW_F32)
#endif
