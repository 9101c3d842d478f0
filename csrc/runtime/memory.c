// Blocks come from malloc, in eight sizes to each doubling. What is kept is the freed blocks, and
// the spare ends of blocks that serve a smaller result than before. It is released oldest first:
// at once where it exceeds the allowance, and by a timer thread when it has lain unused.
#include "memory.h"

#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "system.h"

#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(begin, bytes) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(begin, bytes) ((void)0)
#endif

enum {
  ALIGNMENT = 64,
  GUARD_BYTES = 64,  // before the data, so that AddressSanitizer sees an under-run
  HUGE_PAGES_FROM = 4 << 20,
  CLASS_BITS = 3,
  CLASSES_PER_DOUBLING = 1 << CLASS_BITS,
  CLASSES = 64 * CLASSES_PER_DOUBLING,
  TICK_NANOSECONDS = 500000000,
  TICKS_KEPT = 3,
};

// A member of a circular list, or alone.
typedef struct node {
  struct node *previous, *next;
} node;

typedef struct {
  node by_age, by_class;
  void *allocation;
  size_t used;    // by its result; 0 once that is freed
  size_t mapped;  // the bytes that have pages, which is at least `used`
  uint64_t kept_at;
  int size_class;
  bool is_reused;
} block;

#define BLOCK_OF(pointer, member) ((block *)((char *)(pointer) - offsetof(block, member)))

static atomic_bool wants_huge_pages;

static struct {
  pthread_mutex_t lock;  // guards all of this, and the blocks' headers
  size_t limit, kept, used;
  node by_age;          // blocks with kept bytes, newest first
  node freed[CLASSES];  // newest first, which is likeliest to be in the CPU's cache

  uint64_t tick;
  size_t most_used[TICKS_KEPT];  // in each of the last ticks
  bool was_evicted[CLASSES];     // in this tick
  bool sizes_alternate;          // an evicted size was wanted again

  pthread_t timer;
  pthread_cond_t changed;  // one of the next three
  bool timer_runs, timer_is_joinable, fork_is_due;
  pthread_mutex_t fork_lock;  // lets one thread at a time fork
} cache = {.lock = PTHREAD_MUTEX_INITIALIZER, .fork_lock = PTHREAD_MUTEX_INITIALIZER};

static void make_alone(node *member) { member->previous = member->next = member; }
static bool is_alone(const node *member) { return member->next == member; }

static void leave_list(node *member) {
  member->previous->next = member->next;
  member->next->previous = member->previous;
  make_alone(member);
}

static void move_to_front(node *list, node *member) {
  leave_list(member);
  *member = (node){list, list->next};
  list->next = list->next->previous = member;
}

static char *data_of(block *b) { return (char *)(b + 1) + GUARD_BYTES; }
static block *header_of(const void *data) { return (block *)((char *)data - GUARD_BYTES) - 1; }

// The first class whose capacity is at least `bytes`.
static int class_of(size_t bytes) {
  const unsigned long long last = (bytes > ALIGNMENT ? bytes : ALIGNMENT) - 1;
  const int shift = 63 - __builtin_clzll(last) - CLASS_BITS;
  return shift * CLASSES_PER_DOUBLING + (int)(last >> shift) - CLASSES_PER_DOUBLING;
}

static size_t capacity_of(int size_class) {
  const size_t steps = CLASSES_PER_DOUBLING + size_class % CLASSES_PER_DOUBLING + 1;
  return steps << size_class / CLASSES_PER_DOUBLING;
}

static size_t kept_of(const block *b) { return b->mapped - b->used; }

// Releases the end of what a block keeps. It discards the pages, since malloc may hold on to them.
static void trim(block *b, size_t bytes) {
  b->mapped -= bytes;
  cache.kept -= bytes;
  lw_discard_pages(data_of(b) + b->mapped, capacity_of(b->size_class) - b->mapped);
  if (kept_of(b) > 0) return;
  leave_list(&b->by_age);
  leave_list(&b->by_class);
  if (b->used == 0) free(b->allocation);
}

static void release(block *b) { trim(b, kept_of(b)); }

static block *oldest(void) { return BLOCK_OF(cache.by_age.previous, by_age); }

