// The output of `python -m tools.fit log`.
#pragma once

enum { LOG_FINE_STEPS = 31 };

#include "kernels/element.h"

#if LANE_BITS == 32

// For 16 equal intervals.
_Alignas(64) static const float log_inverse[16] = {
    0x1p+0f,   0x1.ep-1f, 0x1.cp-1f,  0x1.ap-1f,  0x1.9p-1f, 0x1.8p-1f, 0x1.7p-1f, 0x1.6p-1f,
    0x1.5p-1f, 0x1.4p-1f, 0x1.38p-1f, 0x1.28p-1f, 0x1.2p-1f, 0x1.1p-1f, 0x1p-1f,   0x1p-1f};

// -log(inverse): high, low.
static const float log_table[2][16] = {
    {0x0p+0f, 0x1.085p-4f, 0x1.1178p-3f, 0x1.a938p-3f, 0x1.f99p-3f, 0x1.2694p-2f, 0x1.5228p-2f,
     0x1.7facp-2f, 0x1.af5p-2f, 0x1.e148p-2f, 0x1.fb34p-2f, 0x1.188ep-1f, 0x1.2696p-1f,
     0x1.43d8p-1f, 0x1.62e4p-1f, 0x1.62e4p-1f},
    {0x0p+0f, 0x1.316b3cp-17f, 0x1.d044fcp-20f, 0x1.b4f22cp-17f, 0x1.c6cb3cp-19f, 0x1.1089a6p-17f,
     0x1.7039c6p-17f, 0x1.d1decp-17f, 0x1.4a9246p-17f, 0x1.4344e4p-19f, 0x1.8af7a4p-18f,
     0x1.c81e48p-18f, 0x1.089a6ep-20f, 0x1.ff2f92p-17f, 0x1.7f7d1cp-20f, 0x1.7f7d1cp-20f}};

// -log2(inverse): high, low.
static const float log2_table[2][16] = {
    {0x0p+0f, 0x1.7d6p-4f, 0x1.8a88p-3f, 0x1.32bcp-2f, 0x1.6cbp-2f, 0x1.a8fcp-2f, 0x1.e7dcp-2f,
     0x1.14c4p-1f, 0x1.3722p-1f, 0x1.5b2cp-1f, 0x1.6ddep-1f, 0x1.94c2p-1f, 0x1.a8fep-1f,
     0x1.d338p-1f, 0x1p+0f, 0x1p+0f},
    {0x0p+0f, 0x1.25b3eep-22f, 0x1.80abfcp-19f, 0x1.f71b88p-17f, 0x1.ed0cbap-19f, 0x1.cb8c08p-17f,
     0x1.aff29cp-17f, 0x1.60fe68p-17f, 0x1.5db83ap-20f, 0x1.ed0cbap-20f, 0x1.c2a79p-17f,
     0x1.0e9258p-18f, 0x1.97181p-17f, 0x1.20a6dep-21f, 0x0p+0f, 0x0p+0f}};

// -log10(inverse): high, low.
static const float log10_table[2][16] = {
    {0x0p+0f, 0x1.cbp-6f, 0x1.dbp-5f, 0x1.715p-4f, 0x1.b72p-4f, 0x1.ffbp-4f, 0x1.25b8p-3f,
     0x1.4d4p-3f, 0x1.76ap-3f, 0x1.a208p-3f, 0x1.b888p-3f, 0x1.e76p-3f, 0x1.ffb8p-3f, 0x1.1948p-2f,
     0x1.344p-2f, 0x1.344p-2f},
    {0x0p+0f, 0x1.c7e66cp-17f, 0x1.1ed766p-17f, 0x1.a19c6cp-17f, 0x1.cd1716p-20f, 0x1.f85778p-17f,
     0x1.410ad8p-18f, 0x1.fc13aep-18f, 0x1.172eep-17f, 0x1.a84fbcp-19f, 0x1.99f3e6p-17f,
     0x1.24046cp-19f, 0x1.f0aef2p-17f, 0x1.9def7cp-17f, 0x1.3509f8p-18f, 0x1.3509f8p-18f}};

// (log(1 + r) - r) / r^2. Error 2^-26.6.
static const float log_tail[4] = {-0x1.ffffcap-2f, 0x1.55552ep-2f, -0x1.00d63cp-2f, 0x1.9b02c6p-3f};

// log2(e).
static const float log2_slope = 0x1.715476p+0f;

// log2(1 + r) / r - slope. Error 2^-26.6.
static const float log2_tail[5] = {0x1.50f7bep-26f, -0x1.71545p-1f, 0x1.ec702ep-2f, -0x1.728874p-2f,
                                   0x1.28ac54p-2f};

