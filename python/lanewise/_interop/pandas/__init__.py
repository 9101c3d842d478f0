"""pandas: labels align as in its operators, and NA travels beside the data as a mask."""

from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from lanewise._interop.bound import BoundCall, Results
from lanewise._interop.errors import check_fits, check_out_shape, wrong_out_dtype, wrong_type
from lanewise._interop.libraries import library_of
from lanewise._interop.pandas import columns, frames
from lanewise._interop.pandas.labels import agree, aligned, check_labels
from lanewise._interop.shifts import is_by_line, line_axis

LABELLED = (pd.Series, pd.DataFrame)


def apply(call: BoundCall, operands: list[Any], outs: Results) -> Results:
    if call.has_where and all(library_of(x) != "pandas" for x in [*operands[:-1], *outs]):
        return call.results([*operands[:-1], columns.to_numpy("where", operands[-1])], outs)
    _check_types(call, operands, outs)
    out = outs[-1] if outs[0] is None else outs[0]
    if out is not None and len(dtypes := set(_dtypes(out))) == 1:
        dtype = dtypes.pop()
        call = call.with_out_dtype(getattr(dtype, "numpy_dtype", dtype))

    labelled = [x for x in operands if isinstance(x, LABELLED)]
    if not agree(labelled):
        operands = aligned(operands)
    if call.has_where:  # the old values are operands too
        for own, x in product(outs, operands):
            if isinstance(x, LABELLED) and x.ndim == own.ndim:
                check_labels(own, x)
        operands = [*operands, *outs]

    first = None
    for x in operands:
        if isinstance(x, LABELLED) and (first is None or x.ndim > first.ndim):
            first = x
    if first is None:
        results = _on_unlabelled(call, operands)
    else:
        _check_shapes(call, operands, first)
        if first.ndim == 2:
            results = [_finalized(x, labelled) for x in frames.compute(call, first, operands)]
        else:
            results = [
                _series(first, values, labelled, operands)
                for values in columns.compute(call, operands)
            ]
    return tuple(results) if out is None else _stored(results, outs)


def shift(call: BoundCall, operands: list[Any], outs: Results) -> Results:
    _check_types(call, operands, outs)
    (x,) = operands
    if isinstance(x, pd.DataFrame):
        result = _finalized(frames.rolled(_with_shifts_by_label(call, x), x), [x])
    elif library_of(x) != "pandas" or x is pd.NA:
        result = columns.from_numpy(call(np.ma.masked if x is pd.NA else x))
    elif isinstance(x, pd.Series):
        result = _series(x, columns.rolled(call, x), [x], [x])
    elif isinstance(x, pd.MultiIndex):
        result = x.take(call(np.arange(len(x))))
    else:
        result = _unlabelled(columns.rolled(call, x), [x])
    return _stored([result], outs)


def _with_shifts_by_label(call: BoundCall, frame: Any) -> BoundCall:
    if not is_by_line(call) or not isinstance(shifts := call.options["shifts"], pd.Series):
        return call
    labels = frame.axes[1 - line_axis(call, 2)]
    if not shifts.index.equals(labels):
        shifts = shifts.loc[labels]
    return call.with_options(shifts=shifts)


def _check_types(call: BoundCall, operands: list[Any], outs: Results) -> None:
    for index, x in enumerate(operands):
        if library_of(x) not in (None, "pandas", "masked"):
            raise wrong_type(call.name_of(index), x, "a plain array beside a pandas object")
    for out in outs:
        if out is not None and not isinstance(out, LABELLED):
            raise wrong_type("out", out, "a Series or a DataFrame in a call with pandas objects")


def _check_shapes(call: BoundCall, operands: list[Any], model: Any) -> None:
    """Of those operands that have not been aligned with the model."""
    for index, x in enumerate(operands):
        if type(x) is not type(model) and (own := getattr(x, "shape", ())):
            check_fits(call.name_of(index), own, model.shape)


def _dtypes(x: Any) -> list[Any]:
    return list(x.dtypes) if x.ndim == 2 else [x.dtype]


def _common_name(operands: list[Any]) -> Any:
    names = {x.name for x in operands if isinstance(x, (pd.Series, pd.Index))}
    return names.pop() if len(names) == 1 else None


def _finalized(result: Any, labelled: list[Any]) -> Any:
    """As in the operators, each operand in turn hands on its attrs and flags."""
    for x in labelled:
        if x.attrs or not x.flags.allows_duplicate_labels or type(x) not in LABELLED:
            result = result.__finalize__(x)
    return result


def _series(first: Any, values: Any, labelled: list[Any], operands: list[Any]) -> Any:
    result = _finalized(frames.series_like(first, values), labelled)
    object.__setattr__(result, "_name", _common_name(operands))  # the setter is slow
    return result


def _unlabelled(values: Any, operands: list[Any]) -> Any:
    if any(isinstance(x, pd.Index) for x in operands):
        return pd.Index(values, name=_common_name(operands))
    return values


def _on_unlabelled(call: BoundCall, operands: list[Any]) -> list[Any]:
    """Indexes, pandas' own arrays and NA, which all go by position."""
    if not any(library_of(x) == "pandas" for x in operands):
        return [*map(columns.from_numpy, call.results(operands))]
    lengths = [np.shape(x)[-1:] for x in operands]
    for index, x in enumerate(operands):
        check_fits(call.name_of(index), np.shape(x), (0,) if (0,) in lengths else max(lengths))
    return [_unlabelled(values, operands) for values in columns.compute(call, operands)]


def _stored(results: list[Any], outs: Results) -> Results:
    """Through pandas, whose copy-on-write must see it."""
    stores = [
        (out, _checked(out, result))
        for out, result in zip(outs, results, strict=True)
        if out is not None
    ]
    for out, values in stores:
        if out.ndim == 1:
            out.iloc[:] = values[0]
        elif isinstance(values, np.ndarray):
            out.iloc[:, :] = values
        else:
            for k, column in enumerate(values):
                out.iloc[:, k] = column
    return tuple(results)


def _checked(out: Any, result: Any) -> Any:
    """The result's columns, or its one block, if `out` has their labels and dtypes."""
    check_out_shape(out.shape, np.shape(result))
    if isinstance(result, LABELLED):
        check_labels(out, result)
    elif out.ndim == 1:
        result = pd.Series(result, copy=False)
    else:
        result = frames.from_numpy(result)
    own, wanted = _dtypes(out), _dtypes(result)
    for target, dtype in set(zip(own, wanted, strict=True)):
        if not columns.can_hold(target, dtype):
            raise wrong_out_dtype(target, dtype)
    if out.ndim == 2 and len({*own, *wanted}) == 1 and isinstance(own[0], np.dtype):
        return result.to_numpy()
    values = frames.column_values(result) if out.ndim == 2 else [columns.values_of(result)]
    return [
        x if target == x.dtype or isinstance(target, np.dtype) else pd.array(x, target)
        for x, target in zip(values, own, strict=True)
    ]
