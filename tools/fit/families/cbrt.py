"""Constants of the cube root."""

from collections.abc import Iterator
from itertools import count

from mpmath import mp, mpf

from ..declarations import declare, declare_polynomial
from ..minimax import DIGITS, minimax, rounded
from ..widths import in_both_widths

CELLS = 8  # to a binade
DEGREES = {"float": 3, "double": 8}


def accurate_node(center: mpf, power: int, digits: int) -> tuple[mpf, mpf]:
    """A float i near 1 / center such that cbrt(2^power / i) is a float to within 1/100 ULP."""
    spacing = mp.ldexp(1, 1 - digits)
    roots = (step * spacing for step in count(int(mp.cbrt(2**power * center) / spacing)))
    nodes = ((rounded(2**power / root**3, digits), root) for root in roots)
    return next(
        (inverse, root)
        for inverse, root in nodes
        if abs(mp.cbrt(2**power / inverse) - root) < spacing / 100
    )


def constants(ctype: str) -> Iterator[str]:
    # The exponent's remainder j modulo 3 is read off as a number of quarters: 0, 1 or 3.
    nodes = [
        accurate_node(1 + (cell + mpf(0.5)) / CELLS, power, DIGITS[ctype])
        for power in (0, 1, 1, 2)
        for cell in range(CELLS)
    ]
    inverses, roots = zip(*nodes, strict=True)
    yield declare(ctype, "cbrt_inverses", inverses, "i, near 1 / m in each cell.")
    yield declare(ctype, "cbrt_roots", roots, "cbrt(2^j / i), to 1/100 ULP.")

    reach = mpf(1.001) / (2 * CELLS + 1)
    fit = minimax(
        lambda r: (mp.cbrt(1 + r) - 1) / r,
        (-reach, reach),
        DEGREES[ctype],
        DIGITS[ctype],
        weight=lambda r: r,
    )
    comment = f"cbrt(1 + r) = 1 + r P(r) for |r| <= {float(reach):.3g}."
    yield declare_polynomial(ctype, "cbrt_series", fit, comment)


def declarations() -> Iterator[str]:
    return in_both_widths(constants)


def thresholds(ctype: str) -> dict[str, list[mpf]]:
    return {"cbrt": [2**power * (1 + mpf(i) / CELLS) for power in range(3) for i in range(CELLS)]}
