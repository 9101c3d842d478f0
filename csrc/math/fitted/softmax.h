// The output of `python -m tools.fit softmax`.
#pragma once

#include "kernels/element.h"

#if LANE_BITS == 32

// (e^r - 1 - r) / r^2. Error 2^-28.2.
static const float softmax_curve[5] = {0x1.fffffcp-2f, 0x1.555492p-3f, 0x1.5558b4p-5f,
                                       0x1.1239b4p-7f, 0x1.6a4bacp-10f};

#else

// (e^r - 1 - r) / r^2. Error 2^-57.9.
static const double softmax_curve[10] = {
    0x1.000000000000ap-1,  0x1.5555555555508p-3,  0x1.5555555550754p-5,  0x1.11111111253a4p-7,
    0x1.6c16c18451c67p-10, 0x1.a01a0134a8a5ep-13, 0x1.a01999bb067cep-16, 0x1.71df12ee3243cp-19,
    0x1.28adb4b934ef5p-22, 0x1.ad97af8a532d9p-26};

#endif
