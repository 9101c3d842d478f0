"""What a fused function gets in place of another library's array."""

from __future__ import annotations

import copy
import operator
import sys
from collections.abc import Callable, Iterator
from dis import opname
from functools import partial
from types import FrameType, FunctionType, MethodDescriptorType
from typing import TYPE_CHECKING, Any

import numpy as np

from lanewise._fusion.libraries.adapters import COMPARISONS, OPERATOR_OF, UFUNC_OF
from lanewise._interop.libraries import Substitute

if TYPE_CHECKING:
    from lanewise._fusion.libraries.values import Value

_LIBRARIES = ("numpy", "pandas", "xarray", "dask")
# These functions of numpy.ma would give their result the type of a masked operand.
_TYPE_TAKERS = ("__new__", "get_masked_subclass", "power", "reduce")


class StandIn(Substitute):
    """All its names but one are those of the object that it stands for."""

    __slots__ = ("__weakref__", "_lanewise")
    _lanewise: Value

    def __init__(self, value: Value) -> None:
        object.__setattr__(self, "_lanewise", value)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        caller = sys._getframe(1)
        is_numpys = caller.f_globals.get("__name__") == "numpy.ma.core"
        return (
            np.ndarray
            if is_numpys and caller.f_code.co_name in _TYPE_TAKERS
            else self._lanewise.type
        )

    def __getattr__(self, name: str) -> Any:
        value = self._lanewise
        # NumPy would take these before `__array__`, and so lose a mask.
        if name in ("__array_struct__", "__array_interface__"):
            raise AttributeError(f"{value.type.__name__!r} object has no attribute {name!r}")
        if (described := value.described(name)) is not None:
            return described
        # A library's own code may put what it gets into an object, or hand it to compiled code.
        caller = sys._getframe(1).f_globals.get("__name__", "")
        if name.startswith("_") or caller.partition(".")[0] in _LIBRARIES:
            return value.session.bare_attribute(self, name)
        if isinstance(getattr(value.type, name, None), FunctionType | MethodDescriptorType):
            return partial(value.session.call_method, name, self)
        return value.session.attribute(self, name)

    def __array_ufunc__(self, ufunc: Any, method: str, /, *inputs: Any, **keywords: Any) -> Any:
        session = self._lanewise.session
        # `array / masked` and `np.divide(array, masked)` both come here, and mask differently.
        is_reflected = type(inputs[0]) is np.ndarray and ufunc in OPERATOR_OF and not keywords
        # A NumPy scalar's comparison makes an array of it.
        is_scalars = is_reflected and not inputs[0].ndim and OPERATOR_OF[ufunc] in COMPARISONS
        if is_scalars or (is_reflected and _is_at_operator(sys._getframe(1))):
            return session.operate(OPERATOR_OF[ufunc], *inputs)
        return session.call_ufunc(ufunc, method, inputs, keywords)

    def __array_function__(self, function: Any, types: Any, args: Any, keywords: Any) -> Any:
        return self._lanewise.session.call_function(function, args, keywords)

    def __lanewise_call__(self, function: Any, arguments: list[Any]) -> Any:
        return self._lanewise.session.call_ours(function, arguments)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        value = self._lanewise
        value.prepare(writes=False) if copy else value.expose()
        return np.array(value.computed(), dtype, copy=copy, subok=True)

    def __len__(self) -> int:
        shape = self._lanewise.described("shape")
        is_known = shape and type(shape[0]) is int
        return shape[0] if is_known else len(self._lanewise.computed())

    def __iter__(self) -> Iterator[Any]:
        value = self._lanewise
        value.prepare(writes=False)
        return (value.session.returned(item, [self]) for item in value.computed())

    def __dir__(self) -> list[str]:
        return dir(self._lanewise.computed())

    def __reduce_ex__(self, protocol: Any) -> Any:
        self._lanewise.expose()
        return operator.getitem, ([self._lanewise.computed()], 0)

    def __deepcopy__(self, memo: Any) -> Any:
        return self._lanewise.session.leave(copy.deepcopy, (self,), {}, writes=False)


def _is_at_operator(frame: FrameType) -> bool:
    return opname[frame.f_code.co_code[frame.f_lasti]] in ("BINARY_OP", "COMPARE_OP")


def _operator(function: Any) -> Callable[..., Any]:
    return lambda self, *other: self._lanewise.session.operate(function, self, *other)


def _reflected(function: Any) -> Callable[..., Any]:
    return lambda self, other: self._lanewise.session.operate(function, other, self)


def _update(name: str) -> Callable[..., Any]:
    def update(self: StandIn, other: Any) -> Any:
        if not hasattr(self._lanewise.type, name):
            return NotImplemented
        return self._lanewise.session.leave(getattr(operator, name), (self, other), {}, True, name)

    return update


def _left_to_library(function: Any, writes: bool) -> Callable[..., Any]:
    return lambda self, *args: self._lanewise.session.leave(function, (self, *args), {}, writes)


def _define_operators() -> None:
    for function in UFUNC_OF:
        name = function.__name__.rstrip("_")
        setattr(StandIn, f"__{name}__", _operator(function))
        if UFUNC_OF[function].nin == 2 and function not in COMPARISONS:
            setattr(StandIn, f"__r{name}__", _reflected(function))
            if function is not divmod:
                setattr(StandIn, f"__i{name}__", _update(f"__i{name}__"))
    readers: list[Any] = [bool, int, float, complex, repr, str, format, hash, round, copy.copy]
    writers: list[Any] = [operator.setitem, operator.delitem, setattr, delattr]
    for function in [*readers, operator.index, operator.getitem, operator.contains, *writers]:
        setattr(
            StandIn, f"__{function.__name__}__", _left_to_library(function, function in writers)
        )


_define_operators()
