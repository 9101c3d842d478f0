// The output of `python -m tools.fit cbrt`.
#pragma once

#include "kernels/element.h"

#if LANE_BITS == 32

// i, near 1 / m in each cell.
_Alignas(64) static const float cbrt_inverses[32] = {
    0x1.e1e18p-1f,  0x1.af2828p-1f, 0x1.8618p-1f,   0x1.642c66p-1f, 0x1.47adfcp-1f, 0x1.2f678cp-1f,
    0x1.1a79aep-1f, 0x1.084202p-1f, 0x1.e1e164p-1f, 0x1.af2862p-1f, 0x1.861824p-1f, 0x1.642c6cp-1f,
    0x1.47ae16p-1f, 0x1.2f68p-1f,   0x1.1a7b5p-1f,  0x1.084198p-1f, 0x1.e1e164p-1f, 0x1.af2862p-1f,
    0x1.861824p-1f, 0x1.642c6cp-1f, 0x1.47ae16p-1f, 0x1.2f68p-1f,   0x1.1a7b5p-1f,  0x1.084198p-1f,
    0x1.e1e1ep-1f,  0x1.af261ep-1f, 0x1.861864p-1f, 0x1.642bb4p-1f, 0x1.47ae04p-1f, 0x1.2f6816p-1f,
    0x1.1a7b7cp-1f, 0x1.0841fp-1f};

// cbrt(2^j / i), to 1/100 ULP.
_Alignas(64) static const float cbrt_roots[32] = {
    0x1.0539e8p+0f, 0x1.0f17cap+0f, 0x1.184a22p+0f, 0x1.20eb44p+0f, 0x1.290fd2p+0f, 0x1.30c83p+0f,
    0x1.382174p+0f, 0x1.3f24fcp+0f, 0x1.491fdep+0f, 0x1.558e32p+0f, 0x1.61248p+0f,  0x1.6c03dep+0f,
    0x1.764636p+0f, 0x1.80002p+0f,  0x1.8941cep+0f, 0x1.9219p+0f,   0x1.491fdep+0f, 0x1.558e32p+0f,
    0x1.61248p+0f,  0x1.6c03dep+0f, 0x1.764636p+0f, 0x1.80002p+0f,  0x1.8941cep+0f, 0x1.9219p+0f,
    0x1.9eab9ap+0f, 0x1.ae55fap+0f, 0x1.bcee7p+0f,  0x1.caa1aap+0f, 0x1.d78e6p+0f,  0x1.e3cf64p+0f,
    0x1.ef78f2p+0f, 0x1.fa9c46p+0f};

// cbrt(1 + r) = 1 + r P(r) for |r| <= 0.0589. Error 2^-29.4.
static const float cbrt_series[4] = {0x1.55554ep-2f, -0x1.c71c4p-4f, 0x1.fabd92p-5f,
                                     -0x1.5239c6p-5f};

#else

// i, near 1 / m in each cell.
_Alignas(64) static const double cbrt_inverses[32] = {
    0x1.e1e1e1e1e1e1fp-1, 0x1.af286bca1af28p-1, 0x1.8618618618609p-1, 0x1.642c8590b2161p-1,
    0x1.47ae147ae1455p-1, 0x1.2f684bda12ef2p-1, 0x1.1a7b9611a7b92p-1, 0x1.084210842103cp-1,
    0x1.e1e1e1e1e1ddap-1, 0x1.af286bca1af21p-1, 0x1.86186186185fp-1,  0x1.642c8590b2147p-1,
    0x1.47ae147ae143cp-1, 0x1.2f684bda12f4p-1,  0x1.1a7b9611a7b5p-1,  0x1.0842108421054p-1,
    0x1.e1e1e1e1e1ddap-1, 0x1.af286bca1af21p-1, 0x1.86186186185fp-1,  0x1.642c8590b2147p-1,
    0x1.47ae147ae143cp-1, 0x1.2f684bda12f4p-1,  0x1.1a7b9611a7b5p-1,  0x1.0842108421054p-1,
    0x1.e1e1e1e1e1de2p-1, 0x1.af286bca1adacp-1, 0x1.8618618618614p-1, 0x1.642c8590b20b5p-1,
    0x1.47ae147ae147cp-1, 0x1.2f684bda12f38p-1, 0x1.1a7b9611a7b6cp-1, 0x1.084210842108p-1};

// cbrt(2^j / i), to 1/100 ULP.
_Alignas(64) static const double cbrt_roots[32] = {
    0x1.0539d6521256fp+0, 0x1.0f17bbcd80046p+0, 0x1.184a0aa581923p+0, 0x1.20eb3b72f42d6p+0,
    0x1.290fca9c76203p+0, 0x1.30c7efbee12d5p+0, 0x1.3820c0401be53p+0, 0x1.3f24f62645882p+0,
    0x1.491fc152578dap+0, 0x1.558e2f6aed36ep+0, 0x1.61246d6ad9afap+0, 0x1.6c03d54c51822p+0,
    0x1.76463697462b4p+0, 0x1.8000000000011p+0, 0x1.8941ad80a2ba4p+0, 0x1.9218c2df2773ep+0,
    0x1.491fc152578dap+0, 0x1.558e2f6aed36ep+0, 0x1.61246d6ad9afap+0, 0x1.6c03d54c51822p+0,
    0x1.76463697462b4p+0, 0x1.8000000000011p+0, 0x1.8941ad80a2ba4p+0, 0x1.9218c2df2773ep+0,
    0x1.9eab99791c7a1p+0, 0x1.ae5535cb143c2p+0, 0x1.bcee70ebe7ecbp+0, 0x1.caa15009020e4p+0,
    0x1.d78e581a0c12fp+0, 0x1.e3cf476542beap+0, 0x1.ef78e2c12c634p+0, 0x1.fa9c31385856ap+0};

// cbrt(1 + r) = 1 + r P(r) for |r| <= 0.0589. Error 2^-56.1.
static const double cbrt_series[9] = {
    0x1.5555555555557p-2,  -0x1.c71c71c71a5fp-4,  0x1.f9add3c0b9e02p-5,
    -0x1.511e8d58b9f9cp-5, 0x1.ee711409c7fe7p-6,  -0x1.808f9fee94fb9p-6,
    0x1.374efc75f9b38p-6,  -0x1.050dbad21ab5ap-6, 0x1.bd7a7a9eb57b4p-7};

#endif
