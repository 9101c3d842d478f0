// The executor's data movement, by element size. runtime/move.h says how each is called.
// dtypes: u8 u16 u32 u64
#include "runtime/move.h"

#include "loop.h"

enum { SIZE = ELEMENT_SIZE, LANES = LANES_OF(vec) };

// Lanes are permuted at most 16 at a time: beyond that, byte permutes are slow or absent and a
// square no longer fits the registers.
enum { SIDE = LANES < 16 ? LANES : 16 };
typedef lane block __attribute__((vector_size(SIDE * SIZE), aligned(1)));

// Stepped elements are picked from whole vectors, but for avx2's narrow lanes, which cross its
// halves slowly.
enum { STRIP = sizeof(vec) == 32 && SIZE < 4 ? LANES / 2 : LANES };
typedef lane strip __attribute__((vector_size(STRIP * SIZE), aligned(1)));

typedef struct {
  char *to;
  const char *from;
  ptrdiff_t rows, columns, from_row_step, from_step, to_row_step, to_step;
} plane;

INLINE block load_block(const char *from) { return *(const block *)from; }
INLINE void store_block(char *to, block x) { *(block *)to = x; }

INLINE void copy_singly(char *to, ptrdiff_t to_step, const char *from, ptrdiff_t from_step,
                        ptrdiff_t n) {
  _Pragma("GCC unroll 4") for (ptrdiff_t i = 0; i < n; i++) {
    memcpy(to + i * to_step, from + i * from_step, SIZE);
  }
}

// A last block that overlaps the one before it takes the place of a tail. Needs n >= width.
#define EACH_BLOCK(i, n, width)                 \
  for (ptrdiff_t next_ = 0, i = 0; next_ < (n); \
       next_ += (width), i = next_ < (n) - (width) ? next_ : (n) - (width))

// STRIP elements that lie `step` elements apart: -1, or 2 to 4. The last load ends with the last of
// them, so that nothing past the array is read.
INLINE strip load_stepped(const char *from, int step) {
  if (step == -1) {
    const strip x = *(const strip *)(from - (STRIP - 1) * SIZE);
    return v_permute(x, x, STRIP - 1 - i);
  }
  const size_t last = (STRIP - 1) * (step - 1);
  strip picked = *(const strip *)from;
  UNROLLED for (size_t k = 1; k < (size_t)step; k++) {
    const size_t start = k * STRIP < last ? k * STRIP : last;
    const strip next = *(const strip *)(from + start * SIZE);
    picked = v_permute(picked, next,
                       i * step - start < STRIP ? STRIP + i * step - start
                       : k == 1                 ? i * step % STRIP
                                                : i);
  }
  return picked;
}

INLINE void gather_stepped(char *to, const char *from, int step, ptrdiff_t n) {
  ptrdiff_t i = 0;
  for (; i < n - STRIP; i += STRIP)
    *(strip *)(to + i * SIZE) = load_stepped(from + i * step * SIZE, step);
  *(strip *)(to + (n - STRIP) * SIZE) = load_stepped(from + (n - STRIP) * step * SIZE, step);
}

INLINE void fill(char *to, const char *from, ptrdiff_t n) {
  lane value;
  memcpy(&value, from, SIZE);
  if (n < LANES) {
    v_store(to, splat(value), n * SIZE);
  } else {
    EACH_BLOCK(i, n, LANES) v_store(to + i * SIZE, splat(value), sizeof(vec));
  }
}

INLINE void copy_adjacent(char *to, const char *from, ptrdiff_t n) {
  if (n < LANES) {
    v_copy_short(to, from, n * SIZE);
  } else {
    EACH_BLOCK(i, n, LANES) {
      v_store(to + i * SIZE, v_load(vec, from + i * SIZE, sizeof(vec)), sizeof(vec));
    }
  }
}

#define EACH_ROW(p) for (; p.rows > 0; p.rows--, p.to += p.to_row_step, p.from += p.from_row_step)

