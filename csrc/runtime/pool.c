// The items of a job are dealt out as one share a thread, so that repeated calls find their data in
// the same core's cache. Whoever is done takes from the others' shares, and the caller waits only
// for chunks that are under way, never for a worker to turn up.
#include "pool.h"

#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

#include "scratch.h"
#include "sharing.h"
#include "system.h"

enum {
  WORK_PER_THREAD = LW_PARALLEL_WORK / 2,
  WORK_PER_CHUNK = 256 << 10,
  // A job on one thread is cut only so that it can be stopped.
  WORK_PER_LONE_CHUNK = 4 << 20,
  SPIN_NANOSECONDS = 100000,
  WATCH_NANOSECONDS = 100000000,
};

// The state word: the job's number, the threads it wants (none once it is closed), and the workers
// that are inside it.
#define INSIDE(state) ((state) & 0xffff)
#define WANTED(state) ((state) >> 16 & 0xffff)
#define JOB(state) ((state) >> 32)

typedef struct {
  _Alignas(128) atomic_size_t next;
  size_t end;
  atomic_bool attended;  // its own thread has turned up, and will see it finished
} share;

struct lw_queue {
  share *shares;
  size_t chunk;
  int count, current, left;
};

typedef struct {
  _Alignas(128) pthread_t thread;
  pthread_cond_t wake;
  atomic_bool asleep;
} worker;

typedef struct {
  bool (*wants_stop)(void);
  uint64_t due;
  bool is_stopped, owns_pool;
} watch;

static atomic_int thread_limit;
static _Thread_local watch own_watch;
static _Thread_local bool is_serial;
static _Thread_local lw_history history;

static struct {
  _Alignas(128) _Atomic uint64_t state;
  lw_task task;
  void *context;
  size_t chunk;
  fenv_t floating_point;
  atomic_bool stopping, caller_asleep;

  // Held by the one caller whose job runs; it guards the count of workers.
  _Alignas(128) pthread_mutex_t owner;
  int started;
  const watch *paused;  // of a caller who has let go of `owner` in the middle of a job

  pthread_mutex_t sleep_lock;
  pthread_cond_t drained;
  share shares[LW_MAX_THREADS];
  worker workers[LW_MAX_THREADS];  // from 1; the caller is thread 0
} pool = {.owner = PTHREAD_MUTEX_INITIALIZER,
          .sleep_lock = PTHREAD_MUTEX_INITIALIZER,
          .drained = PTHREAD_COND_INITIALIZER};

// One turn of a busy wait; false once it has gone on long enough. Yielding lets a thread that
// shares this core get on, which may be the very one that is waited for.
static bool spin(unsigned *turns, uint64_t *deadline) {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __asm__ volatile("isb");
#endif
  if (++*turns % 256 != 0) return true;
  if (*turns == 256) *deadline = lw_now() + SPIN_NANOSECONDS;
  sched_yield();
  return lw_now() < *deadline;
}

static void signal_sleeper(pthread_cond_t *condition) {
  pthread_mutex_lock(&pool.sleep_lock);
  pthread_mutex_unlock(&pool.sleep_lock);
  pthread_cond_signal(condition);
}

void lw_begin_watch(bool (*wants_stop)(void)) {
  own_watch = (watch){wants_stop, lw_now() + WATCH_NANOSECONDS, false, false};
}

bool lw_end_watch(void) {
  const bool is_stopped = own_watch.is_stopped;
  own_watch = (watch){0};
  return is_stopped;
}

// The question may wait for a thread that is about to fork, and so `owner` cannot be held.
static __attribute__((noinline)) void ask_to_stop(void) {
  watch outer = own_watch;
  own_watch = (watch){0};
  if (outer.owns_pool) {
    pool.paused = &own_watch;
    pthread_mutex_unlock(&pool.owner);
  }
  char *scratch = lw_exchange_scratch(NULL);
  outer.is_stopped = outer.wants_stop();
  lw_free_aligned(lw_exchange_scratch(scratch));
  if (outer.owns_pool) {
    pthread_mutex_lock(&pool.owner);
    pool.paused = NULL;
  }
  outer.due = lw_now() + WATCH_NANOSECONDS;
  own_watch = outer;
}

bool lw_is_stopped(void) {
  if (own_watch.wants_stop && !own_watch.is_stopped && lw_now() >= own_watch.due) ask_to_stop();
  return own_watch.is_stopped;
}

bool lw_take(lw_queue *queue, size_t *begin, size_t *end) {
  if (lw_is_stopped()) {
    for (int i = 0; i < queue->count; i++) queue->shares[i].next = queue->shares[i].end;
    return false;
  }
  for (; queue->left > 0; queue->left--, queue->current = (queue->current + 1) % queue->count) {
    share *from = &queue->shares[queue->current];
    const size_t next = atomic_load_explicit(&from->next, memory_order_relaxed);
    if (next >= from->end) continue;
    if (queue->left == queue->count) {
      atomic_store_explicit(&from->attended, true, memory_order_relaxed);
    } else if (from->attended && from->end - next <= queue->chunk) {
      continue;  // the last chunk is quicker where it is in cache
    }
    *begin = atomic_fetch_add_explicit(&from->next, queue->chunk, memory_order_relaxed);
    if (*begin >= from->end) continue;
    *end = from->end - *begin > queue->chunk ? *begin + queue->chunk : from->end;
    return true;
  }
  return false;
}

