// The loop that every kernel shares. A source names its dtypes in a `// dtypes:` line, is compiled
// once for each of them in each variant, and defines a kernel as the work on one vector:
//
//   KERNEL(frexp, 2, IN(DTYPE), OUT(DTYPE, LW_I32)) {
//     const vec x = input(at, 0);
//     ...
//     output(at, 0, mantissa);
//     output_i32(at, 1, exponent);
//   }
//
// The number is how many vectors one turn of the loop takes. Read every input before the first
// output, since they may be the same array.
#pragma once

#include "element.h"

// Elements in one step.
#ifndef STEP_LANES
#define STEP_LANES LANES_OF(vec)
#endif

// lw_kernel.cost, for a whole source. It decides from what size on threads pay.
#ifndef KERNEL_COST
#define KERNEL_COST 0
#endif

// Where a step works: `count` elements from `index`. Only the tail has fewer than STEP_LANES.
typedef struct {
  const lw_args *args;
  size_t index, count;
} position;

#define load_at(type, at, k, size) \
  v_load(type, (const char *)(at).args->input[k] + (at).index * (size), (at).count * (size))
#define store_at(at, k, x, size) \
  v_store((char *)(at).args->output[k] + (at).index * (size), x, (at).count * (size))

#if IS_HALF
INLINE vec input(position at, int k) { return from_half(load_at(vu16, at, k, 2)); }
INLINE void output(position at, int k, vec x) { store_at(at, k, to_half(x), 2); }
INLINE vec constant(position at, int k) {
  return from_half(v_splat(vu16, at.args->constant[k].u16));
}
#else
INLINE vec input(position at, int k) { return load_at(vec, at, k, ELEMENT_SIZE); }
INLINE void output(position at, int k, vec x) { store_at(at, k, x, ELEMENT_SIZE); }
INLINE vec constant(position at, int k) {
  return (vec)v_splat(vu, at.args->constant[k].PASTE(u, LANE_BITS));
}
#endif

// The elements of a step of 32-bit lanes that v_widen_lo and v_widen_hi give.
INLINE position low_half(position at) {
  return (position){at.args, at.index, at.count < LANES_OF(vf64) ? at.count : LANES_OF(vf64)};
}
INLINE position high_half(position at) {
  const size_t done = low_half(at).count;
  return (position){at.args, at.index + done, at.count - done};
}

// int32 results beside floats, from lanes of the floats' width.
#if LANE_BITS == 32
INLINE void output_i32(position at, int k, vi x) { store_at(at, k, x, 4); }
#elif LANE_BITS == 64
INLINE void output_i32(position at, int k, vi x) { store_at(at, k, v_narrow(x, x), 4); }
#endif

#define IN(...) .inputs = {__VA_ARGS__}
#define OUT(...) .outputs = {__VA_ARGS__}
#define CONSTANTS(...) .constants = {__VA_ARGS__}

#define QUOTE(name) QUOTE_EXPANDED(name)
#define QUOTE_EXPANDED(name) #name
// The function's name, as profilers show it: f32_vaddc_minmax__avx2.
#define SYMBOL(name) PASTE(PASTE(DTYPE_NAME, _v##name##__), VARIANT)

// Nothing refers to an entry of the list, so without `retain` a linker may discard it.
#if __has_attribute(retain) && defined(__ELF__)
#define IN_KERNEL_LIST __attribute__((used, retain, section(LW_KERNEL_SECTION)))
#else
#define IN_KERNEL_LIST __attribute__((used, section(LW_KERNEL_SECTION)))
#endif

// Lists SYMBOL(name), a lw_kernel_fn. KERNEL does this; a kernel with a loop of its own calls it.
#define REGISTER(name, tile, ...)                                    \
  static const lw_kernel kernel_##name = {.run = SYMBOL(name),       \
                                          .op = #name,               \
                                          .variant = QUOTE(VARIANT), \
                                          .dtype = DTYPE,            \
                                          .cost = KERNEL_COST,       \
                                          .batch_tile = tile,        \
                                          __VA_ARGS__};              \
  static const lw_kernel *const entry_##name IN_KERNEL_LIST = &kernel_##name;

// One lane has no tail, and is not unrolled: that would lengthen the build more than it would help.
#define UNROLL(vectors) (STEP_LANES == 1 ? 1 : (vectors))

// The arguments are copied, so that no store can seem to change them and constants stay in
// registers. The tail runs the same step on a partial vector.
#define LOOP(function, step, vectors)                                      \
  static void function(size_t n, const lw_args *shared) {                  \
    const lw_args args = *shared;                                          \
    const size_t tile = UNROLL(vectors) * STEP_LANES;                      \
    size_t i = 0;                                                          \
    for (; i + tile <= n; i += tile) {                                     \
      UNROLLED for (size_t v = 0; v < tile; v += STEP_LANES) {             \
        step((position){&args, i + v, STEP_LANES});                        \
      }                                                                    \
    }                                                                      \
    for (; tile > 1 && i < n; i += STEP_LANES) {                           \
      step((position){&args, i, n - i < STEP_LANES ? n - i : STEP_LANES}); \
    }                                                                      \
  }

#define KERNEL(name, vectors, ...)                          \
  INLINE void step_##name(position at);                     \
  LOOP(SYMBOL(name), step_##name, vectors)                  \
  REGISTER(name, UNROLL(vectors) * STEP_LANES, __VA_ARGS__) \
  INLINE void step_##name(position at)

// Kernels from functions of one and two vectors.
#define UNARY(name, function, vectors) \
  KERNEL(name, vectors, IN(DTYPE), OUT(DTYPE)) { output(at, 0, function(input(at, 0))); }
#define BINARY(name, function, vectors)                  \
  KERNEL(name, vectors, IN(DTYPE, DTYPE), OUT(DTYPE)) {  \
    output(at, 0, function(input(at, 0), input(at, 1))); \
  }
