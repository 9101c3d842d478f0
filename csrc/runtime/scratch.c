#include "scratch.h"

#include <pthread.h>
#include <stdbool.h>

#include "system.h"

static pthread_key_t key;
static bool has_key;

__attribute__((constructor)) static void create_key(void) {
  has_key = pthread_key_create(&key, lw_free_aligned) == 0;
}

char *lw_scratch(void) {
  if (!has_key) return NULL;
  void *memory = pthread_getspecific(key);
  if (memory) return memory;
  if (!(memory = lw_allocate_aligned(LW_SCRATCH_BYTES))) return NULL;
  if (pthread_setspecific(key, memory) == 0) return memory;
  lw_free_aligned(memory);
  return NULL;
}

char *lw_exchange_scratch(char *memory) {
  char *before = has_key ? pthread_getspecific(key) : NULL;
  if (before != memory) pthread_setspecific(key, memory);
  return before;
}
