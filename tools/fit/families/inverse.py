"""Constants of the inverse circular and hyperbolic functions."""

from collections.abc import Iterator
from itertools import chain, count, pairwise

from mpmath import mp, mpf

from ..declarations import declare, declare_polynomial
from ..minimax import DIGITS, Function, minimax, rounded, split
from ..widths import in_both_widths
from . import log

DEGREES = {
    "asin": {"float": 4, "double": 12},
    "atan": {"float": 1, "double": 4},
    "atanh": {"float": 5, "double": 12},
}
SERIES_LIMIT = mpf(1) / 2  # of asin and atanh
ATAN_FIRST_CELL = mpf(2) ** -10
ATAN_EDGES = [mp.sqrt((2**k - 1) * ATAN_FIRST_CELL) for k in range(16)]
ATAN_LIMIT = mpf(2) ** 60
MODERATE_BINADES = {"float": 40, "double": 400}
HUGE_ARGUMENT = mpf(2) ** 30
ATANH_RATIO = mpf("2.4")


def odd_series(name: str, ctype: str, limit: mpf, scale: int = 1) -> str:
    """P in f(x) = x + x z P(z), z = scale x^2, with the least relative error for |x| <= limit."""
    function: Function = getattr(mp, name)

    def ratio(z: mpf) -> mpf:
        x = mp.sqrt(z / scale)
        return function(x) / x

    fit = minimax(
        lambda z: (ratio(z) - 1) / z,
        (0, scale * limit**2),
        DEGREES[name][ctype],
        DIGITS[ctype],
        weight=lambda z: z / ratio(z),
    )
    square = "x^2" if scale == 1 else f"{scale} x^2"
    comment = f"{name}(x) = x + x z P(z) for z = {square}, |x| <= {float(limit):.3g}."
    return declare_polynomial(ctype, f"{name}_series", fit, comment)


def accurate_node(target: mpf, digits: int) -> tuple[mpf, mpf]:
    """A tangent and its angle, just above the target, that are both floats to within 1/64 ULP.

    The angle is a multiple of the spacing at pi, so that subtracting it from pi is exact.
    """
    spacing = mp.ldexp(1, 2 - digits)
    angles = (step * spacing for step in count(int(target / spacing)))
    nodes = ((rounded(mp.tan(angle), digits), angle) for angle in angles)
    return next(
        (tangent, angle)
        for tangent, angle in nodes
        if abs(mp.atan(tangent) / angle - 1) < mp.ldexp(1, -digits - 6)
    )


def best_angle(lo: mpf, hi: mpf) -> mpf:
    """Where a node is about as many of the result's ULPs from either end of its cell."""
    if hi > 0.5:
        return (lo + hi) / 2  # precision is ample here, so keep the polynomial's range short
    spans_binades = mp.frexp(lo)[1] < mp.frexp(hi)[1]
    return lo + (hi - lo) * (mpf(1) / 3 if spans_binades else lo / (lo + hi))


def arctangent(ctype: str) -> Iterator[str]:
    """Cell k holds the x whose x^2 + 2^-10 has exponent k - 10; the last has no upper end."""
    edges = [*map(mp.atan, ATAN_EDGES), mp.pi / 2]
    cells = list(pairwise(edges))
    # Near 0 no node is close enough, for its size, to hide the quotient's rounding.
    nodes = [(mpf(0), mpf(0))] * 3
    nodes += [accurate_node(best_angle(*cell), DIGITS[ctype]) for cell in cells[3:]]
    reach = max(
        abs(edge - angle) for cell, (_, angle) in zip(cells, nodes, strict=True) for edge in cell
    )
    yield odd_series("atan", ctype, mp.tan(reach))

    bias = 127 if ctype == "float" else 1023
    tangents, angles = zip(*(nodes[(field - bias + 10) % 16] for field in range(16)), strict=True)
    comment = "Nodes c, by the low bits of the exponent field of x^2 + 2^-10."
    yield declare(ctype, "atan_tangents", tangents, comment)
    yield declare(ctype, "atan_angles", angles, "atan(c), to 1/64 ULP.")


def constants(ctype: str) -> Iterator[str]:
    for name, value, comment in [
        ("right_angle", mp.pi / 2, "pi / 2"),
        ("half_turns_per_radian", 1 / mp.pi, "1 / pi"),
        ("atanh_step", mp.log(2) / 2, "log(2) / 2"),
    ]:
        parts = split(value, DIGITS[ctype], DIGITS[ctype])
        yield declare(ctype, name, parts, f"{comment}, in two parts.")
    yield odd_series("asin", ctype, SERIES_LIMIT, scale=4)
    yield from arctangent(ctype)
    yield odd_series("atanh", ctype, SERIES_LIMIT)


def limits(ctype: str) -> Iterator[str]:
    yield f"enum {{ MODERATE_BINADES = {MODERATE_BINADES[ctype]} }};"
    comment = (
        "Operands within so many binades of 1 have a quotient and a remainder far from the limits."
    )
    yield declare(ctype, "moderate_limit", mp.ldexp(1, MODERATE_BINADES[ctype]), comment)
    yield declare(ctype, "atan_first_cell", ATAN_FIRST_CELL, "The square of the first cell's end.")
    yield declare(ctype, "atan_limit", ATAN_LIMIT, "A larger tangent makes no difference.")
    comment = "Above this, asinh(x) and acosh(x) are both log(x) + log(2)."
    yield declare(ctype, "huge_argument", HUGE_ARGUMENT, comment)
    yield declare(ctype, "atanh_series_limit", SERIES_LIMIT, "Up to here, a is not reduced.")
    yield declare(ctype, "atanh_ratio", ATANH_RATIO, "Beyond, 2^k (1 - a) is at most this.")


def declarations() -> Iterator[str]:
    return in_both_widths(lambda ctype: chain(constants(ctype), limits(ctype)))


def thresholds(ctype: str) -> dict[str, list[mpf]]:
    logs = [y for y in log.thresholds(ctype)["log"] if y > 1]
    atanh = [SERIES_LIMIT, *(1 - ATANH_RATIO / 2**k for k in range(3, 13))]
    return {
        "asin": [SERIES_LIMIT],
        "atan": [*ATAN_EDGES[3:], ATAN_LIMIT],
        # Operands beyond the inner two are scaled first, and so are quotients beyond the outer two.
        "atan2": [mp.ldexp(1, k * MODERATE_BINADES[ctype]) for k in (-2, -1, 1, 2)],
        "asinh": [*((y - 1 / y) / 2 for y in logs), HUGE_ARGUMENT],
        "acosh": [*((y + 1 / y) / 2 for y in logs), HUGE_ARGUMENT],
        "atanh": atanh,
        "logit": [(1 + side * a) / 2 for a in atanh for side in (-1, 1)],
    }
