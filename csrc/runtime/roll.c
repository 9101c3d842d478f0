// Rolling from one array to another. Contiguous runs go to the roll kernel; an array that has none
// worth a call is cut where it wraps, and the executor copies the boxes.
#include "roll.h"

#include <stdatomic.h>
#include <string.h>

#include "cpu.h"
#include "pool.h"
#include "roll_items.h"
#include "scratch.h"

enum {
  CACHE_LINE = 64,
  SHORTEST_RUN = 64,
  // A block this small is not worth two kernel calls. Many at a time get a pass in the cache.
  SMALL_BLOCK = 2 << 10,
  // A longer row is two plain copies, which threads can share.
  LONGEST_ROW = 4 << 10,
  // A copy this long needs no help with prefetching, nor with the lines at its ends.
  LONG_COPY = 64 << 10,
  TILE_BYTES = 8 << 10,
  // Past the cache, loads and stores overlap only if they take short turns.
  PREFETCHED_TILE_BYTES = 1 << 10,
  PREFETCH_DISTANCE = 4 << 10,
};

static bool has_steps(const lw_roll_dim *dim, ptrdiff_t from_step, ptrdiff_t to_step) {
  return dim->from_step == from_step && dim->to_step == to_step;
}

lw_roll lw_roll_simplified(const lw_roll *given, lw_roll_dim *dims) {
  lw_roll simple = *given;
  simple.dims = dims;
  dims[0] = (lw_roll_dim){1, 0, 1, 1};
  int count = 1;
  for (int i = 0; i < given->ndim; i++) {
    lw_roll_dim dim = given->dims[i];
    if (dim.extent == 1) continue;
    if (dim.to_step < 0 && !given->carries) {
      simple.from += (dim.extent - 1) * dim.from_step;
      simple.to += (dim.extent - 1) * dim.to_step;
      dim = (lw_roll_dim){dim.extent, dim.shift ? dim.extent - dim.shift : 0, -dim.from_step,
                          -dim.to_step};
    }
    int place = count++;
    for (; place > 1 && !given->carries && dim.to_step < dims[place - 1].to_step; place--) {
      dims[place] = dims[place - 1];
    }
    dims[place] = dim;
  }
  lw_roll_dim *last = dims;
  for (const lw_roll_dim *dim = dims + 1; dim < dims + count; dim++) {
    if ((last->shift == 0 || given->carries) &&
        has_steps(dim, last->from_step * last->extent, last->to_step * last->extent)) {
      last->shift += dim->shift * last->extent;
      last->extent *= dim->extent;
    } else {
      *++last = *dim;
    }
  }
  simple.ndim = (int)(last - dims) + 1;
  simple.carries = given->carries && simple.ndim > 1;
  return simple;
}

// ---- Contiguous runs ----

typedef struct {
  const lw_roll *roll;
  int dense;   // this many dimensions are contiguous in both arrays
  int passes;  // and this many are rolled by the kernel
  bool streams;
  ptrdiff_t ahead;  // how far to prefetch the input, or 0
  // In the dimensions before each. A unit is what the kernel's dimensions span, or else a byte.
  ptrdiff_t *bytes, *units;

  // Each thread has its own copy from here on.
  char *scratch;
  // Streamed output waits in the scratch memory until it fills whole cache lines: one ordinary
  // store to a line that is not in the cache would hold up all the others.
  char *destination;
  size_t waiting;
} walk;

static char *outlet(const walk *w) { return w->scratch + 2 * TILE_BYTES; }

static void stream(const walk *w, const char *from, char *to, size_t bytes) {
  lw_args args;
  args.input[0] = from;
  args.output[0] = to;
  w->roll->kernels->movers->stream(bytes, &args);
}

// Streams all that is waiting but its last `kept` bytes, which are less than a line.
static void drain(walk *w, size_t kept) {
  const size_t bytes = w->waiting - kept;
  stream(w, outlet(w), w->destination, bytes);
  memmove(outlet(w), outlet(w) + bytes, CACHE_LINE);
  w->destination += bytes;
  w->waiting = kept;
}

static inline void roll_rows(const walk *w, int dim, const char *from, char *to, size_t bytes) {
  lw_args args;
  args.input[0] = from;
  args.output[0] = to;
  args.constant[0].u64 = w->bytes[dim + 1];
  args.constant[1].u64 = w->passes ? w->bytes[dim] * w->roll->dims[dim].shift : 0;
  w->roll->kernels->roll(bytes, &args);
}

// Rolls along different dimensions commute, so each can be a pass of its own.
static void move_tile(const walk *w, const char *from, char *to, size_t bytes) {
  int dim = 0;
  for (; dim + 1 < w->passes; dim++) {
    char *between = w->scratch + dim % 2 * TILE_BYTES;
    roll_rows(w, dim, from, between, bytes);
    from = between;
  }
  roll_rows(w, dim, from, to, bytes);
}

