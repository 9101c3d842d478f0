"""A fused function."""

from __future__ import annotations

import sys
from collections.abc import Callable
from copy import deepcopy
from functools import update_wrapper
from types import FunctionType, MethodType
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

from lanewise import _fuse
from lanewise._fusion.containers import NeedsPlainArraysError
from lanewise._fusion.explanation import explanation
from lanewise._fusion.libraries import hooks
from lanewise._interop.libraries import library_of

P = ParamSpec("P")
R = TypeVar("R")

_fuse.connect(hooks)


class FusedFunction(_fuse.Fused, Generic[P, R]):
    """What `lanewise.fuse` returns. `__wrapped__` is the plain function."""

    __wrapped__: Callable[P, R]

    def __init__(self, function: Callable[P, R]) -> None:
        super().__init__(function)
        update_wrapper(self, function)

    def __call__(self, /, *args: P.args, **keywords: P.kwargs) -> R:
        try:
            result: R = _fuse.call_traced(self.function, args, keywords, None)
            return result
        except NeedsPlainArraysError:
            pass
        return self.__wrapped__(*args, **keywords)

    def explain(self, /, *args: Any, **keywords: Any) -> str:
        """Return a text that says how a call with these arguments is computed.

        It lists the passes, what is left to NumPy, and whether code is generated. To find out, it
        calls the function on copies of the arrays, and generates the code at once.
        """
        log: list[Any] = []
        try:
            _fuse.call_traced(self.function, _copied(args), _copied(keywords), log)
        except NeedsPlainArraysError:
            log.append("the whole function: an argument is an object of Polars or Arrow")
        return explanation(getattr(self, "__name__", "the function"), log)

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self if instance is None else _FusedMethod(self, instance)

    def __repr__(self) -> str:
        return f"<fused {self.function!r}>"

    def __reduce__(self) -> Any:
        name = getattr(self, "__qualname__", "")
        found: object = sys.modules.get(self.__module__)
        for part in name.split("."):
            found = getattr(found, part, None)
        if found is not self:
            return FusedFunction, (self.function,)
        if self.__module__ != "__main__" or not isinstance(self.function, FunctionType):
            return name
        # pickle wants a name that leads to the plain function; cloudpickle sends its code instead.
        if "_plain" not in vars(self):
            self._plain = _renamed(self.function, f"{name}._plain")
        return FusedFunction, (self._plain,)


class _FusedMethod:
    def __init__(self, function: FusedFunction[..., Any], instance: object) -> None:
        self.__func__, self.__self__ = function, instance
        self.__wrapped__ = MethodType(function.function, instance)
        self.__doc__ = function.__doc__

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        return self.__func__(self.__self__, *args, **keywords)

    def explain(self, /, *args: Any, **keywords: Any) -> str:
        return self.__func__.explain(deepcopy(self.__self__), *args, **keywords)

    def __reduce__(self) -> Any:
        return getattr, (self.__self__, self.__wrapped__.__name__)


def _copied(given: Any) -> Any:
    if isinstance(given, np.ndarray):
        return given.copy("K")
    if library_of(given) in ("pandas", "xarray", "dask"):
        return deepcopy(given)
    if type(given) is dict:
        return {key: _copied(item) for key, item in given.items()}
    return type(given)(map(_copied, given)) if type(given) in (list, tuple) else given


def _renamed(function: FunctionType, qualified_name: str) -> FunctionType:
    copy = FunctionType(
        function.__code__, function.__globals__, None, function.__defaults__, function.__closure__
    )
    copy.__kwdefaults__, copy.__qualname__ = function.__kwdefaults__, qualified_name
    return copy
