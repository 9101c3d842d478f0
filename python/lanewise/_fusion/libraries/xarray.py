"""xarray does each operation itself, on objects whose data are lazy arrays in a disguise.

So labels, attrs and options are its own affair. It would compute anything that seems an ndarray.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import partialmethod
from typing import Any

import numpy as np
import xarray as xr

from lanewise._fuse import Lazy
from lanewise._fusion.libraries.adapters import COMPARISONS, UFUNC_OF, Method
from lanewise._fusion.libraries.stand_in import StandIn
from lanewise._interop.libraries import library_of

NAME = "xarray"
TYPES = (xr.DataArray, xr.Dataset)
KEEPS_OPERANDS = True


class Disguised:
    """A duck array that hands everything on to `inner`, and never converts."""

    __slots__ = ("inner",)

    def __init__(self, inner: Any) -> None:
        self.inner = inner

    def __getattr__(self, name: str) -> Any:
        if name in ("shape", "ndim", "size", "dtype"):
            return getattr(self.inner, name)
        if name in ("astype", "clip", "round", "transpose"):
            return lambda *args, **keywords: _hand_on(Method(name), self, *args, **keywords)
        raise AttributeError(name)

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        raise NotImplementedError

    def __array_ufunc__(self, ufunc: Any, method: str, /, *inputs: Any, **keywords: Any) -> Any:
        return _hand_on(ufunc, *inputs, **keywords) if method == "__call__" else NotImplemented

    def __array_function__(self, function: Any, types: Any, args: Any, keywords: Any) -> Any:
        if function is np.result_type:
            return function(*(x.dtype if type(x) is Disguised else x for x in args))
        return _hand_on(function, *args, **keywords)

    def _operate(self, function: Any, *others: Any) -> Any:
        return _hand_on(function, self, *others)

    def _reflect(self, function: Any, other: Any) -> Any:
        return _hand_on(function, other, self)


def _hand_on(function: Any, *operands: Any, **keywords: Any) -> Any:
    if "xarray" in map(library_of, operands):
        return NotImplemented
    result = function(*[x.inner if type(x) is Disguised else x for x in operands], **keywords)
    return Disguised(result) if hasattr(result, "dtype") else result


for _function in [*UFUNC_OF, operator.getitem]:
    _name = _function.__name__.rstrip("_")
    setattr(Disguised, f"__{_name}__", partialmethod(Disguised._operate, _function))
    if _function in UFUNC_OF and UFUNC_OF[_function].nin == 2 and _function not in COMPARISONS:
        setattr(Disguised, f"__r{_name}__", partialmethod(Disguised._reflect, _function))


def _variables(x: Any) -> dict[Any, Any]:
    if type(x) is xr.DataArray:
        return {None: x.variable}
    return {name: x.variables[name] for name in x.data_vars}


def arrays(real: Any) -> list[Any]:
    coordinates = real.coords.variables.values()
    return [
        variable.data
        for variable in [*_variables(real).values(), *coordinates]
        if variable._in_memory and not isinstance(variable, xr.IndexVariable)
    ]


def state_of(real: Any, lazy: Callable[[Any], Any]) -> Any:
    disguised = {}
    for name, variable in _variables(real).items():
        data = variable.data if variable.dtype.kind in "biuf" else None
        is_known = type(data) is np.ndarray or library_of(data) == "dask"
        if not is_known or (inner := lazy(data)) is None:
            return None
        disguised[name] = Disguised(inner)
    if type(real) is xr.Dataset:
        return real.copy(deep=False, data=disguised)
    return real._replace(xr.Variable(real.dims, disguised[None], real.attrs, real.encoding))


def record(function: Any, operands: list[Any], keywords: dict[str, Any]) -> Any:
    if function in UFUNC_OF and isinstance(operands[0], np.ndarray):
        function = UFUNC_OF[function]  # as an ndarray's operator does
    result = function(*[Disguised(x) if type(x) is Lazy else x for x in operands], **keywords)
    return result if type(result) in TYPES else None


type_of = type


def description(state: Any) -> Any:
    return None if type(state) is xr.Dataset else _Description(state)


class _Description:
    """Its chunks would be those of the disguise."""

    def __init__(self, x: Any) -> None:
        self.dims, self.shape, self.dtype = x.dims, x.shape, x.dtype
        self.ndim, self.size = x.ndim, x.size


def as_array(state: Any) -> Any:
    inner = getattr(state.data, "inner", None) if type(state) is xr.DataArray else None
    return None if type(inner) is StandIn else inner


def finished(state: Any, computed: Callable[[Any], Any], log: Any) -> Any:
    for variable in _variables(state).values():
        if type(variable.data) is Disguised:
            variable.data = computed(variable.data.inner)
    return state
