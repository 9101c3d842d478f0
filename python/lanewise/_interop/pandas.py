"""pandas: labels align as in its operators, and NA travels as the mask of a masked array."""

from typing import Any

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionDtype

from lanewise._interop.kinds import is_scalar, kind_of
from lanewise._interop.operation import Operation, Results, check_out, wrong_type

NULLABLE = pd.arrays.IntegerArray | pd.arrays.FloatingArray | pd.arrays.BooleanArray


def apply(operation: Operation, operands: list[Any], outs: Results) -> Results:
    for index, x in enumerate(operands):
        if kind_of(x) not in (None, "pandas", "masked"):
            raise wrong_type(operation.name_of(index), x, "a plain array beside a pandas object")
    given = [out for out in outs if out is not None]
    for out in given:
        if not isinstance(out, pd.Series | pd.DataFrame):
            raise wrong_type("out", out, "a Series or a DataFrame in a call with pandas objects")
    if given and len(dtypes := set(_dtypes(given[0]))) == 1:
        dtype = dtypes.pop()
        operation = operation.with_out_dtype(getattr(dtype, "numpy_dtype", dtype))

    if any(isinstance(x, pd.DataFrame) for x in operands):
        results = _on_frames(operation, _aligned(_aligned(operands, "columns"), "index"))
    elif any(isinstance(x, pd.Series) for x in operands):
        results = _on_series(operation, _aligned(operands, "rows"))
    else:
        results = _on_unlabelled(operation, operands)

    stores = [
        (out, _checked(out, result))
        for out, result in zip(outs, results, strict=True)
        if out is not None
    ]
    for out, result in stores:
        _store(out, result)
    return results


def _dtypes(x: Any) -> list[Any]:
    return list(x.dtypes) if isinstance(x, pd.DataFrame) else [x.dtype]


def _axis(x: Any, labels: str) -> int | None:
    """Where x has these labels. Beside a frame, those of a Series go with the columns."""
    if isinstance(x, pd.DataFrame):
        return int(labels == "columns")
    return 0 if isinstance(x, pd.Series) and labels != "index" else None


def _aligned(operands: list[Any], labels: str) -> list[Any]:
    """An outer join of one kind of labels. Duplicates pair up as they do in `align`."""
    axes = {k: axis for k, x in enumerate(operands) if (axis := _axis(x, labels)) is not None}
    aligned = list(operands)
    joined, earlier = None, []
    for k, axis in axes.items():
        own = operands[k].axes[axis]
        if joined is None:
            joined = own
        elif not joined.equals(own):
            joined, left, right = joined.join(own, how="outer", return_indexers=True)
            for other, rows in [*((other, left) for other in earlier), (k, right)]:
                aligned[other] = _taken(aligned[other], axes[other], rows, joined)
        earlier.append(k)
    return aligned


def _taken(x: Any, axis: int, positions: Any, labels: Any) -> Any:
    if positions is not None:
        x = x.set_axis(range(x.shape[axis]), axis=axis).reindex(positions, axis=axis)
    return x.set_axis(labels, axis=axis)


def _values(name: str, x: Any) -> Any:
    """A plain or masked array, for anything but a frame of mixed or extension dtypes."""
    if x is pd.NA:
        return np.ma.MaskedArray(False, True)  # False promotes with everything
    if kind_of(x) != "pandas":
        return x
    if isinstance(x, pd.DataFrame | pd.arrays.NumpyExtensionArray) or isinstance(x.dtype, np.dtype):
        return x.to_numpy()
    dtype = getattr(x.dtype, "numpy_dtype", None)
    if dtype is None or dtype.kind not in "biuf":
        raise TypeError(f"{name} has dtype {x.dtype}, expected a numeric one")
    return np.ma.MaskedArray(x.to_numpy(dtype, na_value=dtype.type(0)), np.asarray(pd.isna(x)))


def _all_values(operation: Operation, operands: list[Any]) -> list[Any]:
    return [_values(operation.name_of(index), x) for index, x in enumerate(operands)]


def _column(result: Any) -> Any:
    if not isinstance(result, np.ma.MaskedArray):
        return result
    column = pd.array(np.atleast_1d(result.data))
    if not isinstance(column, NULLABLE):
        raise TypeError(f"the result has dtype {result.dtype}, expected one that can hold NA")
    column[np.atleast_1d(np.ma.getmaskarray(result))] = pd.NA
    return column if result.ndim else column[0]


def _columns(operation: Operation, operands: list[Any]) -> list[Any]:
    """Each result of a call on one-dimensional operands."""
    x = operands[0]
    if operation.is_roll and isinstance(getattr(x, "dtype", None), ExtensionDtype):
        return [getattr(x, "array", x).take(operation(np.arange(len(x))))]
    return [_column(result) for result in operation.results(_all_values(operation, operands))]