// log10(e).
static const float log10_slope = 0x1.bcb7b2p-2f;

// log10(1 + r) / r - slope. Error 2^-26.5.
static const float log10_tail[5] = {-0x1.5778c2p-27f, -0x1.bcb782p-3f, 0x1.287a3p-3f,
                                    -0x1.be2ea6p-4f, 0x1.6543dep-4f};

// |r| <= 0.0207.
_Alignas(64) static const float log2_fine_inverse[32] = {
    0x1.fp-1f,  0x1.ep-1f,  0x1.dp-1f,  0x1.c8p-1f, 0x1.b8p-1f, 0x1.bp-1f,  0x1.ap-1f,  0x1.98p-1f,
    0x1.8cp-1f, 0x1.84p-1f, 0x1.78p-1f, 0x1.7p-1f,  0x1.68p-1f, 0x1.6p-1f,  0x1.58p-1f, 0x1.5p-1f,
    0x1.4cp-1f, 0x1.44p-1f, 0x1.3cp-1f, 0x1.38p-1f, 0x1.3p-1f,  0x1.2cp-1f, 0x1.28p-1f, 0x1.2p-1f,
    0x1.1cp-1f, 0x1.18p-1f, 0x1.1p-1f,  0x1.0cp-1f, 0x1.08p-1f, 0x1.04p-1f, 0x1p-1f,    0x1p+0f};

// -log2(inverse): high, low.
static const float log2_fine_table[2][32] = {
    {0x1.774p-5f,  0x1.7d6p-4f,  0x1.22d8p-3f, 0x1.564p-3f,  0x1.bfc8p-3f, 0x1.f6p-3f,
     0x1.32cp-2f,  0x1.4f7p-2f,  0x1.7b88p-2f, 0x1.99bp-2f,  0x1.c818p-2f, 0x1.e7ep-2f,
     0x1.042cp-1f, 0x1.14c6p-1f, 0x1.25cp-1f,  0x1.3722p-1f, 0x1.3ffap-1f, 0x1.52p-1f,
     0x1.6476p-1f, 0x1.6dep-1f,  0x1.811p-1f,  0x1.8ad8p-1f, 0x1.94c2p-1f, 0x1.a9p-1f,
     0x1.b354p-1f, 0x1.bdcep-1f, 0x1.d338p-1f, 0x1.de2ap-1f, 0x1.e946p-1f, 0x1.f48cp-1f,
     0x1p+0f,      0x0p+0f},
    {-0x1.acd89ap-19f, 0x1.25b3eep-22f,  0x1.6e155ap-18f,  -0x1.1eb002p-18f, -0x1.858p-19f,
     -0x1.3ab7cep-18f, -0x1.1c8f12p-22f, -0x1.134c4ep-20f, 0x1.f02cf2p-18f,  0x1.caa5b2p-20f,
     0x1.dc2d46p-18f,  -0x1.40358ep-19f, -0x1.5a32c2p-20f, -0x1.3e032ep-18f, 0x1.408c78p-18f,
     0x1.5db83ap-20f,  0x1.a9ce9ep-18f,  -0x1.a39fbep-18f, 0x1.b315b4p-18f,  -0x1.eac382p-20f,
     -0x1.6b9026p-19f, 0x1.1b3cdap-19f,  0x1.0e9258p-18f,  -0x1.a39fbep-19f, 0x1.61d876p-19f,
     0x1.3b992cp-18f,  0x1.20a6dep-21f,  -0x1.c4fd14p-19f, -0x1.a6eb1ep-18f, 0x1.a5e8f4p-20f,
     0x0p+0f,          0x0p+0f}};

// The start of log2(1 + r) / r.
static const float log2_fine_head[2] = {0x1.715476p+0f, -0x1.715476p-1f};

// What that lacks at r = 0.
static const float log2_fine_offset = 0x1.4ae5ccp-26f;

// The rest, over r. Error 2^-34.6.
static const float log2_fine_tail[4] = {0x1.18c5c4p-28f, 0x1.ec709cp-2f, -0x1.717624p-2f,
                                        0x1.279afep-2f};

// High, low.
static const float log_of_2[2] = {0x1.62e43p-1f, -0x1.05c61p-29f};

#else

