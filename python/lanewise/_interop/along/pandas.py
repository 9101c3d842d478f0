"""pandas: NA and NaN are missing, and a frame's axes are 0 or "index", and 1 or "columns"."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lanewise._interop.along import holes
from lanewise._interop.along.calls import OF_NOTHING, POSITIONS, AxisCall
from lanewise._interop.bound import Results
from lanewise._interop.missing import Part
from lanewise._interop.pandas import columns

_AXES = {"index": 0, "columns": 1}


def along(call: AxisCall, x: Any) -> Results:
    call.without_keepdims("pandas")
    axis = _AXES.get(call.axis, call.axis) if isinstance(call.axis, str) else call.axis
    call = replace(call, axis=axis, nan_is_missing=True)
    if isinstance(x, pd.DataFrame):
        return _on_frame(call, x)
    storage, part = columns.split("x", columns.values_of(x))
    results = _computed(call, storage, *part)
    if np.ndim(results[0]) == 0:
        return tuple(results)
    if isinstance(x, pd.Series):
        return tuple(_like(x, pd.Series(y, x.index, name=x.name, copy=False)) for y in results)
    return tuple(pd.Index(y, name=x.name) if isinstance(x, pd.Index) else y for y in results)


def split(name: str, x: Any) -> Part:
    return holes.split(name, columns.to_numpy(name, x))


def _computed(call: AxisCall, storage: int, data: Any, mask: Any) -> list[Any]:
    """Scalars, columns' values, or for a result of two dimensions a list of the latter."""
    results = []
    for values, missing in holes.compute(call, data, mask):
        if missing is not None and call.statistic in POSITIONS and missing.any():
            raise ValueError("x has a slice that is all NA, expected an element in each")
        if call.statistic in OF_NOTHING:
            missing = None
        if values.ndim < 2 or storage < columns.NULLABLE:
            joined = columns.join(storage, values, missing)
            results.append(joined[()] if type(joined) is np.ndarray else joined)
        else:
            masks = [None] * values.shape[1] if missing is None else missing.T
            results.append([columns.join(storage, *x) for x in zip(values.T, masks, strict=True)])
    return results


def _on_frame(call: AxisCall, frame: Any) -> Results:
    axes, dtypes = call.axes(2), set(frame.dtypes)
    if len(dtypes) <= 1 and all(isinstance(dtype, np.dtype) for dtype in dtypes):
        results = _computed(call, columns.PLAIN, frame.to_numpy(), None)
    else:
        storages, parts = zip(
            *(columns.split("x", columns.values_of(x)) for _, x in frame.items()), strict=True
        )
        if axes == (0,):
            return _by_column(call, frame, storages, parts)
        results = _computed(call, max(storages), *holes.side_by_side(parts))
    if call.keeps_shape or not axes:
        return tuple(_frame_like(frame, values) for values in results)
    if len(axes) == 2:
        return tuple(results)
    labels = frame.axes[1 - axes[0]]
    return tuple(_like(frame, pd.Series(values, labels, copy=False)) for values in results)


def _by_column(call: AxisCall, frame: Any, storages: Any, parts: Any) -> Results:
    """Each column is computed in its own dtype."""
    call = replace(call, axis=0, keepdims=True)
    by_column = [_computed(call, own, *part) for own, part in zip(storages, parts, strict=True)]
    if call.keeps_shape:
        return (_frame_like(frame, [values for (values,) in by_column]),)
    return tuple(
        _like(frame, pd.concat(map(pd.Series, values)).set_axis(frame.columns))
        for values in zip(*by_column, strict=True)
    )


def _frame_like(model: Any, values: Any) -> Any:
    made = pd.DataFrame(dict(enumerate(values)) if type(values) is list else values, copy=False)
    made.index, made.columns = model.axes
    return _like(model, made)


def _like(model: Any, made: Any) -> Any:
    made.attrs = model.attrs
    return made
