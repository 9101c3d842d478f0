// Cuts the array into batches of neighbouring lines, and shares them among the threads.
#include "roll_each.h"

#include "pool.h"
#include "roll_batch.h"
#include "scratch.h"

enum {
  // Fewer items than this are not worth setting up a batch.
  SMALLEST_BATCH = 256,
  // Threads share longer lines in parts, unless they are held.
  SHARE_BYTES = 64 << 10,
};

typedef struct {
  ptrdiff_t extent, from_step, to_step, shift_step;
} dimension;

typedef struct {
  const lw_roll_kernels *kernels;
  const char *from, *shifts;
  char *to;
  int shift_type;
  int ndim;
  dimension *dims;  // across the lines, in the output's order
  int batched;      // the one along which a batch's lines lie
  // Its item includes the contiguous dimensions that share a shift.
  lw_batch batch;
} job;

// Where the first of some lines is, and how many there are.
typedef struct {
  const char *from, *shifts;
  char *to;
  ptrdiff_t count;
} group;

// ---- Shifts ----

// From 0 to n - 1.
static inline ptrdiff_t reduced(int64_t shift, ptrdiff_t n) {
  if (__builtin_expect((uint64_t)shift + n >= 2 * (uint64_t)n, 0)) shift %= n;
  return shift + (shift >> 63 & n);
}

static void read_shifts(const job *j, const group *lines, ptrdiff_t *shifts) {
  const ptrdiff_t n = j->batch.along.count, step = j->dims[j->batched].shift_step,
                  count = lines->count;
  const char *given = lines->shifts;
#define READ(name, type, value)                                     \
  case name:                                                        \
    _Pragma("GCC unroll 4") for (ptrdiff_t i = 0; i < count; i++) { \
      type shift;                                                   \
      memcpy(&shift, given + i * step, sizeof shift);               \
      shifts[i] = reduced(value, n);                                \
    }                                                               \
    break;
  switch (j->shift_type) {
    READ(LW_U8, uint8_t, shift)
    READ(LW_I8, int8_t, shift)
    READ(LW_U16, uint16_t, shift)
    READ(LW_I16, int16_t, shift)
    READ(LW_U32, uint32_t, shift)
    READ(LW_I32, int32_t, shift)
    READ(LW_U64, uint64_t, shift > INT64_MAX ? shift % n : shift)
    READ(LW_I64, int64_t, shift)
  }
#undef READ
}

// ---- Batches ----

static size_t batch_count(const job *j) {
  size_t count = 1;
  for (int i = 0; i < j->ndim; i++)
    count *= parts(j->dims[i].extent, i == j->batched ? j->batch.across.count : 1);
  return count;
}

static group batch_at(const job *j, size_t index) {
  group lines = {j->from, j->shifts, j->to, 0};
  for (int i = 0; i < j->ndim; i++) {
    const dimension *dim = &j->dims[i];
    const ptrdiff_t width = i == j->batched ? j->batch.across.count : 1,
                    count = parts(dim->extent, width);
    const ptrdiff_t place = index % count * width;
    index /= count;
    lines.from += place * dim->from_step;
    lines.to += place * dim->to_step;
    lines.shifts += place * dim->shift_step;
    if (i == j->batched) lines.count = lesser(width, dim->extent - place);
  }
  return lines;
}

// Items of each line in one piece of work.
static ptrdiff_t share_length(const lw_batch *batch) {
  if (batch->holds_input) return batch->along.count;
  return parts(SHARE_BYTES, batch->segment * batch->item * batch->across.count) * batch->segment;
}

static void roll_share(void *context, lw_queue *queue) {
  const job *j = context;
  lw_batch_scratch *scratch = (lw_batch_scratch *)lw_scratch();
  if (!scratch) return;
  const ptrdiff_t n = j->batch.along.count, length = share_length(&j->batch),
                  shares = parts(n, length);
  for (size_t index, end; lw_take(queue, &index, &end);) {
    while (index < end) {
      const ptrdiff_t first = index % shares, count = lesser(shares - first, end - index);
      const group lines = batch_at(j, index / shares);
      read_shifts(j, &lines, scratch->shifts);
      lw_roll_batch(&j->batch, lines.count, lines.from, lines.to, first * length,
                    lesser((first + count) * length, n), scratch);
      index += count;
    }
  }
}

