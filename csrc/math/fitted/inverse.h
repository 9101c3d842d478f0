// The output of `python -m tools.fit inverse`.
#pragma once

#include "kernels/element.h"

#if LANE_BITS == 32

// pi / 2, in two parts.
static const float right_angle[2] = {0x1.921fb6p+0f, -0x1.777a5cp-25f};

// 1 / pi, in two parts.
static const float half_turns_per_radian[2] = {0x1.45f306p-2f, 0x1.b9391p-27f};

// log(2) / 2, in two parts.
static const float atanh_step[2] = {0x1.62e43p-2f, -0x1.05c61p-30f};

// asin(x) = x + x z P(z) for z = 4 x^2, |x| <= 0.5. Error 2^-27.6.
static const float asin_series[5] = {0x1.5555c8p-5f, 0x1.330204p-8f, 0x1.747bb8p-11f,
                                     0x1.8c3ea4p-14f, 0x1.595bc4p-15f};

// atan(x) = x + x z P(z) for z = x^2, |x| <= 0.0877. Error 2^-28.6.
static const float atan_series[2] = {-0x1.555464p-2f, 0x1.967dc2p-3f};

// Nodes c, by the low bits of the exponent field of x^2 + 2^-10.
_Alignas(64) static const float atan_tangents[16] = {
    0x1.ab6c14p+0f, 0x1.2d41ap+1f,  0x1.a92d74p+1f, 0x1.2c4f7p+2f,  0x1.6cd77ap+3f, 0x0p+0f,
    0x0p+0f,        0x0p+0f,        0x1.925fb2p-4f, 0x1.1be65ep-3f, 0x1.a2b4bp-3f,  0x1.20df84p-2f,
    0x1.a6412ep-2f, 0x1.322cb6p-1f, 0x1.af546ap-1f, 0x1.2f8dbcp+0f};

// atan(c), to 1/64 ULP.
_Alignas(64) static const float atan_angles[16] = {
    0x1.07f9e8p+0f, 0x1.2b44f8p+0f, 0x1.4743a4p+0f, 0x1.5c5fp+0f,  0x1.7bba44p+0f, 0x0p+0f,
    0x0p+0f,        0x0p+0f,        0x1.91164p-4f,  0x1.1a1a2p-3f, 0x1.9d03ap-3f,  0x1.198e7p-2f,
    0x1.90804p-2f,  0x1.13f0bp-1f,  0x1.667218p-1f, 0x1.bd8828p-1f};

// atanh(x) = x + x z P(z) for z = x^2, |x| <= 0.5. Error 2^-29.4.
static const float atanh_series[6] = {0x1.55554p-2f,  0x1.99a676p-3f, 0x1.234d9ep-3f,
                                      0x1.e3ff46p-4f, 0x1.a6c3c2p-5f, 0x1.6936acp-3f};

enum { MODERATE_BINADES = 40 };

// Operands within so many binades of 1 have a quotient and a remainder far from the limits.
static const float moderate_limit = 0x1p+40f;

// The square of the first cell's end.
static const float atan_first_cell = 0x1p-10f;

// A larger tangent makes no difference.
static const float atan_limit = 0x1p+60f;

// Above this, asinh(x) and acosh(x) are both log(x) + log(2).
static const float huge_argument = 0x1p+30f;

// Up to here, a is not reduced.
static const float atanh_series_limit = 0x1p-1f;

// Beyond, 2^k (1 - a) is at most this.
static const float atanh_ratio = 0x1.333334p+1f;

#else

// pi / 2, in two parts.
static const double right_angle[2] = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};

// 1 / pi, in two parts.
static const double half_turns_per_radian[2] = {0x1.45f306dc9c883p-2, -0x1.6b01ec5417056p-56};

// log(2) / 2, in two parts.
static const double atanh_step[2] = {0x1.62e42fefa39efp-2, 0x1.abc9e3b39803fp-57};

