// What a kernel is, and the list of them all. Every kernel has the one signature.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Element types. Macros, not an enum, because kernel sources test them with #if.
#define LW_NONE 0
#define LW_BOOL 1
#define LW_U8 2
#define LW_I8 3
#define LW_U16 4
#define LW_I16 5
#define LW_U32 6
#define LW_I32 7
#define LW_U64 8
#define LW_I64 9
#define LW_F16 10
#define LW_BF16 11
#define LW_F32 12
#define LW_F64 13
#define LW_TYPE_COUNT 14

#define LW_IS_FLOAT(type) ((type) >= LW_F16)
#define LW_IS_SIGNED(type) ((type) > LW_BOOL && (type) <= LW_I64 && (type) % 2 == 1)
// In bytes.
#define LW_SIZE(type)                                              \
  ((type) <= LW_I8                                             ? 1 \
   : (type) <= LW_I16 || (type) == LW_F16 || (type) == LW_BF16 ? 2 \
   : (type) <= LW_I32 || (type) == LW_F32                      ? 4 \
                                                               : 8)

// Nine inputs are a 3 x 3 neighbourhood.
enum { LW_MAX_INPUTS = 9, LW_MAX_OUTPUTS = 2, LW_MAX_CONSTANTS = 5 };

// One element of any type, in the first bytes.
typedef union {
  uint8_t u8;
  uint16_t u16;
  uint32_t u32;
  uint64_t u64;
  int64_t i64;
  float f32;
  double f64;
} lw_scalar;

// What integer kernels report, for NumPy's warnings.
enum { LW_DIVIDED_BY_ZERO = 1, LW_OVERFLOWED = 2 };

// Arrays are contiguous and need no alignment. An output may be exactly one of the inputs.
typedef struct {
  const void *input[LW_MAX_INPUTS];
  void *output[LW_MAX_OUTPUTS];
  lw_scalar constant[LW_MAX_CONSTANTS];
  unsigned *faults;  // shared by all the threads of a call
} lw_args;

static inline void lw_report(const lw_args *args, unsigned fault) {
  if (__atomic_load_n(args->faults, __ATOMIC_RELAXED) & fault) return;
  __atomic_fetch_or(args->faults, fault, __ATOMIC_RELAXED);
}

typedef void (*lw_kernel_fn)(size_t n, const lw_args *args);

typedef struct {
  lw_kernel_fn run;
  const char *op;
  const char *variant;
  uint8_t dtype;
  // Time beyond that of moving the data, as the bytes that could be copied in it, per element.
  uint8_t cost;
  bool is_copy;         // a cast to the same type, which the executor has quicker ways to do
  uint16_t batch_tile;  // elements in one turn of the main loop
  // The operands' types, up to the first LW_NONE. A kernel that lists no inputs is the runtime's
  // own and is not offered to users.
  uint8_t inputs[LW_MAX_INPUTS], outputs[LW_MAX_OUTPUTS], constants[LW_MAX_CONSTANTS];
} lw_kernel;

// Each kernel puts a pointer to itself in one section, and the linker makes that the list.
#ifdef __APPLE__
#define LW_KERNEL_SECTION "__DATA,lw_kernels"
extern const lw_kernel *const lw_kernels_begin[] __asm__("section$start$__DATA$lw_kernels");
extern const lw_kernel *const lw_kernels_end[] __asm__("section$end$__DATA$lw_kernels");
#elif defined(__ELF__)
#define LW_KERNEL_SECTION "lw_kernels"
extern const lw_kernel *const lw_kernels_begin[] __asm__("__start_lw_kernels");
extern const lw_kernel *const lw_kernels_end[] __asm__("__stop_lw_kernels");
#elif defined(_WIN32)
#define LW_KERNEL_SECTION ".rdata$lw_kernels_m"
extern const lw_kernel *const lw_kernels_begin[], *const lw_kernels_end[];  // in system.c
#endif