// For lines that are too long to hold.
static void roll_singly_in_place(job *j) {
  lw_roll roll = {
      .kernels = j->kernels, .ndim = 2, .dims = (lw_roll_dim[2]){{j->batch.item, 0, 1, 1}}};
  j->batch.across.count = 1;
  for (size_t index = 0, count = batch_count(j); index < count; index++) {
    const group line = batch_at(j, index);
    roll.from = roll.to = line.to;
    roll.dims[1] =
        (lw_roll_dim){j->batch.along.count, 0, j->batch.along.to_step, j->batch.along.to_step};
    read_shifts(j, &line, &roll.dims[1].shift);
    lw_roll_in_place(&roll);
  }
}

// ---- Planning ----

static bool continues(const dimension *outer, const dimension *inner) {
  return outer->from_step == inner->from_step * inner->extent &&
         outer->to_step == inner->to_step * inner->extent &&
         outer->shift_step == inner->shift_step * inner->extent;
}

// Sorts and merges the dimensions across the lines. There is at least one afterwards.
static void list_dimensions(job *j, const lw_roll *roll, const lw_line_shifts *shifts) {
  dimension *dims = j->dims;
  dims[0] = (dimension){roll->dims[0].extent, 1, 1, 0};
  int count = 1;
  for (int i = 1; i < roll->ndim; i++) {
    const lw_roll_dim *given = &roll->dims[i];
    dimension dim = {given->extent, given->from_step, given->to_step, shifts->steps[i]};
    if (i == shifts->along || dim.extent == 1) continue;
    if (dim.to_step < 0) {
      j->from += (dim.extent - 1) * dim.from_step;
      j->to += (dim.extent - 1) * dim.to_step;
      j->shifts += (dim.extent - 1) * dim.shift_step;
      dim = (dimension){dim.extent, -dim.from_step, -dim.to_step, -dim.shift_step};
    }
    int place = count++;
    for (; place > 1 && dim.to_step < dims[place - 1].to_step; place--)
      dims[place] = dims[place - 1];
    dims[place] = dim;
  }
  int last = 0;
  for (int i = 1; i < count; i++) {
    if (continues(&dims[i], &dims[last])) {
      dims[last].extent *= dims[i].extent;
    } else {
      dims[++last] = dims[i];
    }
  }
  j->batch.item = dims[0].extent;
  memmove(dims, dims + 1, last * sizeof(dimension));
  if (last == 0) dims[last++] = (dimension){1, 0, 0, 0};
  j->ndim = last;
}

// The innermost dimension, unless it would make tiny batches.
static int choose_batched(const job *j, ptrdiff_t length) {
  int chosen = 0;
  for (int i = 1; i < j->ndim; i++) {
    const ptrdiff_t extent = j->dims[chosen].extent;
    if (extent * length < SMALLEST_BATCH && j->dims[i].extent > extent) chosen = i;
  }
  return chosen;
}

bool lw_roll_each(const lw_roll *roll, const lw_line_shifts *shifts, size_t work) {
  if (!lw_scratch()) return false;
  dimension dims[lw_roll_room(roll)];
  job j = {.kernels = roll->kernels,
           .from = roll->from,
           .to = roll->to,
           .shifts = shifts->data,
           .shift_type = shifts->type,
           .dims = dims};
  list_dimensions(&j, roll, shifts);
  j.batched = choose_batched(&j, roll->dims[shifts->along].extent);
  const lw_roll_dim *line = &roll->dims[shifts->along];
  const dimension *across = &dims[j.batched];
  j.batch.movers = roll->kernels->movers;
  j.batch.along = (lw_items){line->extent, line->from_step, line->to_step};
  j.batch.across = (lw_items){across->extent, across->from_step, across->to_step};
  lw_plan_batch(&j.batch, roll->from == roll->to);
  if (j.batch.across.count == 0) {
    roll_singly_in_place(&j);
  } else {
    const size_t shares = parts(line->extent, share_length(&j.batch));
    lw_parallel(roll_share, &j, batch_count(&j) * shares, work);
  }
  return true;
}
