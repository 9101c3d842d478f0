// The output of `python -m tools.fit reduce`.
#pragma once

// pi/2 as hi, lo.
static const double half_pi_twofold[2] = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};

#include "kernels/element.h"

#if LANE_BITS == 32

// 2/pi.
static const float two_over_pi = 0x1.45f306p-1f;

// pi/2 as a sum. Subtracting 0 times a positive part keeps the sign of -0.
static const float half_pi_parts[3] = {0x1.921fb4p+0f, 0x1.4442dp-24f, 0x1.84698ap-48f};

// Up to here, three parts of pi/2 leave enough digits of even the smallest remainder.
static const float near_angle_limit = 0x1p+17f;

// 2/pi as hi and lo, less what makes whole turns of any float32 with a biased exponent of 128 + 16
// i or more.
static const double far_turns[2][8] = {
    {0x1.45f306dc9c883p-1, 0x1.45f306dc9c883p-1, -0x1.9f246c6efab58p-14, 0x1.b9391054a7f0ap-26,
     0x1.1054a7f09d5f4p-42, 0x1.4fe13abe8fa9ap-59, 0x1.3abe8fa9a6eep-75, -0x1.70565911f924fp-91},
    {-0x1.6b01ec5417056p-55, -0x1.6b01ec5417056p-55, -0x1.ec54170565912p-71, -0x1.505c1596447e5p-81,
     0x1.f534ddc0db629p-96, 0x1.bb81b6c52b328p-113, 0x1.b6c52b3278872p-129, 0x1.2b3278872084p-145}};

#else

// 2/pi.
static const double two_over_pi = 0x1.45f306dc9c883p-1;

// pi/2 as a sum. Subtracting 0 times a positive part keeps the sign of -0.
static const double half_pi_parts[3] = {0x1.921fb54442d18p+0, 0x1.1a62633145c06p-54,
                                        0x1.c1cd129024e09p-107};

// Up to here, three parts of pi/2 leave enough digits of even the smallest remainder.
static const double near_angle_limit = 0x1p+38;

