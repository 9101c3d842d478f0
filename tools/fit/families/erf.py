"""erf, piece by piece."""

from collections.abc import Iterator

from mpmath import mp, mpf

from ..pieces import PIECES, Layout, declare_pieces
from ..widths import in_both_widths

LAYOUTS = {
    "float": Layout(limit=3.9375, pieces=PIECES["float"], per_octave=4),
    "double": Layout(limit=5.9375, pieces=PIECES["double"], per_octave=4),
}


def _in_one_width(ctype: str) -> Iterator[str]:
    degree = 6 if ctype == "float" else 16
    return declare_pieces(ctype, "erf", mp.erf, LAYOUTS[ctype], degree=degree, first_slope=1)


def declarations() -> Iterator[str]:
    return in_both_widths(_in_one_width)


def thresholds(ctype: str) -> dict[str, list[mpf]]:
    return {"erf": LAYOUTS[ctype].thresholds(ctype)}
