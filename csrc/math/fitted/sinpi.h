// The output of `python -m tools.fit sinpi`.
#pragma once

// The coefficients of f and f^3, each as hi, lo.
static const double sinpi_head[2][2] = {{0x1.921fb54442d18p+1, 0x1.1a62633145c07p-53},
                                        {-0x1.4abbce625be53p+2, 0x1.05511c68476a8p-52}};

// The other terms over f^5, in f^2. Error 2^-61.2.
static const double sinpi_tail[7] = {
    0x1.466bc6775aabfp+1,  -0x1.32d2cce6298cp-1,   0x1.50783486133f7p-4, -0x1.e3074e573ef53p-8,
    0x1.e8f38023a02eap-12, -0x1.6f7e4fd7803dap-16, 0x1.9dae953f655e5p-21};

// sin(pi f) / f, in f^2. Error 2^-43.9.
static const double sinpi_rough[7] = {
    0x1.921fb54442b5ep+1, -0x1.4abbce6247e9fp+2, 0x1.466bc66dc7359p+1, -0x1.32d2c96c3a64fp-1,
    0x1.5076fe97129bdp-4, -0x1.e297ce46967fap-8, 0x1.d4ec4ff79df39p-12};