// Each thread wakes two more, so no one spends long on it, and it stops where cores run out.
static void take_part(int index, int threads) {
  for (int i = 2 * index + 1; i <= 2 * index + 2 && i < threads; i++) {
    if (pool.workers[i].asleep) signal_sleeper(&pool.workers[i].wake);
  }
  lw_queue queue = {pool.shares, pool.chunk, threads, index, threads};
  pool.task(pool.context, &queue);
}

static bool wants(uint64_t state, int index, uint64_t last_job) {
  return (int)WANTED(state) > index && JOB(state) != last_job;
}

static void *work(void *argument) {
  const int index = (int)(intptr_t)argument;
  worker *self = &pool.workers[index];
  uint64_t last_job = UINT64_MAX, deadline = 0;
  unsigned turns = 0;
  while (!pool.stopping) {
    uint64_t state = pool.state;
    if (wants(state, index, last_job)) {
      if (!atomic_compare_exchange_weak(&pool.state, &state, state + 1)) continue;
      fesetenv(&pool.floating_point);
      take_part(index, WANTED(state));
      last_job = JOB(state);
      turns = 0;
      if (INSIDE(--pool.state) == 0 && pool.caller_asleep) signal_sleeper(&pool.drained);
    } else if (!spin(&turns, &deadline)) {
      // One wait, not a loop: woken too late for one job, it spins for the next.
      pthread_mutex_lock(&pool.sleep_lock);
      self->asleep = true;
      if (!pool.stopping && !wants(pool.state, index, last_job)) {
        pthread_cond_wait(&self->wake, &pool.sleep_lock);
      }
      self->asleep = false;
      pthread_mutex_unlock(&pool.sleep_lock);
      turns = 0;
    }
  }
  return NULL;
}

// No worker lives through a fork, so the child inherits no held lock and no missing thread.
static void before_fork(void) {
  pthread_mutex_lock(&pool.owner);
  pool.stopping = true;
  for (; pool.started > 0; pool.started--) {
    worker *last = &pool.workers[pool.started];
    signal_sleeper(&last->wake);
    pthread_join(last->thread, NULL);
    pthread_cond_destroy(&last->wake);
  }
  pool.stopping = false;
}

static void after_fork(void) { pthread_mutex_unlock(&pool.owner); }

// Another thread's job will never be resumed here.
static void in_child(void) {
  if (pool.paused != &own_watch) pool.paused = NULL, pool.state = JOB(pool.state) << 32;
  after_fork();
}

__attribute__((constructor)) static void watch_forks(void) {
  lw_around_fork(before_fork, after_fork, in_child);
}

// Returns how many threads there are, up to the number wanted.
static int start_workers(int threads) {
  while (pool.started + 1 < threads) {
    const intptr_t index = pool.started + 1;
    worker *added = &pool.workers[index];
    pthread_cond_init(&added->wake, NULL);
    if (!lw_start_thread(&added->thread, work, (void *)index)) return (int)index;
    pool.started++;
  }
  return threads;
}

// Sleeping frees this core, so that the system can move a descheduled worker onto it.
static void close_job(void) {
  uint64_t state = atomic_fetch_and(&pool.state, ~(uint64_t)0xffff0000), deadline = 0;
  for (unsigned turns = 0; INSIDE(state) != 0 && spin(&turns, &deadline);) state = pool.state;
  if (INSIDE(state) == 0) return;
  pthread_mutex_lock(&pool.sleep_lock);
  pool.caller_asleep = true;
  while (INSIDE(pool.state) != 0) pthread_cond_wait(&pool.drained, &pool.sleep_lock);
  pool.caller_asleep = false;
  pthread_mutex_unlock(&pool.sleep_lock);
}

static void run_job(lw_task task, void *context, size_t count, size_t work, int threads) {
  for (int i = 0; i < threads; i++) {
    atomic_store_explicit(&pool.shares[i].attended, false, memory_order_relaxed);
    atomic_store_explicit(&pool.shares[i].next, count / threads * i, memory_order_relaxed);
    pool.shares[i].end = i + 1 < threads ? count / threads * (i + 1) : count;
  }
  fenv_t floating_point;
  fegetenv(&floating_point);
  pool.floating_point = floating_point;
  pool.task = task;
  pool.context = context;
  pool.chunk = count / (work / WORK_PER_CHUNK + 1) + 1;
  pool.state = (JOB(pool.state) + 1) << 32 | (uint64_t)threads << 16;
  take_part(0, threads);
  close_job();
}

static bool claim_pool(void) {
  if (pthread_mutex_trylock(&pool.owner) != 0) return false;
  if (!pool.paused) return own_watch.owns_pool = true;
  pthread_mutex_unlock(&pool.owner);
  return false;
}

void lw_parallel(lw_task task, void *context, size_t count, size_t work) {
  size_t threads = work / WORK_PER_THREAD;
  if (threads > count) threads = count;
  if (threads > (size_t)thread_limit) threads = thread_limit;
  const bool may_share = threads > 1 && !is_serial;
  if (may_share && lw_begin_job(&history, count, work, threads, lw_now()) && claim_pool()) {
    run_job(task, context, count, work, start_workers((int)threads));
    own_watch.owns_pool = false;
    pthread_mutex_unlock(&pool.owner);
  } else {
    share all = {.end = count};
    task(context, &(lw_queue){&all, count / (work / WORK_PER_LONE_CHUNK + 1) + 1, 1, 0, 1});
  }
  if (may_share) lw_end_job(&history, lw_now());
}

void lw_set_threads(int count) { thread_limit = count; }
int lw_get_threads(void) { return thread_limit; }

bool lw_set_serial(bool serial) {
  const bool before = is_serial;
  is_serial = serial;
  return before;
}
