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

// The flags that NumPy reports, as NumPy sees them.
#ifdef _WIN32

// MinGW's <fenv.h> counts the x87 unit's too, which NumPy neither reads nor clears on Windows.
enum { LW_FLAG_INVALID = 1, LW_FLAG_DIVISION = 4, LW_FLAG_OVERFLOW = 8, LW_FLAG_UNDERFLOW = 16 };
static inline int lw_raised(int flags) { return lw_read_flags() & flags; }
static inline void lw_raise(int flags) { lw_write_flags(lw_read_flags() | flags); }

#else

enum {
  LW_FLAG_INVALID = FE_INVALID,
  LW_FLAG_DIVISION = FE_DIVBYZERO,
  LW_FLAG_OVERFLOW = FE_OVERFLOW,
  LW_FLAG_UNDERFLOW = FE_UNDERFLOW,
};
static inline int lw_raised(int flags) { return fetestexcept(flags); }
static inline void lw_raise(int flags) { feraiseexcept(flags); }

#endif
