"""erf, piece by piece."""

from collections.abc import Iterator

from mpmath import mp

from ..pieces import declare_pieces
from ..widths import in_both_widths


def _in_one_width(ctype: str) -> Iterator[str]:
    single = ctype == "float"
    return declare_pieces(
        ctype,
        "erf",
        mp.erf,
        limit=3.9375 if single else 5.9375,
        per_octave=4,
        degree=6 if single else 16,
        first_slope=1,
    )


def declarations() -> Iterator[str]:
    return in_both_widths(_in_one_width)
