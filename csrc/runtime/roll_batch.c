// A contiguous line is two copies. Columns of narrow items are transposed into such lines and back;
// wider items are picked one by one.
#include "roll_batch.h"

#include <stdlib.h>

#include "scratch.h"

#define INLINE static inline __attribute__((always_inline))

enum {
  CACHE_LINE = 64,
  // Up to here, a line is two copies of a fixed size, and no branch depends on its shift.
  SHORT_LINE = 256,
  LONGEST_SEGMENT = 64 << 10,
  BATCH_BYTES = 12 << 10,
  HELD_BYTES = LW_SCRATCH_BYTES - sizeof(lw_batch_scratch),
  // Columns are taken this many bytes abreast, if there is room.
  STRIP_BYTES = 256,
  // Fewer items than this are too few for a vector to copy.
  FEWEST_ITEMS = 8,
  // So many rows stay in the first-level cache, whatever their step.
  CACHED_ROWS = 8,
  ROWS_AHEAD = 8,
};

static ptrdiff_t line_bytes(const lw_batch *b) { return b->along.count * b->item; }

// ---- Line by line ----

static void copy_plane(const lw_batch *b, lw_items rows, lw_items columns, const char *from,
                       char *to) {
  if (8 % b->item != 0) {
    for (ptrdiff_t i = 0; i < rows.count; i++) {
      lw_copy_items(columns, from + i * rows.from_step, to + i * rows.to_step, b->item);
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
  b->movers->copy[__builtin_ctz(b->item)](columns.count, &args);
}

// Goes along the target's inner axis, unless that is too short.
static void copy_lines(const lw_batch *b, lw_items across, lw_items along, const char *from,
                       char *to) {
  if (along.from_step == b->item && along.to_step == b->item && along.count * b->item > 8) {
    lw_copy_items(across, from, to, along.count * b->item);
    return;
  }
  const bool is_across = across.count > 1 && llabs(across.to_step) < llabs(along.to_step);
  const lw_items inner = is_across ? across : along, outer = is_across ? along : across;
  const bool is_pixels = inner.count <= 4 && outer.to_step == inner.count * b->item;
  if (inner.count >= lesser(FEWEST_ITEMS, outer.count) || (is_pixels && 8 % b->item == 0)) {
    copy_plane(b, outer, inner, from, to);
  } else {
    copy_plane(b, inner, outer, from, to);
  }
}

// Both copies run on into the lines that follow, which are then written over.
INLINE ptrdiff_t roll_overrunning(const lw_batch *b, ptrdiff_t count, const ptrdiff_t *shifts,
                                  const char *from, char *to, ptrdiff_t piece) {
  const ptrdiff_t item = b->item, bytes = line_bytes(b), safe = count - parts(piece, bytes);
  ptrdiff_t i = 0;
  for (; i < safe; i++, from += bytes, to += bytes) {
    const ptrdiff_t shift = shifts[i] * item;
    memcpy(to, from + bytes - shift, piece);
    memcpy(to + shift, from, piece);
  }
  return i;
}

// For short lines that lie end to end in both arrays. Returns how many it rolled: all but a few.
static ptrdiff_t roll_short_lines(const lw_batch *b, ptrdiff_t count, const ptrdiff_t *shifts,
                                  const char *from, char *to) {
  const ptrdiff_t bytes = line_bytes(b);
  if (bytes <= 8) return roll_overrunning(b, count, shifts, from, to, 8);
  if (bytes <= 16) return roll_overrunning(b, count, shifts, from, to, 16);
  if (bytes <= 32) return roll_overrunning(b, count, shifts, from, to, 32);
  if (bytes <= 64) return roll_overrunning(b, count, shifts, from, to, 64);
  if (bytes <= 128) return roll_overrunning(b, count, shifts, from, to, 128);
  return roll_overrunning(b, count, shifts, from, to, SHORT_LINE);
}

static inline void copy_run(const lw_batch *b, lw_items run, const char *from, char *to) {
  if (run.count == 0) return;
  if (run.from_step == b->item && run.to_step == b->item) {
    memcpy(to, from, run.count * b->item);
  } else {
    copy_plane(b, (lw_items){1, 0, 0}, run, from, to);
  }
}

// Writes the rolled lines' items from index `first` on. `to` is where that one goes.
static void roll_segment(const lw_batch *b, lw_items across, lw_items along, ptrdiff_t first,
                         const ptrdiff_t *shifts, const char *from, char *to) {
  const ptrdiff_t n = b->along.count;
  ptrdiff_t i = 0;
  if (line_bytes(b) <= SHORT_LINE) i = roll_short_lines(b, across.count, shifts, from, to);
  for (; i < across.count; i++) {
    const char *line = from + i * across.from_step;
    char *target = to + i * across.to_step;
    const ptrdiff_t start = first - shifts[i] + (first < shifts[i] ? n : 0);
    lw_items run = {lesser(along.count, n - start), along.from_step, along.to_step};
    copy_run(b, run, line + start * along.from_step, target);
    target += run.count * along.to_step;
    run.count = along.count - run.count;
    copy_run(b, run, line, target);
  }
}

// Between rows in the scratch memory. Long ones must not all fall in one set of the cache.
static ptrdiff_t pitch(const lw_batch *b, ptrdiff_t items) {
  const ptrdiff_t bytes = items * b->item;
  return line_bytes(b) <= SHORT_LINE ? bytes : (parts(bytes, CACHE_LINE) | 1) * CACHE_LINE;
}

static void roll_by_lines(const lw_batch *b, lw_items across, const char *from, char *to,
                          ptrdiff_t begin, ptrdiff_t end, lw_batch_scratch *scratch) {
  lw_items along = b->along;
  if (b->holds_input) {
    const ptrdiff_t held_step = pitch(b, along.count);
    copy_lines(b, (lw_items){across.count, across.from_step, held_step},
               (lw_items){along.count, along.from_step, b->item}, from, scratch->held);
    from = scratch->held;
    across.from_step = held_step;
    along.from_step = b->item;
  }
  for (ptrdiff_t first = begin; first < end; first += b->segment) {
    along.count = lesser(b->segment, end - first);
    char *target = to + first * along.to_step;
    if (b->stages_output) {
      const ptrdiff_t rolled_step = pitch(b, b->segment);
      roll_segment(b, (lw_items){across.count, across.from_step, rolled_step},
                   (lw_items){along.count, along.from_step, b->item}, first, scratch->shifts, from,
                   scratch->rolled);
      copy_lines(b, (lw_items){across.count, rolled_step, across.to_step},
                 (lw_items){along.count, b->item, along.to_step}, scratch->rolled, target);
    } else {
      roll_segment(b, across, along, first, scratch->shifts, from, target);
    }
  }
}

// ---- Row by row ----

// The hardware does not follow a narrow strip from row to row.
INLINE void prefetch_row(const char *row, ptrdiff_t bytes) {
  for (ptrdiff_t i = 0; i < lesser(bytes, 2 * STRIP_BYTES); i += CACHE_LINE) {
    __builtin_prefetch(row + i);
  }
}

INLINE void pick_items(lw_items along, lw_items across, const ptrdiff_t *shifts, const char *from,
                       char *to, ptrdiff_t begin, ptrdiff_t end, size_t size, size_t piece) {
  for (ptrdiff_t i = begin; i < end; i++) {
    const char *line = from;
    char *target = to + i * along.to_step;
    prefetch_row(target + ROWS_AHEAD * along.to_step, across.count * size);
    _Pragma("GCC unroll 4") for (ptrdiff_t k = 0; k < across.count; k++) {
      const ptrdiff_t back = i - shifts[k], index = back < 0 ? back + along.count : back;
      lw_copy_item(line + index * along.from_step, target, size, piece);
      line += across.from_step;
      target += across.to_step;
    }
  }
}

static void roll_by_rows(const lw_batch *b, lw_items across, const char *from, char *to,
                         ptrdiff_t begin, ptrdiff_t end, lw_batch_scratch *scratch) {
  lw_items along = b->along;
  if (b->holds_input) {
    const ptrdiff_t row = across.count * b->item;
    for (ptrdiff_t i = 0; i < along.count; i += ROWS_AHEAD) {
      const char *first = from + i * along.from_step;
      for (ptrdiff_t k = ROWS_AHEAD; k < 2 * ROWS_AHEAD; k++) {
        prefetch_row(first + k * along.from_step, row);
      }
      copy_lines(b, (lw_items){lesser(ROWS_AHEAD, along.count - i), along.from_step, row},
                 (lw_items){across.count, across.from_step, b->item}, first,
                 scratch->held + i * row);
    }
    from = scratch->held;
    along.from_step = row;
    across.from_step = b->item;
  }
  LW_BY_SIZE(b->item, pick_items, along, across, scratch->shifts, from, to, begin, end);
}

void lw_roll_batch(const lw_batch *b, ptrdiff_t lines, const char *from, char *to, ptrdiff_t begin,
                   ptrdiff_t end, lw_batch_scratch *scratch) {
  const lw_items across = {lines, b->across.from_step, b->across.to_step};
  (b->by_rows ? roll_by_rows : roll_by_lines)(b, across, from, to, begin, end, scratch);
}

// ---- Planning ----

// Whether an array with these steps has its lines side by side, sharing the lines of the cache.
static bool has_columns(const lw_batch *b, ptrdiff_t step, ptrdiff_t line_step) {
  return b->item < CACHE_LINE && b->across.count > 1 && llabs(line_step) < llabs(step);
}

static bool needs_buffer(const lw_batch *b, ptrdiff_t step, ptrdiff_t line_step) {
  if (line_bytes(b) > SHORT_LINE) return has_columns(b, step, line_step);
  return step != b->item || line_step != line_bytes(b);
}

void lw_plan_batch(lw_batch *b, bool in_place) {
  const lw_items along = b->along, across = b->across;
  const ptrdiff_t room = HELD_BYTES / pitch(b, along.count);
  // Holding pays only if it takes a fair part of each line of the cache that it reads.
  const bool can_hold = room >= lesser(parts(CACHE_LINE / 4, b->item), across.count);
  const bool reads_columns = has_columns(b, along.from_step, across.from_step);
  const bool writes_columns = has_columns(b, along.to_step, across.to_step);
  const bool transposes_well = 4 % b->item == 0 && along.count > CACHED_ROWS && can_hold;

  b->by_rows = writes_columns && !transposes_well;
  b->stages_output = !b->by_rows && needs_buffer(b, along.to_step, across.to_step);
  const bool would_hold = b->by_rows ? reads_columns && along.count > CACHED_ROWS
                                     : needs_buffer(b, along.from_step, across.from_step);
  b->holds_input = in_place || (would_hold && can_hold);

  ptrdiff_t lines = lesser(parts(BATCH_BYTES, line_bytes(b)), LW_MOST_LINES);
  if (reads_columns || writes_columns) {
    lines = greater(lines, parts(can_hold ? STRIP_BYTES : CACHE_LINE, b->item));
  }
  if (b->holds_input) lines = lesser(lines, room);
  // A power of two fills the squares of a transposition.
  if (lines > 0) lines = (ptrdiff_t)1 << (31 - __builtin_clz(lines));
  b->across.count = lesser(lines, across.count);

  const bool stays_in_cache = b->stages_output || (reads_columns && !b->holds_input);
  b->segment = lesser(parts(stays_in_cache ? SHORT_LINE : LONGEST_SEGMENT, b->item), along.count);
}
