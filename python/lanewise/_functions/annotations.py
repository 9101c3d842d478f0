"""The types in the public signatures."""

from collections.abc import Sequence
from typing import Any, ParamSpec, Protocol, SupportsFloat, TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import DTypeLike

# An array, a scalar, a list, or another library's array: too open a set to spell out.
Array: TypeAlias = Any
Clamp: TypeAlias = tuple[SupportsFloat | None, SupportsFloat | None] | None
# Another name of `axis`, which on xarray's objects may also be the names of dimensions.
Dim: TypeAlias = Any
DIM_IS_AXIS = {"dim": "axis"}
DType: TypeAlias = DTypeLike | None
Scalar: TypeAlias = SupportsFloat | None
OutPair: TypeAlias = tuple[Array, Array] | None

# What NumPy arrays give.
Result: TypeAlias = np.ndarray[Any, np.dtype[Any]]
Pair: TypeAlias = tuple[Result, Result]

P = ParamSpec("P")
R_co = TypeVar("R_co", covariant=True)


class _Labelled(Protocol):
    def to_numpy(self, *args: Any, **kwargs: Any) -> Any: ...


class _Deferred(Protocol):
    def compute(self, *args: Any, **kwargs: Any) -> Any: ...


class _Expression(Protocol):
    def alias(self, *args: Any, **kwargs: Any) -> Any: ...


class _Masked(Protocol):
    def filled(self, *args: Any, **kwargs: Any) -> Any: ...


_Wrapper: TypeAlias = _Labelled | _Deferred | _Expression | _Masked


class Public(Protocol[P, R_co]):
    """A public function. Other libraries' arrays give their own types, which count as Any.

    No overload before the last may match an ndarray, or mypy would call that result Any too.
    """

    __name__: str

    @overload
    def __call__(
        self, x: _Wrapper | Sequence[_Wrapper], /, *args: P.args, **kwargs: P.kwargs
    ) -> Any: ...
    @overload
    def __call__(self, x: object, y: _Wrapper, /, *args: Any, **kwargs: Any) -> Any: ...
    @overload
    def __call__(self, x: object, /, *args: P.args, **kwargs: P.kwargs) -> R_co: ...
