"""The activations: gelu_tanh's cubic, the series of log(1 + t), and the normal distribution."""

from collections.abc import Iterator

from mpmath import mp, mpf

from ..declarations import declare, declare_polynomial
from ..minimax import DIGITS, chebyshev_grid, minimax, rounded, split
from ..pieces import Layout, declare_pieces
from ..rational import rational
from ..widths import in_both_widths
from .exp import BASES, NEAR_OCTAVES, cells, near

# The kernel divides by e^z, for z = x (GELU_LINEAR + GELU_CUBIC x^2).
GELU_LINEAR = -2 * mp.sqrt(2 / mp.pi)
GELU_CUBIC = GELU_LINEAR * mpf("0.044715")

# As multiples of where an exponential's own fast path ends.
LOG_SUM_NEAR = mpf(3) / 4
VANISHED = mpf(11) / 8

NORMAL_NEAR = {"float": 12, "double": 36}
NORMAL_LIMIT = {"float": 14.5, "double": 38.75}
NORMAL_PIECES = Layout(limit=NORMAL_LIMIT["float"], pieces=8, per_octave=2)


def _gelu_tanh(ctype: str) -> Iterator[str]:
    digits = DIGITS[ctype]
    comment = "-2 sqrt(2 / pi). The first part is a multiple of the spacing of floats below 64."
    yield declare(ctype, "gelu_linear", split(GELU_LINEAR, digits - 5, digits), comment)
    yield declare(ctype, "gelu_cubic", split(GELU_CUBIC, digits, digits), "0.044715 times that.")


def _log_sum(ctype: str, name: str) -> Iterator[str]:
    """log_b(1 + t) = 2 atanh(s) / log(b), for s = t / (2 + t) <= 1/3. Here u = 2 s numerator."""
    digits, scale = DIGITS[ctype], 1 / mp.log(BASES[name])
    numerator = rounded(scale, digits)
    offset = scale / numerator - 1

    def series(square: mpf) -> mpf:
        u = mp.sqrt(square)
        return (2 * scale * mp.atanh(u / (2 * numerator)) / u - 1 - offset) / square

    degree = {"float": 4, "double": 9}[ctype]
    fit = minimax(series, (0, (2 * numerator / 3) ** 2), degree, digits, lambda square: square)
    yield declare(ctype, f"log_sum_{name}_offset", offset, f"log_{name}(e) / its float - 1.")
    yield declare_polynomial(ctype, f"log_sum_{name}_series", fit, "In u^2.")


def _scaled_tail(a: mpf) -> mpf:
    return mp.ncdf(-a) * mp.exp(a * a / 2)


def _normal_pieces() -> Iterator[str]:
    return declare_pieces(
        "float",
        "normal",
        lambda a: mp.log(_scaled_tail(a)),
        NORMAL_PIECES,
        degree=7,
        spacing=mpf(2) ** -17,  # As in erfc, whose log(2) the kernel borrows.
    )


def _normal_quotient() -> Iterator[str]:
    limit, slope = mpf(NORMAL_LIMIT["double"]), rounded(mp.sqrt(2 * mp.pi), 53)
    # The function changes slowly far out, so the grid is that of a / (a + 4).
    grid = [4 * v / (1 - v) for v in chebyshev_grid((0, limit / (limit + 4)), 120)]
    above, below = rational(
        lambda a: slope + (2 - 1 / _scaled_tail(a)) / a,
        grid,
        (9, 10),
        53,
        lambda a: a * _scaled_tail(a),
    )
    yield declare("double", "normal_limit", limit, "From here on, a ndtr(-a) rounds to 0.")
    yield declare("double", "normal_slope", slope, "sqrt(2 pi).")
    yield declare_polynomial("double", "normal_numerator", above, "p.")
    yield declare_polynomial("double", "normal_denominator", below, "q.")


def _in_one_width(ctype: str) -> Iterator[str]:
    yield f"enum {{ TAIL_OCTAVES = {NEAR_OCTAVES[ctype] // 2} }};"
    yield declare(ctype, "vanished", VANISHED, "Past so many times `near`, x b^-x rounds to 0.")
    yield from _gelu_tanh(ctype)
    comment = "Up to so many times `near`, even the rounding errors of b^-x are normal."
    yield declare(ctype, "log_sum_near", LOG_SUM_NEAR, comment)
    yield from _log_sum(ctype, "e")
    yield from _log_sum(ctype, "2")
    comment = "Up to here, even the rounding errors of ndtr(-a) are normal."
    yield declare(ctype, "normal_near", mpf(NORMAL_NEAR[ctype]), comment)
    yield from _normal_pieces() if ctype == "float" else _normal_quotient()


def declarations() -> Iterator[str]:
    return in_both_widths(_in_one_width)


def _gelu_argument(exponent: mpf) -> mpf:
    """The x at which gelu_tanh's exponent has this size."""
    return mp.findroot(
        lambda x: x * (GELU_LINEAR + GELU_CUBIC * x * x) + exponent, mp.cbrt(exponent)
    )


def thresholds(ctype: str) -> dict[str, list[mpf]]:
    sigmoid = [*cells(ctype, "e"), VANISHED * near(ctype, "e")]
    normal = NORMAL_PIECES.thresholds(ctype) if ctype == "float" else [mpf(NORMAL_LIMIT[ctype])]

    def distances(base: str) -> list[mpf]:
        ends = [ratio * near(ctype, base) for ratio in (LOG_SUM_NEAR, VANISHED)]
        return [*cells(ctype, base), *ends]

    return {
        "sigmoid": sigmoid,
        "gelu_tanh": list(map(_gelu_argument, sigmoid)),
        "softplus": distances("e"),
        "logaddexp2": distances("2"),
        "ndtr": [*normal, mpf(NORMAL_NEAR[ctype])],
    }
