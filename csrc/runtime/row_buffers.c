#include "row_buffers.h"

#include "transfer.h"

bool lw_begin_rows(lw_row_buffers *b, const lw_normalisation *job, const lw_row_layout *layout) {
  // The buffers of small tiles stay close together.
  const size_t elements = layout->rows * layout->length;
  const size_t capacity = elements < layout->capacity ? elements : layout->capacity;
  if (!lw_begin_boxes(&b->walker, job->program, capacity, sizeof(lw_row_room))) return false;
  b->job = job;
  b->layout = layout;
  b->room = (lw_row_room *)b->walker.room;
  b->held_factors = SIZE_MAX;
  return true;
}

static inline size_t select_part(lw_row_buffers *b, size_t begin, size_t most) {
  return lw_select_elements(b->job->program, b->layout, begin, most, &b->box);
}

static inline char *origin(const lw_row_buffers *b, const lw_operand *operand) {
  char *first = operand->data;
  for (int dim = 0; dim < b->job->program->ndim; dim++) {
    first += b->box.start[dim] * operand->strides[dim];
  }
  return first;
}

static const lw_row_part NOWHERE;

lw_row_part lw_part_in_place(lw_row_buffers *b, const lw_operand *operand, size_t begin,
                             size_t end) {
  const lw_row_layout *layout = b->layout;
  if (operand->swapped || operand->offsets) return NOWHERE;
  if (select_part(b, begin, end - begin) != end - begin) return NOWHERE;
  const ptrdiff_t step = layout->by_columns ? operand->strides[layout->along] : operand->size;
  ptrdiff_t stride = operand->size;
  for (int dim = 0; dim < b->job->program->ndim; stride *= b->box.extent[dim++]) {
    if (dim == layout->along) stride = step;
    if (b->box.extent[dim] > 1 && operand->strides[dim] != stride) return NOWHERE;
  }
  return (lw_row_part){origin(b, operand), step};
}

lw_row_part lw_values_in_place(lw_row_buffers *b, size_t begin, size_t end) {
  const lw_program *program = b->job->program;
  return lw_only_copies(program->plan) ? lw_part_in_place(b, program->operands, begin, end)
                                       : NOWHERE;
}

lw_row_part lw_results_in_place(lw_row_buffers *b, size_t begin, size_t end) {
  return b->job->narrow ? NOWHERE : lw_part_in_place(b, lw_output_of(b), begin, end);
}

static void copy_plane(const lw_row_buffers *b, char *to, lw_rows from, ptrdiff_t from_step,
                       size_t lines, size_t line_length) {
  const size_t size = b->layout->size;
  lw_args args;
  args.input[0] = from.first;
  args.output[0] = to;
  args.constant[LW_ROWS].i64 = lines;
  args.constant[LW_FROM_ROW_STEP].i64 = from.step;
  args.constant[LW_FROM_STEP].i64 = from_step;
  args.constant[LW_TO_ROW_STEP].i64 = line_length * size;
  args.constant[LW_TO_STEP].i64 = size;
  b->job->program->movers->copy[__builtin_ctz(size)](line_length, &args);
}

void lw_transpose_part(const lw_row_buffers *b, char *to, const char *from, size_t lines,
                       size_t line_length) {
  const size_t size = b->layout->size;
  copy_plane(b, to, (lw_rows){from, size}, line_length * size, line_length, lines);
}

lw_row_part lw_load_values(lw_row_buffers *b, size_t begin, size_t end) {
  const lw_row_layout *layout = b->layout;
  const int line_dims = layout->by_columns ? layout->across_end : layout->along_end;
  const size_t most = layout->capacity / b->rows;
  char *to = b->room->large;
  for (size_t at = begin, count; at < end; at += count) {
    count = select_part(b, at, end - at < most ? end - at : most);
    const size_t lines = layout->by_columns ? count : b->rows;
    const size_t line_length = layout->by_columns ? b->rows : count;
    const lw_rows found = lw_evaluate_box(&b->walker, b->box.start, b->box.extent, line_dims);
    const bool is_dense = lines == 1 || found.step == (ptrdiff_t)(line_length * layout->size);
    if (is_dense && count == end - begin) return lw_dense_part(b, (char *)found.first);
    copy_plane(b, to, found, layout->size, lines, line_length);
    to += count * b->rows * layout->size;
  }
  return lw_dense_part(b, b->room->large);
}

static void convert(const lw_kernel *cast, char *to, const char *from, size_t n) {
  lw_args args;
  args.input[0] = from;
  args.output[0] = to;
  cast->run(n, &args);
}

void lw_store_results(lw_row_buffers *b, char *results, size_t begin, size_t end) {
  const lw_operand *output = lw_output_of(b);
  if (b->job->narrow) {
    const lw_row_part found = lw_part_in_place(b, output, begin, end);
    const bool in_place =
        found.first && (!b->layout->by_columns || found.step == (ptrdiff_t)b->rows * output->size);
    convert(b->job->narrow, in_place ? found.first : b->room->work, results,
            (end - begin) * b->rows);
    if (in_place) return;
    results = b->room->work;
  }
  for (size_t count; begin < end; begin += count, results += count * b->rows * output->size) {
    count = select_part(b, begin, end - begin);
    lw_transfer(b->job->program, output, b->box.extent, origin(b, output), results, LW_SCATTER);
  }
}

static const char *load_factor(lw_row_buffers *b, const lw_row_factor *factor, char *buffer,
                               size_t begin, size_t end) {
  if (!factor->data) return NULL;
  ptrdiff_t stride = factor->stride;
  const lw_operand line = {
      .strides = &stride, .size = LW_SIZE(factor->cast->dtype), .swapped = factor->swapped};
  const bool is_dense = stride == line.size && !line.swapped;
  char *first = factor->data + (ptrdiff_t)begin * stride;
  if (is_dense && factor->cast->is_copy) return first;
  if (b->held_factors == begin) return buffer;
  if (!is_dense) {
    lw_program one_line;
    one_line.ndim = 1;
    one_line.movers = b->job->program->movers;
    lw_transfer(&one_line, &line, &(ptrdiff_t){end - begin}, first, b->room->work, LW_GATHER);
  }
  convert(factor->cast, buffer, is_dense ? first : b->room->work, end - begin);
  return buffer;
}

void lw_load_factors(lw_row_buffers *b, size_t begin, size_t end, lw_row_tile *tile) {
  tile->weight = load_factor(b, &b->job->weight, b->room->factors[0], begin, end);
  tile->bias = load_factor(b, &b->job->bias, b->room->factors[1], begin, end);
  b->held_factors = begin;
}
