#include "system.h"

#include <stdlib.h>
#include <time.h>

enum { SECOND = 1000000000, ALIGNMENT = 64 };

// The whole pages within a range.
typedef struct {
  void *begin;
  size_t bytes;
} pages;

static pages pages_within(void *begin, size_t bytes, uintptr_t page) {
  const uintptr_t first = ((uintptr_t)begin + page - 1) & -page;
  const uintptr_t end = ((uintptr_t)begin + bytes) & -page;
  return (pages){(void *)first, first < end ? end - first : 0};
}

uint64_t lw_now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (uint64_t)time.tv_sec * SECOND + time.tv_nsec;
}

// These cannot wait for a time on that clock, but they can for a length of time.
#if defined(__APPLE__) || defined(_WIN32)
#define HAS_RELATIVE_WAIT
#endif

void lw_init_timed_condition(pthread_cond_t *condition) {
  pthread_condattr_t attributes;
  pthread_condattr_init(&attributes);
#ifndef HAS_RELATIVE_WAIT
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
#ifdef HAS_RELATIVE_WAIT
  const struct timespec left = to_timespec(deadline - now);
  pthread_cond_timedwait_relative_np(condition, lock, &left);
#else
  const struct timespec end = to_timespec(deadline);
  pthread_cond_timedwait(condition, lock, &end);
#endif
  return true;
}

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

enum { PAGE_BYTES = 4096 };

// The linker sorts sections by what follows the $, so these two enclose LW_KERNEL_SECTION.
#define LABEL(name, suffix) \
  ".section .rdata$lw_kernels_" suffix ", \"dr\"\n.balign 8\n.globl " name "\n" name ":\n.text\n"
__asm__(LABEL("lw_kernels_begin", "a") LABEL("lw_kernels_end", "z"));

// Windows handles Ctrl-C on a thread of its own, and has no fork.
bool lw_start_thread(pthread_t *thread, void *(*run)(void *), void *argument) {
  return pthread_create(thread, NULL, run, argument) == 0;
}

void lw_around_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void)) {
  (void)before, (void)in_parent, (void)in_child;
}

void *lw_allocate_aligned(size_t bytes) { return _aligned_malloc(bytes, ALIGNMENT); }
void lw_free_aligned(void *memory) { _aligned_free(memory); }

void lw_discard_pages(void *begin, size_t bytes) {
  const pages whole = pages_within(begin, bytes, PAGE_BYTES);
  if (whole.bytes == 0) return;
  VirtualAlloc(whole.begin, whole.bytes, MEM_RESET, PAGE_READWRITE);
  VirtualUnlock(whole.begin, whole.bytes);  // of unlocked pages, this shrinks the working set
}

// Large pages need a privilege that programs seldom have.
void lw_prefer_huge_pages(void *begin, size_t bytes) { (void)begin, (void)bytes; }

#else
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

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

void *lw_allocate_aligned(size_t bytes) {
  void *memory;
  return posix_memalign(&memory, ALIGNMENT, bytes) == 0 ? memory : NULL;
}

void lw_free_aligned(void *memory) { free(memory); }

static void advise(void *begin, size_t bytes, int advice) {
  const pages whole = pages_within(begin, bytes, sysconf(_SC_PAGESIZE));
  if (whole.bytes > 0) madvise(whole.begin, whole.bytes, advice);
}

void lw_discard_pages(void *begin, size_t bytes) { advise(begin, bytes, MADV_DONTNEED); }

void lw_prefer_huge_pages(void *begin, size_t bytes) {
#ifdef MADV_HUGEPAGE
  advise(begin, bytes, MADV_HUGEPAGE);
#else
  (void)begin, (void)bytes;
#endif
}

#endif
