"""Turns bare memory into ndarrays, and hands everything else to its library's module.

Each such module has `apply(operation, operands, outs)`, which returns one item for each result.
"""

from importlib import import_module
from typing import Any

from lanewise import _core
from lanewise._interop import memory
from lanewise._interop.kinds import KINDS, kind_of
from lanewise._interop.operation import Operation, Results, takes_list, wrong_type


def call(function: _core.Function, arguments: list[Any]) -> Any:
    given = arguments[0] if takes_list(function) else arguments[: function.nin]
    named = zip(function.parameters[function.nin : -1], arguments[function.nin : -1], strict=True)
    operation = Operation(function, dict(named), len(given))
    given_outs = _outs(arguments[-1], function.nout)

    operands = [
        x if kind_of(x) else memory.readable(operation.name_of(index), x)
        for index, x in enumerate(given)
    ]
    outs = tuple(out if out is None or kind_of(out) else memory.writable(out) for out in given_outs)
    present = {kind_of(x) for x in (*operands, *outs)}
    if kind := next((kind for kind in KINDS if kind in present), None):
        results = import_module(f"{__package__}.{kind}").apply(operation, operands, outs)
    else:
        results = operation.results(operands, outs)

    for out in given_outs:
        memory.mark_written(out)
    pairs = zip(given_outs, results, strict=True)
    return operation.packed([result if out is None else out for out, result in pairs])


def _outs(out: Any, count: int) -> Results:
    if out is None or count == 1:
        return (out,) * count
    if not isinstance(out, tuple):
        raise wrong_type("out", out, "a tuple of two arrays")
    if len(out) != count:
        raise ValueError(f"out has {len(out)} items, expected a tuple of two arrays")
    return out
