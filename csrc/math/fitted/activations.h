// The output of `python -m tools.fit activations`.
#pragma once

#include "kernels/element.h"

#if LANE_BITS == 32

enum { TAIL_OCTAVES = 62 };

// Past so many times `near`, x b^-x rounds to 0.
static const float vanished = 0x1.6p+0f;

// -2 sqrt(2 / pi). The first part is a multiple of the spacing of floats below 64.
static const float gelu_linear[2] = {-0x1.98844p+0f, -0x1.33d436p-20f};

// 0.044715 times that.
static const float gelu_cubic[2] = {-0x1.2444f2p-4f, -0x1.49b16ap-29f};

// Up to so many times `near`, even the rounding errors of b^-x are normal.
static const float log_sum_near = 0x1.8p-1f;

// log_e(e) / its float - 1.
static const float log_sum_e_offset = 0x0p+0f;

// In u^2. Error 2^-33.0.
static const float log_sum_e_series[5] = {0x1.555558p-4f, 0x1.9996d8p-7f, 0x1.25051p-9f,
                                          0x1.b72bbep-12f, 0x1.f08abcp-14f};

// log_2(e) / its float - 1.
static const float log_sum_2_offset = 0x1.cab1b8p-27f;

// In u^2. Error 2^-32.9.
static const float log_sum_2_series[5] = {0x1.47fd44p-5f, 0x1.7a3058p-9f, 0x1.0404b4p-12f,
                                          0x1.759b5p-16f, 0x1.99c17cp-19f};

// Up to here, even the rounding errors of ndtr(-a) are normal.
static const float normal_near = 0x1.8p+3f;

// Where the last piece ends.
static const float normal_limit = 0x1.dp+3f;

// 2 + stretch x picks the piece.
static const float normal_stretch = 0x1.08901p+1f;

// Centres, values there, and coefficients. Error 2^-27.9.
static const float normal_pieces[9][8] = {
    {0x1.ef6f5p-3f, 0x1.7398e8p-1f, 0x1.73887cp+0f, 0x1.359b58p+1f, 0x1.ef6788p+1f, 0x1.73b472p+2f,
     0x1.1690bcp+3f, 0x1.929802p+3f},
    {-0x1.c087p-1f, -0x1.30698p+0f, -0x1.8f35p+0f, -0x1.ee1ep+0f, -0x1.2a4c4p+1f, -0x1.5a5ap+1f,
     -0x1.8c3ep+1f, -0x1.ba8a8p+1f},
    {-0x1.6ea304p-1f, -0x1.2b382ap-1f, -0x1.c8c3d8p-2f, -0x1.520924p-2f, -0x1.dac044p-3f,
     -0x1.4e47b8p-3f, -0x1.cadae2p-4f, -0x1.41944ep-4f},
    {0x1.418652p-3f, 0x1.dfdd4ap-4f, 0x1.3ab42cp-4f, 0x1.7b1296p-5f, 0x1.91fbb8p-6f, 0x1.9fcebep-7f,
     0x1.917eb4p-8f, 0x1.8f1fep-9f},
    {-0x1.04024p-5f, -0x1.7fa10ep-6f, -0x1.d5758ap-7f, -0x1.ed4146p-8f, -0x1.a22ff6p-9f,
     -0x1.497366p-10f, -0x1.c9aef4p-12f, -0x1.465e24p-13f},
    {0x1.31c934p-8f, 0x1.f9edbep-9f, 0x1.406264p-9f, 0x1.3be6cp-10f, 0x1.c479f4p-12f,
     0x1.18ea5cp-13f, 0x1.1ea634p-15f, 0x1.28a814p-17f},
    {-0x1.faab68p-13f, -0x1.b0d8e2p-12f, -0x1.675718p-12f, -0x1.72f966p-13f, -0x1.e29b8ap-15f,
     -0x1.e61698p-17f, -0x1.76646p-19f, -0x1.1ba2c6p-21f},
    {-0x1.0fa6dap-13f, -0x1.203becp-16f, 0x1.ee7c2ap-16f, 0x1.7b63b2p-16f, 0x1.f5773cp-18f,
     0x1.b0305p-20f, 0x1.06a01cp-22f, 0x1.20faf2p-25f},
    {0x1.5d872cp-12f, 0x1.aaa1f4p-14f, 0x1.634b6cp-20f, -0x1.23b3e4p-18f, -0x1.c9858p-21f,
     -0x1.d7e682p-23f, -0x1.653a8ap-26f, -0x1.3c02f8p-29f}};

