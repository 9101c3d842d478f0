// A narrow integer times a float32. As one step, it can take a row's scale as a constant.
// dtypes: u8 i8 u16 i16
#include "convert.h"

KERNEL(scale, 4, IN(DTYPE, LW_F32), OUT(LW_F32)) {
  write_f32(at, LW_F32, read_f32(at) * load_at(vf32, at, 1, 4));
}

KERNEL(scalec, 4, IN(DTYPE), OUT(LW_F32), CONSTANTS(LW_F32)) {
  write_f32(at, LW_F32, read_f32(at) * at.args->constant[0].f32);
}
