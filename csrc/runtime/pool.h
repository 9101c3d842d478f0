// A persistent pool of threads. It starts when first needed, sleeps when idle and survives fork.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { LW_MAX_THREADS = 256 };

// Work is counted in bytes read and written, or as many as could be in the same time. Below this
// much a job stays on the calling thread: its data is probably in this core's own cache, and it is
// too brief to be worth releasing a lock for.
enum { LW_PARALLEL_WORK = 768 << 10 };

typedef struct lw_queue lw_queue;
typedef void (*lw_task)(void *context, lw_queue *queue);

// Runs the task on this thread and on as many workers as pay for the `work`, in this thread's
// floating-point mode. Each takes items of [0, count) with lw_take until none is left; a worker may
// also take none. The task runs on this thread alone while another thread's job has the pool, and
// while sharing jobs of about this `count` and `work` is found not to pay.
void lw_parallel(lw_task task, void *context, size_t count, size_t work);

bool lw_take(lw_queue *queue, size_t *begin, size_t *end);

// Until lw_end_watch, this thread calls `wants_stop` several times a second, between the items of
// its jobs. That may run jobs of its own, and fork. Once it has returned true, the jobs hand out no
// more items, and lw_end_watch returns true.
void lw_begin_watch(bool (*wants_stop)(void));
bool lw_end_watch(void);

// The same look that lw_take has, for a long loop outside a job and for what follows a job.
bool lw_is_stopped(void);

// For a loop whose turns are too short to look in each. It is never stopped in its first.
static inline bool lw_is_stopped_at(size_t turn) { return turn % 32 == 31 && lw_is_stopped(); }

// The limit on threads, the caller's included: 1 to LW_MAX_THREADS, or 0 until it is set.
void lw_set_threads(int count);
// Exported, since threadpoolctl knows a library by a symbol.
#ifdef _WIN32
__attribute__((dllexport)) int lw_get_threads(void);
#else
__attribute__((visibility("default"))) int lw_get_threads(void);
#endif

// Keeps this thread's jobs to itself, where the caller has threads of its own. Returns the old
// value.
bool lw_set_serial(bool serial);
