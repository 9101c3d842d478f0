"""Inputs at which a function changes its behaviour, or lanewise's kernel changes its method."""

import math
from collections.abc import Callable
from functools import cache
from typing import TypeVar

from lanewise._extras import require
from lanewise.conformance.formats import Format

LN2 = math.log(2)
T = TypeVar("T")


def _solve(function: Callable[[float], float], value: float, inside: float, end: float) -> float:
    """Bisect for function(x) = value. `end` may be a pole: the function is not called there."""
    starts_below = function(inside) < value
    while (middle := inside + (end - inside) / 2) not in (inside, end):
        if (function(middle) < value) == starts_below:
            inside = middle
        else:
            end = middle
    return inside


# ---- The functions' own ----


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
    """Multiples of 1/2, 1/4 and 1/8, and where pi x turns subnormal or tanpi's tiny path ends."""
    tiny = [2.0**exponent / math.pi for exponent in (fmt.min_exp, fmt.min_exp + 1, -60)]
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


# ---- Those of the kernels in csrc/math. The 16-bit formats run through float32's. ----

LOG_CELLS = tuple(2.0**e * (1 + i / 16) for e in (-1, 0, 1) for i in range(17))
POWER_CELLS = tuple(2.0**e * (i + 0.5) / 31 for e in (-1, 0) for i in range(31, 62))
CBRT_CELLS = tuple(2.0**e * (1 + i / 8) for e in range(3) for i in range(8))
ATAN_CELLS = (*(math.sqrt((2**k - 1) / 1024) for k in range(3, 16)), 2.0**60)
ASINH_CELLS = (*((y - 1 / y) / 2 for y in LOG_CELLS if y > 1), 2.0**30)
ACOSH_CELLS = (*((y + 1 / y) / 2 for y in LOG_CELLS if y > 1), 2.0**30)
ATANH_CELLS = (0.5, *(1 - 1.2 / 2**k for k in range(2, 12)))


def _by_width(fmt: Format, narrow: T, wide: T) -> T:
    return wide if fmt.width == 64 else narrow


def exp_cells(base: float, fmt: Format) -> list[float]:
    """The table's first entries and the edges between them, the fast path's end, and the clamp."""
    octave = math.log(2, base)
    near = math.floor(_by_width(fmt, 124, 1020) * octave + 0.1)
    return [k / 16 * octave for k in range(1, 33)] + [near, 1.25 * near]


def hyperbolic_cells(fmt: Format) -> list[float]:
    return [*exp_cells(math.e, fmt), 0.25]


def _piece_edges(fmt: Format, limit: float, per_octave: int) -> list[float]:
    pieces = [divmod(j, per_octave) for j in range(1, _by_width(fmt, 16, 8) + 1)]
    edges = [2**octave * (1 + part / per_octave) - 1 for octave, part in pieces]
    return [edge / edges[-1] * limit / 0.999 for edge in edges[:-1]] + [limit]


def erf_pieces(fmt: Format) -> list[float]:
    return _piece_edges(fmt, _by_width(fmt, 3.9375, 5.9375), 4)


def erfc_pieces(fmt: Format) -> list[float]:
    return _piece_edges(fmt, *_by_width(fmt, (10.125, 4), (27.25, 2)))


def tanh_pieces(fmt: Format) -> list[float]:
    """float64 has the cells of exp(2 x) instead, up to a last anchor and a limit."""
    cells = [threshold / 2 for threshold in hyperbolic_cells(fmt)] + [26 * LN2, 27.5 * LN2, 19.125]
    return _by_width(fmt, _piece_edges(fmt, 9.0625, 4), cells)


def log1p_cells(fmt: Format) -> list[float]:
    """Those of log(1 + x), and where that sum loses x or 1."""
    return [edge - 1 for edge in LOG_CELLS] + [fmt.epsilon / 4, fmt.epsilon / 2, 2 / fmt.epsilon]


def far_angles(fmt: Format) -> list[float]:
    """Where the exact reduction takes over, and where it moves to the next digits of 2/pi."""
    first, step = _by_width(fmt, (17, 16), (38, 32))
    return [2.0**exponent for exponent in (first, *range(2 * step + 1, fmt.max_exp, step))]


def atan2_scalings(fmt: Format) -> list[float]:
    """Operands beyond the inner two are scaled first, and so are quotients beyond the outer two."""
    return [2.0 ** (k * _by_width(fmt, 40, 400)) for k in (-2, -1, 1, 2)]


def hypot_scalings(fmt: Format) -> list[float]:
    return [*_by_width(fmt, (2.0**-50, 2.0**60), (2.0**-480, 2.0**500)), fmt.largest / math.sqrt(2)]
