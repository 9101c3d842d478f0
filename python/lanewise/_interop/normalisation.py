"""softmax, the norms and their relatives, on objects that hold nothing but values."""

from typing import Any

from lanewise import _core
from lanewise._interop import memory
from lanewise._interop.errors import wrong_type
from lanewise._interop.libraries import library_of


def call(function: _core.Function, arguments: list[Any]) -> Any:
    given = dict(zip(function.parameters, arguments, strict=True))
    for name in ("x", "weight", "bias", "out"):
        if (array := given.get(name)) is None:
            continue
        if not library_of(array):
            given[name] = memory.writable(array) if name == "out" else memory.readable(name, array)
        if library_of(given[name]):
            raise wrong_type(name, given[name], "a plain array, a tensor or a buffer")
    result = function(given.pop("x"), **given)
    if (out := arguments[-1]) is None:
        return result
    memory.mark_written(out)
    return out
