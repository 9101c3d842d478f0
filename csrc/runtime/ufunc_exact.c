// An exact function keeps its original loop, which the pool shares out. Where that loop is slow, as
// for float16 and remainders, our plan does the elements that can raise no flag.
#include <stdatomic.h>
#include <stdlib.h>

#include "pool.h"
#include "ufunc_blocks.h"

enum { REPORTED_FLAGS = LW_FLAG_DIVISION | LW_FLAG_OVERFLOW | LW_FLAG_UNDERFLOW | LW_FLAG_INVALID };

// False where there are so many suspects that the original had better do the whole block.
static bool redo_suspects(const blocks *all, block *b) {
  if (!all->plans->screen || !find_suspects(all, b)) return true;
  if (b->suspects.count >= LW_ENOUGH_SUSPECTS) return false;
  const lw_ufunc_call *call = all->call;
  for (size_t i = 0; i < b->suspects.count; i++) {
    const size_t index = b->suspects.indices[i];
    char *arrays[LW_MAX_UFUNC_ARRAYS];
    part_of(call, b->begin + index, 1, arrays);
    arrays[call->loop->inputs] = b->results + index * all->size;
    call->loop->original(arrays, &(intptr_t){1}, call->steps, call->data);
  }
  return true;
}

// Integers with a single second operand need the plan for that.
static bool has_faster_plan(const lw_ufunc_call *call) {
  const lw_ufunc_plans *plans = call->loop->plans;
  return plans && (plans->screen || plans->with_constant || call->steps[1] != 0);
}

static void run_alone(const lw_ufunc_call *call) {
  char *room = has_faster_plan(call) ? malloc(ROOM_BYTES(BLOCK)) : NULL;
  if (!room) {
    run_original(call, 0, call->n);
    return;
  }
  blocks all;
  cut_into_blocks(&all, call, BLOCK, true);
  all.screen.settled = LW_ABSORPTIONS;
  for (size_t index = 0; index < all.count; index++) {
    block b;
    if (compute(&all, index, room, &b) && redo_suspects(&all, &b)) {
      store(&all, &b);
    } else {
      run_original(call, b.begin, b.n);
    }
  }
  free(room);
}

typedef struct {
  const lw_ufunc_call *call;
  atomic_int flags;
} shared_call;

// Pieces are whole blocks, so that NumPy's vector loop ends in the tail that it would have had.
static void run_pieces(void *context, lw_queue *queue) {
  shared_call *shared = context;
  const size_t n = shared->call->n;
  for (size_t begin, end; lw_take(queue, &begin, &end);) {
    char *arrays[LW_MAX_UFUNC_ARRAYS];
    const size_t length = (end == n / BLOCK ? n : end * BLOCK) - begin * BLOCK;
    const lw_ufunc_call piece = part_of(shared->call, begin * BLOCK, length, arrays);
    run_alone(&piece);
  }
  shared->flags |= lw_raised(REPORTED_FLAGS);
}

void lw_run_exact_loop(const lw_ufunc_call *call) {
  const size_t work = call->n > BLOCK ? work_of(call, call->n) : 0;
  if ((work < LW_PARALLEL_WORK && !call->loop->plans) || !has_independent_elements(call)) {
    run_original(call, 0, call->n);
  } else if (work < LW_PARALLEL_WORK) {
    run_alone(call);
  } else {
    shared_call shared = {call, 0};
    lw_parallel(run_pieces, &shared, call->n / BLOCK, work);
    lw_raise(shared.flags & ~lw_raised(REPORTED_FLAGS));
  }
}