// Into rows whose elements are adjacent.
static void gather_rows(plane p) {
  const ptrdiff_t n = p.columns;
  const bool in_blocks = STRIP > 1 && n >= STRIP;
  if (p.from_step == SIZE) {
    EACH_ROW(p) copy_adjacent(p.to, p.from, n);
  } else if (p.from_step == 0) {
    EACH_ROW(p) fill(p.to, p.from, n);
  } else if (in_blocks && p.from_step == -SIZE) {
    EACH_ROW(p) gather_stepped(p.to, p.from, -1, n);
  } else if (in_blocks && p.from_step == 2 * SIZE) {
    EACH_ROW(p) gather_stepped(p.to, p.from, 2, n);
  } else if (in_blocks && p.from_step == 3 * SIZE) {
    EACH_ROW(p) gather_stepped(p.to, p.from, 3, n);
  } else if (in_blocks && p.from_step == 4 * SIZE) {
    EACH_ROW(p) gather_stepped(p.to, p.from, 4, n);
  } else {
    EACH_ROW(p) copy_singly(p.to, SIZE, p.from, p.from_step, n);
  }
}

// Interleaving the two halves of a square, log2(SIDE) times over, transposes it. Only
// `rows` rows are stored, and `most` is a constant bound on them.
INLINE void transpose_square(char *to, ptrdiff_t to_row_step, const char *from, ptrdiff_t from_step,
                             ptrdiff_t rows, int most) {
  block x[SIDE], zipped[SIDE];
  UNROLLED for (int k = 0; k < SIDE; k++) x[k] = load_block(from + k * from_step);
  UNROLLED for (int round = 0; round < __builtin_ctz(SIDE); round++) {
    UNROLLED for (size_t k = 0; k < SIDE; k++) {
      const block a = x[k / 2], b = x[k / 2 + SIDE / 2];
      zipped[k] = v_permute(a, b, k % 2 * (SIDE / 2) + i / 2 + i % 2 * SIDE);
    }
    UNROLLED for (int k = 0; k < SIDE; k++) x[k] = zipped[k];
  }
  UNROLLED for (int k = 0; k < most; k++) {
    if (k < rows) store_block(to + k * to_row_step, x[k]);
  }
}

static void transpose(plane p) {
  EACH_BLOCK(column, p.columns, SIDE) {
    EACH_BLOCK(row, p.rows, SIDE) {
      transpose_square(p.to + row * p.to_row_step + column * SIZE, p.to_row_step,
                       p.from + row * SIZE + column * p.from_step, p.from_step, SIDE, SIDE);
    }
  }
}

// Fewer rows than a square has. Its loads reach past each column, but not past the last, and no gap
// between columns can hold a whole page.
enum { LEAST_PAGE = 4096 };
static void transpose_few_rows(plane p) {
  const ptrdiff_t last = ((SIDE - p.rows) * SIZE - 1) / p.from_step + 1;
  const ptrdiff_t columns = p.columns - last >= SIDE ? p.columns - last : 0;
  EACH_BLOCK(column, columns, SIDE) {
    char *to = p.to + column * SIZE;
    const char *from = p.from + column * p.from_step;
    if (p.rows <= SIDE / 2) {
      transpose_square(to, p.to_row_step, from, p.from_step, p.rows, SIDE / 2);
    } else {
      transpose_square(to, p.to_row_step, from, p.from_step, p.rows, SIDE);
    }
  }
  p.to += columns * SIZE, p.from += columns * p.from_step;
  EACH_ROW(p) copy_singly(p.to, SIZE, p.from, p.from_step, p.columns - columns);
}

// From `channels` planes to pixels. The planes may be one and the same.
INLINE void interleave(plane p, size_t channels) {
  EACH_BLOCK(row, p.rows, SIDE) {
    block planes[4];
    UNROLLED for (size_t c = 0; c < channels; c++) {
      planes[c] = load_block(p.from + row * SIZE + (ptrdiff_t)c * p.from_step);
    }
    UNROLLED for (size_t k = 0; k < channels; k++) {
      block mixed = v_permute(planes[0], planes[0], (k * SIDE + i) / channels);
      UNROLLED for (size_t c = 1; c < channels; c++) {
        mixed = v_permute(mixed, planes[c],
                          (k * SIDE + i) % channels == c ? SIDE + (k * SIDE + i) / channels : i);
      }
      store_block(p.to + (row * channels + k * SIDE) * SIZE, mixed);
    }
  }
}

