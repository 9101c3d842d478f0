"""Which module of this package an object belongs to."""

import sys
from functools import lru_cache
from typing import Any

import numpy as np

# The outermost wrapper first. Its module unwraps it and calls again, which reaches the next one.
LIBRARIES = ("xarray", "pandas", "dask", "polars", "arrow", "masked", "protocols")

_CLASSES = [
    ("xarray", "xarray", ("DataArray", "Dataset", "Variable")),
    ("pandas", "pandas", ("Series", "DataFrame", "Index")),
    ("pandas", "pandas.api.extensions", ("ExtensionArray",)),
    ("pandas", "pandas.api.typing", ("NAType",)),
    ("dask", "dask.array", ("Array",)),
    ("polars", "polars", ("Series", "DataFrame", "Expr", "LazyFrame")),
    ("arrow", "pyarrow", ("Array", "ChunkedArray", "Table", "RecordBatch", "Scalar")),
    ("masked", "numpy.ma", ("MaskedArray",)),
    (None, "torch", ("Tensor",)),
]
_PYTHON_SCALARS = frozenset({type(None), bool, int, float})


class Substitute:
    """What stands for another library's array in a fused function. It takes over our calls."""

    __slots__ = ()

    def __lanewise_call__(self, function: Any, arguments: list[Any]) -> Any:
        raise NotImplementedError


def _classes(module: str, names: tuple[str, ...]) -> tuple[Any, ...]:
    """None, if nobody has imported the module: then there is no instance either."""
    loaded = sys.modules.get(module)
    return tuple(getattr(loaded, name, ()) for name in names)


def is_instance(given: Any, module: str, *names: str) -> bool:
    return isinstance(given, _classes(module, names))


def is_scalar(given: Any) -> bool:
    """Whether the core must get it as it is: a Python number would gain a dtype in an array."""
    return type(given) in _PYTHON_SCALARS or isinstance(given, np.generic)


def is_missing_marker(given: Any) -> bool:
    """Whether it is np.ma.masked or pd.NA."""
    return not is_scalar(given) and (
        is_instance(given, "numpy.ma.core", "MaskedConstant")
        or is_instance(given, "pandas.api.typing", "NAType")
    )


@lru_cache(maxsize=256)
def library_of_type(cls: type) -> str | None:
    if cls in (np.ndarray, np.memmap) or issubclass(cls, np.generic):
        return None
    for library, module, names in _CLASSES:
        if issubclass(cls, _classes(module, names)):
            return library
    if hasattr(cls, "__array_ufunc__") or hasattr(cls, "__array_wrap__"):
        return "protocols"
    return None


def library_of(given: Any) -> str | None:
    """One of LIBRARIES, or None for an object that holds nothing but values."""
    cls: type = type(given)
    return library_of_type(cls)
