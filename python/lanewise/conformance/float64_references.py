"""References on float64 arrays, for the functions that NumPy has no ready one for."""

import numpy as np

from lanewise._extras import require
from lanewise.conformance.formats import Array, Arrays, Format, widen
from lanewise.conformance.ulp import mpfr_context


def _scipy(name: str, x: Array) -> Array:
    result: Array = getattr(require("scipy.special", "conform"), name)(x)
    return result


def _is_odd(whole: Array) -> Array:
    half = 0.5 * whole
    return np.asarray(half != np.floor(half))


def sin(x: Array) -> Array:
    """NumPy's tan is vectorised, and up to ten times as fast as its sin. Nothing cancels here."""
    t = np.tan(0.5 * x)
    return np.asarray((t + t) / (1 + t * t))


def sincos(x: Array) -> Arrays:
    sine = sin(x)
    return sine, np.where(x == 0, 1.0, sine / np.tan(x))


def cos(x: Array) -> Array:
    return sincos(x)[1]


def sinpi(x: Array) -> Array:
    whole = np.rint(x)
    value = sin(np.pi * np.where(_is_odd(whole), whole - x, x - whole))
    return np.where(value == 0, 0 * x, value)


def cospi(x: Array) -> Array:
    whole = np.rint(x)
    to_zero = 0.5 - np.abs(x - whole)
    return sin(np.pi * np.where(_is_odd(whole), 0 - to_zero, to_zero))


def tanpi(x: Array) -> Array:
    return np.asarray(sinpi(x) / cospi(x))


def exp10(x: Array) -> Array:
    return np.asarray(np.exp2(x * np.log2(10)))


def powr(x: Array, y: Array) -> Array:
    invalid = (x < 0) | np.isnan(y * np.log(x))
    return np.where(invalid, np.nan, np.power(np.abs(x), y))


def _with_sign_if_odd(magnitude: Array, x: Array, n: Array) -> Array:
    return np.where(n & 1, np.copysign(magnitude, x), magnitude)


def pown(x: Array, n: Array) -> Array:
    return _with_sign_if_odd(np.power(np.abs(x), n), x, n)


def rootn(x: Array, n: Array) -> Array:
    invalid = (n == 0) | ((x < 0) & (n & 1 == 0))
    return np.where(invalid, np.nan, _with_sign_if_odd(np.power(np.abs(x), 1 / n), x, n))


def erf(x: Array) -> Array:
    return _scipy("erf", x)


def erfc(x: Array) -> Array:
    return _scipy("erfc", x)


def _is_pole(x: Array) -> Array:
    return np.asarray((x <= 0) & (x == np.floor(x)))


def _gamma_sign(x: Array) -> Array:
    return np.where((x < 0) & _is_odd(np.floor(x)), -1.0, 1.0)


def tgamma(x: Array) -> Array:
    poles = _is_pole(x)
    if poles.all():
        return np.where(x == 0, 1 / x, np.nan)
    value = np.copysign(_scipy("gamma", x), _gamma_sign(x))
    value[poles] = tgamma(x[poles])
    return np.asarray(value)


def lgamma(x: Array) -> Array:
    poles = _is_pole(x)
    if poles.all():
        return np.full_like(x, np.inf)
    if np.abs(x).max() < 2.0**-50:
        return np.asarray(-np.log(np.abs(x)))
    value = np.where(poles, np.inf, _scipy("gammaln", x))
    # SciPy's error is absolute, which is too much near the zeros.
    small = np.abs(value) < 2.0**-10
    value[small] = [float(mpfr_context().lgamma(v)[0]) for v in x[small].tolist()]
    return value


def lgamma_r(x: Array) -> Arrays:
    sign = np.where(_is_pole(x), 0.0, _gamma_sign(x))
    return lgamma(x), np.where(x > -np.inf, sign, np.nan)


def fma(x: Array, y: Array, z: Array) -> Array:
    """The product of narrow operands is exact; a sum rounded to odd can safely be rounded again."""
    product = x * y
    total = product + z
    z_part = total - product
    lost = (product - (total - z_part)) + (z - z_part)
    is_even = total.view(np.int64) & 1 == 0
    is_moved = is_even & (np.abs(lost) > 0)
    return np.asarray(np.where(is_moved, np.nextafter(total, lost * np.inf), total))


def fdim(x: Array, y: Array) -> Array:
    return np.where(x <= y, 0.0, x - y)


def fmax(x: Array, y: Array) -> Array:
    return np.where((x > y) | np.isnan(y) | ((x == y) & np.signbit(y)), x, y)


