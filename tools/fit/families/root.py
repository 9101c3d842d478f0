"""The first refinement of rsqrt's guess."""

from collections.abc import Iterator

from mpmath import mp, mpf

from ..declarations import declare_polynomial
from ..minimax import DIGITS, minimax


def declarations() -> Iterator[str]:
    # Halving and negating the bits of x gives a guess y with x y^2 in this interval.
    fit = minimax(lambda t: 1 / mp.sqrt(t), (mpf(3) / 4, mpf(27) / 32), 1, DIGITS["float"])
    yield declare_polynomial("float", "rsqrt_line", fit, "1 / sqrt(t) for t in [3/4, 27/32].")
