// The output of `python -m tools.fit gamma`.
#pragma once

// The slope of log gamma at 2, in two parts.
static const double lgamma_slope[2] = {0x1.b0ee6072093cep-2, 0x1.426f597d43bp-60};

// (log(2 pi) - 1) / 2, in two parts.
static const double stirling_constant[2] = {0x1.acfe390c97d69p-2, 0x1.3494bc9001442p-56};

// log(pi), in two parts.
static const double log_pi[2] = {0x1.250d048e7a1bdp+0, 0x1.7abf2ad8d5088p-57};

// log2(e).
static const double octaves_per_unit = 0x1.71547652b82fep+0;

// lgamma overflows beyond this.
static const double lgamma_last_finite = 0x1.754d9278b51a7p+1014;

// (lgamma(2 + t) - slope t) / t^2 for |t| <= 1/2. Error 2^-57.7.
_Alignas(64) static const double lgamma_curvature[17] = {
    0x1.4a34cc4a60fa7p-2,  -0x1.13e001a557557p-4,  0x1.51322ac7d7b59p-6,  -0x1.e404fc21d8403p-8,
    0x1.7add6eaed043cp-9,  -0x1.38ac5bfd43db3p-10, 0x1.0b36af083dcb9p-11, -0x1.d3fd6a64b5efep-13,
    0x1.a127eeee8124cp-14, -0x1.78d8fdc3139d6p-15, 0x1.5804c6f6b38cbp-16, -0x1.3d4c89c9fe13dp-17,
    0x1.2663c34b537e4p-18, -0x1.09001181a988ep-19, 0x1.eb7703b78a0abp-21, -0x1.37f1831708d0ap-21,
    0x1.2ff09f9dc7f73p-22};

// lgamma(2 + t) / t for |t| <= 1/2. Error 2^-34.9.
static const double lgamma_secant_rough[11] = {
    0x1.b0ee60722bfd9p-2,   0x1.4a34cc4e7322ap-2,  -0x1.13e00219e369ep-4,  0x1.5132161eaba2dp-6,
    -0x1.e403fb1a9550bp-8,  0x1.7aebfa473735ap-9,  -0x1.38e034ce8d6abp-10, 0x1.092516efbda63p-11,
    -0x1.caab697c2686ap-13, 0x1.e1dd12eb8ff8ep-14, -0x1.d7d207e7d56e2p-15};

// 1 / gamma(1 + t) for |t| <= 1/2. Error 2^-58.1.
_Alignas(64) static const double inverse_factorial[16] = {0x1p+0,
                                                          0x1.2788cfc6fb619p-1,
                                                          -0x1.4fcf4026afa27p-1,
                                                          -0x1.5815e8fa271dp-5,
                                                          0x1.5512320b43481p-3,
                                                          -0x1.59af103c2e3d5p-5,
                                                          -0x1.3b4af282f7388p-7,
                                                          0x1.d919c523c1889p-8,
                                                          -0x1.3171139c01356p-10,
                                                          -0x1.c364f85b6463p-13,
                                                          0x1.0c8ab19c8c272p-13,
                                                          -0x1.51cfbda1cf19fp-16,
                                                          -0x1.5036a67e7c07dp-20,
                                                          0x1.3067913755fa4p-20,
                                                          -0x1.aedfc09ab77c3p-23,
                                                          0x1.2e954468271b5p-28};

// x (lgamma(x) - Stirling's formula) in powers of 1 / x^2, for x >= 5/2. Error 2^-58.9.
static const double stirling_series[13] = {
    0x1.555555555554cp-4,  -0x1.6c16c16bdb391p-9,  0x1.a01a00bdd0b17p-11, -0x1.38131c366293p-11,
    0x1.b9381a618d78dp-11, -0x1.f491174c8d729p-10, 0x1.950b487a8314ap-8,  -0x1.95af8d6d0982p-6,
    0x1.a5123c33be178p-4,  -0x1.7d5d287e86a16p-2,  0x1.03b573be195a5p+0,  -0x1.c401eaf968f79p+0,
    0x1.70effe4256799p+0};

// x (lgamma(x) - Stirling's formula) in powers of 1 / x^2, for x >= 5/2. Error 2^-35.3.
static const double stirling_series_rough[5] = {0x1.55555526d54e7p-4, -0x1.6c13baccb2602p-9,
                                                0x1.9e4f04da6eabep-11, -0x1.1b14621d713f2p-11,
                                                0x1.a494574b1981dp-12};
