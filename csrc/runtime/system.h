// What the runtime needs from the operating system, beyond POSIX threads' locks. On Windows those
// come with the compiler, from MinGW-w64.
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Nanoseconds on a clock that never goes back.
uint64_t lw_now(void);

// Starts a thread that leaves signals to the program's own. False if the system refuses.
bool lw_start_thread(pthread_t *thread, void *(*run)(void *), void *argument);

// Has `before` called ahead of every fork, and the others after it.
void lw_around_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void));

// A condition for lw_wait_until, which returns false once lw_now has passed the deadline.
void lw_init_timed_condition(pthread_cond_t *condition);
bool lw_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, uint64_t deadline);

// Memory on a cache line's boundary, or NULL. Only lw_free_aligned can free it.
void *lw_allocate_aligned(size_t bytes);
void lw_free_aligned(void *memory);

// Advice on the whole pages within a range. Discarded pages lose their contents and stay usable.
void lw_discard_pages(void *begin, size_t bytes);
void lw_prefer_huge_pages(void *begin, size_t bytes);
