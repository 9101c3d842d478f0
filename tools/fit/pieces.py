"""Piecewise polynomials, laid out as csrc/math/piecewise.h reads them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, pairwise

from mpmath import mp, mpf

from .declarations import declare
from .minimax import DIGITS, Function, Polynomial, chebyshev_grid, rounded

PIECES = {"float": 16, "double": 8}


@dataclass(frozen=True)
class Layout:
    """The pieces of [0, limit]. Each octave of 2 + stretch x is cut into equal parts."""

    limit: float
    pieces: int
    per_octave: int

    def _marks(self) -> list[mpf]:
        """stretch x at each edge."""
        places = (divmod(j, self.per_octave) for j in range(self.pieces + 1))
        return [2**octave * (2 + mpf(2 * part) / self.per_octave) - 2 for octave, part in places]

    def stretch(self, ctype: str) -> mpf:
        return rounded(0.999 * self._marks()[-1] / self.limit, DIGITS[ctype])

    def edges(self, ctype: str) -> list[mpf]:
        return [mark / self.stretch(ctype) for mark in self._marks()]

    def thresholds(self, ctype: str) -> list[mpf]:
        return [*self.edges(ctype)[1:-1], mpf(self.limit)]


def outwards() -> Iterator[int]:
    """0, -1, 1, -2, 2, ..."""
    return ((-1) ** i * ((i + 1) // 2) for i in count())


def ulp(value: mpf, digits: int) -> mpf:
    return mp.ldexp(1, mp.frexp(value)[1] - digits)


def _centre(
    function: Function, middle: mpf, spacing: mpf, digits: int, tolerance: mpf
) -> tuple[mpf, mpf]:
    """A float near the middle, and the multiple of `spacing` that the function nearly is there."""
    steps = outwards()
    while True:
        head = (mp.nint(function(middle) / spacing) + next(steps)) * spacing
        centre = rounded(_inverse(function, head, middle), digits)
        if abs(function(centre) - head) < tolerance:
            return centre, head


def _inverse(function: Function, value: mpf, guess: mpf) -> mpf:
    return mp.findroot(lambda x: function(x) - value, (guess, 1.001 * guess), tol=1e-50)


def _least_squares(
    function: Function, interval: tuple[mpf, mpf], degree: int, digits: int, weight: Function
) -> Polynomial:
    """As good as `minimax` on long polynomials once they are rounded, and 20 times as fast."""
    grid = chebyshev_grid(interval, 8 * (degree + 2))
    weights = [weight(x) for x in grid]
    residual = [w * function(x) for x, w in zip(grid, weights, strict=True)]
    powers = [[w * x**k for x, w in zip(grid, weights, strict=True)] for k in range(degree + 1)]

    # The part of each power that the higher ones cannot make up for.
    own: list[list[mpf]] = []
    for part in reversed(powers):
        for higher in own:
            share = mp.fdot(part, higher) / mp.fdot(higher, higher)
            part = [a - share * b for a, b in zip(part, higher, strict=True)]
        own.append(part)

    coefficients = []
    for power, part in zip(powers, reversed(own), strict=True):
        coefficients.append(rounded(mp.fdot(residual, part) / mp.fdot(part, part), digits))
        residual = [r - coefficients[-1] * a for r, a in zip(residual, power, strict=True)]
    return Polynomial(coefficients, max(map(abs, residual)))


def declare_pieces(
    ctype: str,
    name: str,
    function: Function,
    layout: Layout,
    *,
    degree: int,
    spacing: mpf | None = None,
    first_slope: int = 0,
) -> Iterator[str]:
    """function(c + r) = function(c) + r q(r) in each piece.

    Each centre c is chosen so that function(c) is a float, and needs no second part. If the
    function is 0 at 0, that is the first centre, and q leaves out `first_slope` there. Given a
    `spacing`, function(c) is a multiple of it, and errors are absolute instead of relative.
    """
    digits = DIGITS[ctype]

    def unit(x: mpf) -> mpf:
        return 1 if spacing else function(x)

    def piece(lo: mpf, hi: mpf) -> tuple[mpf, mpf, Polynomial]:
        centre = head = mpf(0)
        if lo or function(lo):
            middle = (lo + hi) / 2
            step = spacing or ulp(function(middle), digits)
            centre, head = _centre(function, middle, step, digits, unit(middle) / 2 ** (digits + 6))
        value = function(centre)
        fit = _least_squares(
            lambda r: (function(centre + r) - value) / r - (0 if lo else first_slope),
            (lo - centre, hi - centre),
            degree - 1,
            digits,
            lambda r: r / unit(centre + r),
        )
        return centre, head, fit

    pieces = [piece(lo, hi) for lo, hi in pairwise(layout.edges(ctype))]
    rows = list(
        zip(*([centre, head, *fit.coefficients] for centre, head, fit in pieces), strict=True)
    )
    error = max(fit.error for _, _, fit in pieces)
    yield declare(ctype, f"{name}_limit", mpf(layout.limit), "Where the last piece ends.")
    yield declare(ctype, f"{name}_stretch", layout.stretch(ctype), "2 + stretch x picks the piece.")
    comment = f"Centres, values there, and coefficients. Error 2^{float(mp.log(error, 2)):.1f}."
    yield declare(ctype, f"{name}_pieces", rows, comment)
