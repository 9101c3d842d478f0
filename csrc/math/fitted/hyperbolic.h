// The output of `python -m tools.fit hyperbolic`.
#pragma once

#include "kernels/element.h"

#if LANE_BITS == 32

// a - j log(2) / 8, for each anchor a.
static const float anchor_shifts[8] = {0x0p+0f,         -0x1.24a31cp-18f, -0x1.3c736ep-15f,
                                       -0x1.f1993p-18f, -0x1.d299fcp-13f, 0x1.492e64p-21f,
                                       0x1.c4e28ep-18f, -0x1.60ea08p-18f};

// e^a, less j/8 in its bits.
static const float anchor_growth[8] = {0x1p+0f,        0x1.f72b34p-1f, 0x1.f06cfp-1f,
                                       0x1.ebfd0cp-1f, 0x1.e9f548p-1f, 0x1.eace64p-1f,
                                       0x1.ee8ab8p-1f, 0x1.f580ecp-1f};

// e^a / 2, likewise.
static const float anchor_half_growth[8] = {0x1p-1f,        0x1.f72b34p-2f, 0x1.f06cfp-2f,
                                            0x1.ebfd0cp-2f, 0x1.e9f548p-2f, 0x1.eace64p-2f,
                                            0x1.ee8ab8p-2f, 0x1.f580ecp-2f};

// e^-a / 2, plus j/8 in its bits.
static const float anchor_half_decay[8] = {0x1p-1f,        0x1.f58214p-2f, 0x1.ee8e22p-2f,
                                           0x1.eacf14p-2f, 0x1.ea1e86p-2f, 0x1.ebfdap-2f,
                                           0x1.f06f5ap-2f, 0x1.f72be4p-2f};

// The anchor is 0 up to here.
static const float unreduced_below = 0x1p-2f;

// (e^r - 1 - r) / r^2. Error 2^-28.9.
static const float expm1_tail[5] = {0x1p-1f, 0x1.55552ap-3f, 0x1.55557p-5f, 0x1.11a04ap-7f,
                                    0x1.6c38b6p-10f};

// (sinh r - r) / r^3 in r^2, to |r| = 0.250. Error 2^-29.0.
static const float sinh_wide_tail[2] = {0x1.555528p-3f, 0x1.11a2c8p-7f};

// (sinh r - r) / r^3 in r^2, to |r| = 0.044. Error 2^-27.5.
static const float sinh_tail[1] = {0x1.555c34p-3f};

// (cosh r - 1) / r^2 in r^2, to |r| = 0.044. Error 2^-39.8.
static const float cosh_tail[2] = {0x1p-1f, 0x1.555a46p-5f};

// Where the last piece ends.
static const float tanh_limit = 0x1.22p+3f;

// 2 + stretch x picks the piece.
static const float tanh_stretch = 0x1.a74ce8p+1f;

// Centres, values there, and coefficients. Error 2^-25.4.
static const float tanh_pieces[7][16] = {
    {0x0p+0f, 0x1.d076f8p-3f, 0x1.830e5p-2f, 0x1.0ef032p-1f, 0x1.830de2p-1f, 0x1.0eefdep+0f,
     0x1.5c592ep+0f, 0x1.a9c262p+0f, 0x1.0ef018p+1f, 0x1.5c592p+1f, 0x1.a9c228p+1f, 0x1.f72aecp+1f,
     0x1.35a644p+2f, 0x1.831f42p+2f, 0x1.cfdadap+2f, 0x1.154246p+3f},
    {0x0p+0f, 0x1.c8a986p-3f, 0x1.719e5cp-2f, 0x1.f0629ep-2f, 0x1.4702fp-1f, 0x1.91ef88p-1f,
     0x1.c0ccf2p-1f, 0x1.dc7c64p-1f, 0x1.f15c7ep-1f, 0x1.fb96a8p-1f, 0x1.feae0ep-1f, 0x1.ff9b16p-1f,
     0x1.ffef8ep-1f, 0x1.fffe8ap-1f, 0x1.ffffdep-1f, 0x1.fffffep-1f},
    {-0x1.d2216ap-29f, 0x1.e68b1ep-1f, 0x1.bd4ac4p-1f, 0x1.87b036p-1f, 0x1.2f23cp-1f,
     0x1.88efb6p-2f, 0x1.da6418p-3f, 0x1.12425ep-3f, 0x1.cdbddep-5f, 0x1.191eacp-6f, 0x1.518288p-8f,
     0x1.938058p-10f, 0x1.07208ep-12f, 0x1.76070cp-16f, 0x1.0fff82p-19f, 0x1.003e92p-23f},
    {0x1.212486p-20f, -0x1.b1f48p-3f, -0x1.4175dap-2f, -0x1.7bbdfcp-2f, -0x1.833a1cp-2f,
     -0x1.3478bap-2f, -0x1.9fd6dap-3f, -0x1.fe797cp-4f, -0x1.c08658p-5f, -0x1.16a9dap-6f,
     -0x1.5096a6p-8f, -0x1.93202ap-10f, -0x1.065de8p-12f, -0x1.74fb56p-16f, -0x1.0f458ap-19f,
     -0x1.006decp-23f},
    {-0x1.55635ap-2f, -0x1.13ff54p-2f, -0x1.69b05ep-3f, -0x1.342214p-4f, 0x1.69bedap-5f,
     0x1.bcba5cp-4f, 0x1.9cc346p-4f, 0x1.243bc8p-4f, 0x1.19d21ap-5f, 0x1.6d269ap-7f, 0x1.be7bbep-9f,
     0x1.0c5802p-10f, 0x1.5dde8p-13f, 0x1.f16664p-17f, 0x1.6a7202p-20f, 0x1.4c6b3p-24f},
    {0x1.ce3f86p-11f, 0x1.0aa5p-3f, 0x1.57b80cp-3f, 0x1.472134p-3f, 0x1.90b50cp-4f, 0x1.02c898p-6f,
     -0x1.4c4f84p-6f, -0x1.956b46p-6f, -0x1.f31c7p-7f, -0x1.6538c4p-8f, -0x1.c107d4p-10f,
     -0x1.1010bep-11f, -0x1.7710e4p-14f, -0x1.0ad798p-17f, -0x1.84043p-21f, -0x1.4fc916p-25f},
    {0x1.06cd5p-3f, 0x1.576816p-4f, 0x1.409dbcp-6f, -0x1.2ca7ep-5f, -0x1.0316bp-4f, -0x1.459ae2p-5f,
     -0x1.5a8aa4p-7f, 0x1.1dfa4p-9f, 0x1.249b32p-8f, 0x1.0841bep-9f, 0x1.5ecf44p-11f,
     0x1.afb3e2p-13f, 0x1.299c68p-15f, 0x1.a8ddbap-19f, 0x1.2d84c8p-22f, 0x1.a7faf6p-26f}};

