// The output of `python -m tools.fit erf`.
#pragma once

#include "kernels/element.h"

#if LANE_BITS == 32

// Where the last piece ends.
static const float erf_limit = 0x1.f8p+1f;

// 2 + stretch x picks the piece.
static const float erf_stretch = 0x1.e721a6p+2f;

// Centres, values there, and coefficients. Error 2^-27.8.
static const float erf_pieces[8][16] = {
    {0x0p+0f, 0x1.939ad8p-4f, 0x1.505622p-3f, 0x1.d6def6p-3f, 0x1.50565ap-2f, 0x1.d6defap-2f,
     0x1.2eb3cp-1f, 0x1.71f86p-1f, 0x1.d6df0ap-1f, 0x1.2eb3ep+0f, 0x1.71f84p+0f, 0x1.b53c96p+0f,
     0x1.0d117ap+1f, 0x1.5056cp+1f, 0x1.939a7ep+1f, 0x1.d8788p+1f},
    {0x0p+0f, 0x1.c5f31cp-4f, 0x1.78216ep-3f, 0x1.050d7cp-2f, 0x1.6e4c86p-2f, 0x1.f021fep-2f,
     0x1.319d62p-1f, 0x1.62e7e8p-1f, 0x1.9cfbbep-1f, 0x1.cf9ffap-1f, 0x1.eb05b8p-1f, 0x1.f7f3e6p-1f,
     0x1.fe7d3ap-1f, 0x1.ffe57ap-1f, 0x1.fffeecp-1f, 0x1.fffffap-1f},
    {0x1.06eba8p-3f, 0x1.1e12eep+0f, 0x1.192daap+0f, 0x1.11fddep+0f, 0x1.0352e4p+0f, 0x1.d39f0ap-1f,
     0x1.974f0cp-1f, 0x1.56bc46p-1f, 0x1.eff156p-2f, 0x1.1d7638p-2f, 0x1.1e3c48p-3f, 0x1.f3fcc2p-5f,
     0x1.bd7dbap-7f, 0x1.28c268p-10f, 0x1.c74d5cp-15f, 0x1.6ec3ecp-20f},
    {0x1.3bed72p-22f, -0x1.c303a8p-4f, -0x1.716a78p-3f, -0x1.f7f676p-3f, -0x1.54b42ep-2f,
     -0x1.ae0ea6p-2f, -0x1.e19d38p-2f, -0x1.ef51ecp-2f, -0x1.c81a94p-2f, -0x1.518a0ap-2f,
     -0x1.9daa76p-3f, -0x1.aafa68p-4f, -0x1.d43bd6p-6f, -0x1.85e18ap-9f, -0x1.66dd44p-13f,
     -0x1.527a72p-18f},
    {-0x1.812dd2p-2f, -0x1.7633b6p-2f, -0x1.62b742p-2f, -0x1.46de6ap-2f, -0x1.0f3422p-2f,
     -0x1.67d0ep-3f, -0x1.46f0f4p-4f, 0x1.44785cp-7f, 0x1.c94a76p-4f, 0x1.55d8bep-3f,
     0x1.2f2446p-3f, 0x1.92d986p-4f, 0x1.230a78p-5f, 0x1.3c9446p-8f, 0x1.652148p-12f,
     0x1.8db2d8p-17f},
    {0x1.c3fadep-11f, 0x1.a4f63p-5f, 0x1.692eeep-4f, 0x1.e07b66p-4f, 0x1.3bb962p-3f, 0x1.7176f4p-3f,
     0x1.71470cp-3f, 0x1.42f7ccp-3f, 0x1.8dd97ap-4f, 0x1.6ec9f4p-7f, -0x1.44a248p-5f,
     -0x1.93626cp-5f, -0x1.c7b03ap-6f, -0x1.5f337p-8f, -0x1.f85682p-12f, -0x1.51e5fp-16f},
    {0x1.993832p-4f, 0x1.c7488ep-3f, 0x1.ebeb7cp-4f, 0x1.8ecf78p-3f, 0x1.0e4134p-4f, 0x1.39199p-6f,
     -0x1.f3002ap-7f, -0x1.a5652ep-5f, -0x1.1911a8p-4f, -0x1.c43328p-5f, -0x1.61ecaep-6f,
     0x1.01fdbap-8f, 0x1.987078p-7f, 0x1.17621p-8f, 0x1.182d4p-11f, 0x1.ea8602p-16f},
    {0x1.184f3p-4f, 0x1.166194p+1f, 0x1.d360f4p-3f, 0x1.c59cc2p-1f, -0x1.2b0b4ap-7f, -0x1.b5fbep-5f,
     -0x1.23142ap-5f, -0x1.25e1e8p-5f, -0x1.37980ep-8f, 0x1.3139f8p-6f, 0x1.55773p-6f,
     0x1.61691cp-7f, -0x1.579912p-10f, -0x1.2432bcp-9f, -0x1.b45978p-12f, -0x1.04404ap-15f}};

