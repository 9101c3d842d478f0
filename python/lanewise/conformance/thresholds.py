"""Inputs at which a function changes its behaviour, or lanewise's kernel changes its method."""

import math
from collections.abc import Callable
from functools import cache

from lanewise._extras import require
from lanewise.conformance import kernel_thresholds
from lanewise.conformance.formats import Format

LN2 = math.log(2)


def _solve(function: Callable[[float], float], value: float, inside: float, end: float) -> float:
    """Bisect for function(x) = value. `end` may be a pole: the function is not called there."""
    starts_below = function(inside) < value
    while (middle := inside + (end - inside) / 2) not in (inside, end):
        if (function(middle) < value) == starts_below:
            inside = middle
        else:
            end = middle
    return inside


def binary_limits(fmt: Format) -> list[float]:
    """log2 of the results that overflow, turn subnormal, vanish, or vanish beside 1."""
    p = fmt.precision
    return [fmt.max_exp, fmt.max_exp + 1, fmt.min_exp, fmt.least_exp, fmt.least_exp - 1, p, p + 1]


def natural_limits(fmt: Format) -> list[float]:
    return [limit * LN2 for limit in binary_limits(fmt)]


def decimal_limits(fmt: Format) -> list[float]:
    return [limit * math.log10(2) for limit in binary_limits(fmt)]


def halves(fmt: Format) -> list[float]:
    """Integers and half-integers: the first ones, and the last that the format can tell apart."""
    last = [2.0 ** (fmt.precision - k) + j / 2 for k in range(4) for j in range(-4, 5)]
    return [k / 2 for k in range(1, 401)] + last


def half_turns(fmt: Format) -> list[float]:
    """Multiples of 1/2, 1/4 and 1/8, and where pi x turns subnormal."""
    tiny = [2.0**exponent / math.pi for exponent in (fmt.min_exp, fmt.min_exp + 1)]
    return [value / parts for value in halves(fmt) for parts in (1, 2, 4)] + tiny


def powers_of_ten(fmt: Format) -> list[float]:
    return [float(10**k) for k in range(23)]


def squares_and_cubes(fmt: Format) -> list[float]:
    return [float(k**n) for k in range(2, 100) for n in (2, 3)]


@cache
def turns(fmt: Format) -> list[float]:
    """The first multiples of pi/8, and for each exponent the float nearest to one of pi/2.

    Of all m * 2**e with m < 2**precision, the nearest has as its m the denominator of a
    convergent of the continued fraction of 2**e / (pi/2).
    """
    bits = fmt.max_exp + 4 * fmt.precision
    mp = require("gmpy2", "conform").context(precision=bits + 64)
    two_over_pi = int(mp.div(2 << bits, mp.const_pi()))
    found = [k * math.pi / 8 for k in range(1, 257)]
    for exponent in range(1 - fmt.precision, fmt.max_exp - fmt.precision + 1):
        denominator = 1 << (bits - exponent)
        numerator = two_over_pi % denominator
        best, following = 0, 1
        while following < 1 << fmt.precision:
            term, rest = divmod(denominator, numerator)
            best, following = following, term * following + best
            denominator, numerator = numerator, rest
        found.append(math.ldexp(best, exponent))
    return found


def erfc_limits(fmt: Format) -> list[float]:
    """Where erfc turns subnormal or vanishes, and erf reaches 1."""

    def log_erfc(x: float) -> float:
        return float(mp.log(mp.erfc(x)))

    mp = require("gmpy2", "conform").context()
    return [_solve(log_erfc, -abs(limit), 0, 30) for limit in natural_limits(fmt)]


def gamma_limits(fmt: Format) -> list[float]:
    """Where gamma and lgamma overflow, and where gamma has its minimum."""

    def lgamma_over_largest(x: float) -> float:
        return x / fmt.largest * (math.log(x) - 1) + math.log(2 * math.pi / x) / 2 / fmt.largest

    return [
        _solve(math.lgamma, fmt.max_exp * LN2, 2, 200),
        _solve(lgamma_over_largest, 1, 10, fmt.largest),
        2.0**-fmt.max_exp,
        1.4616321449683623,
    ]


def lgamma_zeros(fmt: Format) -> list[float]:
    """There are two between each pair of negative integers from -2 down."""
    return [_solve(math.lgamma, 0, -n - 0.5, -n - side) for n in range(2, 20) for side in (0, 1)]


def normal_limits(fmt: Format) -> list[float]:
    """Those of erfc, for ndtr(x) = erfc(-x / sqrt(2)) / 2."""
    return [x * math.sqrt(2) for x in erfc_limits(fmt)]


def gelu_tanh_limits(fmt: Format) -> list[float]:
    """Where the exponential in x / (1 + e^-2u) reaches the natural limits."""

    def twice_u(x: float) -> float:
        return math.sqrt(8 / math.pi) * (x + 0.044715 * x**3)

    return [_solve(twice_u, abs(limit), 0, 30) for limit in natural_limits(fmt)]


def log1p_limits(fmt: Format) -> list[float]:
    """Where 1 + x loses x or 1."""
    return [fmt.epsilon / 4, fmt.epsilon / 2, 2 / fmt.epsilon]


def hypot_limits(fmt: Format) -> list[float]:
    """Where equal operands overflow."""
    return [fmt.largest / math.sqrt(2)]


def of_kernel(name: str, fmt: Format) -> list[float]:
    """The edges of a kernel's tables, pieces and fast paths. 16-bit formats run float32's."""
    return (kernel_thresholds.DOUBLE if fmt.width == 64 else kernel_thresholds.FLOAT)[name]