// Into a dense plane of two to four columns.
INLINE void gather_pixels(plane p, int channels) {
  if (SIDE > 1 && p.from_row_step == SIZE && p.rows >= SIDE) {
    interleave(p, channels);
  } else if (p.from_step == SIZE) {
    EACH_ROW(p) memcpy(p.to, p.from, channels * SIZE);
  } else {
    EACH_ROW(p) {
      UNROLLED for (int c = 0; c < channels; c++)
          memcpy(p.to + c * SIZE, p.from + c * p.from_step, SIZE);
    }
  }
}

// One row over and over, into a dense plane: each copy doubles what is there.
static void repeat_row(plane p) {
  const size_t total = p.rows * p.to_row_step;
  p.rows = 1;
  gather_rows(p);
  for (size_t done = p.to_row_step; done < total; done *= 2) {
    memcpy(p.to + done, p.to, done < total - done ? done : total - done);
  }
}

static void SYMBOL(copy)(size_t n, const lw_args *args) {
  plane p = {.to = args->output[0],
             .from = args->input[0],
             .rows = args->constant[LW_ROWS].i64,
             .columns = n,
             .from_row_step = args->constant[LW_FROM_ROW_STEP].i64,
             .from_step = args->constant[LW_FROM_STEP].i64,
             .to_row_step = args->constant[LW_TO_ROW_STEP].i64,
             .to_step = args->constant[LW_TO_STEP].i64};
  const bool dense = p.to_row_step == p.columns * SIZE;
  if (p.to_step != SIZE) {
    EACH_ROW(p) copy_singly(p.to, p.to_step, p.from, p.from_step, p.columns);
  } else if (dense && p.from_row_step == 0) {
    repeat_row(p);
  } else if (dense && p.columns == 2) {
    gather_pixels(p, 2);
  } else if (dense && p.columns == 3) {
    gather_pixels(p, 3);
  } else if (dense && p.columns == 4) {
    gather_pixels(p, 4);
  } else if (SIDE > 1 && p.from_row_step == SIZE && p.from_step != 0 && p.rows >= SIDE &&
             p.columns >= SIDE) {
    transpose(p);
  } else if (SIDE > 1 && p.from_row_step == SIZE && p.from_step > 4 * SIZE &&
             p.from_step <= LEAST_PAGE && p.rows > SIDE / 4 && p.columns >= SIDE) {
    transpose_few_rows(p);
  } else {
    gather_rows(p);
  }
}
REGISTER(copy, SIDE, OUT(DTYPE))

// Swaps neighbouring bytes, then pairs, then fours.
KERNEL(swap, 1, OUT(DTYPE)) {
  vec x = input(at, 0);
  UNROLLED for (int width = 8; width < LANE_BITS; width *= 2) {
    const lane lower = (lane)(UINT64_MAX / ((1ull << width) + 1));
    x = (x & lower) << width | ((x >> width) & lower);
  }
  output(at, 0, x);
}

#if DTYPE == LW_U8
static void SYMBOL(stream)(size_t n, const lw_args *args) {
  char *to = args->output[0];
  const char *from = args->input[0];
  size_t i = -(uintptr_t)to % LANES;
  if (LANES == 1 || n < i + LANES) {
    memcpy(to, from, n);
    return;
  }
  if (i > 0) copy_adjacent(to, from, i);
  for (; i + LANES <= n; i += LANES) v_stream(to + i, v_load(vu8, from + i, LANES));
  if (i < n) copy_adjacent(to + i, from + i, n - i);
}
REGISTER(stream, LANES, OUT(DTYPE))
#endif
