"""The limit on the memory that is kept from freed results for the next ones."""

import numbers
import operator
import os
import re
import sys
from typing import SupportsIndex

from lanewise import _core, _system

_DEFAULT_SHARE = 32
_SIZE = re.compile(
    r"(?P<number>(\d+(_\d+)*\.?\d*|\.\d+)(e[+-]?\d{1,3})?)\s*"
    r"((?P<percent>%)|((?P<prefix>[kmgt])(?P<binary>i)?)?(b|bytes?)?)",
    re.ASCII | re.IGNORECASE,
)
_EXPECTED = "expected a number of bytes from 0, or a size such as '500MB', '1.5 GiB' or '5%'"


def get_cache_limit() -> int:
    """Return the most bytes that are kept from freed results for the next ones.

    Unless `set_cache_limit` or ``LANEWISE_CACHE_LIMIT`` says otherwise, that is 1/32 of the memory
    that the process may use.

    Examples
    --------
    >>> lw.get_cache_limit() >= 0
    True
    """
    limit = _core.get_cache_limit()
    if limit is None:
        text = os.environ.get("LANEWISE_CACHE_LIMIT", "").strip()
        limit = _bytes(text, "LANEWISE_CACHE_LIMIT") if text else usable_memory() // _DEFAULT_SHARE
        set_cache_limit(limit)
    return limit


def set_cache_limit(size: SupportsIndex | float | str) -> None:
    """Set the most bytes that are kept from freed results, for the whole process.

    What is kept beyond the new limit goes back to the system at once.

    Parameters
    ----------
    size
        A number of bytes, or text such as ``"500MB"``, ``"1.5 GiB"`` or ``"5%"`` (of the memory
        that the process may use). 0 keeps nothing.

    Examples
    --------
    >>> before = lw.get_cache_limit()
    >>> lw.set_cache_limit("64 MiB")
    >>> lw.get_cache_limit()
    67108864
    >>> lw.set_cache_limit(before)
    """
    huge_pages = os.environ.get("NUMPY_MADVISE_HUGEPAGE", "").strip() != "0"
    _core.set_cache_limit(_bytes(size, "size"), huge_pages)


def usable_memory() -> int:
    """The least of the machine's memory and the limits of the process and its cgroups."""
    return min([_system.machine_memory(), *_system.memory_limits()])


def _bytes(size: object, argument: str) -> int:
    if isinstance(size, bool) or not isinstance(size, str | numbers.Real | SupportsIndex):
        raise TypeError(f"{argument} is {size!r}, {_EXPECTED}")
    text = str(operator.index(size) if isinstance(size, SupportsIndex) else size)
    parts = _SIZE.fullmatch(text.strip())
    if not parts:
        raise ValueError(f"{argument} is {size!r}, {_EXPECTED}")
    amount = float(parts["number"])
    if parts["percent"]:
        amount = amount * usable_memory() / 100
    elif parts["prefix"]:
        amount *= (1024 if parts["binary"] else 1000) ** ("kmgt".index(parts["prefix"].lower()) + 1)
    return round(min(amount, sys.maxsize))


_core.on_first_large_result(get_cache_limit)
