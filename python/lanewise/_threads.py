"""The size of the thread pool."""

import operator
import os
from typing import SupportsIndex

from lanewise import _core, _system


def get_num_threads() -> int:
    """Return the most threads that one call uses, the calling thread included.

    Unless `set_num_threads` or ``LANEWISE_NUM_THREADS`` says otherwise, that is the least of the
    process's CPU affinity, its cgroup's CPU quota and ``OMP_NUM_THREADS``.

    Examples
    --------
    >>> lw.get_num_threads() >= 1
    True
    """
    if _core.get_threads() == 0:
        set_num_threads(_default_count())
    return _core.get_threads()


def set_num_threads(n: SupportsIndex) -> None:
    """Set the most threads that one call uses, for the whole process. Above 256 counts as 256.

    Results do not depend on it.

    Examples
    --------
    >>> before = lw.get_num_threads()
    >>> lw.set_num_threads(1)
    >>> lw.get_num_threads()
    1
    >>> lw.set_num_threads(before)
    """
    if not isinstance(n, SupportsIndex):
        raise TypeError(f"n is {n!r}, expected a whole number of threads")
    if operator.index(n) < 1:
        raise ValueError(f"n is {n}, expected at least 1 thread")
    _core.set_threads(min(operator.index(n), _core.MAX_THREADS))


def _default_count() -> int:
    if text := os.environ.get("LANEWISE_NUM_THREADS", "").strip():
        if not text.isdecimal() or int(text) < 1:
            raise ValueError(f"LANEWISE_NUM_THREADS is {text!r}, expected a whole number from 1")
        return int(text)
    limits = [os.cpu_count() or 1, *_system.cpu_limits()]
    # OpenMP takes one count for each level of nesting. A bad one is not ours to report.
    outermost = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    if outermost.isdecimal() and int(outermost) > 0:
        limits.append(int(outermost))
    return min(limits)
