"""Minimax polynomials whose coefficients are floats, by the Remez exchange on a grid."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

from mpmath import mp, mpf

mp.prec = 256
DIGITS = {"float": 24, "double": 53}
Function = Callable[[mpf], mpf]


@dataclass(frozen=True)
class Polynomial:
    coefficients: list[mpf]
    error: mpf  # the largest weighted error on the grid, with the coefficients rounded


def rounded(value: mpf, digits: int) -> mpf:
    """The nearest number with so many significant bits."""
    with mp.workprec(digits):
        return +mpf(value)


def split(value: mpf, *digits: int) -> list[mpf]:
    """Parts that sum to about the value, each with so many significant bits."""
    parts: list[mpf] = []
    for count in digits:
        parts.append(rounded(value - mp.fsum(parts), count))
    return parts


def chebyshev_grid(interval: tuple[mpf, mpf], size: int) -> list[mpf]:
    lo, hi = map(mpf, interval)
    return [(lo + hi - (hi - lo) * mp.cospi(mpf(2 * i + 1) / (2 * size))) / 2 for i in range(size)]


def minimax(
    function: Function,
    interval: tuple[mpf, mpf],
    degree: int,
    digits: int | Sequence[int],
    weight: Function | None = None,
) -> Polynomial:
    """Minimise |weight(x) (p(x) - function(x))|; the default weight makes that relative.

    Coefficients are rounded to `digits` bits (one count, or one each) from the lowest up, and the
    others are fitted again each time to make up for it. The grid avoids the interval's ends and
    centre, so the function may be 0/0 there.
    """
    grid = chebyshev_grid(interval, 24 * (degree + 2))
    values = [function(x) for x in grid]
    weights = [abs(weight(x) if weight else 1 / y) for x, y in zip(grid, values, strict=True)]
    residual = [w * y for w, y in zip(weights, values, strict=True)]
    basis = [[w * x**k for k in range(degree + 1)] for x, w in zip(grid, weights, strict=True)]

    coefficients = []
    for k in range(degree + 1):
        # x^k changes sign at 0 for odd k, which the exchange must not take for an alternation.
        signs = [mp.sign(x) ** k for x in grid]
        rows = [[s * term for term in row[k:]] for s, row in zip(signs, basis, strict=True)]
        best = _remez(rows, [s * r for s, r in zip(signs, residual, strict=True)])[0]
        coefficients.append(rounded(best, digits if isinstance(digits, int) else digits[k]))
        residual = [r - coefficients[k] * row[k] for r, row in zip(residual, basis, strict=True)]
    return Polynomial(coefficients, max(map(abs, residual)))


def _remez(rows: list[list[mpf]], target: list[mpf]) -> list[mpf]:
    """The c that minimises the largest |row . c - target|, to within 1%."""
    count = len(rows[0]) + 1
    nodes = [(len(rows) - 1) * i // (count - 1) for i in range(count)]
    found: list[tuple[mpf, list[mpf]]] = []
    for _ in range(20):
        system = mp.matrix([[*rows[node], (-1) ** i] for i, node in enumerate(nodes)])
        *solution, level = mp.lu_solve(system, [target[node] for node in nodes])
        errors = [mp.fdot(row, solution) - y for row, y in zip(rows, target, strict=True)]
        sizes = [abs(error) for error in errors]
        found.append((max(sizes), solution))
        peaks = [i for i, size in enumerate(sizes) if size >= 0.999 * abs(level)]
        runs = groupby(peaks, key=[error > 0 for error in errors].__getitem__)
        nodes = [max(run, key=sizes.__getitem__) for _, run in runs]
        if max(sizes) <= 1.01 * abs(level) or len(nodes) < count:
            break
        while len(nodes) > count:
            nodes.pop(0 if sizes[nodes[0]] < sizes[nodes[-1]] else -1)
    return min(found)[1]
