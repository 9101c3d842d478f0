// Shifts of unsigned lanes by one count below their width. No x86 instruction shifts bytes, so
// they move in pairs.
#pragma once

#include "element.h"

#if defined(VECTOR_BYTES) && LANE_BITS == 8
INLINE vu shift_left(vu x, int count) { return (vu)((vu16)x << count) & (uint8_t)(0xff << count); }
INLINE vu shift_right(vu x, int count) { return (vu)((vu16)x >> count) & (uint8_t)(0xff >> count); }
#else
INLINE vu shift_left(vu x, int count) { return x << count; }
INLINE vu shift_right(vu x, int count) { return x >> count; }
#endif