// For 16 equal intervals.
_Alignas(64) static const double log_inverse[16] = {
    0x1p+0,   0x1.ep-1, 0x1.cp-1,  0x1.ap-1,  0x1.9p-1, 0x1.8p-1, 0x1.7p-1, 0x1.6p-1,
    0x1.5p-1, 0x1.4p-1, 0x1.38p-1, 0x1.28p-1, 0x1.2p-1, 0x1.1p-1, 0x1p-1,   0x1p-1};

// -log(inverse): high, low.
static const double log_table[2][16] = {
    {0x0p+0, 0x1.08598b59ep-4, 0x1.1178e8227ep-3, 0x1.a93ed3c8acp-3, 0x1.f991c6cb3ap-3,
     0x1.269621134dp-2, 0x1.522ae0738ap-2, 0x1.7fafa3bd81p-2, 0x1.af5295248cp-2, 0x1.e148a1a272p-2,
     0x1.fb358af7a4p-2, 0x1.188ee40f238p-1, 0x1.269621134d8p-1, 0x1.43d9ff2f92p-1,
     0x1.62e42fefa38p-1, 0x1.62e42fefa38p-1},
    {0x0p+0, 0x1.d034451fecdfbp-43, 0x1.1ef78ce2d07f2p-45, 0x1.9e36f2bea77a6p-43,
     0x1.3797d99419be6p-43, 0x1.724f077d6eceep-43, 0x1.ebe708164c759p-45, 0x1.46fb79bf6d4cbp-44,
     0x1.ba0ceab622eeap-43, 0x1.b36537e3375b2p-44, 0x1.1085fa3c16493p-43, 0x1.29989df1568cap-43,
     0x1.c93c1df5bb3b6p-44, 0x1.e267b0b7efae1p-44, 0x1.ef35793c7673p-45, 0x1.ef35793c7673p-45}};

// -log2(inverse): high, low.
static const double log2_table[2][16] = {
    {0x0p+0, 0x1.7d60496cf8p-4, 0x1.8a8980abfap-3, 0x1.32bfee370ep-2, 0x1.6cb0f6865cp-2,
     0x1.a8ff97181p-2, 0x1.e7df5fe538p-2, 0x1.14c560fe688p-1, 0x1.37222bb707p-1, 0x1.5b2c3da197p-1,
     0x1.6ddfc2a78f8p-1, 0x1.94c287492cp-1, 0x1.a8ff9718108p-1, 0x1.d338120a6d8p-1, 0x1p+0, 0x1p+0},
    {0x0p+0, 0x1.da6339da288fcp-43, 0x1.d32666a9b7e2ep-43, 0x1.cd0cb4492f1bcp-43,
     0x1.1d406db502403p-43, 0x1.4bc302ffa76fbp-43, 0x1.5669df6a2b592p-43, 0x1.7c407050799bfp-44,
     0x1.1ee969a95f529p-43, 0x1.1d406db502403p-44, 0x1.18cfb748d68b7p-43, 0x1.36c101ee1344p-43,
     0x1.2f0c0bfe9dbecp-44, 0x1.674c199d63ecfp-43, 0x0p+0, 0x0p+0}};

// -log10(inverse): high, low.
static const double log10_table[2][16] = {
    {0x0p+0, 0x1.cb38fccd8p-6, 0x1.db11ed7668p-5, 0x1.715d0ce364p-4, 0x1.b721cd1714p-4,
     0x1.ffbfc2bbc4p-4, 0x1.25ba8215aep-3, 0x1.4d43f8275ap-3, 0x1.76a45cbb7ep-3, 0x1.a209a84fbcp-3,
     0x1.b88e67cf96p-3, 0x1.e76124046ap-3, 0x1.ffbfc2bbc6p-3, 0x1.194b3bdef6p-2, 0x1.34413509f7p-2,
     0x1.34413509f7p-2},
    {0x0p+0, 0x1.7fb6d2d6528c7p-43, 0x1.5fa196e1e0ddap-44, 0x1.d7dd6cf7e2ab3p-43,
     0x1.7e295f660b9dap-44, 0x1.c01bac1be2586p-43, 0x1.7fc20693a07c3p-43, 0x1.20ca9a2bcc728p-45,
     0x1.bfb1de334b1cbp-45, 0x1.fef311f12b358p-44, 0x1.97f91913c5039p-43, 0x1.3f2f0ee00f825p-43,
     0x1.80375837c4b0cp-43, 0x1.73bf1482108b6p-43, 0x1.3fde623e2566bp-43, 0x1.3fde623e2566bp-43}};

