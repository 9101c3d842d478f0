// The output of `python -m tools.fit erfc`.
#pragma once

#include "kernels/element.h"

#if LANE_BITS == 32

// log(2). An eighth of the first part is a multiple of 2^-17.
static const float erfc_octave[2] = {0x1.62e8p-1f, -0x1.e8082ep-16f};

// Where the last piece ends.
static const float erfc_limit = 0x1.44p+3f;

// 2 + stretch x picks the piece.
static const float erfc_stretch = 0x1.7ae148p+1f;

// Centres, values there, and coefficients. Error 2^-26.1.
static const float erfc_pieces[7][16] = {
    {0x0p+0f, 0x1.038dbap-2f, 0x1.b04368p-2f, 0x1.2eca58p-1f, 0x1.b08b3ap-1f, 0x1.2eb36p+0f,
     0x1.85372ap+0f, 0x1.db9642p+0f, 0x1.2eaa4ap+1f, 0x1.851ea4p+1f, 0x1.db9f84p+1f, 0x1.191352p+2f,
     0x1.59e58ap+2f, 0x1.b07ae2p+2f, 0x1.036c14p+3f, 0x1.2eb624p+3f},
    {0x0p+0f, -0x1.0e9ap-2f, -0x1.accp-2f, -0x1.1e4dp-1f, -0x1.7e36p-1f, -0x1.ec21p-1f,
     -0x1.25128p+0f, -0x1.4dca8p+0f, -0x1.820cp+0f, -0x1.bb818p+0f, -0x1.eb1ap+0f, -0x1.09cbcp+1f,
     -0x1.2356p+1f, -0x1.3f31p+1f, -0x1.56164p+1f, -0x1.6997p+1f},
    {-0x1.20dd76p+0f, -0x1.eceb92p-1f, -0x1.bde0e2p-1f, -0x1.9501f6p-1f, -0x1.61b366p-1f,
     -0x1.2bd938p-1f, -0x1.02485cp-1f, -0x1.c379b4p-2f, -0x1.795752p-2f, -0x1.3396fep-2f,
     -0x1.02814cp-2f, -0x1.bccb4ep-3f, -0x1.6ef342p-3f, -0x1.28c534p-3f, -0x1.f1d5dep-4f,
     -0x1.ac48cep-4f},
    {0x1.741ab8p-2f, 0x1.2b913cp-2f, 0x1.0343c2p-2f, 0x1.c12ffp-3f, 0x1.6c1188p-3f, 0x1.169968p-3f,
     0x1.b15742p-4f, 0x1.56f5b4p-4f, 0x1.f1cc54p-5f, 0x1.55d812p-5f, 0x1.ed0e52p-6f, 0x1.71ff94p-6f,
     0x1.fe4acap-7f, 0x1.5127fp-7f, 0x1.dd289ap-8f, 0x1.6271p-8f},
    {-0x1.a52a8ap-4f, -0x1.56e5bcp-4f, -0x1.27156ap-4f, -0x1.f8142p-5f, -0x1.8b8a1ap-5f,
     -0x1.1da87cp-5f, -0x1.9f1e12p-6f, -0x1.319a66p-6f, -0x1.8ce70ep-7f, -0x1.d7c7e2p-8f,
     -0x1.293cb8p-8f, -0x1.89e346p-9f, -0x1.cb8862p-10f, -0x1.f4c5a6p-11f, -0x1.2ca4dcp-11f,
     -0x1.82fb5ep-12f},
    {0x1.3fd666p-6f, 0x1.28197ap-6f, 0x1.0d8d52p-6f, 0x1.dc628cp-7f, 0x1.7df9cap-7f, 0x1.1201f2p-7f,
     0x1.81e612p-8f, 0x1.0f635ep-8f, 0x1.4602aep-9f, 0x1.57e0d2p-10f, 0x1.809b9cp-11f,
     0x1.c6ed46p-12f, 0x1.c960f8p-13f, 0x1.9d8986p-14f, 0x1.a6a738p-15f, 0x1.d87274p-16f},
    {-0x1.290e78p-10f, -0x1.8d73cp-10f, -0x1.edfd5ep-10f, -0x1.8b2c5p-9f, -0x1.1b51fep-9f,
     -0x1.b0c132p-10f, -0x1.57007ep-10f, -0x1.c781aep-11f, -0x1.009626p-11f, -0x1.f5ad8ep-13f,
     -0x1.f4d1dap-14f, -0x1.0c79bap-14f, -0x1.d4ae4ep-16f, -0x1.657526p-17f, -0x1.35319p-18f,
     -0x1.345318p-19f}};

#else

// log(2). An eighth of the first part is a multiple of 2^-43.
static const double erfc_octave[2] = {0x1.62e42fefa4p-1, -0x1.8432a1b0e2634p-43};

// Where the last piece ends.
static const double erfc_limit = 0x1.b4p+4;

// 2 + stretch x picks the piece.
static const double erfc_stretch = 0x1.198d933634cc1p+0;

