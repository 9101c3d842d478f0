"""Leaving a call to NumPy: its lazy arguments are computed, and its results become lazy again."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto
from typing import Any

import numpy as np

from lanewise import _fuse
from lanewise._fuse import Lazy, Trace

# Results that cannot hold a view of an array.
_PLAIN = (type(None), bool, int, float, complex, str, bytes, np.dtype, np.number, np.bool)


class Access(Enum):
    """What a call may do with its arguments' memory."""

    READS = auto()
    WRITES = auto()


def replaced(given: Any, replace: Callable[[Any], Any]) -> Any:
    """With each array replaced, also inside lists, tuples and slices."""
    if isinstance(given, np.ndarray):
        return replace(given)
    if type(given) in (list, tuple):
        return type(given)([replaced(item, replace) for item in given])
    if type(given) is slice:
        return slice(*replaced((given.start, given.stop, given.step), replace))
    return given


def unwrapped(given: Any) -> Any:
    return replaced(given, lambda x: _fuse.escape(x) if type(x) is Lazy else x)


def call_numpy(
    trace: Trace,
    function: Callable[..., Any],
    args: Sequence[Any],
    keywords: Mapping[str, Any],
    access: Access,
    reason: str,
) -> Any:
    """Whatever the access, `out=` is written."""
    given: list[tuple[Any, Any]] = []

    def plain(item: Any, writes: bool) -> Any:
        def array_for(x: Any) -> Any:
            if type(x) is not Lazy:
                _fuse.touch(trace, x, writes)
                array = x
            elif _fuse.trace_of(x) is not trace:
                array = x = _fuse.escape(x)
            else:
                array = _fuse.write(x) if writes else _fuse.read(x)
            given.append((x, array))
            return array

        return replaced(item, array_for)

    writes = access is Access.WRITES
    args = [plain(item, writes) for item in args]
    keywords = {name: plain(item, writes or name == "out") for name, item in keywords.items()}
    if trace.log is not None:
        trace.log.append(f"{getattr(function, '__name__', function)}: {reason}")
    if not _fuse.is_open(trace):
        return function(*args, **keywords)
    with np.errstate(all="ignore"):
        result = function(*args, **keywords)
    return _adopted(trace, result, given)


def _adopted(trace: Trace, result: Any, given: list[tuple[Any, Any]]) -> Any:
    if isinstance(result, _PLAIN):
        return result
    if type(result) in (list, tuple):
        return type(result)([_adopted(trace, item, given) for item in result])
    if type(result) in (np.ndarray, np.memmap):
        for x, array in given:
            if result is array:
                return x
        sharers = [
            x for x, array in given if not result.flags.owndata and _may_share(result, array)
        ]
        if not sharers:
            lazy = _fuse.adopt(trace, result, None)
            return result if lazy is None else lazy
        if len(sharers) == 1 and type(sharers[0]) is Lazy:
            lazy = _fuse.adopt(trace, result, sharers[0])
            if lazy is not None:
                return lazy
    # It may hold the memory of any argument, and change that later.
    for x, _ in given:
        if type(x) is Lazy:
            _fuse.escape(x)
    return result


def _may_share(result: np.ndarray[Any, Any], array: np.ndarray[Any, Any]) -> bool:
    return result.base is array or np.may_share_memory(result, array)
