// The output of `python -m tools.fit half`.
#pragma once

// (2^r - 1) / r. Error 2^-16.0.
static const float exp2_slope[4] = {0x1.62e2d6p-1f, 0x1.ebff26p-3f, 0x1.c96aep-5f, 0x1.3b2284p-7f};

// (log2(1 + f) - f) / (f^2 - f). Error 2^-15.4.
static const float log2_bulge[5] = {-0x1.c548e4p-2f, 0x1.1b52aap-2f, -0x1.794cbep-3f, 0x1.8d5e7p-4f,
                                    -0x1.a1691p-6f};

// Both are positive, which keeps the sign of a zero.
static const float pi_parts[2] = {0x1.921fb4p+1f, 0x1.4442d2p-23f};

// sin(r) / r, in r^2. Error 2^-19.9.
static const float sin_ratio[4] = {0x1.ffffdep-1f, -0x1.554f2ap-3f, 0x1.105684p-7f,
                                   -0x1.83347p-13f};

// r cot r, in r^2. Error 2^-15.5.
static const float cot_ratio[3] = {0x1.fffd2cp-1f, -0x1.54c1fcp-2f, -0x1.907e5cp-6f};

// atan(t) / t, in t^2. Error 2^-15.0.
static const float atan_ratio[5] = {0x1.fffc12p-1f, -0x1.53a964p-2f, 0x1.7b5232p-3f,
                                    -0x1.788654p-4f, 0x1.86f526p-6f};

// (acos(a) / sqrt(1 - a) - pi/2) / a. Error 2^-17.7.
static const float acos_slope[5] = {-0x1.b77ebap-3f, 0x1.6b8bbcp-4f, -0x1.884c4cp-5f,
                                    0x1.7ac646p-6f, -0x1.87d882p-8f};

// Past here erf rounds to 1.
static const float erf_limit = 0x1.6p+1f;

// erf(x) / x, in x^2. Error 2^-17.0.
static const float erf_ratio[9] = {0x1.20dce6p+0f,  -0x1.80fb6ep-2f, 0x1.cbda5p-4f,
                                   -0x1.ab6d0ep-6f, 0x1.31de84p-8f,  -0x1.441344p-11f,
                                   0x1.d70d7p-15f,  -0x1.9c3f9p-19f, 0x1.437f9ap-24f};

// Past here erfc and gelu's tail round to 0.
static const float erfc_limit = 0x1.1p+2f;

// log2(erfc(a)) / a. Error 2^-17.6.
static const float erfc_slope[6] = {-0x1.a0bc5ap+0f, -0x1.d61bap-1f,  -0x1.33b014p-3f,
                                    0x1.051b6p-5f,   -0x1.175144p-8f, 0x1.13453p-12f};

// m^(1/3) for m in [1, 2]. Error 2^-16.7.
static const float cbrt_mantissa[5] = {0x1.0392dcp-1f, 0x1.6fb1dcp-1f, -0x1.33d3d6p-2f,
                                       0x1.60a296p-4f, -0x1.5b7a92p-7f};

// 2^(j/3), at 1 + 8j/3 rounded.
static const float cbrt_powers[8] = {0x1p+0f,       0x1p+0f, 0x1p+0f,        0x1p+0f,
                                     0x1.428a3p+0f, 0x1p+0f, 0x1.965feap+0f, 0x1p+0f};

// m^(-1/2) for m in [1, 2]. Error 2^-16.4.
static const float rsqrt_mantissa[6] = {0x1.23af74p+1f,  -0x1.555e0ap+1f, 0x1.1c3008p+1f,
                                        -0x1.164f4cp+0f, 0x1.255734p-2f,  -0x1.014508p-5f};

// 2^(j/2), at 1 + 8j/2 rounded.
static const float rsqrt_powers[8] = {0x1p+0f, 0x1p+0f,        0x1p+0f, 0x1p+0f,
                                      0x1p+0f, 0x1.6a09e6p+0f, 0x1p+0f, 0x1p+0f};
