"""Options that take one number, such as a bound, given as another library's 0-d array."""

from typing import Any

import numpy as np

from lanewise._interop import memory
from lanewise._interop.errors import has_units, wrong_type
from lanewise._interop.libraries import is_instance, is_missing_marker, library_of


def number(name: str, given: Any) -> Any:
    """The bool, int or float that it holds."""
    if is_missing_marker(given):
        raise _missing(name)
    shape = getattr(given, "shape", ())
    if isinstance(shape, tuple) and shape:
        raise TypeError(f"{name} has shape {tuple(shape)}, expected a real scalar")
    if has_units(given):
        raise wrong_type(name, given, "a real scalar")
    if is_instance(given, "xarray", "DataArray", "Variable"):
        return number(name, given.data)
    library = library_of(given)
    if library == "dask":
        return number(name, given.compute())
    if is_instance(given, "pyarrow", "Scalar"):
        if not given.is_valid:
            raise _missing(name)
        value = given.as_py()
    elif library in (None, "masked") or hasattr(given, "__array__"):
        value = _item(name, given)
    else:
        value = None
    if not isinstance(value, int | float):
        raise wrong_type(name, given, "a real scalar")
    return value


def _item(name: str, given: Any) -> Any:
    if not any(hasattr(given, f"__{way}__") for way in ("array", "dlpack", "array_interface")):
        return None
    array = np.asanyarray(given if library_of(given) else memory.readable(name, given))
    if array.ndim or not (array.dtype.kind in "biuf" or array.dtype.name == "bfloat16"):
        return None
    if library_of(array) == "masked" and np.ma.is_masked(array):
        raise _missing(name)
    return np.asarray(array).item()


def _missing(name: str) -> TypeError:
    return TypeError(f"{name} is masked or null, expected a real scalar")
