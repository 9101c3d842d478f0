"""erfc(x) = exp(g(x) - x^2): g piece by piece, and log(2) with a short first part."""

from collections.abc import Iterator

from mpmath import mp, mpf

from ..declarations import declare
from ..minimax import DIGITS, split
from ..pieces import PIECES, Layout, declare_pieces
from ..widths import in_both_widths

LAYOUTS = {
    "float": Layout(limit=10.125, pieces=PIECES["float"], per_octave=4),
    "double": Layout(limit=27.25, pieces=PIECES["double"], per_octave=2),
}


def _in_one_width(ctype: str) -> Iterator[str]:
    single = ctype == "float"
    # Multiples of the spacing are exact up to the largest x^2, and k log(2) is one of them.
    spacing_bits = 17 if single else 43
    yield declare(
        ctype,
        "erfc_octave",
        split(mp.ln2, spacing_bits - 3, DIGITS[ctype]),
        f"log(2). An eighth of the first part is a multiple of 2^-{spacing_bits}.",
    )
    yield from declare_pieces(
        ctype,
        "erfc",
        lambda x: mp.log(mp.erfc(x)) + x * x,
        LAYOUTS[ctype],
        degree=5 if single else 15,
        spacing=mpf(2) ** -spacing_bits,
    )


def declarations() -> Iterator[str]:
    return in_both_widths(_in_one_width)


def thresholds(ctype: str) -> dict[str, list[mpf]]:
    return {"erfc": LAYOUTS[ctype].thresholds(ctype)}