static void release_all(void) {
  while (cache.kept > 0) release(oldest());
}

// The rest of the limit is for the part pages at the blocks' ends, and malloc's gaps between them.
static size_t room(void) { return cache.limit - cache.limit / 16; }

// The most that results have lately used at once. A loop that uses blocks of different sizes in
// turn needs them all, and may have twice that.
static size_t allowance(void) {
  size_t most = 0;
  for (int i = 0; i < TICKS_KEPT; i++) {
    if (cache.most_used[i] > most) most = cache.most_used[i];
  }
  if (cache.sizes_alternate && most <= SIZE_MAX / 2) most *= 2;
  return most < room() ? most : room();
}

static void evict_excess(void) {
  for (const size_t allowed = allowance(); cache.kept > allowed;) {
    block *b = oldest();
    const size_t excess = cache.kept - allowed;
    cache.was_evicted[b->size_class] = true;
    trim(b, excess < kept_of(b) ? excess : kept_of(b));
  }
}

static void advance_tick(void) {
  cache.most_used[++cache.tick % TICKS_KEPT] = cache.used;
  memset(cache.was_evicted, 0, sizeof cache.was_evicted);
  while (cache.kept > 0 && cache.tick - oldest()->kept_at >= TICKS_KEPT) release(oldest());
  evict_excess();
}

// Ends when a tick finds nothing kept, so that an idle process has no such thread.
static void *run_timer(void *unused) {
  pthread_mutex_lock(&cache.lock);
  do {
    const uint64_t deadline = lw_now() + TICK_NANOSECONDS;
    while (!cache.fork_is_due && lw_wait_until(&cache.changed, &cache.lock, deadline)) continue;
    advance_tick();
  } while (cache.kept > 0 && !cache.fork_is_due);
  for (int i = 0; i < TICKS_KEPT; i++) cache.most_used[i] = cache.used;
  cache.sizes_alternate = cache.timer_runs = false;
  pthread_cond_signal(&cache.changed);
  pthread_mutex_unlock(&cache.lock);
  return unused;
}

static void join_timer(void) {
  if (cache.timer_is_joinable) pthread_join(cache.timer, NULL);
  cache.timer_is_joinable = false;
}

static bool start_timer(void) {
  if (!cache.timer_runs && !cache.fork_is_due) {
    join_timer();
    cache.timer_runs = cache.timer_is_joinable = lw_start_thread(&cache.timer, run_timer, NULL);
  }
  return cache.timer_runs;
}

// Records that a block's result has this size now, and that the rest of its pages are kept.
static void set_used(block *b, size_t bytes) {
  cache.kept -= kept_of(b);
  cache.used += bytes - b->used;
  b->used = bytes;
  if (b->mapped < bytes) b->mapped = bytes;
  cache.kept += kept_of(b);
  size_t *most = &cache.most_used[cache.tick % TICKS_KEPT];
  if (*most < cache.used) *most = cache.used;

  ASAN_POISON_MEMORY_REGION(b + 1, GUARD_BYTES + capacity_of(b->size_class));
  ASAN_UNPOISON_MEMORY_REGION(data_of(b), bytes);

  leave_list(&b->by_class);
  leave_list(&b->by_age);
  if (kept_of(b) == 0) return;
  b->kept_at = cache.tick;
  move_to_front(&cache.by_age, &b->by_age);
  if (bytes == 0) move_to_front(&cache.freed[b->size_class], &b->by_class);
  if (!start_timer()) release_all();  // nothing else would
  evict_excess();
}

// A freed block of less than twice the size: a result that lives on must not take the block of a
// larger temporary. Where there is no room to keep one more, less than eight times will do.
static block *find_freed(size_t bytes) {
  const int doublings = cache.kept + bytes > room() ? 3 : 1;
  const int first = class_of(bytes), end = first + doublings * CLASSES_PER_DOUBLING;
  for (int larger = first; larger < end; larger++) {
    if (!is_alone(&cache.freed[larger])) return BLOCK_OF(cache.freed[larger].next, by_class);
  }
  return NULL;
}

