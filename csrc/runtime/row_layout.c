#include "row_layout.h"

#include "pool.h"
#include "row_tile.h"
#include "walker.h"

enum {
  WALKER_BYTES = 320 << 10,  // for all of its buffers
  LEAST_COLUMNS = 8,         // fewer are gathered into rows
  STRIP_BYTES = 256,         // of each line of memory that a tile of long columns reads
  WIDE_STRIP_BYTES = 1024,   // the same, where it needs no buffer
};
_Static_assert(STRIP_BYTES / sizeof(float) * LW_BLOCK_BYTES <= LW_ROW_BUFFER_BYTES,
               "a block of a strip must fit the buffer");

static inline size_t at_most(size_t a, size_t b) { return a < b ? a : b; }
static inline size_t step_along(const lw_operand *operand, int dim) {
  const ptrdiff_t stride = operand->strides[dim];
  return stride > 0 ? (size_t)stride : stride < 0 ? (size_t)-stride : SIZE_MAX;
}

// The first input that is not broadcast, or else the output.
static const lw_operand *lead_of(const lw_program *program) {
  const lw_operand *operand = program->operands;
  for (; operand < program->operands + program->plan->inputs; operand++) {
    bool is_whole = true;
    for (int dim = 0; dim < program->ndim; dim++) {
      is_whole &= operand->strides[dim] != 0 || program->shape[dim] == 1;
    }
    if (is_whole) break;
  }
  return operand;
}

// Dimensions of the program, each of which may stand for several that were merged.
typedef struct {
  int count;
  uint8_t dims[LW_MAX_DIMS];
  ptrdiff_t extents[LW_MAX_DIMS];
} dim_list;

static bool continues(const lw_program *program, int inner, ptrdiff_t extent, int outer) {
  for (size_t i = 0; i < lw_operand_count(program); i++) {
    const lw_operand *operand = &program->operands[i];
    if (operand->strides[outer] != operand->strides[inner] * extent) return false;
    if (operand->offsets && (operand->offsets[inner] || operand->offsets[outer])) return false;
  }
  return true;
}

// Appends a run of dimensions, merged where they can be. An empty run gets one of extent 1.
static void append_run(const lw_program *program, const uint8_t *dims, int count, dim_list *list) {
  for (int k = 0; k < count; k++) {
    const int last = list->count - 1;
    if (k > 0 && continues(program, list->dims[last], list->extents[last], dims[k])) {
      list->extents[last] *= program->shape[dims[k]];
    } else {
      list->dims[list->count] = dims[k];
      list->extents[list->count++] = program->shape[dims[k]];
    }
  }
  if (count > 0) return;
  list->dims[list->count] = 0;
  list->extents[list->count++] = 1;
}

static void reorder(ptrdiff_t *values, const dim_list *list) {
  ptrdiff_t moved[LW_MAX_DIMS];
  for (int k = 0; k < list->count; k++) moved[k] = list->extents[k] > 1 ? values[list->dims[k]] : 0;
  for (int k = 0; k < list->count; k++) values[k] = moved[k];
}

static void order_dims(const lw_normalisation *job, lw_row_layout *layout) {
  lw_program *program = job->program;
  const lw_operand *lead = layout->lead = lead_of(program);
  uint8_t along[LW_MAX_DIMS] = {0}, across[LW_MAX_DIMS] = {0};
  int along_count = 0, across_count = 0;
  layout->length = 1;
  for (int dim = 0; dim < program->ndim; dim++) {
    if (program->shape[dim] == 1) continue;
    if (job->axes >> dim & 1) {
      along[along_count++] = dim;
      layout->length *= program->shape[dim];
      continue;
    }
    int place = across_count++;
    for (; place > 0 && step_along(lead, dim) < step_along(lead, across[place - 1]); place--) {
      across[place] = across[place - 1];
    }
    across[place] = dim;
  }

  dim_list list;
  list.count = 0;
  append_run(program, across, across_count, &list);
  layout->by_columns = list.extents[0] >= LEAST_COLUMNS && along_count > 0 &&
                       step_along(lead, across[0]) < step_along(lead, along[0]);
  if (!layout->by_columns) list.count = 0;
  layout->along = list.count;
  append_run(program, along, along_count, &list);
  layout->along_end = list.count;
  if (!layout->by_columns) append_run(program, across, across_count, &list);
  layout->across = layout->by_columns ? 0 : layout->along_end;
  layout->across_end = layout->by_columns ? layout->along : list.count;

  for (size_t i = 0; i < lw_operand_count(program); i++) {
    reorder(program->operands[i].strides, &list);
    if (program->operands[i].offsets) reorder(program->operands[i].offsets, &list);
  }
  program->ndim = list.count;
  for (int k = 0; k < list.count; k++) program->shape[k] = list.extents[k];
}

