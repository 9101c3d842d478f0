// Piecewise polynomials with at most as many pieces as avx512 has lanes, so that a coefficient is
// one permute there and at most three instructions on avx2. tools/fit/pieces.py makes the tables.
#pragma once

#include "format.h"

// f(x) = head + r slope, where head is f at the piece's centre and r is x less the centre.
typedef struct {
  vec head, r, slope;
} piece;

// For 0 <= x <= NAME_limit, or NaN. Each octave of 2 + stretch x has 2^octave_bits pieces.
#define piece_of(name, x, octave_bits)                                        \
  evaluate_piece(x, name##_stretch, octave_bits, (const lane *)name##_pieces, \
                 sizeof name##_pieces / sizeof name##_pieces[0],              \
                 sizeof name##_pieces[0] / sizeof(lane))

INLINE vec piece_entry(const lane *table, int row, size_t pieces, vu index) {
  return PASTE(lookup_f, LANE_BITS)(table + row * pieces, pieces, index);
}

INLINE piece evaluate_piece(vec x, lane stretch, int octave_bits, const lane *table, int rows,
                            size_t pieces) {
  const vu index = v_bits(v_fma(x, stretch, 2)) >> (LANE_DIGITS - 1 - octave_bits);
  const vec r = x - piece_entry(table, 0, pieces, index);
  vec slope = piece_entry(table, rows - 1, pieces, index);
  UNROLLED for (int i = rows - 2; i >= 2; i--) {
    slope = v_fma(slope, r, piece_entry(table, i, pieces, index));
  }
  return (piece){piece_entry(table, 1, pieces, index), r, slope};
}

// An odd function that is constant past its limit. Its first piece is x + x slope, so that the
// slope's rounding hardly counts.
#define odd_piecewise(name, x) \
  join_odd(piece_of(name, v_lesser(splat(name##_limit), v_abs(x)), 2), x)

INLINE vec join_odd(piece p, vec sign) {
  return v_xorsign(v_fma(p.r, p.slope, v_select(v_eq(p.head, 0), p.r, p.head)), sign);
}