static void stream_tile(walk *w, const char *from, char *to, size_t bytes) {
  if (w->waiting > 0 && to != w->destination + w->waiting) drain(w, 0);
  w->destination = to - w->waiting;
  move_tile(w, from, outlet(w) + w->waiting, bytes);
  w->waiting += bytes;
  if (w->waiting >= CACHE_LINE) drain(w, (uintptr_t)(to + bytes) % CACHE_LINE);
}

static void move_by_tiles(walk *w, const char *from, char *to, ptrdiff_t bytes) {
  const unsigned unit = w->bytes[w->passes];
  const ptrdiff_t tile = greater((w->ahead ? PREFETCHED_TILE_BYTES : TILE_BYTES) / unit, 1) * unit;
  for (ptrdiff_t done = 0; done < bytes; done += tile) {
    const ptrdiff_t size = lesser(tile, bytes - done);
    for (ptrdiff_t i = 0; w->ahead && i < size; i += CACHE_LINE) {
      __builtin_prefetch(from + done + i + w->ahead);
    }
    if (w->streams) {
      stream_tile(w, from + done, to + done, size);
    } else {
      move_tile(w, from + done, to + done, size);
    }
  }
}

static inline void move_run(walk *w, const char *from, char *to, ptrdiff_t bytes) {
  const bool is_long_copy = w->passes == 0 && bytes >= LONG_COPY;
  if (is_long_copy && w->streams) {
    stream(w, from, to, bytes);
  } else if (!is_long_copy && (w->passes > 1 || w->ahead)) {
    move_by_tiles(w, from, to, bytes);
  } else {
    roll_rows(w, 0, from, to, bytes);
  }
}

// Short, and no single integer: a complex128, or a pixel of three bytes.
static bool has_compound_items(const lw_roll *roll) {
  const lw_roll_dim *item = roll->dims;
  return item->shift == 0 && item->extent < SHORTEST_RUN && 8 % item->extent != 0;
}

// Moves `count` units, which follow each other along `dim`.
static void move_units(walk *w, const lw_roll_dim *dim, const char *from, char *to,
                       ptrdiff_t count) {
  const ptrdiff_t unit = w->bytes[w->passes];
  if (count == 0) return;
  if (w->passes < w->dense) {
    move_run(w, from, to, count * unit);
  } else if (unit >= SHORTEST_RUN) {
    for (ptrdiff_t i = 0; i < count; i++) {
      move_run(w, from + i * dim->from_step, to + i * dim->to_step, unit);
    }
  } else {
    lw_copy_items((lw_items){count, dim->from_step, dim->to_step}, from, to, unit);
  }
}

// Fills the units from `begin` to `end` of the block that dimension `index` spans.
static void move_block(walk *w, int index, const char *from, char *to, ptrdiff_t begin,
                       ptrdiff_t end) {
  const lw_roll_dim dim = w->roll->dims[index];
  if (index == w->passes) {
    const ptrdiff_t wrap = lesser(greater(dim.shift, begin), end);
    move_units(w, &dim, from + (begin - dim.shift + dim.extent) * dim.from_step,
               to + begin * dim.to_step, wrap - begin);
    move_units(w, &dim, from + (wrap - dim.shift) * dim.from_step, to + wrap * dim.to_step,
               end - wrap);
    return;
  }
  const ptrdiff_t size = w->units[index];
  for (ptrdiff_t i = begin ? begin / size : 0; i * size < end; i++) {
    const ptrdiff_t source = i - dim.shift + (i < dim.shift ? dim.extent : 0);
    move_block(w, index - 1, from + source * dim.from_step, to + i * dim.to_step,
               greater(begin - i * size, 0), lesser(end - i * size, size));
  }
}

static void move_share(void *context, lw_queue *queue) {
  walk w = *(const walk *)context;
  if (!(w.scratch = lw_scratch())) return;
  for (size_t begin, end; lw_take(queue, &begin, &end);) {
    move_block(&w, w.roll->ndim - 1, w.roll->from, w.roll->to, begin, end);
  }
  if (w.waiting > 0) drain(&w, 0);
  if (w.streams) atomic_thread_fence(memory_order_seq_cst);
}

static bool suits_runs(const walk *w) {
  const lw_roll *roll = w->roll;
  if (w->dense == roll->ndim || w->bytes[w->dense] >= SHORTEST_RUN) return true;
  return w->dense == 1 && has_compound_items(roll);
}

