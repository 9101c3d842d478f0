"""Turns bare memory into ndarrays, and hands everything else to its library's module.

Each such module has `apply(call, operands, outs)` for elementwise calls and folds, and `shift` with
the same parameters for rolls. Both return one item for each result.
"""

from collections.abc import Sequence
from functools import cache
from importlib import import_module
from typing import Any

from lanewise import _core
from lanewise._interop import memory, shifts
from lanewise._interop.bound import BoundCall, Results
from lanewise._interop.errors import wrong_type
from lanewise._interop.libraries import (
    LIBRARIES,
    Substitute,
    is_missing_marker,
    library_of,
    library_of_type,
)
from lanewise._operation import Kind


def call(function: _core.Function, arguments: list[Any]) -> Any:
    """Run `function` on its arguments, which come one for each of `function.parameters`."""
    for given in arguments:
        for item in given if type(given) is tuple else (given,):
            if issubclass(type(item), Substitute):
                return item.__lanewise_call__(function, arguments)
    kind = function.operation.kind
    if kind in (Kind.NORMALISATION, Kind.REDUCTION):
        return _module("along").call(function, arguments, _outs(arguments[-1], function.nout))
    count = 1 if kind is Kind.SHIFT else function.nin
    operands = list(arguments[0]) if kind is Kind.FOLD else arguments[:count]
    options = {}
    for index in range(count, len(arguments) - 1):
        # The shift of a roll is required, so None is an error there and not a default.
        if arguments[index] is not None or (kind is Kind.SHIFT and index == 1):
            options[function.parameters[index]] = arguments[index]
    outs = _outs(arguments[-1], function.nout)
    if has_where := "where" in options:
        if any(out is None for out in outs):
            raise TypeError("where is given without out, expected an out for each result")
        operands.append(_condition(options.pop("where")))
    bound = BoundCall(function, options, len(operands), has_where)
    if kind is Kind.SHIFT:
        return run(*shifts.with_shifts_read(bound, operands[0]), outs, "shift")
    return run(bound, operands, outs)


def run(bound: BoundCall, given: Sequence[Any], given_outs: Results, entry: str = "apply") -> Any:
    operands, outs = list(given), given_outs
    present = set()
    for index, x in enumerate(given):
        cls: type = type(x)
        library = library_of_type(cls)
        if library is None and cls not in memory.READY:
            operands[index] = memory.readable(bound.name_of(index), x)
            library = library_of(operands[index])
        present.add(library)
    if has_out := outs[0] is not None or outs[-1] is not None:
        outs = tuple(
            out if out is None or library_of(out) else memory.writable(out) for out in outs
        )
        present.update(map(library_of, outs))
    present.discard(None)

    if not present:
        plain = bound.with_options(skip=None) if bound.skips_missing else bound
        results = plain.results(operands, outs)
    else:
        library = present.pop() if len(present) == 1 else _outermost(bound, operands, present)
        results = getattr(_module(library), entry)(bound, operands, outs)

    if has_out:
        for out in given_outs:
            memory.mark_written(out)
        pairs = zip(given_outs, results, strict=True)
        results = tuple(result if out is None else out for out, result in pairs)
    return bound.packed(results)


@cache
def _module(library: str) -> Any:
    return import_module(f"{__package__}.{library}")


def _outermost(bound: BoundCall, operands: list[Any], present: set[str | None]) -> str:
    """Arrow's arrays have no labels, so beside a wrapper they become plain or masked ones."""
    library = next(library for library in LIBRARIES if library in present)
    if library != "arrow":
        for index, x in enumerate(operands):
            if library_of(x) == "arrow":
                operands[index] = _module("arrow").to_numpy(bound.name_of(index), x)
    return library


def _condition(where: Any) -> Any:
    if type(where) in (list, tuple):  # as in NumPy, it need not hold bools
        return memory.readable("where", where).astype(bool)
    return False if is_missing_marker(where) else where


def _outs(out: Any, count: int) -> Results:
    if out is None or count == 1:
        return (out,) * count
    if not isinstance(out, tuple):
        raise wrong_type("out", out, "a tuple of two arrays")
    if len(out) != count:
        raise ValueError(f"out has {len(out)} items, expected a tuple of two arrays")
    return out
