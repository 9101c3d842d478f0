// The output of `python -m tools.fit sinpi`.
#pragma once

// The coefficients of f and f^3, each as hi, lo.
static const double sinpi_head[2][2] = {{0x1.921fb54442d18p+1, 0x1.1a62633145c07p-53},
                                        {-0x1.4abbce625be53p+2, 0x1.05511c68476a8p-52}};

// The other terms over f^5, in f^2. Error 2^-61.2.
static const double sinpi_tail[7] = {
    0x1.466bc6775aabfp+1,  -0x1.32d2cce6298cp-1,   0x1.50783486133f7p-4, -0x1.e3074e573e8ap-8,
    0x1.e8f3802321fccp-12, -0x1.6f7e4fa7c8723p-16, 0x1.9dae8992b763ap-21};

// sin(pi f) / f, in f^2. Error 2^-43.9.
static const double sinpi_rough[7] = {
    0x1.921fb54442b5ep+1, -0x1.4abbce6247e9fp+2, 0x1.466bc66dc70e9p+1, -0x1.32d2c96c28553p-1,
    0x1.5076fe90b8792p-4, -0x1.e297cc56c950fp-8, 0x1.d4ec1a66f2cdfp-12};
