// Drives the pool alone, for ThreadSanitizer. The tasks use plain reads and writes, so any missing
// ordering in the pool shows as a race.
#include <fenv.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"
#include "runtime/pool.h"

enum { MUCH_WORK = 1 << 30 };  // always shared, whatever the pool has learnt
enum { ITEMS = 1000, THREADS = 7, LONGER_THAN_A_SPIN_MICROSECONDS = 1000 };

typedef struct {
  pthread_t caller;
  int rounding;
  bool workers_dawdle;
  int visits[ITEMS];
} job;

static atomic_long chunks_by_workers;

static void visit(void *context, lw_queue *queue) {
  job *work = context;
  const bool is_worker = !pthread_equal(pthread_self(), work->caller);
  for (size_t begin, end; lw_take(queue, &begin, &end);) {
    CHECK(fegetround() == work->rounding);
    if (is_worker && work->workers_dawdle) usleep(LONGER_THAN_A_SPIN_MICROSECONDS);
    for (size_t i = begin; i < end; i++) work->visits[i]++;
    // Relaxed, lest the count itself order the threads.
    if (is_worker) atomic_fetch_add_explicit(&chunks_by_workers, 1, memory_order_relaxed);
  }
}

static void run_job(size_t count, size_t amount, bool workers_dawdle) {
  job work = {pthread_self(), fegetround(), workers_dawdle, {0}};
  lw_parallel(visit, &work, count, amount);
  for (size_t i = 0; i < ITEMS; i++) CHECK(work.visits[i] == (i < count));
}

// Jobs of all sizes. Pauses let the workers fall asleep, and dawdling workers do so to the caller.
static void *call_repeatedly(void *rounding) {
  fesetround(*(int *)rounding);
  for (int turn = 0; turn < 3000; turn++) {
    run_job(turn * 37 % (ITEMS + 1), MUCH_WORK >> turn % 13, turn % 50 == 1);
    if (turn % 25 == 0) usleep(LONGER_THAN_A_SPIN_MICROSECONDS);
  }
  return NULL;
}

static void run_until_workers_help(void) {
  for (const long before = chunks_by_workers; chunks_by_workers == before;) {
    run_job(ITEMS, MUCH_WORK, false);
  }
}

// The caller naps, which gives workers time to turn up even on a busy machine.
static void nap(void *context, lw_queue *queue) {
  job *work = context;
  const bool is_worker = !pthread_equal(pthread_self(), work->caller);
  for (size_t begin, end; lw_take(queue, &begin, &end);) {
    work->visits[begin] = is_worker;
    usleep(is_worker && work->workers_dawdle ? 50000 : 300 * (end - begin));
  }
}

// Ends once workers have joined in a run of jobs, or have stayed out of one.
static void run_until_learnt(bool workers_dawdle) {
  for (int in_a_row = 0; in_a_row < 20;) {
    job work = {pthread_self(), 0, workers_dawdle, {0}};
    lw_parallel(nap, &work, 8, 4 << 20);
    bool helped = false;
    for (int i = 0; i < ITEMS; i++) helped |= work.visits[i];
    in_a_row = helped != workers_dawdle ? in_a_row + 1 : 0;
  }
}

static void two_callers_and_a_changing_limit(void) {
  int roundings[] = {FE_UPWARD, FE_TOWARDZERO};
  pthread_t callers[2];
  for (int i = 0; i < 2; i++) {
    CHECK(pthread_create(&callers[i], NULL, call_repeatedly, &roundings[i]) == 0);
  }
  for (int turn = 1; turn <= 20 * THREADS; turn++) {
    lw_set_threads(THREADS - turn % THREADS);
    usleep(LONGER_THAN_A_SPIN_MICROSECONDS);
  }
  for (int i = 0; i < 2; i++) pthread_join(callers[i], NULL);
}

static void both_sides_of_a_fork(void) {
  const pid_t child = fork();
  CHECK(child >= 0);
  run_until_workers_help();
  if (child == 0) _exit(0);
  int status;
  CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static int questions;

// As a signal handler might, it runs a job and forks.
static bool stop_at_second_question(void) {
  run_job(ITEMS, MUCH_WORK, false);
  const pid_t child = fork();
  if (child == 0) _exit(0);
  CHECK(waitpid(child, NULL, 0) == child);
  return ++questions == 2;
}

// Only the caller takes items, and would need days for them.
static void crawl(void *context, lw_queue *queue) {
  if (!pthread_equal(pthread_self(), *(pthread_t *)context)) return;
  for (size_t begin, end; lw_take(queue, &begin, &end);) usleep(1000);
}

static void a_job_that_is_stopped(void) {
  lw_begin_watch(stop_at_second_question);
  lw_parallel(crawl, &(pthread_t){pthread_self()}, 1 << 30, SIZE_MAX);
  CHECK(lw_end_watch() && questions == 2);
  run_until_workers_help();
}

int main(void) {
  lw_set_threads(THREADS);
  run_until_workers_help();
  call_repeatedly(&(int){FE_TONEAREST});
  run_until_learnt(true);
  run_until_learnt(false);
  two_callers_and_a_changing_limit();
  a_job_that_is_stopped();
  for (int i = 0; i < 3; i++) both_sides_of_a_fork();
  printf("workers took %ld chunks\n", chunks_by_workers);
}
