// Copying a box of elements between an array and a dense buffer.
#pragma once

#include "program.h"

typedef enum { LW_GATHER, LW_SCATTER } lw_direction;

// `array` is the box's first element in the operand. Byte order is mended in the buffer.
void lw_transfer(const lw_program *program, const lw_operand *operand, const ptrdiff_t *extent,
                 char *array, char *dense, lw_direction direction);
