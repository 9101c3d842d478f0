"""Constants of the inverse circular and hyperbolic functions."""

from collections.abc import Iterator
from itertools import count, pairwise

from mpmath import mp, mpf

from ..declarations import declare, declare_polynomial
from ..minimax import DIGITS, Function, minimax, rounded, split
from ..widths import in_both_widths

DEGREES = {
    "asin": {"float": 4, "double": 12},
    "atan": {"float": 1, "double": 4},
    "atanh": {"float": 5, "double": 12},
}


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
    edges = [mp.atan(mp.sqrt(mpf(2**k - 1) / 1024)) for k in range(16)] + [mp.pi / 2]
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
    yield odd_series("asin", ctype, mpf(0.5), scale=4)
    yield from arctangent(ctype)
    yield odd_series("atanh", ctype, mpf(0.5))


def declarations() -> Iterator[str]:
    return in_both_widths(constants)
