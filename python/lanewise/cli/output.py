"""What the commands print: results on standard output, progress on standard error."""

import sys
import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")
SECONDS_BETWEEN_UPDATES = 0.5


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print aligned columns: the first to the left, the others to the right."""
    lines = [header, *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for first, *others in lines:
        print(first.ljust(widths[0]), *map(str.rjust, others, widths[1:]), sep="  ")


def progress(items: Collection[T], label: str) -> Iterator[T]:
    """Yield the items, showing the share that is done. A short job shows nothing."""
    line, shown_at = "", time.monotonic()
    try:
        for done, item in enumerate(items):
            if time.monotonic() - shown_at >= SECONDS_BETWEEN_UPDATES:
                line, shown_at = f"{label} {100 * done // len(items):3}%", time.monotonic()
                print(f"\r{line}", end="", file=sys.stderr, flush=True)
            yield item
    finally:
        if line:
            print(f"\r{'':{len(line)}}\r", end="", file=sys.stderr, flush=True)
