"""NumPy's functions that are no ufuncs, in terms of operations that can be recorded.

Each has the parameters of NumPy's after the trace, and returns None for what it leaves to NumPy.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from inspect import Signature, signature
from typing import Any

import numpy as np

from lanewise import _core, _fuse
from lanewise._fuse import Lazy, Trace
from lanewise._fusion import reductions, twins

Rewrite = Callable[..., Any]

_signature: Callable[[Rewrite], Signature] = cache(signature)


def attempt(rewrite: Rewrite, trace: Trace, args: Any, keywords: dict[str, Any]) -> Any:
    try:
        return rewrite(trace, *args, **keywords)
    except TypeError:
        try:
            _signature(rewrite).bind(trace, *args, **keywords)
        except TypeError:
            return None  # NumPy has parameters that the rewrite lacks.
        raise


def _arguments(function: _core.Function, operands: Any, options: dict[str, Any]) -> list[Any]:
    return [*operands, *map(options.get, function.parameters[function.nin :])]


def _record(trace: Trace, peer: Callable[..., Any], *operands: Any, **options: Any) -> Any:
    twin = twins.twin_of(peer)
    assert twin is not None
    return _fuse.apply(trace, twin, _arguments(twin, operands, options), "same_kind")


def ufunc_call(trace: Trace, twin: _core.Function, inputs: Any, keywords: dict[str, Any]) -> Any:
    options = {name: given for name, given in keywords.items() if given is not True}
    if not options.keys() <= {"out", "dtype", "where"}:
        return None
    if twin.nout == 1:
        (options["out"],) = options.get("out", [None])
    arguments = _arguments(twin, inputs, options)
    if "where" in options or (twin.nout > 1 and "out" in options):
        return call_with_where(trace, twin, arguments, "same_kind")
    return _fuse.apply(trace, twin, arguments, "same_kind")


def call_with_where(trace: Trace, function: _core.Function, given: list[Any], casting: str) -> Any:
    """The whole result, and then a selection between that and what `out` holds."""
    named = dict(zip(function.parameters, given, strict=True))
    where, out = named.get("where"), named["out"]
    if function.nout > 1 or not (_is_mask(where, out) and isinstance(out, np.ndarray)):
        return None
    if function.operation.dtype_from_out and named["dtype"] is None:
        named["dtype"] = out.dtype
    whole = _fuse.apply(
        trace, function, list((named | {"where": None, "out": None}).values()), "no"
    )
    if type(whole) is not Lazy or whole.dtype != out.dtype or whole.shape != out.shape:
        return None
    return _record(trace, np.where, where, whole, out, out=out)


def _is_mask(given: Any, array: Any) -> bool:
    is_array = isinstance(given, np.ndarray) and given.dtype == bool
    return is_array and given.shape == getattr(array, "shape", None)


def set_where(trace: Trace, lazy: Lazy, key: Any, value: Any) -> Any:
    """`lazy[mask] = number`."""
    if not _is_mask(key, lazy) or not isinstance(value, int | float | np.number | np.bool):
        return None
    held = np.empty(1, lazy.dtype)
    with np.errstate(all="ignore"):
        held[np.ones(1, bool)] = value
    return _record(trace, np.where, key, held[0], lazy, out=lazy)


def _astype(trace: Trace, x: Any, dtype: Any, *, copy: bool = True) -> Any:
    if type(x) is not Lazy or x.ndim == 0 or x.__class__ is not np.ndarray:
        return None
    dtype = np.dtype(dtype)
    if dtype == x.dtype:
        return _copy(trace, x) if copy else x
    return _fuse.apply(trace, twins.astype, [x, dtype, None], "no")


def _copy(trace: Trace, x: Any, order: str = "K") -> Any:
    if type(x) is not Lazy or x.__class__ is not np.ndarray or not x.dtype.isnative:
        return None
    is_in_order = order == "K" or (order == "C" and x.ndim == 1)
    if order == "C" and not _fuse.is_pending(x):
        is_in_order = _fuse.layout(x).flags.c_contiguous
    return _fuse.copy(x) if is_in_order else None


def _clip(
    trace: Trace,
    a: Any,
    a_min: Any = None,
    a_max: Any = None,
    out: Any = None,
    *,
    min: Any = None,
    max: Any = None,
) -> Any:
    by_old_names, by_new_names = (a_min, a_max), (min, max)
    given = [pair for pair in (by_old_names, by_new_names) if any(x is not None for x in pair)]
    return _record(trace, np.clip, a, *given[0], out=out) if len(given) == 1 else None


def _round(trace: Trace, a: Any, decimals: int = 0, out: Any = None) -> Any:
    return _record(trace, np.round, a, decimals=decimals, out=out)


def _nan_to_num(trace: Trace, x: Any, copy: bool = True, **values: Any) -> Any:
    if not values.keys() <= {"nan", "posinf", "neginf"} or type(x) is not Lazy:
        return None
    return _record(trace, np.nan_to_num, x, **values, out=None if copy else x)


def _select(trace: Trace, condlist: Any, choicelist: Any, default: Any = 0) -> Any:
    if not (isinstance(condlist, list | tuple) and isinstance(choicelist, list | tuple)):
        return None
    choices = [*choicelist, default]
    if not condlist or len(condlist) != len(choicelist):
        return None
    if not all(isinstance(x, np.ndarray) and x.dtype == bool and x.ndim for x in condlist):
        return None
    if not all(
        x.__class__ is np.ndarray or isinstance(x, int | float | np.number) for x in choices
    ):
        return None
    dtype = np.result_type(*(x.dtype if isinstance(x, np.ndarray) else x for x in choices))
    converted = []
    for x in choices:
        given = x if isinstance(x, np.ndarray) else np.asarray(x)
        if given.dtype != dtype:
            if not np.can_cast(given.dtype, dtype, "same_kind"):
                return None
            with np.errstate(all="ignore"):
                given = given.astype(dtype)
        converted.append(given)
    result = converted.pop()
    for condition, choice in reversed(list(zip(condlist, converted, strict=True))):
        result = _record(trace, np.where, condition, choice, result)
        if result is None:
            return None
    return result


def _stack(trace: Trace, arrays: Any, axis: int = 0) -> Any:
    """Each pending array is stored straight into its place."""
    if not isinstance(arrays, list | tuple) or not all(type(x) is Lazy for x in arrays):
        return None
    shape, dtype = arrays[0].shape, arrays[0].dtype
    if type(axis) is not int or not -len(shape) - 1 <= axis <= len(shape) or not shape:
        return None
    if not all(_fuse.is_pending(x) and (x.shape, x.dtype) == (shape, dtype) for x in arrays):
        return None
    axis %= len(shape) + 1
    whole = _fuse.adopt(
        trace, _fuse.empty((*shape[:axis], len(arrays), *shape[axis:]), dtype), None
    )
    assert whole is not None
    for index, x in enumerate(arrays):
        whole[(*[slice(None)] * axis, index)] = x
    return whole


def _of_description(function: Callable[..., Any], trace: Trace, *args: Any, **keywords: Any) -> Any:
    """A function that looks at nothing but the first argument's shape, dtype and layout."""
    if not args or type(args[0]) is not Lazy or Lazy in map(type, [*args[1:], *keywords.values()]):
        return None
    x = args[0]
    model = np.broadcast_to(x.dtype.type(0), x.shape) if _fuse.is_pending(x) else _fuse.layout(x)
    if _fuse.is_pending(x) and function.__name__.endswith("_like") and len(args) <= 2:
        keywords = {"order": "C"} | keywords
    made = function(model, *args[1:], **keywords)
    lazy = _fuse.adopt(trace, made, None)
    return made if lazy is None else lazy


