// Rolling an array in place. Its inner dimensions make blocks that fit the scratch memory, and its
// outer ones move those blocks round in cycles. Following each cycle, and rolling each block as it
// moves, takes one pass. Where the blocks would be too small, a few such rolls of views do the job.
#include <string.h>

#include "pool.h"
#include "roll.h"
#include "scratch.h"

enum {
  SMALLEST_BLOCK = 2 << 10,
  USUAL_BLOCK = 16 << 10,
  // Held at the end of the scratch memory, clear of the two tiles that lw_roll_copy may need.
  LARGEST_BLOCK = LW_HELD_BYTES,
  // Fewer cycles than this are cut into stretches, so that threads can share them.
  FEWEST_ITEMS = 16,
  SHORTEST_STRETCH = 16,
};

static ptrdiff_t gcd(ptrdiff_t a, ptrdiff_t b) { return b == 0 ? a : gcd(b, a % b); }

#if PTRDIFF_MAX > INT32_MAX
typedef unsigned __int128 double_size;
#else
typedef uint64_t double_size;
#endif

// Where `count` shifts take index 0.
static ptrdiff_t shifted(const lw_roll_dim *dim, ptrdiff_t count) {
  return dim->shift ? (ptrdiff_t)((double_size)count * dim->shift % dim->extent) : 0;
}

// ---- Cycles of blocks ----

// A block is the dimensions before `cut` and a strip of up to `width` indices of that one.
typedef struct {
  const lw_roll *roll;
  int cut;
  ptrdiff_t width;
  // Every cycle has exactly one block with all its indices below these.
  ptrdiff_t *starts;
  ptrdiff_t length;  // of every cycle
  ptrdiff_t stretches;
} cycles;

static ptrdiff_t strips(const cycles *c) { return (c->starts[c->cut] - 1) / c->width + 1; }

static char *block_at(const cycles *c, const ptrdiff_t *start, ptrdiff_t place) {
  char *at = c->roll->to;
  for (int i = c->cut; i < c->roll->ndim; i++) {
    const lw_roll_dim *dim = &c->roll->dims[i];
    const ptrdiff_t index = start[i] + shifted(dim, place);
    at += (index < dim->extent ? index : index - dim->extent) * dim->to_step;
  }
  return at;
}

// Moves most of the row just once.
static void slide_row(char *row, size_t bytes, size_t shift, char *held) {
  const size_t kept = bytes - shift;
  if (shift <= kept) {
    memcpy(held, row + kept, shift);
    memmove(row + shift, row, kept);
    memcpy(row, held, shift);
  } else {
    memcpy(held, row, kept);
    memmove(row, row + kept, shift);
    memcpy(row + shift, held, kept);
  }
}

static void move(lw_roll *block, const char *from, char *to) {
  if (block->ndim == 1 || (block->ndim == 2 && block->dims[1].extent == 1)) {  // a single row
    lw_args args;
    args.input[0] = from;
    args.output[0] = to;
    args.constant[0].u64 = block->dims[0].extent;
    args.constant[1].u64 = block->dims[0].shift;
    block->kernels->roll(block->dims[0].extent, &args);
    return;
  }
  block->from = from;
  block->to = to;
  lw_roll_copy(block, 0);
}

// Takes `count` blocks of a cycle, `stride` places apart, and moves each to where the next is and
// the last to where the first is.
static void turn(const cycles *c, size_t cycle, ptrdiff_t first, ptrdiff_t count, ptrdiff_t stride,
                 bool rolls_blocks) {
  ptrdiff_t start[c->roll->ndim];
  start[c->cut] = cycle % strips(c) * c->width;
  cycle /= strips(c);
  for (int i = c->cut + 1; i < c->roll->ndim; cycle /= c->starts[i++]) {
    start[i] = cycle % c->starts[i];
  }

  const int ndim = c->cut + 1;
  lw_roll_dim along_dims[ndim], save_dims[ndim], restore_dims[ndim];
  lw_roll along = lw_roll_part(c->roll, ndim, along_dims);
  const ptrdiff_t left = c->starts[c->cut] - start[c->cut];
  along.dims[c->cut].extent = left < c->width ? left : c->width;
  for (int i = rolls_blocks ? c->cut : 0; i <= c->cut; i++) along.dims[i].shift = 0;

  char *held = lw_scratch() + LW_SCRATCH_BYTES - LARGEST_BLOCK;
  char *vacant = block_at(c, start, first + (count - 1) * stride);
  if (count == 1 && c->cut == 1 && along.dims[0].extent >= SMALLEST_BLOCK) {
    for (ptrdiff_t i = 0; i < along.dims[1].extent; i++, vacant += along.dims[1].to_step) {
      slide_row(vacant, along.dims[0].extent, along.dims[0].shift, held);
    }
    return;
  }

  lw_roll save = lw_roll_part(&along, ndim, save_dims);
  lw_roll restore = lw_roll_part(&along, ndim, restore_dims);
  for (ptrdiff_t i = 0, step = 1; i <= c->cut; step *= along.dims[i++].extent) {
    save.dims[i].to_step = restore.dims[i].from_step = step;
    save.dims[i].shift = 0;
  }
  move(&save, vacant, held);
  for (ptrdiff_t k = count - 2; k >= 0; k--) {
    char *before = block_at(c, start, first + k * stride);
    move(&along, before, vacant);
    vacant = before;
  }
  move(&restore, held, vacant);
}

