// Memory for large results. Freed blocks are kept briefly for the next result, because mapping new
// pages takes many times as long as filling them. Any thread may call these, without the GIL.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Below this, malloc reuses memory well enough.
enum { LW_LARGE_BYTES = 64 << 10 };

// Memory of undefined contents on a cache line's boundary. NULL if there is none, even after all
// that was kept has been released.
void *lw_allocate(size_t bytes);
// As realloc, but added bytes are zero.
void *lw_reallocate(void *data, size_t bytes);
void lw_free(void *data);

// Whether the memory had its pages already when lw_allocate returned it.
bool lw_is_reused(const void *data);

// The bytes that are kept, and the most that may be: 0 until it is set.
size_t lw_kept_bytes(void);
size_t lw_get_cache_limit(void);
void lw_set_cache_limit(size_t bytes);

// Gives all that is kept back to the system.
void lw_release_kept(void);

// Whether to ask for huge pages for new blocks of several megabytes.
void lw_set_huge_pages(bool wanted);
