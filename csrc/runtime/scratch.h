// Working memory that each thread keeps for itself until it ends.
#pragma once

enum {
  LW_SCRATCH_BYTES = 712 << 10,
  // So much at its end is left alone by a program that only copies.
  LW_HELD_BYTES = 256 << 10,
};

// LW_SCRATCH_BYTES on a cache line's boundary, or NULL when memory has run out.
char *lw_scratch(void);

// Gives the thread this scratch memory, or with NULL none so far. Returns what it had.
char *lw_exchange_scratch(char *memory);
