"""What a roll does, in the terms that other libraries can carry out."""

import operator
import sys
from itertools import cycle
from typing import Any

import numpy as np

from lanewise._interop import memory
from lanewise._interop.bound import BoundCall
from lanewise._interop.libraries import is_scalar, library_of


def is_by_line(call: BoundCall) -> bool:
    """Whether each line has its own shift, as in roll_each."""
    return "shifts" in call.options


def with_shifts_read(call: BoundCall, x: Any) -> tuple[BoundCall, list[Any]]:
    """Each line's shift as a plain array, unless it is lazy or has labels that x can match."""
    shifts: Any = call.options.get("shifts")
    if is_scalar(shifts):
        return call, [x]
    library, holder = library_of(shifts), library_of(x)
    if library == holder and library in ("xarray", "pandas"):
        return call, [x]
    if library == "xarray":
        return with_shifts_read(call.with_options(shifts=shifts.data), x)
    if library == "dask" and holder in (None, "masked", "dask", "xarray"):
        if holder in (None, "masked"):
            x = sys.modules["dask.array"].from_array(np.asanyarray(memory.readable("x", x)).copy())
        return call, [x]
    array = np.asanyarray(shifts if library else memory.readable("shifts", shifts))
    # Libraries turn a column of integers with holes into floats.
    has_nan = library is not None and array.dtype.kind == "f" and np.isnan(array).any()
    if has_nan or (library_of(array) == "masked" and np.ma.is_masked(array)):
        raise ValueError("shifts has missing values, expected an integer for each line")
    return call.with_options(shifts=np.asarray(array)), [x]


def line_axis(call: BoundCall, ndim: int) -> int:
    return int(np.lib.array_utils.normalize_axis_index(call.options.get("axis", -1), ndim))


def net_shifts(call: BoundCall, ndim: int) -> int | list[int]:
    """A roll's shift of the flattened array, or its total shift along each axis."""
    call(np.empty((0,) * ndim))  # raises for a bad shift or axis
    shift, axis = call.options["shift"], call.options.get("axis")
    shifts, axes = _integers(shift), _integers(() if axis is None else axis)
    if axis is None or (np.ndim(shift) and shifts and not axes):
        return shifts[0]
    totals = [0] * ndim
    for axis, step in zip(axes, cycle(shifts)):
        totals[axis] += step
    return totals


def _integers(given: Any) -> list[int]:
    return [operator.index(item) for item in (given if np.ndim(given) else [given])]


def column_sources(call: BoundCall, rows: int, dtypes: list[Any]) -> tuple[list[Any], bool]:
    """For each column of a rolled table, the positions of its values; and whether they cross
    columns. If they do, the positions count through all columns, one after the other.
    """
    count = len(dtypes)
    if not is_by_line(call):
        shifts = net_shifts(call, 2)
        if isinstance(shifts, list) and shifts[1] % max(count, 1) == 0:
            return [np.roll(np.arange(rows), shifts[0] % max(rows, 1))] * count, False
    sources = call(np.arange(rows * count).reshape(count, rows).T)
    within = sources - np.arange(count) * rows
    if ((within >= 0) & (within < rows)).all():
        return list(within.T), False
    if any(dtype != dtypes[0] for dtype in dtypes):
        names = ", ".join(dict.fromkeys(map(str, dtypes)))
        raise TypeError(f"x has dtypes {names}, expected one dtype for a roll across columns")
    return list(sources.T), True