// asin(x) = x + x z P(z) for z = 4 x^2, |x| <= 0.5. Error 2^-59.9.
static const double asin_series[13] = {
    0x1.5555555555577p-5,  0x1.333333332e132p-8,  0x1.6db6db721252bp-11, 0x1.f1c71a94fe68bp-14,
    0x1.6e8bdede9340cp-16, 0x1.1c49f08242207p-18, 0x1.ca1f894ab2b6ep-21, 0x1.7585b062fa3d4p-23,
    0x1.613b9b2d1416ep-25, 0x1.e6050bed7cf0bp-29, 0x1.639761cb0e05dp-28, -0x1.57f5e212034fep-30,
    0x1.0b443df4a1e86p-31};

// atan(x) = x + x z P(z) for z = x^2, |x| <= 0.0877. Error 2^-56.7.
static const double atan_series[5] = {-0x1.55555555551d1p-2, 0x1.999999966e905p-3,
                                      -0x1.249241b9a51e7p-3, 0x1.c70d464d933b4p-4,
                                      -0x1.6d4ee93cfa4d9p-4};

// Nodes c, by the low bits of the exponent field of x^2 + 2^-10.
_Alignas(64) static const double atan_tangents[16] = {0x1.ab6a81e3dcae5p+0,
                                                      0x1.2d41652df29c4p+1,
                                                      0x1.a92d40db72f2ep+1,
                                                      0x1.2c4ccb0fdadf9p+2,
                                                      0x1.6cd700f802835p+3,
                                                      0x0p+0,
                                                      0x0p+0,
                                                      0x0p+0,
                                                      0x1.925d8b481161dp-4,
                                                      0x1.1bd88d80385d7p-3,
                                                      0x1.a2ae7ffa1071ep-3,
                                                      0x1.20df6681210c9p-2,
                                                      0x1.a63dd849b6278p-2,
                                                      0x1.322c14a6dee93p-1,
                                                      0x1.af53cabf06f1ap-1,
                                                      0x1.2f8d76c1ecff1p+0};

// atan(c), to 1/64 ULP.
_Alignas(64) static const double atan_angles[16] = {0x1.07f97dd70e81p+0,
                                                    0x1.2b44e605c468ap+0,
                                                    0x1.47439b84afafcp+0,
                                                    0x1.5c5e8a607d574p+0,
                                                    0x1.7bba3c9693b36p+0,
                                                    0x0p+0,
                                                    0x0p+0,
                                                    0x0p+0,
                                                    0x1.91141e8dace6p-4,
                                                    0x1.1a0c922698a9p-3,
                                                    0x1.9cfdaf8bfa34p-3,
                                                    0x1.198e54ab717bp-2,
                                                    0x1.907d665f623b8p-2,
                                                    0x1.13f039298456cp-1,
                                                    0x1.6671badd5bcccp-1,
                                                    0x1.bd87ee75b42f8p-1};

// atanh(x) = x + x z P(z) for z = x^2, |x| <= 0.5. Error 2^-57.0.
static const double atanh_series[13] = {
    0x1.55555555555ccp-2, 0x1.999999998786bp-3, 0x1.2492492c42bf5p-3, 0x1.c71c6e7d0404bp-4,
    0x1.745d81403cb99p-4, 0x1.3b0b26bf532cp-4,  0x1.1187874e37599p-4, 0x1.d9065ed4bb141p-5,
    0x1.ea284e481bfa3p-5, 0x1.dc08863b87388p-7, 0x1.2900e4183792fp-3, -0x1.3967b190ee07fp-3,
    0x1.cc84d0864e3f7p-3};

enum { MODERATE_BINADES = 400 };

// Operands within so many binades of 1 have a quotient and a remainder far from the limits.
static const double moderate_limit = 0x1p+400;

// The square of the first cell's end.
static const double atan_first_cell = 0x1p-10;

// A larger tangent makes no difference.
static const double atan_limit = 0x1p+60;

// Above this, asinh(x) and acosh(x) are both log(x) + log(2).
static const double huge_argument = 0x1p+30;

// Up to here, a is not reduced.
static const double atanh_series_limit = 0x1p-1;

// Beyond, 2^k (1 - a) is at most this.
static const double atanh_ratio = 0x1.3333333333333p+1;

#endif
