// The output of `python -m tools.fit trig`.
#pragma once

#include "kernels/element.h"

#if LANE_BITS == 32

// (r - sin r) / r^3, in r^2. Error 2^-27.8.
static const float sin_tail[3] = {0x1.555544p-3f, -0x1.1106c6p-7f, 0x1.991bf4p-13f};

// (cos r - 1 + r^2/2) / r^4, in r^2. Error 2^-32.8.
static const float cos_tail[3] = {0x1.55554ap-5f, -0x1.6c0c1ap-10f, 0x1.99e14ap-16f};

// (tan r - r) / r^3, in r^2. Error 2^-28.7.
static const float tan_tail[4] = {0x1.555536p-2f, 0x1.111fe6p-3f, 0x1.b5c6d6p-5f, 0x1.a4fa1p-6f};

#else

// (r - sin r) / r^3, in r^2. Error 2^-57.9.
static const double sin_tail[6] = {0x1.5555555555548p-3,  -0x1.111111110f73p-7,
                                   0x1.a01a019be9297p-13, -0x1.71de35553961ap-19,
                                   0x1.ae5e4b92f97c6p-26, -0x1.5d8b5abc6bc28p-33};

// (cos r - 1 + r^2/2) / r^4, in r^2. Error 2^-63.9.
static const double cos_tail[6] = {0x1.555555555554bp-5,  -0x1.6c16c16c15013p-10,
                                   0x1.a01a019c8ed04p-16, -0x1.27e4f7f141091p-22,
                                   0x1.1ee9db8e77b36p-29, -0x1.8fa65ef51cb1p-37};

// (tan r - r) / r^3, in r^2. Error 2^-58.7.
static const double tan_tail[9] = {
    0x1.5555555555574p-2,  0x1.111111110d2d4p-3,  0x1.ba1ba1bf88a99p-5,
    0x1.664f46a8c3c3ap-6,  0x1.226e90a221d93p-7,  0x1.d6beab28a17e6p-9,
    0x1.7f2366aca077cp-10, 0x1.2520edcca1407p-11, 0x1.58bc5ca8e3acep-12};

#endif

#include "kernels/element.h"

#if LANE_BITS == 32

// pi.
static const float pi_rounded = 0x1.921fb6p+1f;

// pi^2 / 2.
static const float half_pi_squared = 0x1.3bd3ccp+2f;

// sin(pi f) / f - pi_rounded, in f^2. Error 2^-27.9.
static const float sinpi_rest[4] = {-0x1.777a5cp-24f, -0x1.4abbbep+2f, 0x1.465facp+1f,
                                    -0x1.2db5ap-1f};

// (1 - cos(pi f)) / f^2 - half_pi_squared, in f^2. Error 2^-33.7.
static const float cospi_rest[4] = {0x1.ee1816p-24f, -0x1.03c1dep+2f, 0x1.55c62p+0f,
                                    -0x1.d9e894p-3f};

// tan(pi f) / f - pi_rounded, in f^2. Error 2^-28.9.
static const float tanpi_rest[5] = {-0x1.777a5cp-24f, 0x1.4abbb4p+3f, 0x1.467bc2p+5f,
                                    0x1.430538p+7f, 0x1.7cf794p+9f};

// Of pi f.
static const float tanpi_unrefined_below = 0x1p-60f;

#else

// pi.
static const double pi_rounded = 0x1.921fb54442d18p+1;

// pi^2 / 2.
static const double half_pi_squared = 0x1.3bd3cc9be45dep+2;

// sin(pi f) / f - pi_rounded, in f^2. Error 2^-57.9.
static const double sinpi_rest[7] = {
    0x1.1a62633145c07p-53, -0x1.4abbce625be46p+2, 0x1.466bc67758c4cp+1, -0x1.32d2cce31bf0ap-1,
    0x1.5078300344c3cp-4,  -0x1.e3008fa4d00cap-8, 0x1.e3fbdd478b8c2p-12};

// (1 - cos(pi f)) / f^2 - half_pi_squared, in f^2. Error 2^-64.4.
static const double cospi_rest[7] = {
    0x1.31662b3790234p-52, -0x1.03c1f081b5aaep+2,  0x1.55d3c7e3c9231p+0, -0x1.e1f506835e22cp-3,
    0x1.a6d1ec7570b24p-6,  -0x1.f9cc395fe1772p-10, 0x1.b26166f380caep-14};

// tan(pi f) / f - pi_rounded, in f^2. Error 2^-58.7.
static const double tanpi_rest[10] = {
    0x1.1a62633145c07p-53, 0x1.4abbce625be7p+3,   0x1.466bc67756146p+5,  0x1.45fff9b886b8cp+7,
    0x1.45f471371d7a6p+9,  0x1.45f395177f0cep+11, 0x1.45e474cc4665cp+13, 0x1.473a281b6045ep+15,
    0x1.34e46bcb047efp+17, 0x1.c00605b175f33p+19};

// Of pi f.
static const double tanpi_unrefined_below = 0x1p-60;

#endif

// (sin r - r) / r^3, in r^2. Error 2^-12.8.
static const float rough_sin_tail[2] = {-0x1.54373p-3f, 0x1.f57242p-8f};

// (r cot r - 1) / r^2, in r^2. Error 2^-15.2.
static const float rough_cot_tail[2] = {-0x1.54e816p-2f, -0x1.8d5186p-6f};
