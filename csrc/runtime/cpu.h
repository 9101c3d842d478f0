// What the CPU and the operating system say about themselves. The dispatcher interprets it.
#pragma once

#include <stddef.h>
#include <stdint.h>

// All zero on other architectures.
typedef struct {
  uint32_t leaf1_ecx, leaf7_ebx;  // CPUID's feature words
  uint32_t xcr0;                  // the registers that the operating system saves
} lw_x86_registers;

lw_x86_registers lw_read_x86_registers(void);

// The size of the last-level cache that one core can use.
size_t lw_cache_bytes(void);
