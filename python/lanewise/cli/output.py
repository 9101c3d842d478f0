"""What the commands print: results on standard output, progress on standard error."""

import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print aligned columns: the first to the left, the others to the right."""
    lines = [header, *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for first, *others in lines:
        print(first.ljust(widths[0]), *map(str.rjust, others, widths[1:]), sep="  ")


def progress(items: Collection[T], label: str) -> Iterator[T]:
    """Yield the items, showing the share that is done."""
    shown = None
    for done, item in enumerate(items):
        if (percent := 100 * done // len(items)) != shown:
            shown = percent
            print(f"\r{label} {percent:3}%", end="", file=sys.stderr, flush=True)
        yield item
    print(f"\r{'':{len(label) + 5}}\r", end="", file=sys.stderr, flush=True)
