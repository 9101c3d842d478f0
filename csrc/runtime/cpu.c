#include "cpu.h"

#include <stdatomic.h>

enum { TYPICAL_CACHE_BYTES = 32 << 20 };

#ifdef __x86_64__
#include <cpuid.h>

#ifdef __APPLE__
#include <stdio.h>
#include <sys/sysctl.h>

enum { XCR0_AVX512 = 0xe0 };

// Before Darwin 21.3 (macOS 12.2), returning from a signal could corrupt the mask registers.
static int darwin_saves_avx512(void) {
  char release[64];
  int enabled = 0, major, minor;
  size_t release_size = sizeof release, enabled_size = sizeof enabled;
  return sysctlbyname("hw.optional.avx512f", &enabled, &enabled_size, NULL, 0) == 0 && enabled &&
         sysctlbyname("kern.osrelease", release, &release_size, NULL, 0) == 0 &&
         sscanf(release, "%d.%d", &major, &minor) == 2 &&
         (major > 21 || (major == 21 && minor >= 3));
}
#endif

lw_x86_registers lw_read_x86_registers(void) {
  lw_x86_registers found = {0};
  uint32_t unused;
  __get_cpuid(1, &unused, &unused, &found.leaf1_ecx, &unused);
  __get_cpuid_count(7, 0, &unused, &found.leaf7_ebx, &unused, &unused);
  if (found.leaf1_ecx & bit_OSXSAVE) __asm__("xgetbv" : "=a"(found.xcr0), "=d"(unused) : "c"(0));
#ifdef __APPLE__
  // macOS sets these bits only once a thread has run its first AVX-512 instruction.
  found.xcr0 = darwin_saves_avx512() ? found.xcr0 | XCR0_AVX512 : found.xcr0 & ~XCR0_AVX512;
#endif
  return found;
}

// Intel describes its caches in leaf 4, AMD likewise in leaf 0x8000001d. sysconf would give the sum
// over a whole AMD socket.
static size_t read_cache_bytes(void) {
  const uint32_t leaves[] = {4, 0x8000001d};
  size_t bytes = 0;
  for (int k = 0; k < 2; k++) {
    uint32_t kind, geometry, sets, unused;
    for (int i = 0; i < 8 && __get_cpuid_count(leaves[k], i, &kind, &geometry, &sets, &unused);
         i++) {
      if ((kind & 0x1f) == 0) break;
      const size_t ways = (geometry >> 22) + 1, line = (geometry & 0xfff) + 1;
      bytes = ways * line * (((geometry >> 12) & 0x3ff) + 1) * (sets + 1);
    }
  }
  return bytes ? bytes : TYPICAL_CACHE_BYTES;
}

#else

lw_x86_registers lw_read_x86_registers(void) { return (lw_x86_registers){0}; }
static size_t read_cache_bytes(void) { return TYPICAL_CACHE_BYTES; }

#endif

size_t lw_cache_bytes(void) {
  static atomic_size_t bytes;
  if (bytes == 0) bytes = read_cache_bytes();
  return bytes;
}