static block *new_block(size_t bytes) {
  const int size_class = class_of(bytes);
  const size_t before_data = sizeof(block) + GUARD_BYTES, capacity = capacity_of(size_class);
  char *allocation = malloc(before_data + ALIGNMENT + capacity);
  if (!allocation) return NULL;
  char *data =
      allocation + before_data + (-(uintptr_t)(allocation + before_data) & (ALIGNMENT - 1));
  if (bytes >= HUGE_PAGES_FROM && wants_huge_pages) lw_prefer_huge_pages(data, bytes);
  block *b = header_of(data);
  *b = (block){.allocation = allocation, .size_class = size_class};
  make_alone(&b->by_age);
  make_alone(&b->by_class);
  return b;
}

void *lw_allocate(size_t bytes) {
  if (bytes > PTRDIFF_MAX) return NULL;
  if (bytes == 0) bytes = 1;
  pthread_mutex_lock(&cache.lock);
  block *b = find_freed(bytes);
  if (!b) b = new_block(bytes);
  if (!b) {
    release_all();
    b = new_block(bytes);
  }
  if (b) {
    b->is_reused = b->mapped >= bytes - bytes / CLASSES_PER_DOUBLING;
    cache.sizes_alternate |= b->mapped < bytes && cache.was_evicted[b->size_class];
    set_used(b, bytes);
  }
  pthread_mutex_unlock(&cache.lock);
  return b ? data_of(b) : NULL;
}

void *lw_reallocate(void *data, size_t bytes) {
  const size_t before = data ? header_of(data)->used : 0;
  char *resized = data;
  if (data && bytes > 0 && class_of(bytes) == header_of(data)->size_class) {
    pthread_mutex_lock(&cache.lock);
    set_used(header_of(data), bytes);
    pthread_mutex_unlock(&cache.lock);
  } else {
    if (!(resized = lw_allocate(bytes))) return NULL;
    if (data) memcpy(resized, data, before < bytes ? before : bytes);
    lw_free(data);
  }
  if (bytes > before) memset(resized + before, 0, bytes - before);
  return resized;
}

void lw_free(void *data) {
  if (!data) return;
  block *b = header_of(data);
  pthread_mutex_lock(&cache.lock);
  const bool keeps = b->mapped >= LW_LARGE_BYTES && b->mapped <= cache.limit;
  if (keeps) {
    set_used(b, 0);
  } else {
    cache.used -= b->used;
    cache.kept -= kept_of(b);
    leave_list(&b->by_age);
  }
  pthread_mutex_unlock(&cache.lock);
  if (!keeps) free(b->allocation);
}

bool lw_is_reused(const void *data) { return header_of(data)->is_reused; }

static size_t read_locked(const size_t *field) {
  pthread_mutex_lock(&cache.lock);
  const size_t value = *field;
  pthread_mutex_unlock(&cache.lock);
  return value;
}

size_t lw_kept_bytes(void) { return read_locked(&cache.kept); }
size_t lw_get_cache_limit(void) { return read_locked(&cache.limit); }

void lw_set_cache_limit(size_t bytes) {
  pthread_mutex_lock(&cache.lock);
  cache.limit = bytes;
  evict_excess();
  pthread_mutex_unlock(&cache.lock);
}

void lw_release_kept(void) {
  pthread_mutex_lock(&cache.lock);
  release_all();
  pthread_mutex_unlock(&cache.lock);
}

void lw_set_huge_pages(bool wanted) { wants_huge_pages = wanted; }

// Neither the timer nor anything kept lives through a fork: both sides would have to copy each
// kept page to write to it.
static void before_fork(void) {
  pthread_mutex_lock(&cache.fork_lock);
  pthread_mutex_lock(&cache.lock);
  cache.fork_is_due = true;
  pthread_cond_signal(&cache.changed);
  while (cache.timer_runs) pthread_cond_wait(&cache.changed, &cache.lock);
  join_timer();
  release_all();
  cache.fork_is_due = false;
}

static void after_fork(void) {
  pthread_mutex_unlock(&cache.lock);
  pthread_mutex_unlock(&cache.fork_lock);
}

__attribute__((constructor)) static void set_up(void) {
  make_alone(&cache.by_age);
  for (int i = 0; i < CLASSES; i++) make_alone(&cache.freed[i]);
  lw_init_timed_condition(&cache.changed);
  lw_around_fork(before_fork, after_fork, after_fork);
}
