"""NumPy's functions, methods and operators on lazy arrays, where the compiled part leaves off."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from lanewise import _core, _fuse
from lanewise._fuse import Lazy, Trace
from lanewise._fusion import rewrites
from lanewise._fusion.fallback import Access, call_numpy, unwrapped
from lanewise._fusion.twins import twin_of

# In the order of pyx/fusion/operators.pxi: Python's name, and NumPy's.
OPERATORS = [
    *[("lt", "less"), ("le", "less_equal"), ("eq", "equal"), ("ne", "not_equal")],
    *[("gt", "greater"), ("ge", "greater_equal"), ("add", "add"), ("sub", "subtract")],
    *[("mul", "multiply"), ("truediv", "divide"), ("floordiv", "floor_divide")],
    *[("mod", "remainder"), ("pow", "power"), ("divmod", "divmod"), ("matmul", "matmul")],
    *[("lshift", "left_shift"), ("rshift", "right_shift"), ("and", "bitwise_and")],
    *[("or", "bitwise_or"), ("xor", "bitwise_xor"), ("neg", "negative"), ("pos", "positive")],
    *[("abs", "absolute"), ("invert", "invert"), ("", "square"), ("", "sqrt"), ("", "reciprocal")],
]

# These change no argument when they get at most two by position; a third could be an `out`.
# Any other function is taken to change them all, so whatever reads them is computed first.
_READERS = {
    *("sum", "prod", "mean", "std", "var", "min", "max", "amin", "amax", "ptp", "any", "all"),
    *("argmin", "argmax", "count_nonzero", "nansum", "nanmean", "nanstd", "nanvar", "nanmin"),
    *("nanmax", "cumsum", "dot", "norm", "diff", "argsort", "nonzero", "concatenate", "stack"),
    *("item", "tolist", "tobytes", "copy", "astype", "flatten", "isclose", "allclose"),
    *("array_equal", "pad", "tile", "repeat", "roll", "where"),
}
# These give views, or copies, and change nothing.
_VIEWERS = {
    *("reshape", "ravel", "transpose", "swapaxes", "moveaxis", "squeeze", "expand_dims", "view"),
    *("broadcast_to", "broadcast_arrays", "atleast_1d", "atleast_2d", "atleast_3d", "flip"),
    *("split", "real", "imag", "T", "mT", "sliding_window_view"),
}
# ndarray's methods that take the arguments of NumPy's function, and that can be recorded.
_LIKE_FUNCTIONS = {"clip": np.clip, "round": np.round}

_UNKNOWN = "lanewise cannot fuse it"
_OPERANDS = "it is not fused for these arguments"


def _access(name: str, args: tuple[Any, ...]) -> Access:
    only_reads = name in _VIEWERS or (name in _READERS and len(args) <= 2)
    return Access.READS if only_reads else Access.WRITES


def twin_of_operator(index: int) -> _core.Elementwise | None:
    return twin_of(getattr(np, OPERATORS[index][1]))


def _reason(index: int) -> str:
    return _OPERANDS if twin_of_operator(index) else _UNKNOWN


def operate(trace: Trace, index: int, a: Any, b: Any) -> Any:
    name = OPERATORS[index][0]
    function = divmod if name == "divmod" else getattr(operator, f"__{name}__")
    operands = (a,) if b is NotImplemented else (a, b)
    return call_numpy(trace, function, operands, {}, Access.READS, _reason(index))


def update(trace: Trace, index: int, lazy: Lazy, other: Any) -> Any:
    _fuse.write(lazy)
    function = getattr(operator, f"__i{OPERATORS[index][0]}__")
    return call_numpy(trace, function, (lazy, other), {}, Access.READS, _reason(index))


def call_ufunc(
    trace: Trace, ufunc: np.ufunc, method: str, inputs: tuple[Any, ...], keywords: dict[str, Any]
) -> Any:
    twin = twin_of(ufunc) if method == "__call__" else None
    if twin and (result := rewrites.ufunc_call(trace, twin, inputs, keywords)) is not None:
        return result
    function = ufunc if method == "__call__" else getattr(ufunc, method)
    access = Access.WRITES if method == "at" else Access.READS
    return call_numpy(trace, function, inputs, keywords, access, _OPERANDS if twin else _UNKNOWN)


def call_ours(trace: Trace, function: _core.Function, arguments: list[Any]) -> Any:
    result = rewrites.call_with_where(trace, function, arguments, "no")
    if result is not None:
        return result
    pairs = zip(function.parameters[function.nin :], arguments[function.nin :], strict=True)
    keywords = {name: given for name, given in pairs if given is not None}
    reason = "it is a pass of its own"
    return call_numpy(trace, function, arguments[: function.nin], keywords, Access.READS, reason)


def call_function(
    trace: Trace, function: Callable[..., Any], args: tuple[Any, ...], keywords: dict[str, Any]
) -> Any:
    rewrite = rewrites.FUNCTIONS.get(function) if _fuse.is_open(trace) else None
    if rewrite and (result := rewrites.attempt(rewrite, trace, args, keywords)) is not None:
        return result
    # Without the dispatch, which would come back here for a lazy array in an unusual container.
    has_only_arrays = all(map(_is_numpys, [*args, *keywords.values()]))
    plain = getattr(function, "_implementation", function) if has_only_arrays else function
    reason = _OPERANDS if rewrite else _UNKNOWN
    return call_numpy(trace, plain, args, keywords, _access(function.__name__, args), reason)


def _is_numpys(given: Any) -> bool:
    if type(given) in (list, tuple):
        return all(map(_is_numpys, given))
    return type(given) in (Lazy, np.ndarray) or not hasattr(type(given), "__array_function__")


def get_attribute(trace: Trace, lazy: Lazy, name: str) -> Any:
    # NumPy would take these before `__array__`, and they cannot describe bfloat16.
    is_hidden = name == "__array_struct__" or (name == "__array_interface__" and _is_void(lazy))
    if is_hidden or not hasattr(lazy.__class__, name):
        if is_hidden or lazy.__class__ is np.ndarray:
            raise AttributeError(f"'numpy.ndarray' object has no attribute {name!r}")
    elif callable(getattr(lazy.__class__, name)):
        return partial(_call_method, trace, lazy, name)
    if name in ("itemsize", "nbytes"):
        return lazy.dtype.itemsize * (lazy.size if name == "nbytes" else 1)
    if name in ("__array_priority__", "device"):
        return getattr(np.empty(0), name)
    if name == "real" and _fuse.is_open(trace):
        return lazy
    if name in ("strides", "flags"):
        return getattr(_fuse.layout(lazy), name)
    if name in ("T", "mT") and _fuse.is_open(trace):
        return _fuse.adopt(trace, getattr(_fuse.layout(lazy), name), lazy)
    return getattr(_fuse.escape(lazy), name)


def _is_void(lazy: Lazy) -> bool:
    return lazy.dtype.kind == "V"


def _call_method(trace: Trace, lazy: Lazy, name: str, /, *args: Any, **keywords: Any) -> Any:
    args = (lazy, *args)
    rewrite = rewrites.METHODS.get(name) or rewrites.FUNCTIONS.get(_LIKE_FUNCTIONS.get(name))
    if rewrite and _fuse.is_open(trace):
        result = rewrites.attempt(rewrite, trace, args, keywords)
        if result is not None:
            return result
    if name in ("resize", "setflags", "__setstate__"):
        array = _fuse.escape(lazy)
        try:
            return getattr(array, name)(*unwrapped(args[1:]), **keywords)
        finally:
            lazy.shape = array.shape
    method, reason = getattr(lazy.__class__, name), _OPERANDS if rewrite else _UNKNOWN
    return call_numpy(trace, method, args, keywords, _access(name, args), reason)


def get_items(trace: Trace, lazy: Lazy, key: Any) -> Any:
    return call_numpy(trace, operator.getitem, (lazy, key), {}, Access.READS, "it picks elements")


def set_items(trace: Trace, lazy: Lazy, key: Any, value: Any) -> None:
    if _fuse.is_open(trace) and rewrites.set_where(trace, lazy, key, value) is not None:
        return
    # Computing the key or the value may store into the array, or need what it holds now.
    _fuse.write(lazy)
    call_numpy(trace, operator.setitem, (lazy, key, value), {}, Access.READS, _OPERANDS)