// (log(1 + r) - r) / r^2. Error 2^-57.5.
static const double log_tail[10] = {
    -0x1.0000000000007p-1, 0x1.5555555555578p-2, -0x1.ffffffffdbeb6p-3, 0x1.999999995ecd3p-3,
    -0x1.55555621c4f6cp-3, 0x1.24924a2d01d25p-3, -0x1.fffc543934a33p-4, 0x1.c7185b86d258dp-4,
    -0x1.9d474d6b5d468p-4, 0x1.780b6060d7fd5p-4};

// log2(e).
static const double log2_slope = 0x1.71547652b82fep+0;

// log2(1 + r) / r - slope. Error 2^-57.5.
static const double log2_tail[11] = {
    0x1.741ccf087f359p-56, -0x1.71547652b8309p-1, 0x1.ec709dc3a043bp-2, -0x1.715476529d0a3p-2,
    0x1.2776c50ecc35cp-2,  -0x1.ec709ef2406b7p-3, 0x1.a617643096d8fp-3, -0x1.7151c6217f036p-3,
    0x1.484817e1d6d09p-3,  -0x1.2a22c2fadbap-3,   0x1.0f45079ea194ep-3};

// log10(e).
static const double log10_slope = 0x1.bcb7b1526e50ep-2;

// log10(1 + r) / r - slope. Error 2^-56.6.
static const double log10_tail[11] = {
    0x1.932d068572c9bp-57, -0x1.bcb7b1526e51bp-3, 0x1.287a7636f4384p-3, -0x1.bcb7b1524e3cp-4,
    0x1.63c62774ee1dbp-4,  -0x1.287a76eab2eb8p-4, 0x1.fc3fa7fdd64c8p-5, -0x1.bcb47bc961afdp-5,
    0x1.8b49dad7f4e01p-5,  -0x1.66faa4351e956p-5, 0x1.471c29360378cp-5};

// |r| <= 0.0207.
_Alignas(64) static const double log2_fine_inverse[32] = {
    0x1.fp-1,  0x1.ep-1,  0x1.dp-1,  0x1.c8p-1, 0x1.b8p-1, 0x1.bp-1,  0x1.ap-1,  0x1.98p-1,
    0x1.8cp-1, 0x1.84p-1, 0x1.78p-1, 0x1.7p-1,  0x1.68p-1, 0x1.6p-1,  0x1.58p-1, 0x1.5p-1,
    0x1.4cp-1, 0x1.44p-1, 0x1.3cp-1, 0x1.38p-1, 0x1.3p-1,  0x1.2cp-1, 0x1.28p-1, 0x1.2p-1,
    0x1.1cp-1, 0x1.18p-1, 0x1.1p-1,  0x1.0cp-1, 0x1.08p-1, 0x1.04p-1, 0x1p-1,    0x1p+0};

// -log2(inverse): high, low.
static const double log2_fine_table[2][32] = {{0x1.77394c9d98p-5,
                                               0x1.7d60496cfcp-4,
                                               0x1.22dadc2ab4p-3,
                                               0x1.563dc29ffap-3,
                                               0x1.bfc67a8p-3,
                                               0x1.f5fd8a9064p-3,
                                               0x1.32bfee370fp-2,
                                               0x1.4f6fbb2cecp-2,
                                               0x1.7b89f02cf3p-2,
                                               0x1.99b072a96cp-2,
                                               0x1.c819dc2d46p-2,
                                               0x1.e7df5fe539p-2,
                                               0x1.042bd4b9a8p-1,
                                               0x1.14c560fe688p-1,
                                               0x1.25c0a0463cp-1,
                                               0x1.37222bb7078p-1,
                                               0x1.3ffad4e74fp-1,
                                               0x1.51ff2e30218p-1,
                                               0x1.6476d98ad98p-1,
                                               0x1.6ddfc2a79p-1,
                                               0x1.810fa51bf68p-1,
                                               0x1.8ad846cf368p-1,
                                               0x1.94c287492c8p-1,
                                               0x1.a8ff9718108p-1,
                                               0x1.b35458761d8p-1,
                                               0x1.bdce9dcc96p-1,
                                               0x1.d338120a6ep-1,
                                               0x1.de298ec0bbp-1,
                                               0x1.e9452c8a71p-1,
                                               0x1.f48c34bd1e8p-1,
                                               0x1p+0,
                                               0x0p+0},
                                              {-0x1.395510d1e3f81p-44,
                                               -0x1.2ce6312ebb81dp-46,
                                               -0x1.6d25a5b8a19b2p-44,
                                               0x1.964190e41bca7p-44,
                                               -0x1.667f21fa8423fp-44,
                                               -0x1.cb6f70109b0f1p-47,
                                               -0x1.979a5db68721dp-46,
                                               0x1.661e393a16b95p-44,
                                               -0x1.54b383b0e8a55p-44,
                                               0x1.ac9bca36fd02ep-44,
                                               -0x1.bc76a2753b99bp-50,
                                               -0x1.532c412ba94dbp-44,
                                               -0x1.b3b3864c60011p-44,
                                               0x1.7c407050799bfp-44,
                                               -0x1.50520a377c7ecp-45,
                                               -0x1.c22d2cad415aep-44,
                                               0x1.d5e6a8a4fb059p-45,
                                               -0x1.a1e7e802c4828p-44,
                                               0x1.0993376649b5p-45,
                                               -0x1.ce60916e52e91p-44,
                                               -0x1.0144751b3314fp-44,
                                               0x1.a40dc2d2a6bf7p-45,
                                               -0x1.927dfc23d978p-44,
                                               0x1.2f0c0bfe9dbecp-44,
                                               -0x1.c343ea3e580ebp-44,
                                               0x1.871a7610e40bdp-45,
                                               -0x1.3167ccc538261p-44,
                                               -0x1.f9ab3cf74babap-44,
                                               0x1.3c6764fc87b4ap-48,
                                               0x1.6eb3ac8ec0ef7p-45,
                                               0x0p+0,
                                               0x0p+0}};

