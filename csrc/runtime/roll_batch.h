// Rolling a batch of neighbouring lines, each by its own shift.
#pragma once

#include "move.h"
#include "roll_items.h"

enum { LW_MOST_LINES = 1024 };

// The start of a thread's scratch memory.
typedef struct {
  ptrdiff_t shifts[LW_MOST_LINES];  // each from 0 to the lines' length - 1
  char rolled[96 << 10];
  char held[];
} lw_batch_scratch;

typedef struct {
  const lw_movers *movers;
  ptrdiff_t item;          // in bytes
  lw_items along, across;  // the items of a line, and the lines

  // What lw_plan_batch decides.
  bool by_rows;        // the output is written across the lines, an item from each
  bool holds_input;    // whole lines are first copied to the scratch memory
  bool stages_output;  // they are rolled there too, and then copied out
  ptrdiff_t segment;   // items of each line that are written at a time
} lw_batch;

// Lowers `across.count` to what a batch should have: 0, if a line is too long to roll in place.
void lw_plan_batch(lw_batch *batch, bool in_place);

// Writes the items from `begin` to `end` of `lines` lines. Lines that are held must be whole.
void lw_roll_batch(const lw_batch *batch, ptrdiff_t lines, const char *from, char *to,
                   ptrdiff_t begin, ptrdiff_t end, lw_batch_scratch *scratch);
