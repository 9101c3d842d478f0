// Piecewise polynomials with at most as many pieces as avx512 has lanes, so that a coefficient is
// one permute there and at most three instructions on avx2. tools/fit/pieces.py makes the tables.
#pragma once

#include "format.h"
#include "kernels/staged.h"

// f(x) = head + r slope, where head is f at the piece's centre and r is x less the centre.
typedef struct {
  vec head, r, slope;
} piece;

// A number and its piece, which is in the low bits of `index`.
typedef struct {
  vec x;
  vu index;
} located;

// For 0 <= x <= NAME_limit, or NaN. Each octave of 2 + stretch x has 2^octave_bits pieces.
INLINE located locate(vec x, lane stretch, int octave_bits) {
  return (located){x, v_bits(v_fma(x, stretch, 2)) >> (LANE_DIGITS - 1 - octave_bits)};
}

#define piece_of(name, x, octave_bits) piece_at(name, locate(x, name##_stretch, octave_bits))
#define piece_at(name, at)                                                                        \
  evaluate_piece(at, (const lane *)name##_pieces, sizeof name##_pieces / sizeof name##_pieces[0], \
                 sizeof name##_pieces[0] / sizeof(lane))

INLINE vec piece_entry(const lane *table, int row, size_t pieces, vu index) {
  return PASTE(lookup_f, LANE_BITS)(table + row * pieces, pieces, index);
}

INLINE piece evaluate_piece(located at, const lane *table, int rows, size_t pieces) {
  const vec r = at.x - piece_entry(table, 0, pieces, at.index);
  vec slope = piece_entry(table, rows - 1, pieces, at.index);
  UNROLLED for (int i = rows - 2; i >= 2; i--) {
    slope = v_fma(slope, r, piece_entry(table, i, pieces, at.index));
  }
  return (piece){piece_entry(table, 1, pieces, at.index), r, slope};
}

// The kernel of an odd function that is constant past its limit. Its first piece is x + x slope, so
// that the slope's rounding hardly counts. Every lookup waits for the index, so that comes early.
#define ODD_PIECEWISE(name)                                                               \
  INLINE located start_##name(vec x) {                                                    \
    return locate(v_lesser(splat(name##_limit), v_abs(x)), name##_stretch, 2);            \
  }                                                                                       \
  INLINE vec finish_##name(vec x, located at) { return join_odd(piece_at(name, at), x); } \
  UNARY_STAGED(name, start_##name, finish_##name)

INLINE vec join_odd(piece p, vec sign) {
  return v_xorsign(v_fma(p.r, p.slope, v_select(v_eq(p.head, 0), p.r, p.head)), sign);
}
