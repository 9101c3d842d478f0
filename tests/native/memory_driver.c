// Drives the memory cache alone, without the GIL to order its callers, for the sanitizers.
#include <pthread.h>
#include <stdint.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"
#include "runtime/memory.h"

enum { CALLERS = 3, ALIVE = 4, LARGEST = 5 * LW_LARGE_BYTES, LIMIT = 4 * LARGEST };

// Each caller marks the ends of its blocks, which stay so unless another gets the same memory.
static void *use_blocks(void *argument) {
  const char mark = (char)(intptr_t)argument;
  unsigned seed = mark;
  char *blocks[ALIVE] = {0};
  size_t sizes[ALIVE] = {0};
  for (int turn = 0; turn < 2000; turn++) {
    const int i = rand_r(&seed) % ALIVE;
    const size_t size = 1 + rand_r(&seed) % LARGEST;
    CHECK(!blocks[i] || (blocks[i][0] == mark && blocks[i][sizes[i] - 1] == mark));
    if (blocks[i] && turn % 8 == 0) {
      blocks[i] = lw_reallocate(blocks[i], size);
      CHECK(blocks[i][0] == mark && (size <= sizes[i] || blocks[i][size - 1] == 0));
    } else {
      lw_free(blocks[i]);
      blocks[i] = lw_allocate(size);
    }
    CHECK((uintptr_t)blocks[i] % 64 == 0 && lw_kept_bytes() <= LIMIT);
    blocks[i][0] = blocks[i][size - 1] = mark;
    sizes[i] = size;
  }
  for (int i = 0; i < ALIVE; i++) lw_free(blocks[i]);
  return NULL;
}

static void wait_until_released(void) {
  while (lw_kept_bytes() > 0) usleep(10000);
}

static void check_reuse(void) {
  lw_release_kept();
  void *first = lw_allocate(LARGEST);
  CHECK(!lw_is_reused(first));
  lw_free(first);
  void *second = lw_allocate(LARGEST - 1000);
  CHECK(second == first && lw_is_reused(second));
  lw_free(second);
}

int main(void) {
  pthread_t callers[CALLERS];
  for (intptr_t i = 0; i < CALLERS; i++) {
    CHECK(pthread_create(&callers[i], NULL, use_blocks, (void *)(i + 1)) == 0);
  }
  for (int turn = 1; turn <= 20; turn++) {
    lw_set_cache_limit(turn % 4 == 1 ? 0 : LIMIT);
    usleep(1000);
    const pid_t child = fork();
    if (child == 0) _exit(lw_kept_bytes() != 0);
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
  }
  for (int i = 0; i < CALLERS; i++) pthread_join(callers[i], NULL);
  check_reuse();
  wait_until_released();
  check_reuse();  // with a new timer
  wait_until_released();
}
