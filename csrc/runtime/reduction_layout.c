#include "reduction_layout.h"

#include <stdlib.h>

#include "totals.h"
#include "walker.h"

enum {
  // A box that is read in place need only stay in the second-level cache, for another pass.
  IN_PLACE_BOX_BYTES = 64 << 10,
  BUFFERED_BOX_BYTES = 16 << 10,
  // Shorter rows are transposed, so that each lane of a vector has a row to itself.
  LONG_ROW = 17,
  LONG_ROW_BYTES = 32,
  LEAST_TRANSPOSED_ROWS = 8,
  // So many rows go into the totals of columns at a time. More would be too many streams.
  LEAST_DEPTH = 16,
  // A box of this size is worth its overhead, so it need not be copied together from more.
  WORTHWHILE_BOX = 2048,
  WORTHWHILE_ROW = 32,
  // A multiple of every kernel's batch tile.
  ROUND_EXTENT = 128,
};

static inline bool is_reduced(const lw_program *program, int dim) {
  return program->operands[program->plan->inputs].strides[dim] == 0;
}

// The input that is least broadcast.
static const lw_operand *leading_input(const lw_program *program) {
  const lw_operand *leader = program->operands;
  size_t most = 0;
  for (size_t i = 0; program->plan->inputs > 1 && i < program->plan->inputs; i++) {
    const lw_operand *input = &program->operands[i];
    size_t bytes = input->size;
    for (int dim = 0; dim < program->ndim; dim++) {
      if (input->strides[dim] != 0) bytes *= program->shape[dim];
    }
    if (bytes > most) most = bytes, leader = input;
  }
  return leader;
}

// A broadcast dimension counts as the farthest.
static inline size_t distance(const lw_operand *operand, int dim) {
  const ptrdiff_t stride = operand->strides[dim];
  return (size_t)(stride < 0 ? -stride : stride) - 1;
}

static void sort_dims(lw_program *program, const lw_operand *leader, bool keeps_order) {
  int ndim = 0;
  for (int dim = 0; dim < program->ndim; dim++) {
    if (program->shape[dim] == 1) continue;
    const bool is_fixed = keeps_order && is_reduced(program, dim);
    if (leader->strides[dim] < 0 && !is_fixed) lw_reverse_dim(program, dim);
    int place = ndim++;
    if (place != dim) lw_exchange_dims(program, place, dim);
    for (; place > 0 && distance(leader, place) < distance(leader, place - 1); place--) {
      if (is_fixed && is_reduced(program, place - 1)) break;
      lw_exchange_dims(program, place, place - 1);
    }
  }
  lw_merge_dims(program, ndim);
}

// Moves the reduced dimensions, or the kept ones, before the others. Returns how many there are.
static int move_first(lw_program *program, bool reduced) {
  int count = 0;
  for (int dim = 0; dim < program->ndim; dim++) {
    if (is_reduced(program, dim) != reduced) continue;
    for (int place = dim; place > count; place--) lw_exchange_dims(program, place, place - 1);
    count++;
  }
  return count;
}

// Whole dimensions, and as much of the next as fits. Returns the product of the extents, and sets
// `count` to the number of such boxes.
static inline size_t fill(const lw_program *program, lw_dims dims, size_t capacity, bool first_only,
                          ptrdiff_t *extent, size_t *count) {
  size_t elements = 1;
  *count = 1;
  for (int dim = dims.first; dim < dims.end; dim++) {
    const size_t size = program->shape[dim];
    if (size <= capacity) {
      extent[dim] = size;
      capacity = first_only || dim + 1 == dims.end ? 1 : capacity / size;
    } else {
      extent[dim] = capacity > ROUND_EXTENT ? capacity - capacity % ROUND_EXTENT : capacity;
      *count *= (size - 1) / extent[dim] + 1;
      capacity = 1;
    }
    elements *= extent[dim];
  }
  return elements;
}

static inline bool is_short(const lw_operand *leader, size_t length) {
  return length < LONG_ROW || length * leader->size < LONG_ROW_BYTES;
}

static void cut_rows(const lw_program *program, lw_reduction_layout *layout) {
  const size_t row = program->shape[0];
  const size_t rows =
      layout->kept.first < layout->kept.end ? program->shape[layout->kept.first] : 1;
  const size_t length =
      fill(program, layout->reduced, layout->capacity,
           row >= WORTHWHILE_ROW && row * rows >= WORTHWHILE_BOX, layout->extent, &layout->boxes);
  fill(program, layout->kept, least(layout->capacity / length, LW_GROUP),
       length * rows >= WORTHWHILE_BOX, layout->extent, &layout->groups);
}

// `is_followed` says that the next dimension in memory is kept too.
static void cut_columns(const lw_program *program, bool is_followed, lw_reduction_layout *layout) {
  const size_t row = program->shape[0];
  const size_t depth = least(layout->length, least(layout->capacity, LEAST_DEPTH));
  const bool first_only =
      row * layout->length >= WORTHWHILE_BOX && (row >= WORTHWHILE_ROW || !is_followed);
  const size_t width = fill(program, layout->kept, least(layout->capacity / depth, LW_GROUP),
                            first_only, layout->extent, &layout->groups);
  const int first = layout->reduced.first;
  fill(program, layout->reduced, layout->capacity / width,
       first < program->ndim && program->shape[first] >= LEAST_DEPTH &&
           width * program->shape[first] >= WORTHWHILE_BOX,
       layout->extent, &layout->boxes);
}

void lw_lay_out_reduction(lw_program *program, bool keeps_order, lw_reduction_layout *layout) {
  const lw_operand *leader = leading_input(program);
  if (program->ndim > 1 || leader->strides[0] < 0) sort_dims(program, leader, keeps_order);
  size_t results = 1;
  layout->length = 1;
  for (int dim = 0; dim < program->ndim; dim++) {
    *(is_reduced(program, dim) ? &layout->length : &results) *= program->shape[dim];
  }
  const bool is_followed = program->ndim > 1 && !is_reduced(program, 1);
  const bool transposes =
      is_reduced(program, 0) && results >= LEAST_TRANSPOSED_ROWS &&
      is_short(leader, is_followed ? (size_t)program->shape[0] : layout->length);
  layout->by_columns = transposes || !is_reduced(program, 0);

  const bool in_place = lw_only_copies(program->plan) && !transposes && !leader->swapped &&
                        leader->strides[0] == leader->size;
  const bool is_wide = layout->by_columns && !transposes;
  const size_t bytes = in_place ? IN_PLACE_BOX_BYTES : BUFFERED_BOX_BYTES << is_wide;
  layout->capacity = lw_box_capacity(program->plan, bytes, LW_REDUCTION_BUFFER_BYTES);

  const lw_dims inner = {0, move_first(program, !layout->by_columns)};
  const lw_dims outer = {inner.end, program->ndim};
  layout->kept = layout->by_columns ? inner : outer;
  layout->reduced = layout->by_columns ? outer : inner;
  if (results * layout->length <= least(layout->capacity, WORTHWHILE_BOX)) {
    for (int dim = 0; dim < program->ndim; dim++) layout->extent[dim] = program->shape[dim];
    layout->groups = layout->boxes = 1;
  } else if (layout->by_columns) {
    cut_columns(program, is_followed && !transposes, layout);
  } else {
    cut_rows(program, layout);
  }
}
