// The size that NumPy passes to `free` is only a hint, so a hash table says which blocks are ours.
#include "borrowed_memory.h"

#include <stdatomic.h>
#include <stdint.h>

#include "memory.h"
#include "system.h"

enum { BUCKET_BITS = 13, LINK_BYTES = 64 };

// Before a block's data, which stays on a cache line's boundary.
typedef struct link {
  struct link *_Atomic next;
} link;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;  // for changing or walking a bucket
static link *_Atomic buckets[1 << BUCKET_BITS];
static atomic_size_t borrowed;
static atomic_bool is_borrowing, has_reallocated, has_freed;

static link *_Atomic *bucket_of(const void *data) {
  return &buckets[(uintptr_t)data * UINT64_C(0x9e3779b97f4a7c15) >> (64 - BUCKET_BITS)];
}

static void *data_of(link *block) { return (char *)block + LINK_BYTES; }

static void *enter(link *block) {
  if (!block) return NULL;
  link *_Atomic *bucket = bucket_of(data_of(block));
  pthread_mutex_lock(&lock);
  block->next = *bucket;
  *bucket = block;
  pthread_mutex_unlock(&lock);
  return data_of(block);
}

// Takes the block out of the table. NULL if it is the original allocator's.
static link *withdraw(const void *data) {
  link *_Atomic *place = bucket_of(data);
  if ((uintptr_t)data % LINK_BYTES != 0 || !*place) return NULL;
  pthread_mutex_lock(&lock);
  while (*place && data_of(*place) != data) place = &(*place)->next;
  link *found = *place;
  if (found) *place = found->next;
  pthread_mutex_unlock(&lock);
  return found;
}

static void *allocate(void *context, size_t bytes) {
  const lw_allocator *original = context;
  if (bytes < LW_LARGE_BYTES || bytes > PTRDIFF_MAX || bytes > lw_get_cache_limit()) {
    return original->allocate(original->context, bytes);
  }
  borrowed++;  // before looking, so that lw_has_borrowed misses none
  void *data = is_borrowing ? enter(lw_allocate(LINK_BYTES + bytes)) : NULL;
  if (data) return data;
  borrowed--;
  return original->allocate(original->context, bytes);
}

// The system's zeros take no memory until they are written, which programs count on.
static void *allocate_zeros(void *context, size_t count, size_t size) {
  const lw_allocator *original = context;
  void *data = original->allocate_zeros(original->context, count, size);
  if (data) return data;
  lw_release_kept();
  return original->allocate_zeros(original->context, count, size);
}

static void *reallocate(void *context, void *data, size_t bytes) {
  const lw_allocator *original = context;
  if (!has_reallocated) has_reallocated = true;
  link *block = withdraw(data);
  if (!block) return original->reallocate(original->context, data, bytes);
  link *resized = bytes > PTRDIFF_MAX ? NULL : lw_reallocate(block, LINK_BYTES + bytes);
  if (!resized) enter(block);
  return enter(resized);
}

static void release(void *context, void *data, size_t bytes) {
  const lw_allocator *original = context;
  if (!has_freed) has_freed = true;
  link *block = withdraw(data);
  if (block) {
    lw_free(block);
    borrowed--;
  } else {
    original->free(original->context, data, bytes);
  }
}

lw_allocator lw_in_front_of(const lw_allocator *original) {
  return (lw_allocator){(void *)original, allocate, allocate_zeros, reallocate, release};
}

void lw_set_borrowing(bool borrows) { is_borrowing = borrows; }
bool lw_has_borrowed(void) { return borrowed > 0; }
bool lw_is_in_use(void) { return has_reallocated && has_freed; }

static void before_fork(void) { pthread_mutex_lock(&lock); }
static void after_fork(void) { pthread_mutex_unlock(&lock); }

__attribute__((constructor)) static void watch_forks(void) {
  lw_around_fork(before_fork, after_fork, after_fork);
}