#else

// a - j log(2) / 8, for each anchor a.
static const double anchor_shifts[8] = {0x0p+0,
                                        0x1.e42bd0623112bp-16,
                                        -0x1.e45bab557cbddp-18,
                                        -0x1.ed82601702d0ap-18,
                                        -0x1.1ad85841afe6p-16,
                                        0x1.dd3aec547ee7ep-16,
                                        0x1.437545fad395ep-15,
                                        0x1.4b83412a194cdp-17};

// e^a, less j/8 in its bits.
static const double anchor_growth[8] = {0x1p+0,
                                        0x1.f72d93c7d517ap-1,
                                        0x1.f06f50a31b716p-1,
                                        0x1.ebfd0d5362a28p-1,
                                        0x1.ea085667f3bccp-1,
                                        0x1.ead13422aa0dcp-1,
                                        0x1.ee8e3995ad3aep-1,
                                        0x1.f582bdcfba488p-1};

// e^a / 2, likewise.
static const double anchor_half_growth[8] = {0x1p-1,
                                             0x1.f72d93c7d517ap-2,
                                             0x1.f06f50a31b716p-2,
                                             0x1.ebfd0d5362a28p-2,
                                             0x1.ea085667f3bccp-2,
                                             0x1.ead13422aa0dcp-2,
                                             0x1.ee8e3995ad3aep-2,
                                             0x1.f582bdcfba488p-2};

// e^-a / 2, plus j/8 in its bits.
static const double anchor_half_decay[8] = {0x1p-1,
                                            0x1.f57e15d9b6ef2p-2,
                                            0x1.ee8ac53b9f28dp-2,
                                            0x1.eacf1268f2271p-2,
                                            0x1.ea0b7669adafdp-2,
                                            0x1.ebfb42718d94bp-2,
                                            0x1.f06cdf55a9e84p-2,
                                            0x1.f72acf05dcc0bp-2};

// The anchor is 0 up to here.
static const double unreduced_below = 0x1p-2;

// (e^r - 1 - r) / r^2. Error 2^-60.3.
static const double expm1_tail[10] = {0x1p-1,
                                      0x1.5555555555554p-3,
                                      0x1.5555555555373p-5,
                                      0x1.1111111111cfbp-7,
                                      0x1.6c16c16e06116p-10,
                                      0x1.a01a0197f0e34p-13,
                                      0x1.a019eca59ddb4p-16,
                                      0x1.71de59f0e077ep-19,
                                      0x1.2841892b972f8p-22,
                                      0x1.ae43bc4b01ac3p-26};

// (sinh r - r) / r^3 in r^2, to |r| = 0.250. Error 2^-65.2.
static const double sinh_wide_tail[5] = {0x1.5555555555555p-3, 0x1.1111111111372p-7,
                                         0x1.a01a019f313d1p-13, 0x1.71de36facc923p-19,
                                         0x1.aeb7f33f6b04dp-26};

// (sinh r - r) / r^3 in r^2, to |r| = 0.044. Error 2^-61.4.
static const double sinh_tail[3] = {0x1.55555555555d2p-3, 0x1.1111110afc8b8p-7,
                                    0x1.a01f66d16363bp-13};

// (cosh r - 1) / r^2 in r^2, to |r| = 0.044. Error 2^-58.2.
static const double cosh_tail[3] = {0x1.0000000000118p-1, 0x1.55555547aa853p-5,
                                    0x1.6c1cd29d68f7ep-10};

// From here on, tanh rounds to 1.
static const double tanh_limit = 0x1.32p+4;

// Up to here, e^a + 1 is exact.
static const double tanh_last_anchor = 0x1.205966f2b4f12p+5;

// (tanh r - r) / r^3 in r^2, to |r| = 0.125. Error 2^-64.2.
static const double tanh_tail[6] = {-0x1.5555555555552p-2, 0x1.111111110f10dp-3,
                                    -0x1.ba1ba1ad4e80ap-5, 0x1.664f35ad41aep-6,
                                    -0x1.22602fc4f414cp-7, 0x1.cc889b8658788p-9};

#endif
