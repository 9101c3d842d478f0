"""Subclasses of ndarray, and other objects that take part in NumPy's protocols."""

from contextlib import suppress
from typing import Any

import numpy as np

from lanewise._interop import memory
from lanewise._interop.bound import BoundCall, Results
from lanewise._interop.deferred import frozen
from lanewise._interop.errors import has_units, wrong_type
from lanewise._interop.libraries import library_of
from lanewise._interop.shifts import is_by_line, line_axis, net_shifts


def apply(call: BoundCall, operands: list[Any], outs: Results) -> Results:
    overriders = [
        (call.name_of(index), x)
        for index, x in enumerate([*operands, *outs])
        if overrides(x, "__array_ufunc__")
    ]
    if not overriders:
        return _compute_and_wrap(call, operands, outs, (call, tuple(operands)))
    if any(is_dask_frame(x) for _, x in overriders):  # it makes the call later
        call = frozen(call)
        operands = [x.copy() if isinstance(x, np.ndarray) else x for x in operands]
    return _ask_overriders(call, operands, outs, overriders)


def shift(call: BoundCall, operands: list[Any], outs: Results) -> Results:
    """roll is no ufunc. A type with its own functions is asked for NumPy's, to equal effect."""
    (x,), (out,) = operands, outs
    if is_dask_frame(x):
        raise wrong_type("x", x, "a Dask array: pass x.to_dask_array(lengths=True)")
    if any(overrides(out, protocol) for protocol in ("__array_function__", "__array_ufunc__")):
        raise wrong_type("out", out, "an array that leaves NumPy's protocols as they are")
    if not overrides(x, "__array_function__"):
        if library_of(x) and not hasattr(x, "__array_wrap__"):
            raise wrong_type("x", x, "one with __array_function__ or __array_wrap__")
        return _compute_and_wrap(call, operands, outs, None)
    if out is not None:
        raise wrong_type("out", out, f"None, since x is of type {type(x).__name__}")
    if is_by_line(call):
        return (x[_line_sources(call, x.shape)],)
    shifts = net_shifts(call, x.ndim)
    if isinstance(shifts, int):
        return (np.roll(x, shifts % max(x.size, 1)),)
    reduced = [shift % max(length, 1) for shift, length in zip(shifts, x.shape, strict=True)]
    return (np.roll(x, tuple(reduced), tuple(range(x.ndim))),)


def _line_sources(call: BoundCall, shape: tuple[int, ...]) -> tuple[Any, ...]:
    axis, index = line_axis(call, len(shape)), list(np.indices(shape, sparse=True))
    index[axis] = call(np.broadcast_to(index[axis], shape))
    return tuple(index)


def is_dask_frame(given: Any) -> bool:
    return hasattr(type(given), "map_partitions")


def overrides(given: Any, protocol: str) -> bool:
    default = getattr(np.ndarray, protocol)
    return getattr(type(given), protocol, default) is not default


def _ask_overriders(
    call: BoundCall, operands: list[Any], outs: Results, overriders: list[tuple[str, Any]]
) -> Results:
    """In NumPy's order: each type once, subclasses before their bases, else left to right."""
    ordered: list[tuple[str, Any]] = []
    for name, x in overriders:
        if type(x).__array_ufunc__ is None:
            raise wrong_type(name, x, "one that supports ufuncs")
        types = [type(other) for _, other in ordered]
        if type(x) not in types:
            bases = (place for place, other in enumerate(types) if isinstance(x, other))
            ordered.insert(next(bases, len(ordered)), (name, x))
    keywords = {"out": outs} if any(out is not None for out in outs) else {}
    expected = f"one whose __array_ufunc__ accepts {call.__name__}"
    for name, x in ordered:
        try:
            returned = type(x).__array_ufunc__(x, call, "__call__", *operands, **keywords)
        except (AttributeError, KeyError, TypeError) as error:
            if has_units(x):  # it has looked for the function among NumPy's
                raise wrong_type(name, x, expected) from error
            raise
        if returned is not NotImplemented:
            return call.unpacked(returned)
    raise wrong_type(*overriders[0], expected)


def _compute_and_wrap(call: BoundCall, operands: list[Any], outs: Results, context: Any) -> Results:
    results = call.results(
        [bare(x) if library_of(x) else x for x in operands],
        tuple(out if out is None else np.asarray(memory.writable(out)) for out in outs),
    )
    wrappers = [x for x in operands if library_of(x)]
    if not wrappers:
        return results
    wrap = max(wrappers, key=lambda x: getattr(x, "__array_priority__", 0)).__array_wrap__
    return tuple(
        wrapped(wrap, np.asanyarray(result), context and (*context, index)) if out is None else out
        for index, (result, out) in enumerate(zip(results, outs, strict=True))
    )


def bare(x: Any) -> Any:
    """Its plain array, but with the mask that `__array__` may give it."""
    array = np.asanyarray(x)
    return array if library_of(array) == "masked" else np.asarray(array)


def wrapped(wrap: Any, result: Any, context: Any) -> Any:
    """As NumPy does, fall back on the older signatures of `__array_wrap__`."""
    for arguments in [(context, False), (context,)]:
        with suppress(TypeError):
            return wrap(result, *arguments)
    return wrap(result)