def fmin(x: Array, y: Array) -> Array:
    return np.where((x < y) | np.isnan(y) | ((x == y) & np.signbit(x)), x, y)


def maxmag(x: Array, y: Array) -> Array:
    return np.select([np.abs(x) > np.abs(y), np.abs(x) < np.abs(y)], [x, y], fmax(x, y))


def minmag(x: Array, y: Array) -> Array:
    return np.select([np.abs(x) < np.abs(y), np.abs(x) > np.abs(y)], [x, y], fmin(x, y))


def remquo(x: Array, y: Array) -> Arrays:
    """Long division for the last seven bits of the quotient. Every step is exact."""
    divisor = np.abs(y)
    rest = np.fmod(np.abs(x), 128 * divisor)
    quotient = np.zeros_like(rest)
    for bit in (64, 32, 16, 8, 4, 2, 1):
        fits = rest >= bit * divisor
        rest = np.where(fits, rest - bit * divisor, rest)
        quotient += bit * fits
    up = (2 * rest > divisor) | ((2 * rest == divisor) & _is_odd(quotient))
    up &= np.isfinite(divisor)
    sign = np.copysign(1, x)
    return sign * np.where(up, rest - divisor, rest), sign * np.copysign((quotient + up) % 128, y)


def remainder_ieee(x: Array, y: Array) -> Array:
    return remquo(x, y)[0]


def round_away(x: Array) -> Array:
    whole = np.trunc(x)
    return np.asarray(whole + np.copysign(np.abs(x - whole) >= 0.5, x))


def modf(x: Array) -> Arrays:
    whole = np.trunc(x)
    return np.copysign(np.where(np.isinf(x), 0.0, x - whole), x), whole


def fract(fmt: Format, x: Array) -> Arrays:
    floor = np.floor(x)
    fraction = np.minimum(x - floor, 1 - fmt.epsilon / 2)
    return np.where((x == 0) | np.isinf(x), np.copysign(0, x), fraction), floor


def frexp(x: Array) -> Arrays:
    mantissa, exponent = np.frexp(x)
    return mantissa, np.where(np.isfinite(x), exponent, 0.0)


def logb(x: Array) -> Array:
    return np.where(x == 0, -np.inf, np.where(np.isfinite(x), np.frexp(x)[1] - 1, np.abs(x)))


def ilogb(x: Array) -> Array:
    return np.asarray(np.where(np.isnan(x), np.inf, logb(x)).clip(-(2.0**31), 2.0**31 - 1))


def ldexp(x: Array, n: Array) -> Array:
    return np.asarray(np.ldexp(x, n.clip(-4000, 4000).astype(np.int32)))


def nextafter(fmt: Format, x: Array, y: Array) -> Array:
    start = np.where(x == 0, np.copysign(0, y), x)
    moved = widen(fmt.nudge(start, np.where((y > x) != np.signbit(start), 1, -1)))
    return np.select([np.isnan(x) | np.isnan(y), x == y], [np.nan, y], moved)


def make_nan(fmt: Format, code: Array) -> Array:
    """The payload. A code that is too long for it may give any quiet NaN."""
    return np.where(code < fmt.quiet_bit, code, np.nan)


def sigmoid(x: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-x)))


def softplus(x: Array) -> Array:
    return np.asarray(np.maximum(x, 0) + np.log1p(np.exp(-np.abs(x))))


def log_sigmoid(x: Array) -> Array:
    return -softplus(-x)


def _gated(x: Array, gate: Array) -> Array:
    """x times a gate that vanishes faster than x falls, so that -inf gives -0."""
    return np.asarray(np.maximum(x, np.finfo(np.float64).min) * gate)


def silu(x: Array) -> Array:
    return _gated(x, sigmoid(x))


def gelu_tanh(x: Array) -> Array:
    """(1 + tanh u) / 2 is sigmoid(2 u), in which nothing cancels."""
    return _gated(x, sigmoid(np.sqrt(8 / np.pi) * x * (1 + 0.044715 * x * x)))


def ndtr(x: Array) -> Array:
    return _scipy("ndtr", x)


def gelu(x: Array) -> Array:
    return _gated(x, ndtr(x))


def logit(p: Array) -> Array:
    """Around 1/2 the odds are too close to 1 to be rounded first."""
    result = np.log(p / (1 - p))
    central = np.abs(p - 0.5) < 0.25
    result[central] = 2 * np.arctanh(2 * p[central] - 1)
    return np.asarray(result)