#else

// Where the last piece ends.
static const double erf_limit = 0x1.7cp+2;

// 2 + stretch x picks the piece.
static const double erf_stretch = 0x1.026fa07495c8cp+0;

// Centres, values there, and coefficients. Error 2^-56.3.
_Alignas(64) static const double erf_pieces[18][8] = {
    {0x0p+0, 0x1.7c61609bcdc5bp-1, 0x1.3cfbd081d625ap+0, 0x1.bbc6f0b5c5695p+0, 0x1.3cfbd081d626ep+1,
     0x1.bbc6f0b5c996cp+1, 0x1.1d49085f55ccbp+2, 0x1.5cae69a98d0f1p+2},
    {0x0p+0, 0x1.69c5ad3fbc744p-1, 0x1.d713ac64fb118p-1, 0x1.f8b7937463f36p-1, 0x1.ffc385516c76p-1,
     0x1.ffffe058389e3p-1, 0x1.fffffffd820acp-1, 0x1.fffffffffff8ap-1},
    {0x1.06eba8214db69p-3, 0x1.4cac642ab7e25p-1, 0x1.f2ce8d4b974fp-3, 0x1.c9e746c371cb4p-5,
     0x1.41095eda45915p-9, 0x1.c7fc24ddbb5a8p-18, 0x1.6c02f562dc49fp-29, 0x1.46afc109d849bp-43},
    {-0x1.203bbad2c236bp-48, -0x1.ee4e6f8c7a7b5p-2, -0x1.34d0ce995303cp-2, -0x1.8ce3877172863p-4,
     -0x1.8d835abfdd3a1p-8, -0x1.8b39d6c835fa3p-16, -0x1.95a723ee308fcp-27, -0x1.bcf57d385996bp-41},
    {-0x1.812746b035eefp-2, 0x1.70a8e8089097cp-6, 0x1.57927feef0828p-3, 0x1.7e5ae4918d968p-4,
     0x1.2d62a7cfeb0b6p-7, 0x1.b5c04f26ca22ep-15, 0x1.25c9ce2494681p-25, 0x1.8d3a450060c14p-39},
    {-0x1.2e6918d52d66bp-36, 0x1.386b681699d92p-3, -0x1.b536dd91dbe71p-9, -0x1.8e38bbb864ecp-5,
     -0x1.32edad3839438p-7, -0x1.5a7c7f1743f8ap-14, -0x1.367e83d6d49c4p-24, -0x1.053fcb88ae147p-37},
    {0x1.ce2f21be60425p-4, -0x1.aaab26e37f812p-5, -0x1.8ec0a7a8fcbb2p-5, 0x1.75b75a960bc79p-8,
     0x1.ab3d46404cfcfp-8, 0x1.9ed8827dae3f2p-14, 0x1.fd8d9d296645ap-24, 0x1.0dc49e8d49395p-36},
    {-0x1.e4da1e54ea4b7p-28, -0x1.c72bf36546271p-6, 0x1.57bc41aae9affp-6, 0x1.3ccbee572c367p-7,
     -0x1.79f6990e9f531p-9, -0x1.83073b0ab5f61p-14, -0x1.5129cff45cd42p-23, -0x1.c71452a2bc38ep-36},
    {-0x1.b82c90fd87ba2p-6, 0x1.2bcafbe97c9d4p-6, 0x1.111b595465025p-8, -0x1.92ca5e8b8f412p-8,
     0x1.ffda717f35d9bp-12, 0x1.1c9b78256b335p-14, 0x1.70bf8ecc3d189p-23, 0x1.42158dae4d622p-35},
    {-0x1.375d7bfb7df2ap-21, 0x1.4ed8035530e4bp-9, -0x1.7b2bf652352f5p-8, 0x1.36518204eb181p-11,
     0x1.4b0b50ac75ffdp-12, -0x1.477fac2a06ec4p-15, -0x1.52aea957a72d8p-23, -0x1.85ecc37327d64p-35},
    {0x1.5690bd72f469dp-8, -0x1.04d02e7135115p-8, 0x1.99d419d85f0fcp-11, 0x1.fb056b68f03bp-11,
     -0x1.19b5148be0849p-12, 0x1.1b473af58712fp-16, 0x1.07ca84e91268bp-23, 0x1.9957b87cef5e1p-35},
    {-0x1.a1fca02b15b79p-17, 0x1.1fa3ad0e60cd3p-13, 0x1.b5c6415e4de7cp-11, -0x1.cde7b508abe9ep-12,
     0x1.42b20f81dd674p-14, -0x1.3fedb852ca85bp-18, -0x1.5ded190d7997cp-24, -0x1.78c87f3a6c916p-35},
    {-0x1.ad752ec862178p-11, 0x1.4bc3ad8d1e887p-11, -0x1.4b3ce276f85dfp-12, -0x1.4599bcaa2ae39p-16,
     0x1.38db6f05049a4p-17, 0x1.04827768cee5cp-22, 0x1.8a795efff90d9p-25, 0x1.331b47ab4dcebp-35},
    {-0x1.341495e6b9d53p-14, -0x1.9f116d9922259p-14, -0x1.011c2a552565p-14, 0x1.2f7bcf2af26d9p-14,
     -0x1.0429e74ca92c9p-16, 0x1.38a1232b6c16bp-21, -0x1.76185be41492cp-26, -0x1.baaec79557111p-36},
    {0x1.d9c4cd7800096p-13, -0x1.4acd5f9879903p-14, 0x1.d792ae35b6ed2p-15, -0x1.15b4b18633cd7p-16,
     0x1.333ffeb95557dp-18, -0x1.743e05d2b2235p-22, 0x1.23d443ba78311p-27, 0x1.14e2c8096d84ap-36},
    {-0x1.a0c6b2130df0bp-14, 0x1.49e47c1bbe7a4p-16, -0x1.16c61c3d30b56p-19, -0x1.70c605d6e2513p-18,
     0x1.cfd6a65060744p-22, 0x1.94a161647e34ap-24, -0x1.5bb7c2cafe014p-29, -0x1.404eca5c4a245p-37},
    {0x1.49210dbe966e9p-15, 0x1.8023543b00ecp-17, -0x1.b518a424a6fdfp-18, 0x1.b1e39f76634a7p-19,
     -0x1.6a82b8a71e6d1p-21, 0x1.fd7a798d056aap-29, 0x1.93662118e4f2cp-32, 0x1.8e78066987905p-38},
    {-0x1.7882f0cfb90a5p-17, 0x1.fb207a28eda89p-19, 0x1.1560211d08298p-19, 0x1.37d291b41abcdp-23,
     0x1.32d7fec6654acp-23, -0x1.809327ec9151dp-27, 0x1.5a0b3b0e225cp-34, -0x1.5b49c3fe915f7p-39}};

#endif
