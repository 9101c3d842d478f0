// Lines are rolled in batches of neighbours. Those that are not contiguous pass through the scratch
// memory, so a batch of columns is transposed into rows, rolled, and transposed back.
#include "roll_each.h"

#include <stdlib.h>

#include "pool.h"
#include "roll_items.h"
#include "scratch.h"

enum {
  CACHE_LINE = 64,
  // Up to here, a line is two copies of a fixed size, and no branch depends on its shift.
  SHORT_LINE = 256,
  MOST_LINES = 1024,
  BATCH_BYTES = 12 << 10,
  // Columns are read this many bytes abreast, if there is room.
  STRIP_BYTES = 256,
  // A longer line is written in segments, which threads can share unless the line is held.
  DIRECT_SEGMENT = 64 << 10,
  // Fewer elements than this are not worth setting up a batch.
  SMALLEST_BATCH = 256,
  SHORTEST_ROW = 8,

  // The scratch memory has the shifts, then the rolled segments, then the held lines.
  ROLLED_AT = MOST_LINES * sizeof(ptrdiff_t),
  ROLLED_BYTES = 96 << 10,
  HELD_AT = ROLLED_AT + ROLLED_BYTES,
  HELD_BYTES = LW_SCRATCH_BYTES - HELD_AT,
};

typedef struct {
  ptrdiff_t extent, from_step, to_step, shift_step;
} dimension;

typedef struct {
  const lw_roll_kernels *kernels;
  const char *from, *shifts;
  char *to;
  int shift_type;
  ptrdiff_t item;  // in bytes, with the contiguous dimensions that share a shift
  dimension line;
  int ndim;
  dimension dims[LW_ROLL_DIMS];  // across the lines, in the output's order

  int batched;        // the dimension along which a batch's lines lie
  ptrdiff_t width;    // lines in a batch
  ptrdiff_t segment;  // items of each line that are written at a time
  bool holds_input;   // whole lines are first copied to the scratch memory
  bool stages_output;
} job;

// Where the first of some lines is, and how many there are.
typedef struct {
  const char *from, *shifts;
  char *to;
  ptrdiff_t count;
} batch;

static ptrdiff_t lesser(ptrdiff_t a, ptrdiff_t b) { return a < b ? a : b; }
static ptrdiff_t greater(ptrdiff_t a, ptrdiff_t b) { return a > b ? a : b; }
static ptrdiff_t parts(ptrdiff_t whole, ptrdiff_t part) { return (whole - 1) / part + 1; }
static ptrdiff_t line_bytes(const job *j) { return j->line.extent * j->item; }

// ---- Shifts ----

// From 0 to n - 1.
static inline ptrdiff_t reduced(int64_t shift, ptrdiff_t n) {
  if ((uint64_t)shift + n >= 2 * (uint64_t)n) shift %= n;
  return shift + (shift >> 63 & n);
}

