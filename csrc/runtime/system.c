#include "system.h"

#include <signal.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { SECOND = 1000000000 };

uint64_t lw_now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (uint64_t)time.tv_sec * SECOND + time.tv_nsec;
}

bool lw_start_thread(pthread_t *thread, void *(*run)(void *), void *argument) {
  sigset_t all, before;
  sigfillset(&all);
  sigdelset(&all, SIGSEGV);
  sigdelset(&all, SIGBUS);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const bool started = pthread_create(thread, NULL, run, argument) == 0;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return started;
}

void lw_around_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void)) {
  pthread_atfork(before, in_parent, in_child);
}

void lw_init_timed_condition(pthread_cond_t *condition) {
  pthread_condattr_t attributes;
  pthread_condattr_init(&attributes);
#ifndef __APPLE__
  pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
#endif
  pthread_cond_init(condition, &attributes);
  pthread_condattr_destroy(&attributes);
}

static struct timespec to_timespec(uint64_t nanoseconds) {
  return (struct timespec){nanoseconds / SECOND, nanoseconds % SECOND};
}

bool lw_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, uint64_t deadline) {
  const uint64_t now = lw_now();
  if (now >= deadline) return false;
#ifdef __APPLE__
  const struct timespec left = to_timespec(deadline - now);
  pthread_cond_timedwait_relative_np(condition, lock, &left);
#else
  const struct timespec end = to_timespec(deadline);
  pthread_cond_timedwait(condition, lock, &end);
#endif
  return true;
}

static void advise(void *begin, size_t bytes, int advice) {
  const uintptr_t page = sysconf(_SC_PAGESIZE);
  const uintptr_t first = ((uintptr_t)begin + page - 1) & -page;
  const uintptr_t end = ((uintptr_t)begin + bytes) & -page;
  if (first < end) madvise((void *)first, end - first, advice);
}

void lw_discard_pages(void *begin, size_t bytes) { advise(begin, bytes, MADV_DONTNEED); }

void lw_prefer_huge_pages(void *begin, size_t bytes) {
#ifdef MADV_HUGEPAGE
  advise(begin, bytes, MADV_HUGEPAGE);
#else
  (void)begin, (void)bytes;
#endif
}
