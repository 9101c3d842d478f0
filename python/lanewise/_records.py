"""The bytes of records, for functions that move them."""

from collections.abc import Iterator
from typing import Any

import numpy as np


def covered_bytes(dtype: np.dtype[Any]) -> list[tuple[int, int]]:
    """The ranges of an item's bytes that belong to some field, in order."""
    ranges: list[tuple[int, int]] = []
    for start, stop in sorted(_field_bytes(dtype, 0)):
        if ranges and start <= ranges[-1][1]:
            ranges[-1] = ranges[-1][0], max(stop, ranges[-1][1])
        elif start < stop:
            ranges.append((start, stop))
    return ranges


def _field_bytes(dtype: np.dtype[Any], offset: int) -> Iterator[tuple[int, int]]:
    item = dtype.base
    # A number may have fields too, which are then other names for its bytes.
    if item.fields is None or item.kind != "V" or item.itemsize == 0:
        yield offset, offset + dtype.itemsize
        return
    for start in range(offset, offset + dtype.itemsize, item.itemsize):
        for field, place, *_ in item.fields.values():
            yield from _field_bytes(field, start + place)


def reorder_bytes(array: np.ndarray[Any, Any], held: np.dtype[Any]) -> None:
    """Mend an array whose bytes are those of dtype `held`."""
    if held.kind == "V" and held.names is not None:
        # Each field has its own order, and fields that share bytes must not be swapped twice.
        array[...] = array.view(held).copy()
    else:
        array.byteswap(inplace=True)
