"""NumPy's reductions on lazy arrays, as calls of ours."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from lanewise import _core, _fuse
from lanewise._functions import reductions
from lanewise._fuse import Lazy, Trace
from lanewise._fusion.fallback import Access, call_numpy

# Before NumPy 2.3 it is a Python int.
_COUNT = type(np.count_nonzero([1]))


def _positional(ours: _core.Function) -> list[str]:
    """NumPy's parameters after the array, as far as its function and its method agree."""
    if "dtype" not in ours.parameters:
        return ["axis"]
    return [
        name for name in ("axis", "dtype", "out", "ddof", "keepdims") if name in ours.parameters
    ]


def _reduce(ours: Any, names: list[str], trace: Trace, x: Any, /, *args: Any, **given: Any) -> Any:
    """Returns None for what NumPy must do, or refuse."""
    options = dict(zip(names, args, strict=False)) | given
    if type(x) is not Lazy or len(options) < len(args) + len(given) or "skip" in options:
        return None
    if "correction" in options and "ddof" not in options:
        options["ddof"] = options.pop("correction")
    if not options.keys() <= {*ours.parameters[1:]}:
        return None
    if ours is reductions.count_nonzero and "out" in options:
        return None
    try:
        if options.get("out") is not None:
            return call_numpy(trace, ours, [x], options, Access.READS, "it has an out")
        result = _fuse.apply(trace, ours, [x, *map(options.get, ours.parameters[1:])], "no")
    except (TypeError, ValueError):
        return None
    is_count = ours is reductions.count_nonzero and options.get("axis") is None
    return _COUNT(result) if is_count and isinstance(result, np.generic) else result


_BY_NAME: dict[str, Callable[..., Any]] = {
    peer.removeprefix("numpy."): partial(_reduce, ours, _positional(ours))
    for ours in vars(reductions).values()
    if isinstance(ours, _core.Function)
    for peer in ours.operation.peers
}
FUNCTIONS = {getattr(np, name): rewrite for name, rewrite in _BY_NAME.items()}
METHODS = {name: rewrite for name, rewrite in _BY_NAME.items() if hasattr(np.ndarray, name)}
