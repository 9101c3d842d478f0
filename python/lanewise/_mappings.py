"""Files that are mapped more than once, so that different addresses are the same memory."""

from __future__ import annotations

from bisect import bisect_right
from functools import cached_property
from mmap import mmap as mmap
from types import SimpleNamespace
from typing import Any, NamedTuple, TypeAlias
from weakref import WeakKeyDictionary

import numpy as np

from lanewise._system import list_mappings

# An array, and the mmap object that it is a view of, if that is known.
Mapped: TypeAlias = tuple[np.ndarray[Any, Any], mmap | None]


class _Region(NamedTuple):
    begin: int
    end: int
    file: tuple[bytes, bytes]  # its device and inode
    origin: int  # the address that the file's first byte would have
    is_shared: bool


_known: WeakKeyDictionary[mmap, _Region] = WeakKeyDictionary()


class _AddressSpace:
    """The system's list is slow to read, so it is read at most once, and only for a new mapping."""

    @cached_property
    def _lines(self) -> list[bytes]:
        return list_mappings()

    def region_of(self, array: np.ndarray[Any, Any], mapping: mmap | None) -> _Region:
        address = _address(array)
        region = None if mapping is None else _known.get(mapping)
        if region is None or not region.begin <= address < region.end:
            after = bisect_right(self._lines, address, key=lambda line: _parsed(line).begin)
            region = _parsed(self._lines[after - 1])
            if mapping is not None:
                _known[mapping] = region
        return region


def _parsed(line: bytes) -> _Region:
    span, permissions, offset, device, inode = line.split(maxsplit=5)[:5]
    begin, end = (int(address, 16) for address in span.split(b"-"))
    return _Region(begin, end, (device, inode), begin - int(offset, 16), b"s" in permissions)


def _address(array: np.ndarray[Any, Any]) -> int:
    address: int = array.__array_interface__["data"][0]
    return address


def _moved(array: np.ndarray[Any, Any], distance: int) -> np.ndarray[Any, Any]:
    """Only its addresses mean anything: it must never be read."""
    interface = {
        "version": 3,
        "shape": array.shape,
        "strides": array.strides,
        "typestr": f"|V{array.itemsize}",
        "data": ((_address(array) + distance) % (2 * np.iinfo(np.intp).max + 2), True),
    }
    return np.asarray(SimpleNamespace(__array_interface__=interface))


def images(inputs: list[Mapped], out: Mapped) -> list[Any]:
    """For each input, where its bytes lie in the mapping of `out`.

    That is an array at those addresses; or None, if writing `out` cannot change the input; or
    NotImplemented, if it may in ways that addresses do not tell.
    """
    space = _AddressSpace()
    try:
        written, regions = space.region_of(*out), [space.region_of(*given) for given in inputs]
    except OSError:  # The system does not say which file a mapping is of.
        return [None if mapping is None else NotImplemented for _, mapping in inputs]
    found: list[Any] = []
    for (array, _), region in zip(inputs, regions, strict=True):
        if region.file != written.file or not written.is_shared:
            found.append(None)
        elif region.is_shared:
            found.append(_moved(array, written.origin - region.origin))
        else:  # A private mapping shows the file only in the pages that it has not changed.
            found.append(NotImplemented)
    return found
