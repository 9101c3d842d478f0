"""Quotients of two polynomials, for functions that level off over a long interval."""

from collections.abc import Sequence

from mpmath import mp, mpf

from .minimax import Function, Polynomial, rounded


def rational(
    function: Function, grid: Sequence[mpf], degrees: tuple[int, int], digits: int, weight: Function
) -> tuple[Polynomial, Polynomial]:
    """p and q, with q(0) = 1, that make weight(x) (p(x) / q(x) - function(x)) small on the grid.

    The error times q is linear in the coefficients. Each round takes its least squares, divided by
    the q of the round before (Sanathanan and Koerner's iteration).
    """
    points = [(x, function(x), weight(x)) for x in grid]
    below = [mpf(1)]
    for _ in range(5):
        rows = []
        for x, y, w in points:
            terms = [x**k for k in range(degrees[0] + 1)]
            terms += [-y * x**k for k in range(1, degrees[1] + 1)]
            scale = w / mp.polyval(below[::-1], x)
            rows.append([scale * term for term in [*terms, y]])
        *columns, target = zip(*rows, strict=True)
        products = mp.matrix([[mp.fdot(a, b) for b in columns] for a in columns])
        solution = list(mp.lu_solve(products, [mp.fdot(a, target) for a in columns]))
        above, below = solution[: degrees[0] + 1], [mpf(1), *solution[degrees[0] + 1 :]]

    above, below = ([rounded(c, digits) for c in part] for part in (above, below))
    error = max(
        abs(w * (mp.polyval(above[::-1], x) / mp.polyval(below[::-1], x) - y)) for x, y, w in points
    )
    return Polynomial(above, error), Polynomial(below, error)