def _check_shapes(operation: Operation, operands: list[Any], shape: tuple[int, ...]) -> None:
    """Labels cannot be broadcast, so the other operands must fit them."""
    for index, x in enumerate(operands):
        own = getattr(x, "shape", ())
        pairs = zip(reversed(own), reversed(shape), strict=False)
        if len(own) > len(shape) or any(length not in (1, wanted) for length, wanted in pairs):
            raise ValueError(
                f"{operation.name_of(index)} has shape {own}, expected one that broadcasts "
                f"to {shape}"
            )


def _common_name(operands: list[Any]) -> Any:
    names = {x.name for x in operands if isinstance(x, pd.Series | pd.Index)}
    return names.pop() if len(names) == 1 else None


def _on_unlabelled(operation: Operation, operands: list[Any]) -> Results:
    """Indexes, pandas' own arrays and NA, which all go by position."""
    arrays = [x for x in operands if kind_of(x) == "pandas"]
    if not arrays:
        return operation.results(operands)
    lengths = [np.shape(x)[-1:] for x in operands]
    _check_shapes(operation, operands, (0,) if (0,) in lengths else max(lengths))
    columns = _columns(operation, operands)
    if any(isinstance(x, pd.Index) for x in arrays):
        return tuple(pd.Index(column, name=_common_name(operands)) for column in columns)
    return tuple(columns)


def _on_series(operation: Operation, operands: list[Any]) -> Results:
    first = next(x for x in operands if isinstance(x, pd.Series))
    _check_shapes(operation, operands, first.shape)
    results = tuple(_like(first, column) for column in _columns(operation, operands))
    for result in results:
        result.name = _common_name(operands)
    return results


def _like(x: Any, data: Any) -> Any:
    """`data` with the labels, the class and the attrs of x."""
    if isinstance(data, list):
        made = x._constructor(dict(enumerate(data)), x.index, copy=False).set_axis(
            x.columns, axis=1
        )
    else:
        made = x._constructor(data, *x.axes, copy=False)
    return made.__finalize__(x)


def _is_one_block(x: Any) -> bool:
    """Whether a plain array holds it without changing a dtype."""
    if kind_of(x) is None:
        return True
    if not isinstance(x, pd.DataFrame | pd.Series | pd.Index):
        return False
    dtypes = set(_dtypes(x))
    return len(dtypes) <= 1 and all(isinstance(dtype, np.dtype) for dtype in dtypes)


def _on_frames(operation: Operation, operands: list[Any]) -> Results:
    first = next(x for x in operands if isinstance(x, pd.DataFrame))
    _check_shapes(operation, operands, first.shape)
    if all(map(_is_one_block, operands)):
        results = operation.results(_all_values(operation, operands))
        return tuple(_like(first, result) for result in results)
    if operation.is_roll:
        return (_like(first, _rolled_columns(operation, first)),)

    def column_of(x: Any, name: str, k: int) -> Any:
        if isinstance(x, pd.DataFrame):
            return x.iloc[:, k]
        x = _values(name, x)
        if is_scalar(x) or not x.ndim:
            return x
        return np.atleast_2d(x)[:, k if x.shape[-1] > 1 else 0]

    by_column = [
        _columns(operation, [column_of(x, operation.name_of(i), k) for i, x in enumerate(operands)])
        for k in range(first.shape[1])
    ]
    return tuple(_like(first, [each[i] for each in by_column]) for i in range(operation.nout))


def _rolled_columns(operation: Operation, frame: Any) -> list[Any]:
    """Of a frame with mixed or extension dtypes. Values cross columns only if those are alike."""
    rows, count = frame.shape
    shifts = operation.net_shifts(2)
    columns = [frame.iloc[:, k] for k in range(count)]
    if isinstance(shifts, list) and shifts[1] % count == 0:
        down = Operation(operation.function, {"shift": shifts[0], "axis": 0}, 1)
        return [_columns(down, [column])[0] for column in columns]
    if len(set(frame.dtypes)) > 1:
        dtypes = ", ".join(dict.fromkeys(map(str, frame.dtypes)))
        raise TypeError(f"x has dtypes {dtypes}, expected one dtype for a roll across columns")
    positions = operation(np.arange(rows * count).reshape(count, rows).T)
    values = pd.concat(columns).array
    return [values.take(positions[:, k]) for k in range(count)]


def _checked(out: Any, result: Any) -> list[Any]:
    """The result's columns, if `out` has their labels and dtypes."""
    if out.shape != np.shape(result):
        raise ValueError(f"out has shape {out.shape}, expected {np.shape(result)}")
    for own, wanted in zip(out.axes, getattr(result, "axes", []), strict=False):
        if not own.equals(wanted):
            raise ValueError(f"out has the labels {own}, expected {wanted}")
    targets, columns = ([column for _, column in pd.DataFrame(x).items()] for x in (out, result))
    for target, column in zip(targets, columns, strict=True):
        holds_na = isinstance(target.array, NULLABLE) and isinstance(column.dtype, np.dtype)
        check_out(_values("out", target) if holds_na else target, column)
    return [column.values for column in columns]


def _store(out: Any, columns: list[Any]) -> None:
    """Through pandas, whose copy-on-write must see it."""
    for k, column in enumerate(columns):
        out.iloc[(slice(None), k) if out.ndim == 2 else slice(None)] = column