#else

enum { TAIL_OCTAVES = 510 };

// Past so many times `near`, x b^-x rounds to 0.
static const double vanished = 0x1.6p+0;

// -2 sqrt(2 / pi). The first part is a multiple of the spacing of floats below 64.
static const double gelu_linear[2] = {-0x1.9884533d4366p+0, 0x1.ee5e069875fe9p-49};

// 0.044715 times that.
static const double gelu_cubic[2] = {-0x1.2444f2a4d8b4bp-4, 0x1.6c843a29d1c7p-61};

// Up to so many times `near`, even the rounding errors of b^-x are normal.
static const double log_sum_near = 0x1.8p-1;

// log_e(e) / its float - 1.
static const double log_sum_e_offset = 0x0p+0;

// In u^2. Error 2^-59.4.
static const double log_sum_e_series[10] = {
    0x1.5555555555535p-4,  0x1.99999999a077ep-7,  0x1.249249208a6dp-9,   0x1.c71c741d7317dp-12,
    0x1.745cb3ddbfc4cp-14, 0x1.3b1dde17e0384p-16, 0x1.1067a6095fce8p-18, 0x1.efd9f50c895c9p-21,
    0x1.55aaf8d213115p-23, 0x1.5c7d708ce5a46p-24};

// log_2(e) / its float - 1.
static const double log_sum_2_offset = 0x1.0444d0e734faap-56;

// In u^2. Error 2^-59.4.
static const double log_sum_2_series[10] = {
    0x1.47fd3ffac8395p-5,  0x1.7a3341facc522p-9,  0x1.0395018401efap-12, 0x1.84022772e811fp-16,
    0x1.310ca0906219cp-19, 0x1.f01eddd24874dp-23, 0x1.9c1a6505a2104p-26, 0x1.687373ec66c42p-29,
    0x1.dcef82d4dbab3p-33, 0x1.d410cc3a6bb78p-35};

// Up to here, even the rounding errors of ndtr(-a) are normal.
static const double normal_near = 0x1.2p+5;

// From here on, a ndtr(-a) rounds to 0.
static const double normal_limit = 0x1.36p+5;

// sqrt(2 pi).
static const double normal_slope = 0x1.40d931ff62706p+1;

// p. Error 2^-56.7.
static const double normal_numerator[10] = {
    0x1.d25c218302f73p-1,  0x1.4012f71997833p+0, 0x1.b4a8814b59eebp-1, 0x1.7c714a7d4afdep-2,
    0x1.ce072bf83fd7dp-4,  0x1.93c1ccbe7a6f2p-6, 0x1.fb71f4e31b6fep-9, 0x1.bb727a1ea5713p-12,
    0x1.ec5188ea3fcacp-16, 0x1.0c137b52ee4e4p-20};

// q. Error 2^-56.7.
static const double normal_denominator[11] = {0x1p+0,
                                              0x1.ac3160c172b76p+0,
                                              0x1.62ab4fe0186dap+0,
                                              0x1.784899c07a0b9p-1,
                                              0x1.1899975f336edp-2,
                                              0x1.320913071c226p-4,
                                              0x1.edd17dfdb9912p-7,
                                              0x1.2371c15924fe6p-9,
                                              0x1.e3a80bb3114f5p-13,
                                              0x1.00a8a2cd266ebp-16,
                                              0x1.0c137b52f516fp-21};

#endif
