"""What each library's module provides, and the words for operations that they share."""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module
from typing import Any, Protocol

import numpy as np

from lanewise._fusion.numpy_calls import OPERATORS
from lanewise._interop.libraries import library_of_type

# In the order of the compiled part, as functions; None for one that Python has no operator for.
OPERATOR_FUNCTIONS: list[Any] = [
    divmod if name == "divmod" else getattr(operator, f"__{name}__", None) for name, _ in OPERATORS
]
UFUNC_OF: dict[Any, Any] = {
    function: getattr(np, name)
    for function, (_, name) in zip(OPERATOR_FUNCTIONS, OPERATORS, strict=True)
    if function is not None
}
OPERATOR_OF: dict[Any, Any] = {ufunc: function for function, ufunc in UFUNC_OF.items()}
COMPARISONS = frozenset(OPERATOR_FUNCTIONS[:6])


@dataclass(frozen=True)
class Method:
    """A method as a function, whose first operand is the object."""

    name: str

    def __call__(self, holder: Any, /, *args: Any, **keywords: Any) -> Any:
        return getattr(holder, self.name)(*args, **keywords)


class Adapter(Protocol):
    """A state is the adapter's own form of an object, with lazy arrays for its data.

    None in place of a state says that the library must do the work.
    """

    NAME: str
    TYPES: tuple[type, ...]  # a subclass may give operations any meaning
    KEEPS_OPERANDS: bool  # whether an object may come to hold an array that it is given

    def arrays(self, real: Any) -> list[Any]:
        """The memory that pending operations may read."""

    def state_of(self, real: Any, lazy: Callable[[Any], Any]) -> Any:
        """`lazy` gives what stands for an array inside, or None."""

    def record(self, function: Any, operands: list[Any], keywords: dict[str, Any]) -> Any:
        """The result's state. `function` is an operator, a function of NumPy's that is
        elementwise, a `Method` or a `BoundCall`.
        """

    def type_of(self, state: Any) -> type: ...

    def description(self, state: Any) -> Any:
        """An object that has the right `shape`, and perhaps `dtype` and the like."""

    def as_array(self, state: Any) -> Any:
        """The lazy array that NumPy would convert it to, or None."""

    def finished(self, state: Any, computed: Callable[[Any], Any], log: list[Any] | None) -> Any:
        """The library's object. `computed` undoes `lazy`."""


def adapter_of(given: Any) -> Adapter | None:
    cls: type = type(given)
    return _adapter_of_type(cls)


@lru_cache(maxsize=256)
def _adapter_of_type(cls: type) -> Adapter | None:
    library = library_of_type(cls)
    if library not in ("masked", "pandas", "xarray", "dask"):
        return None
    adapter: Any = import_module(f"{__package__}.{library}")
    return adapter if cls in adapter.TYPES else None
