"""The exponential of softmax, which spans an octave and needs no table."""

from collections.abc import Iterator

from mpmath import mp, mpf

from ..declarations import declare_polynomial
from ..minimax import DIGITS, minimax
from ..widths import in_both_widths

REACH = mpf(1.001) * mp.log(2) / 2


def _curve(ctype: str) -> Iterator[str]:
    fit = minimax(
        lambda r: mp.hyp1f1(1, 3, r) / 2,
        (-REACH, REACH),
        4 if ctype == "float" else 9,
        DIGITS[ctype],
        lambda r: r**2 / mp.exp(r),
    )
    yield declare_polynomial(ctype, "softmax_curve", fit, "(e^r - 1 - r) / r^2.")


def declarations() -> Iterator[str]:
    yield from in_both_widths(_curve)