// 2/pi times the spacing of float64 at a biased exponent of 1024 + 32 i, modulo 4, in two pairs of
// parts. The parts end 51, 102, 154 and 207 bits after the point.
static const double far_turns[2][32][2] = {{{0x1p-51, -0x1.7419f246c6ef8p-53},
                                            {0x1.45f306dcp-20, 0x1.391054a7f09d8p-53},
                                            {-0x1.9f246c6efab58p-1, -0x1.ec541705659p-58},
                                            {0x1.054a7f09d5f48p-1, -0x1.596447e493acp-56},
                                            {0x1.d5f47d4d37704p-1, -0x1.24eb53361de3p-54},
                                            {-0x1.6447e493ad4cep+0, 0x1.e21c820ff28bp-54},
                                            {0x1.4acc9e21c821p-2, -0x1.ae9c5421444p-59},
                                            {0x1.c820ff28b1d6p-2, -0x1.0a21d4f246ddp-54},
                                            {-0x1.d38a84288753cp+0, -0x1.236e4716f6c88p-53},
                                            {-0x1.0ea79236e4718p-1, 0x1.09374b8019248p-53},
                                            {0x1.1b8e909374b8p-1, 0x1.924bba827468p-57},
                                            {0x1.ba5c00c925dd4p+0, 0x1.3a32439fc3bcp-56},
                                            {0x1.25dd413a3243ap+0, -0x1.e214e34ed66p-59},
                                            {-0x1.cdbc603c429c6p+0, -0x1.3b5963045df7p-53},
                                            {-0x1.0a71a76b2c608p-2, -0x1.77dca0ad144cp-55},
                                            {0x1.34e7dd1046beap+0, 0x1.75da24274ce4p-54},
                                            {0x1.1afa975da2428p-2, -0x1.6638fd94ba08p-55},
                                            {-0x1.2edec598e3f64p-1, -0x1.2e8206fb19b88p-53},
                                            {-0x1.c7eca5d040df8p-2, 0x1.cc8eb1cc1a9ap-54},
                                            {-0x1.037d8cdc538cp-4, -0x1.f2b3182d8dee8p-53},
                                            {-0x1.c538cf9598c16p+0, -0x1.8dee81d1081b8p-53},
                                            {-0x1.98c16c6f740e8p+0, -0x1.081b5f13801d8p-53},
                                            {0x1.17e2ef7e4a0ecp-1, 0x1.ff897ffde05ap-55},
                                            {-0x1.b5f13801dap-1, -0x1.0fd33f808687p-54},
                                            {-0x1.da00087e99fcp-1, -0x1.0d0ee74a5f5ap-55},
                                            {0x1.6603fbcbc462cp-1, 0x1.6829b47db4dap-53},
                                            {0x1.e2316b414da3ep+0, 0x1.b4d9fb3c9f2cp-53},
                                            {0x1.4da3eda6cfd9ep+0, 0x1.3e584dba7a32p-54},
                                            {-0x1.30261b069ec92p+0, 0x1.3d18fd9a797f8p-53},
                                            {0x1.6136e9e8c7ecep+0, -0x1.8680574a2b61p-53},
                                            {0x1.8fd9a797fa8b4p-1, 0x1.d49eeb1faf98p-53},
                                            {-0x1.5d28ad84538p-7, -0x1.41a0e84c2f8cp-55}},
                                           {{-0x1.5ac07b1505c14p-104, -0x1.96447e493ad4cp-156},
                                            {-0x1.05c1596447e48p-104, -0x1.3ad4cd8778df8p-156},
                                            {-0x1.1f924eb53362p-106, 0x1.0e4107f9458ecp-157},
                                            {-0x1.4cd8778df7c04p-104, 0x1.458eaf7aef158p-157},
                                            {-0x1.f7c035d38a844p-104, 0x1.778ac36e48dc8p-156},
                                            {0x1.d5ef5de2b0dcp-106, -0x1.b7238b7b645a4p-156},
                                            {0x1.586dc91b8e908p-105, 0x1.374b801924bbcp-157},
                                            {0x1.c74849ba5c00cp-104, 0x1.24bba82746488p-157},
                                            {-0x1.a3ff36da22becp-104, -0x1.736f180f10a7p-158},
                                            {0x1.dd413a32439fcp-104, 0x1.deb1cb129a74p-159},
                                            {-0x1.bc603c429c69cp-104, -0x1.acb1822efb942p-156},
                                            {0x1.63962534e7ddp-104, 0x1.046bea5d7689p-156},
                                            {0x1.cfba208d7d4b8p-105, 0x1.768909d338e04p-156},
                                            {-0x1.415a28976f62cp-104, -0x1.8e3f652e8207p-157},
                                            {0x1.213a671c09adp-105, 0x1.7df904e64759p-157},
                                            {-0x1.fb29741037d8cp-104, -0x1.b8a719f2b3184p-157},
                                            {-0x1.bec66e29c67cp-107, -0x1.598c16c6f740ep-156},
                                            {-0x1.38cf9598c16c8p-104, 0x1.08bf177bf2508p-156},
                                            {-0x1.82d8dee81d108p-105, -0x1.b5f13801dap-161},
                                            {-0x1.d1081b5f138p-109, -0x1.da00087e99fcp-161},
                                            {0x1.0763ff12fffbcp-104, 0x1.6603fbcbc464p-161},
                                            {-0x1.00043f4cfe02p-104, -0x1.a1dce94beb25cp-156},
                                            {-0x1.fc04343b9d298p-105, 0x1.4da3eda6cfdap-160},
                                            {-0x1.ce94beb25c124p-104, -0x1.930261b069ecap-156},
                                            {0x1.a3eda6cfd9e5p-104, -0x1.a7b24585ce05p-158},
                                            {-0x1.30d834f648bp-107, -0x1.738132c3402bap-156},
                                            {0x1.36e9e8c7ecd3cp-104, 0x1.7fa8b5d49eebp-157},
                                            {-0x1.32c3402ba514p-108, -0x1.b08a7028341dp-156},
                                            {0x1.45aea4f758fd8p-104, -0x1.a0e84c2f8c61p-159},
                                            {-0x1.4e050683a1308p-105, -0x1.f18c10eb5ada2p-156},
                                            {-0x1.d0985f18c10ecp-104, 0x1.4a4ba9afed7ecp-157},
                                            {-0x1.821d6b5b4565p-105, -0x1.2813b81ca8bcp-161}}};

#endif
