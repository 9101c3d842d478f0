// lw.approx's log, log2, log10 and powr.
// dtypes: f32
#define KERNEL_COST 10
#include "exp_rough.h"
#include "kernels/staged.h"
#include "log_core.h"

// With x = 2^e (1 + f), log2 x = e + f + (f^2 - f) bulge(f). The last term vanishes at both ends
// of an octave, so the error stays relative on both sides of x = 1.
#define rough_log2(x, bulge) chord_and_bulge(x, bulge, sizeof(bulge) / sizeof(bulge)[0])
INLINE vec chord_and_bulge(vec x, const float *bulge, int length) {
  const vec f = v_mantissa_or_nan(x) - 1;
  return v_fma(v_fms(f, f, f), polynomial_f32(f, bulge, length), v_exponent(x) + f);
}

// Worst error: 2728 ULP at 0x1.fffe9ep-1.
INLINE vec approx_log2(vec x) { return rough_log2(x, log2_rough_bulge); }
UNARY(approx_log2, approx_log2, 2)

// log x = log2(x) log 2.
// Worst error: 2726 ULP at 0x1.fffc02p-1.
INLINE vec approx_log(vec x) { return approx_log2(x) * log_of_2[0]; }
UNARY(approx_log, approx_log, 2)

// Likewise in base 10.
// Worst error: 2730 ULP at 0x1.fffedap-1.
INLINE vec approx_log10(vec x) { return approx_log2(x) * log10_of_2; }
UNARY(approx_log10, approx_log10, 2)

// powr(x, y) = 2^(y log2 x). That multiplies the logarithm's error by up to 88, so it takes a
// longer polynomial.
// Worst error: 2089 ULP at (0x1.0b71p+0, 0x1.fa0382p+10).
INLINE vec rough_octaves(vec x, vec y) { return y * rough_log2(x, log2_power_bulge); }
BINARY_STAGED(approx_powr, rough_octaves, rough_exp2)