// Centres, values there, and coefficients. Error 2^-54.0.
_Alignas(64) static const double erfc_pieces[17][8] = {
    {0x0p+0, 0x1.5d262ea37a164p+0, 0x1.5d262ea37ffa9p+1, 0x1.22f526dd97fccp+2, 0x1.d1883e2f53cb5p+2,
     0x1.5d262ea37d2f3p+3, 0x1.05dca2fa997acp+4, 0x1.7a3eb2867227bp+4},
    {0x0p+0, -0x1.102bd6db43p+0, -0x1.a26455104eep+0, -0x1.0e0557baefep+1, -0x1.486f65ebbb7p+1,
     -0x1.7baf3a24c64p+1, -0x1.af4a2eb74a3p+1, -0x1.de3c27cf125p+1},
    {-0x1.20dd750429b6fp+0, -0x1.143d579d3e5a8p-1, -0x1.509bc66ca6db8p-2, -0x1.aef05cf31ae8ap-3,
     -0x1.14778b8191706p-3, -0x1.74509cdf55b77p-4, -0x1.f2afef740918ep-5, -0x1.59e8d5315d6cbp-5},
    {0x1.7419f246c7244p-2, 0x1.e5d0b9c5c62a5p-4, 0x1.93fd99101d1bbp-5, 0x1.5c2afae6eac94p-6,
     0x1.255c3f3c10d9dp-7, 0x1.0c8bfb58f6aadp-8, 0x1.e3efe691067a8p-10, 0x1.d290fd4ccda7ap-11},
    {-0x1.a4f4e2a1d48dfp-4, -0x1.e0b1b2d5aa65ap-6, -0x1.29c141f3df988p-7, -0x1.68cb7f8a4bfa2p-9,
     -0x1.97fb633ff0542p-11, -0x1.00332ffff0a3bp-12, -0x1.37f054459aa03p-14,
     -0x1.a2cc074eecfabp-16},
    {0x1.3966859ec6207p-6, 0x1.c5cd079721f1dp-8, 0x1.c86f13831c9a5p-10, 0x1.951129a5f6623p-12,
     0x1.39cdacdde48f1p-14, 0x1.10ca1d383224ap-16, 0x1.c2c3888cedbdcp-19, 0x1.a6292f26b11ccp-21},
    {0x1.b6b64a76617eep-13, -0x1.79fadbfc78aefp-10, -0x1.5869553552e6dp-12, -0x1.d33b2d335e9b5p-15,
     -0x1.fa525f98f5e39p-18, -0x1.335d3f6a6d4bfp-20, -0x1.5a22cfc7f456ap-23,
     -0x1.c51ed04172498p-26},
    {-0x1.bca63c8432d5bp-10, 0x1.edc10fac5c569p-13, 0x1.efd1e127d5573p-15, 0x1.0e20f9c87b87dp-17,
     0x1.a25cb837d20dbp-21, 0x1.65e46c1895d38p-24, 0x1.13dcb9e0b1193p-27, 0x1.f9b862a32205dp-31},
    {0x1.3562b3fc9b24fp-11, -0x1.299a5dd12ecedp-16, -0x1.49f8ebd4358bbp-17, -0x1.3487096fe2bfap-20,
     -0x1.5d8191f9e9dcap-24, -0x1.a93796be61649p-28, -0x1.c2a0a1101b4ecp-32,
     -0x1.21c361e888122p-35},
    {-0x1.b0f5a454d6f97p-16, -0x1.a8146e128a445p-18, 0x1.81c62caf13263p-20, 0x1.58201c4e09078p-23,
     0x1.24d970ca2ad7dp-27, 0x1.ff9434e52e85cp-32, 0x1.7658d0bcc8ed2p-36, 0x1.525e8d3287264p-40},
    {-0x1.0f4e17ca4b42ap-14, 0x1.f02bdd4cf4cb2p-19, -0x1.5a27d69be9c7dp-23, -0x1.728dccd2cdbe6p-26,
     -0x1.e975ab9b8cc3dp-31, -0x1.36116eac51f18p-35, -0x1.3ac0e1f3936ecp-40,
     -0x1.90afa75110ad3p-45},
    {0x1.f8d9d82fbff76p-16, -0x1.31e2b65d3b9f9p-20, 0x1.64decd5e8af71p-28, 0x1.7b8379497b42bp-29,
     0x1.963caa857ff74p-34, 0x1.7967234b2e9eap-39, 0x1.0b0e0d10d5d1dp-44, 0x1.df941dbf143d9p-50},
    {-0x1.05baadcfc641ap-18, 0x1.f5de91dbe0f35p-23, 0x1.1b05f5eb5ac2fp-28, -0x1.68db9c0e1f172p-32,
     -0x1.4d725cd02008cp-37, -0x1.cc1685803b7bdp-43, -0x1.c7ec7a38b96e1p-49,
     -0x1.21750566e9695p-54},
    {-0x1.42a4e37672353p-19, -0x1.63a374a54bf07p-26, -0x1.c8c828f84e38ap-30, 0x1.2fce1e5a08a95p-35,
     0x1.0c03206117f6ep-40, 0x1.177d396ea9c2bp-46, 0x1.828f4a2d526fbp-53, 0x1.5e8ebe44c9521p-59},
    {0x1.a3130dd330458p-20, -0x1.011b829e0b493p-27, 0x1.e4bc5b2e7f1a4p-32, -0x1.89bed796903fap-39,
     -0x1.a953a4a4e2904p-44, -0x1.519e3ffd7133bp-50, -0x1.4bca14e85c20bp-57,
     -0x1.a7b962d8daa5ap-64},
    {-0x1.c0103b3cee3ap-22, 0x1.6ead137e0ba49p-28, -0x1.b706ea13cff13p-34, -0x1.74b8079db55d5p-48,
     0x1.715a40ed0f13ep-47, 0x1.bc10f8b14bdcp-54, 0x1.52173027fb796p-61, 0x1.1c720e312700bp-68},
    {0x1.9681fcdc87bcp-25, -0x1.368605c59787p-29, 0x1.1f1c5246c0fddp-36, 0x1.186906094301dp-44,
     -0x1.1340688a83acdp-50, -0x1.1f6fa1653a6acp-57, -0x1.2705ae74ccb17p-65,
     -0x1.87a474a4b9bacp-73}};

#endif
