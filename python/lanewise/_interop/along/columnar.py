"""Polars and Arrow: nulls are missing, and NaN is a value. A table's axes are rows and columns."""

from copy import deepcopy
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

from lanewise._interop.along import holes
from lanewise._interop.along.calls import OF_NOTHING, AxisCall
from lanewise._interop.bound import Results
from lanewise._interop.columnar import Library
from lanewise._interop.errors import wrong_type
from lanewise._interop.libraries import is_instance, library_of
from lanewise._interop.missing import Part


def along(call: AxisCall, x: Any) -> Results:
    if is_instance(x, "polars", "Expr"):
        return _expressions(call, x)
    library = _library(x)
    if library.is_table(x):
        return _on_table(library, call, x)
    if not library.is_column(x):
        raise wrong_type("x", x, "a column, a table or an expression")
    results = _on_column(library, replace(call, keepdims=True), x)
    if call.keeps_shape or call.keepdims or not call.axes(1):
        return tuple(library.column_like([x], column) for column in results)
    return tuple(column[0] for column in results)


def split(name: str, x: Any) -> Part:
    if not _library(x).is_column(x):
        raise wrong_type(name, x, "a column")
    return _library(x).split(name, x)


def _library(x: Any) -> Library:
    name = str(library_of(x))
    library: Library = getattr(import_module(f"lanewise._interop.{name}"), name.upper())
    return library


def _computed(call: AxisCall, x: Any, data: Any, mask: Any) -> list[Part]:
    """The sum of nothing is 0 in Polars, and null in Arrow."""
    if mask is None and data.size == 0:
        mask = np.zeros(data.shape, bool)
    parts = holes.compute(call, data, mask)
    has_value = call.statistic in (OF_NOTHING if library_of(x) == "polars" else ["count_nonzero"])
    return [(values, None if has_value else missing) for values, missing in parts]


def _on_column(library: Library, call: AxisCall, column: Any) -> list[Any]:
    return [library.join(*part) for part in _computed(call, column, *library.split("x", column))]


def _on_table(library: Library, call: AxisCall, table: Any) -> Results:
    """Down the columns, the result is a table of one row. Along the rows, it is a column."""
    axes, columns = call.axes(2), library.columns(table)
    if axes in ((0,), ()):
        call = replace(call, axis=axes[0] if axes else (), keepdims=True)
        by_column = [_on_column(library, call, column) for column in columns]
        return tuple(
            library.table_like(table, [own[k] for own in by_column])
            for k in range(call.function.nout)
        )
    whole = holes.side_by_side([library.split("x", column) for column in columns])
    results = []
    for data, mask in _computed(replace(call, keepdims=True), table, *whole):
        masks = [None] * data.shape[1] if mask is None else mask.T
        made = [library.join(*part) for part in zip(data.T, masks, strict=True)]
        if call.keeps_shape:
            results.append(library.table_like(table, made))
        else:
            results.append(made[0] if len(axes) == 1 or call.keepdims else made[0][0])
    return tuple(results)


def _expressions(call: AxisCall, x: Any) -> Results:
    is_scalar = not call.keeps_shape and bool(call.axes(1))
    call = replace(call, keepdims=True, options=deepcopy(call.options))
    return tuple(
        x.map_batches(partial(_on_batch, call, k), returns_scalar=is_scalar)
        for k in range(call.function.nout)
    )


def _on_batch(call: AxisCall, index: int, column: Any) -> Any:
    return along(call, column)[index]
