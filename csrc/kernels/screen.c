// Lists the elements of a math function that are not ordinary; see runtime/screen.h.
// dtypes: i16 i32 i64
#include "runtime/screen.h"

#include "loop.h"

#define MARK(name) ((lane)lw_marks(ELEMENT_SIZE).name)
enum { RUN = 256 };
_Static_assert(LW_ENOUGH_SUSPECTS + STEP_LANES <= LW_MOST_SUSPECTS, "no room for a vector");

// For a function of one operand, y is x.
typedef struct {
  vec x, y, result;
} elements;

INLINE elements read_elements(position at, bool is_binary) {
  const vec x = input(at, LW_SCREEN_X);
  return (elements){x, is_binary ? input(at, LW_SCREEN_Y) : x, input(at, LW_SCREEN_RESULT)};
}

INLINE vec magnitude(vec bits) { return bits & (lane)~MARK(sign); }
INLINE vec greater_operand(elements e) { return v_greater(magnitude(e.x), magnitude(e.y)); }

// As in logaddexp(1, -800).
INLINE mask is_absorbed(elements e) { return v_eq(e.result, e.x) | v_eq(e.result, e.y); }

INLINE mask is_signalling(vec bits) {
  return v_gt(magnitude(bits), MARK(infinity)) & v_lt(magnitude(bits), MARK(quiet_nan));
}

// Takes away the lanes that the screen knows all about.
INLINE mask if_unknown(mask found, elements e, const lw_screen *screen, bool is_binary) {
  if (screen->settled & LW_QUIET_NANS) {
    mask is_news = v_lt(greater_operand(e), MARK(quiet_nan));
    if (is_binary) is_news |= is_signalling(e.x) | is_signalling(e.y);
    found &= is_news;
  }
  for (int k = 0; k < screen->known_count; k++) {
    mask differs = v_ne(e.x, (lane)screen->known[k][0]);
    if (is_binary) differs |= v_ne(e.y, (lane)screen->known[k][1]);
    found &= differs;
  }
  return found;
}

// Negative where the magnitude is outside [least, huge).
INLINE vec outside(vec bits, lane least) {
  return (magnitude(bits) - least) | ((lane)(MARK(huge) - 1) - magnitude(bits));
}

// A quick test, which is negative in every lane that may be a suspect.
INLINE vec doubt(elements e, unsigned settled, bool is_binary) {
  const bool minds_underflow = !(settled & LW_UNDERFLOWS);
  const lane least_operand = minds_underflow ? MARK(least_operand) : 0;
  const vec found = outside(e.x, least_operand) | outside(e.y, least_operand) |
                    outside(e.result, minds_underflow ? MARK(least_result) : 0);
  return is_binary && !(settled & LW_ABSORPTIONS) ? v_select(is_absorbed(e), -1, found) : found;
}

INLINE mask is_tiny(vec bits) {
  return v_gt(magnitude(bits), 0) & v_lt(magnitude(bits), MARK(least_operand));
}

INLINE mask is_suspect(elements e, const lw_screen *screen, bool is_binary) {
  const vec size = magnitude(e.result);
  mask found = v_ge(size, MARK(huge));
  // An infinity from a zero is a division by zero.
  if (screen->settled & LW_OVERFLOWS) found &= v_gt(size, MARK(infinity)) | v_eq(magnitude(e.x), 0);
  if (screen->settled & LW_INVALID_OPERATIONS) found &= v_le(size, MARK(infinity));
  found |= v_ge(greater_operand(e), MARK(huge));
  if (!(screen->settled & LW_UNDERFLOWS)) {
    found |= v_lt(size, MARK(least_result)) | is_tiny(e.x) | is_tiny(e.y);
  }
  if (is_binary && !(screen->settled & LW_ABSORPTIONS)) found |= is_absorbed(e);
  return if_unknown(found, e, screen, is_binary);
}

INLINE mask is_inside(position at) {
  const vec numbers = PER_LANE(vec, i);
  return v_lt(numbers, (lane)at.count);
}

// `screen` is NULL where it has learnt nothing, as is usual.
INLINE bool has_doubts(const lw_args *args, size_t i, size_t end, const lw_screen *screen,
                       bool is_binary) {
  const unsigned settled = screen ? screen->settled : 0;
  vec doubts = splat(0);
  _Pragma("GCC unroll 4") for (; i + STEP_LANES <= end; i += STEP_LANES) {
    const elements e = read_elements((position){args, i, STEP_LANES}, is_binary);
    const vec found = doubt(e, settled, is_binary);
    doubts |= screen ? v_select(if_unknown(v_eq(e.x, e.x), e, screen, is_binary), found, 0) : found;
  }
  if (i < end) {
    const position tail = {args, i, end - i};
    doubts |=
        v_select(is_inside(tail), doubt(read_elements(tail, is_binary), settled, is_binary), 0);
  }
  return v_any(v_lt(doubts, 0));
}

INLINE void add_suspects(position at, const lw_screen *screen, bool is_binary, lw_suspects *list) {
  const mask found = is_suspect(read_elements(at, is_binary), screen, is_binary) & is_inside(at);
  if (!v_any(found)) return;
  const vec lanes = v_from_mask(found);
  size_t count = list->count;
  for (size_t k = 0; k < at.count; k++) {
    list->indices[count] = at.index + k;
    count -= lanes[k];
  }
  list->count = count;
}

INLINE void list_suspects(size_t n, const lw_args *shared, bool is_binary) {
  const lw_args args = {.input = {shared->input[0], shared->input[1], shared->input[2]}};
  const lw_screen *screen = shared->input[LW_SCREEN_STATE];
  const bool has_learnt = screen->settled || screen->known_count > 0;
  lw_suspects *list = shared->output[0];
  size_t i = list->next;
  for (list->count = 0; i < n && list->count < LW_ENOUGH_SUSPECTS;) {
    const size_t end = n - i < RUN ? n : i + RUN;
    if (has_learnt ? !has_doubts(&args, i, end, screen, is_binary)
                   : !has_doubts(&args, i, end, NULL, is_binary)) {
      i = end;
    }
    for (; i < end && list->count < LW_ENOUGH_SUSPECTS; i += STEP_LANES) {
      const position at = {&args, i, end - i < STEP_LANES ? end - i : STEP_LANES};
      add_suspects(at, screen, is_binary, list);
    }
  }
  list->next = i;
}

static void SYMBOL(screen)(size_t n, const lw_args *args) {
  if (args->input[LW_SCREEN_X] == args->input[LW_SCREEN_Y]) {
    list_suspects(n, args, false);
  } else {
    list_suspects(n, args, true);
  }
}
REGISTER(screen, RUN)