static void turn_stretches(void *context, lw_queue *queue) {
  const cycles *c = context;
  const ptrdiff_t usual = c->length / c->stretches;
  if (!lw_scratch()) return;
  for (size_t item, end; lw_take(queue, &item, &end);) {
    for (; item < end; item++) {
      const ptrdiff_t stretch = item % c->stretches, first = stretch * usual;
      const ptrdiff_t count = stretch + 1 < c->stretches ? usual : c->length - first;
      turn(c, item / c->stretches, first, count, 1, true);
    }
  }
}

static void follow_cycles(const lw_roll *roll, int cut, ptrdiff_t width) {
  ptrdiff_t starts[roll->ndim];
  cycles c = {.roll = roll, .cut = cut, .width = width, .starts = starts, .length = 1};
  size_t count = 1, work = 2;
  for (int i = 0; i < roll->ndim; i++) {
    const lw_roll_dim *dim = &roll->dims[i];
    work *= dim->extent;
    if (i < cut) continue;
    c.starts[i] = gcd(dim->extent, shifted(dim, c.length));
    c.length *= dim->extent / c.starts[i];
    count *= i == cut ? strips(&c) : c.starts[i];
  }
  c.stretches = 1;
  while (count * c.stretches < FEWEST_ITEMS && c.length >= 2 * c.stretches * SHORTEST_STRETCH) {
    c.stretches *= 2;
  }
  lw_parallel(turn_stretches, &c, count * c.stretches, work);
  // Each stretch now starts with the block that belongs at the start of the next.
  for (size_t cycle = 0; c.stretches > 1 && cycle < count; cycle++) {
    turn(&c, cycle, 0, c.stretches, c.length / c.stretches, false);
  }
}

// ---- A long dimension whose cycles are too fine to follow ----

static void roll_in_place(const lw_roll *given);

typedef struct {
  ptrdiff_t extent, shift;
} side;

// Rolls a matrix that lies along dimension `cut`, from index `first`, with its rows `pitch` apart.
static void roll_matrix(const lw_roll *roll, int cut, ptrdiff_t first, ptrdiff_t pitch, side rows,
                        side columns) {
  if (columns.extent == 0) return;
  const ptrdiff_t step = roll->dims[cut].to_step;
  lw_roll_dim dims[roll->ndim + 1];
  lw_roll view = lw_roll_part(roll, roll->ndim, dims);
  view.from = view.to += first * step;
  view.dims[cut] = (lw_roll_dim){columns.extent, columns.shift, step, step};
  view.dims[view.ndim++] = (lw_roll_dim){rows.extent, rows.shift, pitch * step, pitch * step};
  roll_in_place(&view);
}

