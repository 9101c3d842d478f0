"""expm1, sinh, cosh and tanh: powers near 2^(j/8) with exact inverses, and polynomials."""

from collections.abc import Iterator

from mpmath import mp, mpf

from ..declarations import declare, declare_polynomial
from ..minimax import DIGITS, Function, minimax, rounded
from ..pieces import declare_pieces, outwards, ulp
from ..widths import in_both_widths
from .exp import ROOTS, without_index

UNREDUCED = mpf(1) / 4
REDUCED = mp.ln2 / 16 + mpf(2) ** -10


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


def _in_square(ctype: str, name: str, f: Function, reach: mpf, degree: int, text: str) -> str:
    """A polynomial in r^2, whose product with r^2 is a relative correction."""
    fit = minimax(lambda s: f(mp.sqrt(s)), (0, reach**2), degree, DIGITS[ctype], lambda s: s)
    return declare_polynomial(ctype, name, fit, f"{text} in r^2.")


def _in_one_width(ctype: str) -> Iterator[str]:
    single = ctype == "float"
    yield from _tables(ctype)
    yield declare(ctype, "unreduced_below", UNREDUCED, "The odd polynomials reach this far.")
    fit = minimax(
        lambda r: (mp.expm1(r) - r) / r**2,
        (-UNREDUCED, UNREDUCED),
        4 if single else 9,
        DIGITS[ctype],
        lambda r: r**2 / mp.expm1(r),
    )
    yield declare_polynomial(ctype, "expm1_tail", fit, "(e^r - 1 - r) / r^2.")
    yield _in_square(
        ctype,
        "sinh_tail",
        lambda r: (mp.sinh(r) - r) / r**3,
        UNREDUCED,
        1 if single else 4,
        "(sinh r - r) / r^3",
    )
    yield _in_square(
        ctype,
        "cosh_tail",
        lambda r: (mp.cosh(r) - 1) / r**2,
        REDUCED,
        1 if single else 2,
        "(cosh r - 1) / r^2",
    )
    if single:
        yield from declare_pieces(
            ctype,
            "tanh",
            mp.tanh,
            limit=9.0625,
            per_octave=4,
            degree=5,
            first_slope=1,
        )
    else:
        yield declare(ctype, "tanh_limit", mpf(20), "From here on, tanh rounds to 1.")
        yield _in_square(
            ctype,
            "tanh_tail",
            lambda r: (mp.tanh(r) - r) / r**3,
            UNREDUCED / 2,
            5,
            "(tanh r - r) / r^3",
        )


def declarations() -> Iterator[str]:
    return in_both_widths(_in_one_width)
