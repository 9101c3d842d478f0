"""Which module of this package an object belongs to."""

import sys
from typing import Any

import numpy as np

# The outermost wrapper first. Its module unwraps it and calls again, which reaches the next one.
KINDS = ("xarray", "pandas", "dask", "masked", "protocols")


def is_instance(given: Any, module: str, *names: str) -> bool:
    """Whether it is of one of a module's classes. It cannot be if nobody has imported that."""
    loaded = sys.modules.get(module)
    return isinstance(given, tuple(getattr(loaded, name, ()) for name in names))


def is_scalar(given: Any) -> bool:
    """Whether the core must get it as it is: a Python number would gain a dtype in an array."""
    return given is None or type(given) in (bool, int, float) or isinstance(given, np.generic)


def kind_of(given: Any) -> str | None:
    """One of KINDS, or None for an object that holds nothing but values."""
    if type(given) in (np.ndarray, np.memmap) or is_scalar(given):
        return None
    if is_instance(given, "xarray", "DataArray", "Dataset", "Variable"):
        return "xarray"
    if is_instance(given, "pandas", "Series", "DataFrame", "Index"):
        return "pandas"
    if is_instance(given, "pandas.api.extensions", "ExtensionArray"):
        return "pandas"
    if is_instance(given, "pandas.api.typing", "NAType"):
        return "pandas"
    if is_instance(given, "dask.array", "Array"):
        return "dask"
    if is_instance(given, "numpy.ma", "MaskedArray"):
        return "masked"
    if is_instance(given, "torch", "Tensor"):
        return None
    if hasattr(type(given), "__array_ufunc__") or hasattr(type(given), "__array_wrap__"):
        return "protocols"
    return None
