// The output of `python -m tools.fit root`.
#pragma once

// 1 / sqrt(t) for t in [3/4, 27/32]. Error 2^-10.6.
static const float rsqrt_line[2] = {0x1.ae91dep+0f, -0x1.686c3ap-1f};

#include "kernels/element.h"

#if LANE_BITS == 32

// From here on, a square's rounding error is normal.
static const float tiny = 0x1p-50f;

// Up to here, a sum of squares is far from overflow.
static const float huge = 0x1p+60f;

// Brings all other numbers between those two. It is the spacing of the largest floats.
static const float rescale = 0x1p+104f;

#else

// From here on, a square's rounding error is normal.
static const double tiny = 0x1p-480;

// Up to here, a sum of squares is far from overflow.
static const double huge = 0x1p+500;

// Brings all other numbers between those two. It is the spacing of the largest floats.
static const double rescale = 0x1p+971;

#endif