// Whether the kernels can read and write lines along the first dimension where they are.
static bool has_lines_in_place(const lw_normalisation *job, const lw_row_layout *layout) {
  const lw_program *program = job->program;
  bool in_place = lw_only_copies(program->plan) && layout->along_end == layout->along + 1;
  for (int i = 0; in_place && i < (job->function == LW_LOGSUMEXP ? 1 : 2); i++) {
    const lw_operand *operand = &program->operands[i];
    in_place = operand->size == layout->size && operand->strides[0] == operand->size &&
               !operand->swapped && !operand->offsets;
  }
  return in_place;
}

static size_t rows_wanted(const lw_normalisation *job, const lw_row_layout *layout) {
  const size_t row_bytes = layout->length * layout->size;
  size_t rows = at_most(LW_SMALL_TILE_BYTES / row_bytes, LW_MOST_TILE_ROWS);
  if (!layout->by_columns) return at_most(rows, layout->capacity / layout->length);
  const size_t columns = job->program->shape[0], group = LW_GROUP_BYTES / layout->size;
  if (columns * layout->size >= STRIP_BYTES && columns >= rows / 2 &&
      has_lines_in_place(job, layout)) {
    // Strips of equal width. If they are few, each thread gets as many.
    const size_t threads = lw_get_threads();
    size_t strips = (columns * layout->size - 1) / WIDE_STRIP_BYTES + 1;
    if (layout->across_end == 1 && columns * layout->size >= threads * STRIP_BYTES && threads > 1) {
      strips = (strips + threads - 1) / threads * threads;
    }
    return at_most(((columns - 1) / strips + group) & -group, columns);
  }
  const size_t strip = STRIP_BYTES / layout->size;
  // Half a strip is better if the columns are then gathered only once.
  const bool halves =
      strip * row_bytes > LW_ROW_BUFFER_BYTES && strip / 2 * row_bytes <= LW_ROW_BUFFER_BYTES;
  return at_most(rows > strip ? rows : halves ? strip / 2 : strip, layout->capacity);
}

void lw_lay_out_rows(const lw_normalisation *job, lw_row_layout *layout) {
  const lw_program *program = job->program;
  order_dims(job, layout);
  layout->size = LW_SIZE(job->kernel->dtype);
  layout->capacity = lw_box_capacity(program->plan, LW_SPAN_BYTES, WALKER_BYTES);
  const size_t wanted = rows_wanted(job, layout), group = LW_GROUP_BYTES / layout->size;
  size_t rows = 1;
  int cut = layout->across;
  for (; cut + 1 < layout->across_end && rows * program->shape[cut] <= wanted; cut++) {
    rows *= program->shape[cut];
  }
  size_t extent = wanted > rows ? wanted / rows : 1;
  if (extent >= (size_t)program->shape[cut]) {
    extent = program->shape[cut];
  } else if (extent > group) {
    extent &= -group;
  }
  layout->cut = cut;
  layout->cut_extent = extent;
  layout->rows = rows * extent;
  layout->tiles = (program->shape[cut] + extent - 1) / extent;
  while (++cut < layout->across_end) layout->tiles *= program->shape[cut];
}

size_t lw_select_rows(const lw_program *program, const lw_row_layout *layout, size_t tile,
                      lw_row_box *box) {
  size_t rows = 1;
  for (int dim = layout->across; dim < layout->across_end; dim++) {
    const size_t whole = program->shape[dim];
    const size_t extent = dim < layout->cut    ? whole
                          : dim == layout->cut ? (size_t)layout->cut_extent
                                               : 1;
    size_t place = tile;
    if (dim + 1 < layout->across_end) {
      const size_t count = (whole + extent - 1) / extent;
      place = tile % count;
      tile /= count;
    }
    box->start[dim] = place * extent;
    box->extent[dim] = at_most(extent, whole - place * extent);
    rows *= box->extent[dim];
  }
  return rows;
}

size_t lw_select_elements(const lw_program *program, const lw_row_layout *layout, size_t begin,
                          size_t most, lw_row_box *box) {
  size_t count = 1;
  for (int dim = layout->along; dim < layout->along_end; dim++) {
    const size_t whole = program->shape[dim];
    const bool is_last = dim + 1 == layout->along_end;
    box->start[dim] = is_last ? begin : begin % whole;
    box->extent[dim] = at_most(whole - box->start[dim], most);
    count *= box->extent[dim];
    if (is_last) break;
    begin /= whole;
    most = (size_t)box->extent[dim] == whole ? most / whole : 1;
  }
  return count;
}
