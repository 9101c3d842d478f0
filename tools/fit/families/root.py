"""The first refinement of rsqrt's guess, and where hypot scales its operands."""

from collections.abc import Iterator

from mpmath import mp, mpf

from ..declarations import declare, declare_polynomial
from ..minimax import DIGITS, minimax
from ..widths import in_both_widths

# The exponents of `tiny`, `huge` and `rescale`.
SCALING = {"float": (-50, 60, 104), "double": (-480, 500, 971)}


def _scaling(ctype: str) -> Iterator[str]:
    tiny, huge, rescale = (mp.ldexp(1, exponent) for exponent in SCALING[ctype])
    yield declare(ctype, "tiny", tiny, "From here on, a square's rounding error is normal.")
    yield declare(ctype, "huge", huge, "Up to here, a sum of squares is far from overflow.")
    comment = "Brings all other numbers between those two. It is the spacing of the largest floats."
    yield declare(ctype, "rescale", rescale, comment)


def declarations() -> Iterator[str]:
    # Halving and negating the bits of x gives a guess y with x y^2 in this interval.
    fit = minimax(lambda t: 1 / mp.sqrt(t), (mpf(3) / 4, mpf(27) / 32), 1, DIGITS["float"])
    yield declare_polynomial("float", "rsqrt_line", fit, "1 / sqrt(t) for t in [3/4, 27/32].")
    yield from in_both_widths(_scaling)


def thresholds(ctype: str) -> dict[str, list[mpf]]:
    return {"hypot": [mp.ldexp(1, exponent) for exponent in SCALING[ctype][:2]]}
