// The output of `python -m tools.fit exp`.
#pragma once

#include "kernels/element.h"

#if LANE_BITS == 32

// 2^(j/8), less j/8 in its bits.
static const float exp_powers[8] = {0x1p+0f,        0x1.f72b84p-1f, 0x1.f06fep-1f,  0x1.ebfdaep-1f,
                                    0x1.ea09e6p-1f, 0x1.eace54p-1f, 0x1.ee89fap-1f, 0x1.f5818ep-1f};

// 2^(j/8) over its rounded value, less 1.
static const float exp_power_errors[8] = {0x0p+0f,          -0x1.9c0c22p-27f, 0x1.125002p-25f,
                                          -0x1.0a355p-25f,  0x1.26055cp-26f,  0x1.67a1cap-28f,
                                          -0x1.f9c304p-27f, -0x1.a5217cp-28f};

// Past so many times `near`, b^-x is 0.
static const float exp_clamp_ratio = 0x1.4p+0f;

// log2(e).
static const float base_e_log2 = 0x1.715476p+0f;

// Its inverse, in parts.
static const float base_e_octave[2] = {0x1.62e43p-1f, -0x1.05c61p-29f};

// Up to here, e^-x / 2 is normal.
static const float base_e_near = 0x1.58p+6f;

// (e^r - 1) / r. Error 2^-32.4.
static const float base_e_slope[4] = {0x1p+0f, 0x1p-1f, 0x1.555c7cp-3f, 0x1.555664p-5f};

// Over an octave. Error 2^-13.3.
static const float base_e_rough_slope[3] = {0x1.000cdep+0f, 0x1.021d7p-1f, 0x1.524822p-3f};

// log2(2).
static const float base_2_log2 = 0x1p+0f;

// Its inverse, in parts.
static const float base_2_octave[2] = {0x1p+0f, 0x0p+0f};

// Up to here, 2^-x / 2 is normal.
static const float base_2_near = 0x1.fp+6f;

// (2^r - 1) / r. Error 2^-32.2.
static const float base_2_slope[4] = {0x1.62e43p-1f, 0x1.ebfbep-3f, 0x1.c6b8ccp-5f, 0x1.3b2a78p-7f};

// Over an octave. Error 2^-13.3.
static const float base_2_rough_slope[3] = {0x1.62f606p-1f, 0x1.f00c6ap-3f, 0x1.c2a002p-5f};

// log2(10).
static const float base_10_log2 = 0x1.a934fp+1f;

// Its inverse, in parts.
static const float base_10_octave[2] = {0x1.344136p-2f, -0x1.ec10cp-27f};

// Up to here, 10^-x / 2 is normal.
static const float base_10_near = 0x1.28p+5f;

// (10^r - 1) / r. Error 2^-31.4.
static const float base_10_slope[4] = {0x1.26bb1cp+1f, 0x1.53524ep+1f, 0x1.04720cp+1f,
                                       0x1.2bb2a4p+0f};

// Over an octave. Error 2^-13.3.
static const float base_10_rough_slope[3] = {0x1.26c9ecp+1f, 0x1.561ff6p+1f, 0x1.021c4ep+1f};

#else

// 2^(j/8), less j/8 in its bits.
static const double exp_powers[8] = {0x1p+0,
                                     0x1.f72b83c7d517bp-1,
                                     0x1.f06fe0a31b715p-1,
                                     0x1.ebfdad5362a27p-1,
                                     0x1.ea09e667f3bcdp-1,
                                     0x1.eace5422aa0dbp-1,
                                     0x1.ee89f995ad3adp-1,
                                     0x1.f5818dcfba487p-1};

// 2^(j/8) over its rounded value, less 1.
static const double exp_power_errors[8] = {0x0p+0,
                                           -0x1.01b15eaa59348p-55,
                                           0x1.34d754db0abb6p-55,
                                           0x1.690cebb7aafbp-56,
                                           -0x1.3b3efbf5e2228p-54,
                                           0x1.db72fc1f0eab4p-55,
                                           0x1.c1a7792cb3387p-55,
                                           0x1.4a385a63d07a7p-56};

// Past so many times `near`, b^-x is 0.
static const double exp_clamp_ratio = 0x1.4p+0;

// log2(e).
static const double base_e_log2 = 0x1.71547652b82fep+0;

// Its inverse, in parts.
static const double base_e_octave[2] = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};

// Up to here, e^-x / 2 is normal.
static const double base_e_near = 0x1.618p+9;

// (e^r - 1) / r. Error 2^-58.2.
static const double base_e_slope[7] = {0x1p+0,
                                       0x1.0000000000111p-1,
                                       0x1.5555555555106p-3,
                                       0x1.55555547da251p-5,
                                       0x1.11111126c19a9p-7,
                                       0x1.6c1cc9531d377p-10,
                                       0x1.a015f8491b60ep-13};

// log2(2).
static const double base_2_log2 = 0x1p+0;

// Its inverse, in parts.
static const double base_2_octave[2] = {0x1p+0, 0x0p+0};

// Up to here, 2^-x / 2 is normal.
static const double base_2_near = 0x1.fep+9;

// (2^r - 1) / r. Error 2^-58.2.
static const double base_2_slope[7] = {
    0x1.62e42fefa39efp-1,  0x1.ebfbdff82c786p-3,  0x1.c6b08d704a97cp-5, 0x1.3b2ab6ef6cb76p-7,
    0x1.5d87fe6c73a35p-10, 0x1.430e634d25387p-13, 0x1.ffcfd8fe2f39fp-17};

// log2(10).
static const double base_10_log2 = 0x1.a934f0979a371p+1;

// Its inverse, in parts.
static const double base_10_octave[2] = {0x1.34413509f79ffp-2, -0x1.9dc1da994fd21p-59};

// Up to here, 10^-x / 2 is normal.
static const double base_10_near = 0x1.33p+8;

// (10^r - 1) / r. Error 2^-58.1.
static const double base_10_slope[7] = {
    0x1.26bb1bbb55516p+1, 0x1.53524c73cebb4p+1, 0x1.0470591de11e1p+1, 0x1.2bd7609476feap+0,
    0x1.142a003f964e2p-1, 0x1.a7f45bae9341bp-3, 0x1.16d51508bd0a9p-4};

#endif

// 2^(j/8), less j/8 in its bits.
static const double exp2_coarse_powers[8] = {0x1p+0,
                                             0x1.f72b83c7d517bp-1,
                                             0x1.f06fe0a31b715p-1,
                                             0x1.ebfdad5362a27p-1,
                                             0x1.ea09e667f3bcdp-1,
                                             0x1.eace5422aa0dbp-1,
                                             0x1.ee89f995ad3adp-1,
                                             0x1.f5818dcfba487p-1};

// (2^r - 1) / r. Error 2^-33.5.
static const double exp2_coarse_slope[4] = {0x1.62e42fb9a76b9p-1, 0x1.ebfbe061fb4fep-3,
                                            0x1.c6be29373c21fp-5, 0x1.3b273df85a205p-7};
