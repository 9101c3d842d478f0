// The floating-point exception flags. NumPy turns those that it finds raised into warnings, even
// after a loop that only called Python, so a call puts them back as they were.
#pragma once

#include <fenv.h>
#include <stdint.h>

// <fenv.h> takes longer than a whole small call.
#if defined(__x86_64__)

typedef uint32_t lw_flags;
static inline lw_flags lw_read_flags(void) {
  lw_flags flags;
  __asm__ volatile("stmxcsr %0" : "=m"(flags) : : "memory");
  return flags;
}
static inline void lw_write_flags(lw_flags flags) { __asm__ volatile("ldmxcsr %0" : : "m"(flags)); }

#elif defined(__aarch64__)

typedef uint64_t lw_flags;
static inline lw_flags lw_read_flags(void) {
  lw_flags flags;
  __asm__ volatile("mrs %0, fpsr" : "=r"(flags) : : "memory");
  return flags;
}
static inline void lw_write_flags(lw_flags flags) {
  __asm__ volatile("msr fpsr, %0" : : "r"(flags));
}

#else

typedef int lw_flags;
static inline lw_flags lw_read_flags(void) { return fetestexcept(FE_ALL_EXCEPT); }
static inline void lw_write_flags(lw_flags flags) { feclearexcept(FE_ALL_EXCEPT & ~flags); }

#endif

static inline void lw_restore_flags(lw_flags before) {
  if (lw_read_flags() != before) lw_write_flags(before);
}
