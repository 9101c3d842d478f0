// An allocator that stands in front of NumPy's, and takes large blocks from the cache of memory.h.
// Either one's blocks may be given to it, so it may be put in place while arrays are alive.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// The members of NumPy's PyDataMemAllocator.
typedef struct {
  void *context;
  void *(*allocate)(void *context, size_t bytes);
  void *(*allocate_zeros)(void *context, size_t count, size_t size);
  void *(*reallocate)(void *context, void *data, size_t bytes);
  void (*free)(void *context, void *data, size_t bytes);
} lw_allocator;

// The allocator in front of `original`, which must last as long as the process.
lw_allocator lw_in_front_of(const lw_allocator *original);

// Whether new large blocks come from the cache. At first they do not.
void lw_set_borrowing(bool borrows);

// Whether any block from the cache is alive, so that the allocator must stay in place.
bool lw_has_borrowed(void);

// Whether it has been asked both to reallocate and to free, which shows that NumPy goes through it.
bool lw_is_in_use(void);
