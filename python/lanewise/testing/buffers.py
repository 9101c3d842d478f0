"""Memory in which an access outside an array shows."""

import ctypes
import mmap
from typing import Any

import numpy as np

from lanewise._system import forbid_access, private_pages
from lanewise.conformance.formats import Array
from lanewise.testing.numbers import DType

GUARD_BYTES = 256
_PAGE = mmap.PAGESIZE


class GuardedBuffer:
    """Holds one array at a time between guard bytes, with an unreadable page at either end.

    The guard bytes are random, so that copying another buffer's over them shows too.
    """

    def __init__(self, capacity: int, rng: np.random.Generator) -> None:
        # A spare page on either side lets a stray write be reported rather than end the process.
        self.begin = _PAGE
        self.middle = self.begin + _PAGE
        self.end = self.middle + (capacity // _PAGE + 2) * _PAGE
        self._memory = private_pages(self.end + _PAGE)
        # Arrays on the mmap itself would be slow to check: two mappings may be of one file.
        self._bytes: Any = (ctypes.c_char * len(self._memory)).from_buffer(self._memory)
        address = ctypes.addressof(self._bytes)
        for offset in (0, self.end):
            forbid_access(address + offset, _PAGE)
        self._guard = np.asarray(rng.bit_generator.random_raw(GUARD_BYTES // 8)).tobytes()

    def place(self, data: bytes, dtype: DType, start: int) -> Array:
        """An array of the data at byte `start`, which leaves it within `begin` and `end`."""
        self._start, self._stop = start, start + len(data)
        self._before = self._guard[: start - self.begin]
        self._after = self._guard[: self.end - self._stop]
        self._guarded = slice(start - len(self._before), self._stop + len(self._after))
        self._memory[self._guarded] = self._before + data + self._after
        return np.frombuffer(self._bytes, dtype, len(data) // dtype.itemsize, start)

    def holds(self, data: bytes) -> bool:
        """Whether the array has these bytes, and the guards are intact."""
        return self._memory[self._guarded] == self._before + data + self._after

    def stray_write(self) -> str | None:
        """Where a guard byte has changed, if one has."""
        before = self._memory[self._guarded.start : self._start]
        after = self._memory[self._stop : self._guarded.stop]
        for place, found, kept in (
            ("before the start", before[::-1], self._before[::-1]),
            ("past the end", after, self._after),
        ):
            if found != kept:
                nearest = next(i for i, byte in enumerate(found) if byte != kept[i])
                return f"{nearest + 1} byte(s) {place}"
        return None