// The start of log2(1 + r) / r.
static const double log2_fine_head[2] = {0x1.71547652b82fep+0, -0x1.71547652b82fep-1};

// What that lacks at r = 0.
static const double log2_fine_offset = 0x1.778e3dd0f25b3p-56;

// The rest, over r. Error 2^-68.4.
static const double log2_fine_tail[9] = {
    -0x1.78b8fede18db9p-57, 0x1.ec709dc3a03f6p-2,  -0x1.71547652b82e6p-2,
    0x1.2776c50f1c3f4p-2,   -0x1.ec709dc427578p-3, 0x1.a6175bb1d2cbbp-3,
    -0x1.71546c803d993p-3,  0x1.48943d9862d35p-3,  -0x1.27c7dd662cf2cp-3};

// High, low.
static const double log_of_2[2] = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};

#endif

// Inverses, and minus their logarithms.
static const double log_quick_table[2][16] = {
    {0x1p+0, 0x1.ep-1, 0x1.cp-1, 0x1.ap-1, 0x1.9p-1, 0x1.8p-1, 0x1.7p-1, 0x1.6p-1, 0x1.5p-1,
     0x1.4p-1, 0x1.38p-1, 0x1.28p-1, 0x1.2p-1, 0x1.1p-1, 0x1p-1, 0x1p-1},
    {0x0p+0, 0x1.08598b59e3a07p-4, 0x1.1178e8227e47cp-3, 0x1.a93ed3c8ad9e3p-3, 0x1.f991c6cb3b379p-3,
     0x1.269621134db92p-2, 0x1.522ae0738a3d8p-2, 0x1.7fafa3bd8151cp-2, 0x1.af5295248cddp-2,
     0x1.e148a1a2726cep-2, 0x1.fb358af7a4884p-2, 0x1.188ee40f23ca6p-1, 0x1.269621134db92p-1,
     0x1.43d9ff2f923c5p-1, 0x1.62e42fefa39efp-1, 0x1.62e42fefa39efp-1}};

// log(1 + r) / r. Error 2^-42.2.
static const double log_quick_series[8] = {
    0x1.ffffffffff8d7p-1, -0x1.fffffffffcb98p-2, 0x1.55555571f70a4p-2, -0x1.0000002d7337bp-2,
    0x1.99987b7cdcb53p-3, -0x1.555404a87f81p-3,  0x1.265b6a3bf1e0cp-3, -0x1.01c8e57678cf7p-3};

// (log2(1 + f) - f) / (f^2 - f). Error 2^-12.6.
static const float log2_rough_bulge[4] = {-0x1.c51482p-2f, 0x1.1453c8p-2f, -0x1.34499ep-3f,
                                          0x1.6d6a7ep-5f};

// (log2(1 + f) - f) / (f^2 - f). Error 2^-20.8.
static const float log2_power_bulge[7] = {-0x1.c551a4p-2f, 0x1.1d406ap-2f, -0x1.9b1406p-3f,
                                          0x1.2f7b3cp-3f,  -0x1.8736p-4f,  0x1.5c209cp-5f,
                                          -0x1.26032ap-7f};

// log10(2).
static const float log10_of_2 = 0x1.344136p-2f;

// High, low.
static const double log_of_2_f64[2] = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
