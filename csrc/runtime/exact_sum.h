// A sum of finite floats with no error at all: one long fixed-point number. It is for the sums that
// the kernels' bound leaves open.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { LW_EXACT_DIGITS = 70 };

// Digit k counts 2^(32 k - 1074). Digits are wider than 32 bits, so that carries can wait.
typedef struct {
  int64_t digits[LW_EXACT_DIGITS];
  size_t additions;  // since the last carries
} lw_exact_sum;

void lw_clear_exact(lw_exact_sum *sum);

// Adds n floats of `size` bytes, 4 or 8, that lie `step` bytes apart.
void lw_add_exactly(lw_exact_sum *sum, const void *first, ptrdiff_t step, size_t n, size_t size);

void lw_merge_exact(lw_exact_sum *into, lw_exact_sum *from);

// The sum over a positive divisor, to nearest even. Rounded to odd instead, it can be rounded again
// to a narrower type.
double lw_round_exact(lw_exact_sum *sum, double divisor, bool to_odd);

// Takes a multiple of 2^1023 out of the sum, if float64 cannot hold it. Returns the multiplier.
double lw_take_overflow(lw_exact_sum *sum);

// Takes the nearest float64 out of the sum, and returns it.
double lw_take_term(lw_exact_sum *sum);