static void read_shifts(const job *j, const batch *lines, ptrdiff_t *shifts) {
  const ptrdiff_t n = j->line.extent, step = j->dims[j->batched].shift_step, count = lines->count;
  const char *given = lines->shifts;
#define READ(name, type, value)                       \
  case name:                                          \
    for (ptrdiff_t i = 0; i < count; i++) {           \
      type shift;                                     \
      memcpy(&shift, given + i * step, sizeof shift); \
      shifts[i] = reduced(value, n);                  \
    }                                                 \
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

// ---- Copying ----

static void copy_plane(const job *j, lw_items rows, lw_items columns, const char *from, char *to) {
  if (8 % j->item != 0) {
    for (ptrdiff_t i = 0; i < rows.count; i++) {
      lw_copy_items(columns, from + i * rows.from_step, to + i * rows.to_step, j->item);
    }
    return;
  }
  lw_args args;
  args.input[0] = from;
  args.output[0] = to;
  args.constant[LW_ROWS].i64 = rows.count;
  args.constant[LW_FROM_ROW_STEP].i64 = rows.from_step;
  args.constant[LW_TO_ROW_STEP].i64 = rows.to_step;
  args.constant[LW_FROM_STEP].i64 = columns.from_step;
  args.constant[LW_TO_STEP].i64 = columns.to_step;
  j->kernels->movers->copy[__builtin_ctz(j->item)](columns.count, &args);
}

// Goes along the target's inner axis, unless that is too short.
static void copy_lines(const job *j, lw_items across, lw_items along, const char *from, char *to) {
  if (along.from_step == j->item && along.to_step == j->item && along.count * j->item > 8) {
    lw_copy_items(across, from, to, along.count * j->item);
    return;
  }
  const bool is_across = across.count > 1 && labs(across.to_step) < labs(along.to_step);
  const lw_items inner = is_across ? across : along, outer = is_across ? along : across;
  const bool is_pixels = inner.count <= 4 && outer.to_step == inner.count * j->item;
  if (inner.count >= lesser(SHORTEST_ROW, outer.count) || (is_pixels && 8 % j->item == 0)) {
    copy_plane(j, outer, inner, from, to);
  } else {
    copy_plane(j, inner, outer, from, to);
  }
}

// Both copies run on into the lines that follow, which are then written over.
static inline __attribute__((always_inline)) ptrdiff_t roll_overrunning(const job *j,
                                                                        ptrdiff_t count,
                                                                        const ptrdiff_t *shifts,
                                                                        const char *from, char *to,
                                                                        ptrdiff_t piece) {
  const ptrdiff_t item = j->item, bytes = line_bytes(j), safe = count - parts(piece, bytes);
  ptrdiff_t i = 0;
  for (; i < safe; i++, from += bytes, to += bytes) {
    const ptrdiff_t shift = shifts[i] * item;
    memcpy(to, from + bytes - shift, piece);
    memcpy(to + shift, from, piece);
  }
  return i;
}

// For short lines that lie end to end in both arrays. Returns how many it rolled: all but a few.
static ptrdiff_t roll_short_lines(const job *j, ptrdiff_t count, const ptrdiff_t *shifts,
                                  const char *from, char *to) {
  const ptrdiff_t bytes = line_bytes(j);
  if (bytes <= 8) return roll_overrunning(j, count, shifts, from, to, 8);
  if (bytes <= 16) return roll_overrunning(j, count, shifts, from, to, 16);
  if (bytes <= 32) return roll_overrunning(j, count, shifts, from, to, 32);
  if (bytes <= 64) return roll_overrunning(j, count, shifts, from, to, 64);
  if (bytes <= 128) return roll_overrunning(j, count, shifts, from, to, 128);
  return roll_overrunning(j, count, shifts, from, to, SHORT_LINE);
}

static inline void copy_run(const job *j, lw_items run, const char *from, char *to) {
  if (run.count == 0) return;
  if (run.from_step == j->item && run.to_step == j->item) {
    memcpy(to, from, run.count * j->item);
  } else {
    copy_plane(j, (lw_items){1, 0, 0}, run, from, to);
  }
}

// Writes the rolled lines' items from index `first` on. `to` is where that one goes.
static void roll_segment(const job *j, lw_items across, lw_items along, ptrdiff_t first,
                         const ptrdiff_t *shifts, const char *from, char *to) {
  const ptrdiff_t n = j->line.extent;
  ptrdiff_t i = 0;
  if (line_bytes(j) <= SHORT_LINE) i = roll_short_lines(j, across.count, shifts, from, to);
  for (; i < across.count; i++) {
    const char *line = from + i * across.from_step;
    char *target = to + i * across.to_step;
    const ptrdiff_t start = first - shifts[i] + (first < shifts[i] ? n : 0);
    lw_items run = {lesser(along.count, n - start), along.from_step, along.to_step};
    copy_run(j, run, line + start * along.from_step, target);
    target += run.count * along.to_step;
    run.count = along.count - run.count;
    copy_run(j, run, line, target);
  }
}

// ---- Batches ----

// Between rows in the scratch memory. Long ones must not all fall in one set of the cache.
static ptrdiff_t pitch(const job *j, ptrdiff_t items) {
  const ptrdiff_t bytes = items * j->item;
  return line_bytes(j) <= SHORT_LINE ? bytes : (parts(bytes, CACHE_LINE) | 1) * CACHE_LINE;
}

static size_t batch_count(const job *j) {
  size_t count = 1;
  for (int i = 0; i < j->ndim; i++)
    count *= parts(j->dims[i].extent, i == j->batched ? j->width : 1);
  return count;
}

static batch batch_at(const job *j, size_t index) {
  batch lines = {j->from, j->shifts, j->to, 0};
  for (int i = 0; i < j->ndim; i++) {
    const dimension *dim = &j->dims[i];
    const ptrdiff_t width = i == j->batched ? j->width : 1, count = parts(dim->extent, width);
    const ptrdiff_t place = index % count * width;
    index /= count;
    lines.from += place * dim->from_step;
    lines.to += place * dim->to_step;
    lines.shifts += place * dim->shift_step;
    if (i == j->batched) lines.count = lesser(width, dim->extent - place);
  }
  return lines;
}

// Writes the items from `begin` to `end` of each line.
static void roll_batch(const job *j, batch lines, ptrdiff_t begin, ptrdiff_t end, char *scratch) {
  ptrdiff_t *shifts = (ptrdiff_t *)scratch;
  read_shifts(j, &lines, shifts);
  ptrdiff_t line_step = j->dims[j->batched].from_step, step = j->line.from_step;
  if (j->holds_input) {
    const ptrdiff_t held_step = pitch(j, j->line.extent);
    copy_lines(j, (lw_items){lines.count, line_step, held_step},
               (lw_items){j->line.extent, step, j->item}, lines.from, scratch + HELD_AT);
    lines.from = scratch + HELD_AT;
    line_step = held_step;
    step = j->item;
  }
  const ptrdiff_t to_line_step = j->dims[j->batched].to_step, to_step = j->line.to_step;
  for (ptrdiff_t first = begin; first < end; first += j->segment) {
    const ptrdiff_t count = lesser(j->segment, end - first);
    char *to = lines.to + first * to_step;
    if (j->stages_output) {
      const ptrdiff_t rolled_step = pitch(j, j->segment);
      roll_segment(j, (lw_items){lines.count, line_step, rolled_step},
                   (lw_items){count, step, j->item}, first, shifts, lines.from,
                   scratch + ROLLED_AT);
      copy_lines(j, (lw_items){lines.count, rolled_step, to_line_step},
                 (lw_items){count, j->item, to_step}, scratch + ROLLED_AT, to);
    } else {
      roll_segment(j, (lw_items){lines.count, line_step, to_line_step},
                   (lw_items){count, step, to_step}, first, shifts, lines.from, to);
    }
  }
}

// Items of each line in one piece of work.
static ptrdiff_t share_length(const job *j) {
  if (j->holds_input) return j->line.extent;
  return parts(DIRECT_SEGMENT, j->segment * j->item * j->width) * j->segment;
}

static void roll_share(void *context, lw_queue *queue) {
  const job *j = context;
  char *scratch = lw_scratch();
  if (!scratch) return;
  const ptrdiff_t n = j->line.extent, length = share_length(j), shares = parts(n, length);
  for (size_t index, end; lw_take(queue, &index, &end);) {
    while (index < end) {
      const ptrdiff_t first = index % shares, count = lesser(shares - first, end - index);
      roll_batch(j, batch_at(j, index / shares), first * length,
                 lesser((first + count) * length, n), scratch);
      index += count;
    }
  }
}

// For lines that are too long to hold.
static __attribute__((noinline)) void roll_singly_in_place(job *j) {
  lw_roll roll = {.kernels = j->kernels, .ndim = 2, .dims = {{j->item, 0, 1, 1}}};
  j->width = 1;
  for (size_t index = 0, count = batch_count(j); index < count; index++) {
    const batch line = batch_at(j, index);
    roll.from = roll.to = line.to;
    roll.dims[1] = (lw_roll_dim){j->line.extent, 0, j->line.to_step, j->line.to_step};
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
    if (i == shifts->along) j->line = dim;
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
  j->item = dims[0].extent;
  memmove(dims, dims + 1, last * sizeof(dimension));
  if (last == 0) dims[last++] = (dimension){1, 0, 0, 0};
  j->ndim = last;
  if (j->line.extent == 1) j->line.from_step = j->line.to_step = j->item;
}

// Whether an array with these steps has to pass through the scratch memory.
static bool needs_buffer(const job *j, ptrdiff_t step, ptrdiff_t line_step) {
  if (line_bytes(j) <= SHORT_LINE) return step != j->item || line_step != line_bytes(j);
  return j->item < CACHE_LINE && labs(line_step) < labs(step) && j->dims[j->batched].extent > 1;
}

static void choose_batches(job *j) {
  const ptrdiff_t n = j->line.extent, bytes = line_bytes(j);
  j->batched = 0;
  for (int i = 1; i < j->ndim; i++) {
    const ptrdiff_t extent = j->dims[j->batched].extent;
    if (extent * n < SMALLEST_BATCH && j->dims[i].extent > extent) j->batched = i;
  }
  const dimension *across = &j->dims[j->batched];
  const bool in_place = j->from == j->to;
  j->holds_input = in_place || needs_buffer(j, j->line.from_step, across->from_step);
  j->stages_output = needs_buffer(j, j->line.to_step, across->to_step);

  const bool has_columns =
      j->stages_output || needs_buffer(j, j->line.from_step, across->from_step);
  const ptrdiff_t abreast = has_columns ? parts(STRIP_BYTES, j->item) : 1;
  const ptrdiff_t least = lesser(parts(CACHE_LINE / 4, j->item), across->extent);
  ptrdiff_t width = lesser(greater(BATCH_BYTES / bytes, abreast), MOST_LINES);
  const ptrdiff_t room = HELD_BYTES / pitch(j, n);
  if (j->holds_input && (in_place || room >= least)) {
    width = lesser(width, room);
  } else if (j->holds_input) {
    // The lines are read an item at a time, and few enough of them stay in some cache.
    j->holds_input = false;
    width = parts(CACHE_LINE, j->item);
  }
  // A power of two fills the squares of a transposition.
  if (has_columns && width > 0) width = (ptrdiff_t)1 << (31 - __builtin_clz(width));
  j->width = lesser(width, across->extent);

  const bool is_whole = bytes <= SHORT_LINE || (j->holds_input && !j->stages_output);
  j->segment = is_whole ? n : parts(j->stages_output ? SHORT_LINE : DIRECT_SEGMENT, j->item);
  if (has_columns && !j->holds_input && !is_whole)
    j->segment = parts(BATCH_BYTES / j->width, j->item);
}

bool lw_roll_each(const lw_roll *roll, const lw_line_shifts *shifts, size_t work) {
  if (!lw_scratch()) return false;
  job j;
  j.kernels = roll->kernels;
  j.from = roll->from;
  j.to = roll->to;
  j.shifts = shifts->data;
  j.shift_type = shifts->type;
  list_dimensions(&j, roll, shifts);
  choose_batches(&j);
  if (j.width == 0) {
    roll_singly_in_place(&j);
  } else {
    lw_parallel(roll_share, &j, batch_count(&j) * parts(j.line.extent, share_length(&j)), work);
  }
  return true;
}
