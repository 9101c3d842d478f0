"""Subclasses of ndarray, and other objects that take part in NumPy's protocols."""

from typing import Any

import numpy as np

from lanewise._interop import memory
from lanewise._interop.kinds import kind_of
from lanewise._interop.operation import Operation, Results, wrong_type


def apply(operation: Operation, operands: list[Any], outs: Results) -> Results:
    if operation.is_roll:
        return _roll(operation, operands[0], outs[0])
    names = [*map(operation.name_of, range(len(operands))), *["out"] * len(outs)]
    overriders = [
        (name, x)
        for name, x in zip(names, [*operands, *outs], strict=True)
        if _overrides(x, "__array_ufunc__")
    ]
    if overriders:
        return _ask_overriders(operation, operands, outs, overriders)
    return _compute_and_wrap(operation, operands, outs)


def _overrides(given: Any, protocol: str) -> bool:
    default = getattr(np.ndarray, protocol)
    return getattr(type(given), protocol, default) is not default


def _ask_overriders(
    operation: Operation, operands: list[Any], outs: Results, overriders: list[tuple[str, Any]]
) -> Results:
    """In NumPy's order: each type once, subclasses before their bases, else left to right."""
    ordered: list[Any] = []
    for name, x in overriders:
        if type(x).__array_ufunc__ is None:
            raise wrong_type(name, x, "one that supports ufuncs")
        if type(x) not in map(type, ordered):
            bases = (place for place, other in enumerate(ordered) if isinstance(x, type(other)))
            ordered.insert(next(bases, len(ordered)), x)
    keywords = {"out": outs} if any(out is not None for out in outs) else {}
    for x in ordered:
        returned = type(x).__array_ufunc__(x, operation, "__call__", *operands, **keywords)
        if returned is not NotImplemented:
            return operation.unpacked(returned)
    raise wrong_type(*overriders[0], f"one whose __array_ufunc__ accepts {operation.__name__}")


def _compute_and_wrap(operation: Operation, operands: list[Any], outs: Results) -> Results:
    results = operation.results(
        [np.asarray(x) if kind_of(x) else x for x in operands],
        tuple(out if out is None else np.asarray(memory.writable(out)) for out in outs),
    )
    wrappers = [x for x in operands if kind_of(x)]
    if not wrappers:
        return results
    wrap = max(wrappers, key=lambda x: getattr(x, "__array_priority__", 0)).__array_wrap__
    return tuple(
        wrap(result, None if operation.is_roll else (operation, tuple(operands), index), False)
        if out is None
        else out
        for index, (result, out) in enumerate(zip(results, outs, strict=True))
    )


def _roll(operation: Operation, x: Any, out: Any) -> Results:
    """roll is no ufunc. A type with its own functions is asked for numpy.roll, to equal effect."""
    if any(_overrides(out, protocol) for protocol in ("__array_function__", "__array_ufunc__")):
        raise wrong_type("out", out, "an array that leaves NumPy's protocols as they are")
    if not _overrides(x, "__array_function__"):
        if not hasattr(x, "__array_wrap__"):
            raise wrong_type("x", x, "one with __array_function__ or __array_wrap__")
        return _compute_and_wrap(operation, [x], (out,))
    if out is not None:
        raise wrong_type("out", out, f"None, since x is of type {type(x).__name__}")
    shifts = operation.net_shifts(x.ndim)
    if isinstance(shifts, int):
        return (np.roll(x, shifts % max(x.size, 1)),)
    reduced = [shift % max(length, 1) for shift, length in zip(shifts, x.shape, strict=True)]
    return (np.roll(x, tuple(reduced), tuple(range(x.ndim))),)
