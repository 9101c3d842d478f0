"""The values of pandas' columns: plain, nullable, Arrow-backed or sparse."""

from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray
from pandas.arrays import (
    ArrowExtensionArray,
    BooleanArray,
    FloatingArray,
    IntegerArray,
    NumpyExtensionArray,
    SparseArray,
)

from lanewise._interop import masked, missing
from lanewise._interop.bound import BoundCall
from lanewise._interop.errors import not_numeric
from lanewise._interop.libraries import is_scalar
from lanewise._interop.missing import Part

_NULLABLE_BY_KIND = {"b": BooleanArray, "i": IntegerArray, "u": IntegerArray, "f": FloatingArray}
_NULLABLE = (FloatingArray, IntegerArray, BooleanArray)
# How a result is stored. Of the operands' ways, the last in this order wins.
PLAIN, SPARSE, NULLABLE, ARROW = range(4)


def values_of(x: Any) -> Any:
    """An ndarray or an extension array for a Series or an Index; anything else as it is."""
    if isinstance(x, (pd.Series, pd.Index)):
        return x._values  # `array` would wrap an ndarray, and `values` drop a time zone
    return x.to_numpy() if type(x) is NumpyExtensionArray else x


def compute(call: BoundCall, operands: list[Any]) -> list[Any]:
    """Each result of a call on operands of at most one dimension."""
    values = [values_of(x) for x in operands]
    storage, parts = split_all(call, values)
    results = [join(storage, *part) for part in missing.compute_new(call, parts)]
    return _sparse(call, values, results) if storage == SPARSE else results


def split_all(call: BoundCall, values: list[Any]) -> tuple[int, list[Part]]:
    """How the results are to be stored, and each operand's data and mask."""
    storage, parts = PLAIN, []
    for index, x in enumerate(values):
        if type(x) is np.ndarray or type(x) is float:
            parts.append((x, None))
            continue
        own, part = split(call.name_of(index), x)
        parts.append(part)
        if own > storage and not (call.has_where and index == call.nin - 1):
            storage = own
    if call.skips_missing:  # a plain column marks what is missing with NaN
        parts = [(data, _nans(data) if mask is None else mask) for data, mask in parts]
    return storage, parts


def split(name: str, x: Any) -> tuple[int, Part]:
    if isinstance(x, _NULLABLE):
        return NULLABLE, (x._data, x._mask)  # to_numpy would copy
    if x is pd.NA or x is np.ma.masked:
        return NULLABLE, missing.UNTYPED_MISSING
    if isinstance(x, np.ma.MaskedArray):
        return NULLABLE, masked.split(x)
    if not isinstance(x, ExtensionArray):
        return PLAIN, (x, None)
    if isinstance(x, ArrowExtensionArray):
        return ARROW, _arrow().split(name, x.__arrow_array__())
    if isinstance(x, SparseArray):
        return SPARSE, (np.asarray(x), None)
    dtype = getattr(x.dtype, "numpy_dtype", None)
    if dtype is None or dtype.kind not in "biuf":
        raise not_numeric(name, x.dtype)
    return NULLABLE, (x.to_numpy(dtype, na_value=dtype.type(0)), np.asarray(x.isna()))


def join(storage: int, data: Any, mask: Any) -> Any:
    if storage < NULLABLE:
        if mask is not None and mask.any():
            data[mask] = np.nan
        return data
    if not data.ndim:
        return pd.NA if mask or data != data else data[()]
    nans = _nans(data)
    if nans is not None and np.count_nonzero(nans) and pd.array([np.nan], "Float64").isna()[0]:
        mask = nans if mask is None else mask | nans
    if storage == ARROW:
        return ArrowExtensionArray(_arrow().join(data, mask))
    if data.dtype.kind not in _NULLABLE_BY_KIND or data.dtype.char == "e":
        raise TypeError(f"the result has dtype {data.dtype}, expected one that can hold NA")
    if not data.dtype.isnative:
        data = data.astype(data.dtype.name)
    mask = np.zeros(len(data), bool) if mask is None else mask
    return _NULLABLE_BY_KIND[data.dtype.kind]._simple_new(data, mask)


def to_numpy(name: str, x: Any) -> Any:
    """A masked array if it can hold NA."""
    if isinstance(x, pd.DataFrame):
        return np.ma.stack([to_numpy(name, column) for _, column in x.items()], axis=1)
    return masked.join(*split(name, values_of(x))[1])


def from_numpy(result: Any) -> Any:
    """A masked column becomes a nullable one."""
    if isinstance(result, np.ma.MaskedArray) and result.ndim <= 1:
        return join(NULLABLE, *masked.split(result))
    return result


def rolled(call: BoundCall, x: Any) -> Any:
    values = values_of(x)
    if isinstance(values, np.ndarray):
        return call(values)
    if isinstance(values, _NULLABLE):
        return type(values)(call(values._data), call(values._mask))
    return values.take(call(np.arange(len(values))))


def can_hold(target: Any, dtype: Any) -> bool:
    """Whether a column of one dtype takes the values of another unchanged, NA included."""
    if isinstance(target, np.dtype):
        return isinstance(dtype, np.dtype) and target.name == dtype.name
    if isinstance(target, pd.SparseDtype):
        return False  # pandas cannot assign to it
    own, other = (getattr(x, "numpy_dtype", x) for x in (target, dtype))
    return bool(target == dtype or (own.kind in "biuf" and own.name == other.name))


def _arrow() -> Any:
    return import_module("lanewise._interop.arrow").ARROW


def _nans(data: Any) -> Any:
    is_float = data.dtype.kind == "f" if hasattr(data, "dtype") else isinstance(data, float)
    return np.isnan(data) if is_float else None


def _sparse(call: BoundCall, values: list[Any], results: list[Any]) -> list[Any]:
    """As in the operators, the results' fill values are the function of the operands'."""
    first = next(x.fill_value for x in values if isinstance(x, SparseArray))

    def fill_value(x: Any) -> Any:
        if is_scalar(x) or not x.ndim:
            return x
        dtype = np.asarray(x[:0]).dtype
        fill = x.fill_value if isinstance(x, SparseArray) else first
        return np.array([fill if dtype.kind == "f" or fill == fill else 0]).astype(dtype)

    with np.errstate(all="ignore"):
        fills = missing.compute_new(call, split_all(call, [*map(fill_value, values)])[1])
    return [
        SparseArray(data, fill_value=fill.item())
        for data, (fill, _) in zip(results, fills, strict=True)
    ]