// No other dimension has a shift. `block` is the bytes in those before this one. Leaves in `roll`
// what is still to do.
static void roll_long_dim(lw_roll *roll, int cut, ptrdiff_t block) {
  lw_roll_dim *dim = &roll->dims[cut];
  const ptrdiff_t n = dim->extent;
  if (dim->shift > n / 2) {  // the shorter way round, seen from the other end
    roll->to += (n - 1) * dim->to_step;
    *dim = (lw_roll_dim){n, n - dim->shift, -dim->to_step, -dim->to_step};
  }
  const ptrdiff_t shift = dim->shift;
  if (shift * block <= LARGEST_BLOCK / 16) {
    // Roll it piece by piece, then pass what wrapped in each piece on to the next.
    const ptrdiff_t piece = LARGEST_BLOCK / 2 / block, pieces = n / piece,
                    last = (pieces - 1) * piece;
    roll_matrix(roll, cut, 0, piece, (side){pieces - 1, 0}, (side){piece, shift});
    roll_matrix(roll, cut, last, 0, (side){1, 0}, (side){n - last, shift});
    roll_matrix(roll, cut, 0, piece, (side){pieces, 1}, (side){shift, 0});
    dim->shift = 0;
  } else {
    // In rows of `shift`, everything moves down one. The last row is short, so the first comes out
    // rolled: the same task again, smaller as in Euclid's algorithm.
    const ptrdiff_t rows = n / shift, rest = n % shift;
    roll_matrix(roll, cut, 0, shift, (side){rows + 1, 1}, (side){rest, 0});
    roll_matrix(roll, cut, rest, shift, (side){rows, 1}, (side){shift - rest, 0});
    dim->extent = shift;
    dim->shift = (shift - rest) % shift;
  }
}

static bool joins_block(const lw_roll_dim *dim, ptrdiff_t block) {
  const bool is_needed = dim->shift != 0 && block < SMALLEST_BLOCK;
  return block * dim->extent <= (is_needed ? LARGEST_BLOCK : USUAL_BLOCK);
}

// Takes a simplified roll with room for one more dimension. True if it leaves a smaller one to do.
static bool roll_partly(lw_roll *roll) {
  if (!lw_roll_moves(roll)) return false;
  lw_roll_dim *dims = roll->dims;
  int cut = 0;
  ptrdiff_t block = 1;
  while (cut < roll->ndim && joins_block(&dims[cut], block)) block *= dims[cut++].extent;
  if (cut == roll->ndim) dims[roll->ndim++] = (lw_roll_dim){1, 0, 0, 0};

  const ptrdiff_t shift = dims[cut].shift;
  if (shift == 0 || block * gcd(dims[cut].extent, shift) >= SMALLEST_BLOCK) {
    follow_cycles(roll, cut, (USUAL_BLOCK - 1) / block + 1);
    return false;
  }
  dims[cut].shift = 0;
  roll_in_place(roll);
  for (int i = 0; i < roll->ndim; i++) dims[i].shift = i == cut ? shift : 0;
  roll_long_dim(roll, cut, block);
  return true;
}

static void roll_in_place(const lw_roll *given) {
  lw_roll_dim dims[lw_roll_room(given)];
  lw_roll roll = lw_roll_simplified(given, dims);
  while (roll_partly(&roll)) {
    lw_roll_dim left_dims[roll.ndim];
    const lw_roll left = lw_roll_part(&roll, roll.ndim, left_dims);
    roll = lw_roll_simplified(&left, dims);
  }
}

// Rolls dimension `index`, then those after it: by one more in the part that has wrapped. `view`
// has no shifts, before or after.
static void roll_digits(lw_roll *view, const lw_roll *digits, int index, bool carry, char *at) {
  if (index == view->ndim) return;
  lw_roll_dim *dim = &view->dims[index];
  const ptrdiff_t extent = dim->extent, shift = digits->dims[index].shift + carry;
  view->from = view->to = at;
  dim->shift = shift % extent;
  roll_in_place(view);
  dim->shift = 0;
  if ((dim->extent = shift) > 0) roll_digits(view, digits, index + 1, true, at);
  if ((dim->extent = extent - shift) > 0) {
    roll_digits(view, digits, index + 1, false, at + shift * dim->to_step);
  }
  dim->extent = extent;
}

bool lw_roll_in_place(const lw_roll *given) {
  if (!lw_scratch()) return false;
  if (!given->carries) {
    roll_in_place(given);
    return true;
  }
  lw_roll_dim digit_dims[lw_roll_room(given)];
  const lw_roll digits = lw_roll_simplified(given, digit_dims);
  lw_roll_dim view_dims[digits.ndim];
  lw_roll view = lw_roll_part(&digits, digits.ndim, view_dims);
  view.carries = false;
  for (int i = 0; i < view.ndim; i++) view.dims[i].shift = 0;
  roll_digits(&view, &digits, 0, false, view.to);
  return true;
}