def _empty_like(trace: Trace, x: Any, *args: Any, **keywords: Any) -> Any:
    """The usual case takes its memory from where results do."""
    is_usual = type(x) is Lazy and x.__class__ is np.ndarray and not (args or keywords)
    if is_usual and (_fuse.is_pending(x) or _fuse.layout(x).flags.c_contiguous):
        return _fuse.adopt(trace, _fuse.empty(x.shape, x.dtype), None)
    return _of_description(np.empty_like, trace, x, *args, **keywords)


def _result_type(trace: Trace, *given: Any) -> Any:
    return np.result_type(*(x.dtype if type(x) is Lazy else x for x in given))


FUNCTIONS: dict[Any, Rewrite] = {
    **reductions.FUNCTIONS,
    np.astype: _astype,
    np.copy: _copy,
    np.clip: _clip,
    np.round: _round,
    np.around: _round,
    np.nan_to_num: _nan_to_num,
    np.select: _select,
    np.stack: _stack,
    np.empty_like: _empty_like,
    np.result_type: _result_type,
    **{
        function: partial(_of_description, function)
        for function in (
            *(np.zeros_like, np.ones_like, np.full_like),
            *(np.shape, np.ndim, np.size, np.iscomplexobj, np.isrealobj),
        )
    },
}
METHODS: dict[str, Rewrite] = {
    **reductions.METHODS,
    "astype": _astype,
    "copy": lambda trace, x, order="C": _copy(trace, x, order),
}
