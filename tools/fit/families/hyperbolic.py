"""expm1, sinh, cosh and tanh: powers near 2^(j/8) with exact inverses, and polynomials."""

from collections.abc import Iterator

from mpmath import mp, mpf

from ..declarations import declare, declare_polynomial
from ..minimax import DIGITS, minimax, rounded
from ..pieces import PIECES, Layout, declare_pieces, outwards, ulp
from ..widths import in_both_widths
from .exp import ROOTS, cells, without_index

UNREDUCED = mpf(1) / 4
REDUCED = mp.ln2 / 16 + mpf(2) ** -12
TANH_PIECES = Layout(limit=9.0625, pieces=PIECES["float"], per_octave=4)
# float64 has the anchors of e^2x instead of pieces.
TANH_LIMIT = mpf(19.125)
TANH_LAST_ANCHOR = 52 * mp.ln2


def _invertible(root: mpf, digits: int) -> mpf:
    """A float near the root whose inverse is within 1/128 ULP of one too.

    Its last bit is 0, so that adding 1 is exact.
    """
    candidates = (rounded(root + mp.ldexp(i, -20), digits - 1) for i in outwards())
    return next(
        x for x in candidates if abs(rounded(1 / x, digits) - 1 / x) < ulp(1 / x, digits) / 128
    )


def _tables(ctype: str) -> Iterator[str]:
    digits = DIGITS[ctype]
    powers = [_invertible(root, digits) for root in ROOTS]
    shifts = [mp.log(power / root) for power, root in zip(powers, ROOTS, strict=True)]
    yield declare(ctype, "anchor_shifts", shifts, "a - j log(2) / 8, for each anchor a.")
    yield declare(ctype, "anchor_growth", without_index(powers), "e^a, less j/8 in its bits.")
    halves = without_index([power / 2 for power in powers])
    yield declare(ctype, "anchor_half_growth", halves, "e^a / 2, likewise.")
    inverses = without_index([rounded(0.5 / power, digits) for power in powers], -1)
    yield declare(ctype, "anchor_half_decay", inverses, "e^-a / 2, plus j/8 in its bits.")


def _tail(ctype: str, name: str, function: str, reach: mpf, degree: int) -> str:
    """What follows the first term of a hyperbolic function's series, as a polynomial in r^2."""
    lead = 0 if function == "cosh" else 1

    def tail(square: mpf) -> mpf:
        r = mp.sqrt(square)
        return (getattr(mp, function)(r) / r**lead - 1) / square

    fit = minimax(tail, (0, reach**2), degree, DIGITS[ctype], lambda square: square)
    formula = f"({function} r - r) / r^3" if lead else "(cosh r - 1) / r^2"
    return declare_polynomial(ctype, name, fit, f"{formula} in r^2, to |r| = {float(reach):.3f}.")


def _in_one_width(ctype: str) -> Iterator[str]:
    single = ctype == "float"
    yield from _tables(ctype)
    yield declare(ctype, "unreduced_below", UNREDUCED, "The anchor is 0 up to here.")
    fit = minimax(
        lambda r: (mp.expm1(r) - r) / r**2,
        (-UNREDUCED, UNREDUCED),
        4 if single else 9,
        DIGITS[ctype],
        lambda r: r**2 / mp.expm1(r),
    )
    yield declare_polynomial(ctype, "expm1_tail", fit, "(e^r - 1 - r) / r^2.")
    yield _tail(ctype, "sinh_wide_tail", "sinh", UNREDUCED, 1 if single else 4)
    yield _tail(ctype, "sinh_tail", "sinh", REDUCED, 0 if single else 2)
    yield _tail(ctype, "cosh_tail", "cosh", REDUCED, 1 if single else 2)
    if single:
        yield from declare_pieces(ctype, "tanh", mp.tanh, TANH_PIECES, degree=5, first_slope=1)
    else:
        yield declare(ctype, "tanh_limit", TANH_LIMIT, "From here on, tanh rounds to 1.")
        yield declare(ctype, "tanh_last_anchor", TANH_LAST_ANCHOR, "Up to here, e^a + 1 is exact.")
        yield _tail(ctype, "tanh_tail", "tanh", UNREDUCED / 2, 5)


def declarations() -> Iterator[str]:
    return in_both_widths(_in_one_width)


def thresholds(ctype: str) -> dict[str, list[mpf]]:
    anchors = [*cells(ctype, "e"), UNREDUCED]
    if ctype == "float":
        return {"hyperbolic": anchors, "tanh": TANH_PIECES.thresholds(ctype)}
    halved = [twice / 2 for twice in (*anchors, TANH_LAST_ANCHOR)]
    return {"hyperbolic": anchors, "tanh": [*halved, TANH_LIMIT]}
