// Copying a box of elements between an array and a dense buffer.
#pragma once

#include "program.h"

typedef enum { LW_GATHER, LW_SCATTER } lw_direction;

// The index that a rolled operand is read at, for an index of the result.
static inline ptrdiff_t lw_rolled_index(const lw_program *program, const lw_operand *operand,
                                        int dim, ptrdiff_t index) {
  index += operand->offsets[dim];
  return index < program->shape[dim] ? index : index - program->shape[dim];
}

// Gathers the box of a rolled operand that starts at these indices of the result.
void lw_gather_rolled(const lw_program *program, const lw_operand *operand, const ptrdiff_t *start,
                      const ptrdiff_t *extent, char *dense);

// `array` is the box's first element in the operand. Byte order is mended in the buffer.
void lw_transfer(const lw_program *program, const lw_operand *operand, const ptrdiff_t *extent,
                 char *array, char *dense, lw_direction direction);
