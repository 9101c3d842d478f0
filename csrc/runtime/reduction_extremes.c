// The least and the greatest elements, and their positions.
#include "reduction_group.h"

static inline lw_scalar as_scalar(uint64_t bits, int type) {
  lw_scalar value = {.u64 = bits};
  if (LW_SIZE(type) == 1) value.u8 = bits;
  if (LW_SIZE(type) == 2) value.u16 = bits;
  if (LW_SIZE(type) == 4) value.u32 = bits;
  return value;
}

// Sets the pass to the least or the greatest. What it skips becomes the other end of the range.
static inline void set_order(lw_pass *pass, int type, bool greatest) {
  const uint64_t sign = sign_bit(type);
  uint64_t worst = sign - 1;
  if (LW_IS_FLOAT(type)) {
    pass->options.flip = greatest ? sign : 0;
    worst = type == LW_F32 ? 0x7f800000 : 0x7ff0000000000000;
  } else {
    pass->options.flip = (LW_IS_SIGNED(type) ? 0 : sign) ^ (greatest ? UINT64_MAX : 0);
  }
  pass->options.neutral = as_scalar(worst ^ pass->options.flip, type);
}

void lw_reduce_to_extremes(lw_reducer *reducer) {
  const lw_reduction *reduction = reduction_of(reducer);
  const lw_statistic statistic = reduction->statistic;
  const bool greatest = statistic == LW_MAX || statistic == LW_ARGMAX;
  lw_pass pass;
  begin_pass(reducer, LW_LEAST_ROWS, reduction->type, &pass);
  set_order(&pass, reduction->type, greatest);
  pass.options.locates = statistic == LW_ARGMIN || statistic == LW_ARGMAX;
  pass.sides = statistic == LW_MINMAX && !reduction->skips ? 2 : 1;
  pass.stops = reduction->type == LW_BOOL && statistic != LW_MINMAX && !reduction->skips;
  pass.stops_at = greatest;
  lw_run_pass(reducer, &pass);
  if (pass.options.locates) {
    lw_store_group(reducer, 0, pass.totals->position, LW_I64);
    return;
  }
  lw_store_group(reducer, 0, pass.totals->extreme[0], reduction->type);
  if (statistic != LW_MINMAX) return;
  // No one element can take the place of what is skipped for both.
  if (reduction->skips) {
    set_order(&pass, reduction->type, true);
    lw_run_pass(reducer, &pass);
  }
  lw_store_group(reducer, 1, pass.totals->extreme[pass.sides - 1], reduction->type);
}