static void move_runs(walk *w, size_t work) {
  const lw_roll *roll = w->roll;
  const bool outgrows_cache =
      work >= LW_PARALLEL_WORK && work > lw_cache_bytes() && w->bytes[w->dense] >= SMALL_BLOCK;
  w->streams = outgrows_cache && roll->cold_output;
  w->passes = roll->ndim > 1 && w->bytes[1] <= LONGEST_ROW;
  while (w->passes + 1 < w->dense && w->bytes[w->passes + 1] <= SMALL_BLOCK) w->passes++;
  // A rolled row is not read in order, so the prefetches stay a whole one ahead. Plain copies of
  // long rows are faster without them.
  const ptrdiff_t row = w->bytes[1] <= 2 * LONG_COPY ? w->bytes[1] : 0;
  const bool prefetches = w->streams || (outgrows_cache && w->passes > 0);
  w->ahead = prefetches ? greater(row, PREFETCH_DISTANCE) : 0;
  size_t units = 1;
  for (int i = w->passes; i < roll->ndim; units *= roll->dims[i++].extent) w->units[i] = units;
  if (work < LW_PARALLEL_WORK) {
    move_block(w, roll->ndim - 1, roll->from, roll->to, 0, units);
  } else {
    lw_parallel(move_share, w, units, work);
  }
}

// ---- Strided boxes ----

static __attribute__((noinline)) void execute_copy(const lw_roll *box, size_t work) {
  const int log_size = __builtin_ctzll(box->dims[0].extent | 8);
  ptrdiff_t from_steps[box->ndim], to_steps[box->ndim];
  lw_operand operands[] = {
      {.data = (char *)box->from, .strides = from_steps, .size = 1 << log_size},
      {.data = box->to, .strides = to_steps, .size = 1 << log_size}};
  const lw_place arrays[] = {{0, 1 << log_size}, {1, 1 << log_size}};
  const lw_step step = {
      .kernel = box->kernels->copy[log_size], .arrays = arrays, .inputs = 1, .outputs = 1};
  const lw_plan plan = {.steps = &step,
                        .step_count = 1,
                        .inputs = 1,
                        .outputs = 1,
                        .buffers = 2,
                        .buffer_of_operand = (const uint32_t[]){0, 1},
                        .widest = 1 << log_size};
  static const lw_scalar no_constants[LW_MAX_CONSTANTS];
  lw_program program;
  program.plan = &plan;
  program.operands = operands;
  program.constants = no_constants;
  program.movers = box->kernels->movers;
  program.cold_outputs = box->cold_output;
  program.ndim = box->ndim;
  for (int i = 0; i < box->ndim; i++) {
    program.shape[i] = box->dims[i].extent;
    from_steps[i] = box->dims[i].from_step;
    to_steps[i] = box->dims[i].to_step;
  }
  program.shape[0] >>= log_size;
  from_steps[0] = to_steps[0] = 1 << log_size;
  lw_run(&program, work);
}

// Cuts dimension `index` and each after it in two: the part that wraps, and the rest. `work` is
// that of the dimensions before it.
static void copy_boxes(const lw_roll *roll, lw_roll *box, int index, bool carry, size_t work) {
  if (index == roll->ndim) {
    lw_roll_copy(box, work);
    return;
  }
  const lw_roll_dim *dim = &roll->dims[index];
  const ptrdiff_t shift = dim->shift + carry, kept = dim->extent - shift;
  if (shift > 0) {
    box->dims[index] = (lw_roll_dim){shift, 0, dim->from_step, dim->to_step};
    box->from += kept * dim->from_step;
    copy_boxes(roll, box, index + 1, roll->carries, work * shift);
    box->from -= kept * dim->from_step;
  }
  if (kept > 0) {
    box->dims[index] = (lw_roll_dim){kept, 0, dim->from_step, dim->to_step};
    box->to += shift * dim->to_step;
    copy_boxes(roll, box, index + 1, false, work * kept);
    box->to -= shift * dim->to_step;
  }
}

bool lw_roll_copy(const lw_roll *given, size_t work) {
  walk w;
  if (!(w.scratch = lw_scratch())) return false;
  lw_roll_dim dims[lw_roll_room(given)];
  const lw_roll roll = lw_roll_simplified(given, dims);
  ptrdiff_t bytes[roll.ndim + 1], units[roll.ndim];
  w.roll = &roll;
  w.bytes = bytes;
  w.units = units;
  w.waiting = 0;
  w.dense = 0;
  w.bytes[0] = 1;
  for (int i = 0; i < roll.ndim; i++) {
    w.dense += w.dense == i && has_steps(&roll.dims[i], w.bytes[i], w.bytes[i]);
    w.bytes[i + 1] = w.bytes[i] * roll.dims[i].extent;
  }
  if (!roll.carries && suits_runs(&w)) {
    move_runs(&w, work);
  } else if (!roll.carries && !lw_roll_moves(&roll)) {
    execute_copy(&roll, work);
  } else {
    lw_roll_dim box_dims[roll.ndim];
    lw_roll box = lw_roll_part(&roll, roll.ndim, box_dims);
    box.carries = false;
    copy_boxes(&roll, &box, 0, false, work ? 2 : 0);
  }
  return true;
}
