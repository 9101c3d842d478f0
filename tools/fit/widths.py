"""Constants for code that is written once for float32 and float64 lanes."""

from collections.abc import Callable, Iterator


def in_both_widths(declarations: Callable[[str], Iterator[str]]) -> Iterator[str]:
    """Declare the same names as `float` or `double`, whichever the kernel's lanes are."""
    yield '#include "kernels/element.h"'
    yield "#if LANE_BITS == 32"
    yield from declarations("float")
    yield "#else"
    yield from declarations("double")
    yield "#endif"
