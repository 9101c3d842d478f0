"""Reductions of objects that hold nothing but values."""

from typing import Any

from lanewise import _core
from lanewise._interop import memory
from lanewise._interop.bound import Results
from lanewise._interop.errors import wrong_type
from lanewise._interop.libraries import is_missing_marker, library_of
from lanewise._interop.scalars import number

_EXPECTED = "a plain array, a tensor or a buffer"


def call(function: _core.Function, arguments: list[Any], given_outs: Results) -> Any:
    options = dict(zip(function.parameters[1:-1], arguments[1:-1], strict=True))
    x = arguments[0] if library_of(arguments[0]) else memory.readable("x", arguments[0])
    outs = tuple(
        out if out is None or library_of(out) else memory.writable(out) for out in given_outs
    )
    for name, array in [("x", x), *(("out", out) for out in outs)]:
        if library_of(array):
            raise wrong_type(name, array, _EXPECTED)
    if (skip := options.get("skip")) is not None:
        options["skip"] = None if is_missing_marker(skip) else number("skip", skip)

    returned = function(x, **options, out=outs[0] if function.nout == 1 else outs)
    for out in given_outs:
        memory.mark_written(out)
    pairs = zip(given_outs, [returned] if function.nout == 1 else returned, strict=True)
    results = tuple(result if out is None else out for out, result in pairs)
    return results[0] if function.nout == 1 else results
