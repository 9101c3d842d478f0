"""Leaving out the holes of an array in memory; and so masked arrays.

The kernels skip one value. So each hole gets a value that no other element has.
"""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

import lanewise as lw
from lanewise._interop import masked
from lanewise._interop.along.calls import OF_NOTHING, POSITIONS, SPREADS, AxisCall
from lanewise._interop.bound import Results
from lanewise._interop.missing import Part


class Marked(NamedTuple):
    """`values` may have a wider dtype than the array."""

    values: Any
    skip: Any  # what all that is left out holds, or None


def along(call: AxisCall, x: Any) -> Results:
    parts = compute(call, *masked.split(x))
    if not isinstance(x, np.ma.MaskedArray):
        return tuple(data[()] for data, _ in parts)
    return tuple(like(call, x, *part) for part in parts)


def split(name: str, x: Any) -> Part:
    return masked.split(x)


def like(call: AxisCall, model: Any, data: Any, mask: Any) -> Any:
    """As in numpy.ma, positions and counts are plain."""
    if call.statistic in (*POSITIONS, "count_nonzero"):
        return data[()]
    result = masked.like([model], data, mask)
    return result if result.ndim else result[()]


def compute(call: AxisCall, data: Any, mask: Any) -> list[Part]:
    """Each result, as an array. It is masked where too few elements are not, and then holds what
    `OF_NOTHING` says, or else anything.
    """
    data = np.asarray(data)
    if "skip" not in call.function.parameters and not call.name.startswith("nan"):
        return [_normalised(call, data, mask)]
    if mask is None and (not call.nan_is_missing or not _is_float(data)):
        return [(np.asarray(x), None) for x in call.plain(data)]
    if mask is None and "skip" not in call.options:
        is_sum = call.statistic == "sum"  # that of nothing is 0
        results = call.calling("nansum" if is_sum else call.statistic).plain(data, skip=np.nan)
        return [(np.asarray(x), None) for x in results]

    axes, dtype = call.axes(data.ndim), call.dtype(data.ndim, data.dtype)
    found = marked(call, data, mask)
    kept = count_kept(found, axes)
    present = None if mask is None else count_false(mask, axes)
    return finished(call, axes, statistics(call, found, kept, dtype), kept, present)


def marked(call: AxisCall, data: Any, mask: Any) -> Marked:
    skip, skips_nan = call.options.get("skip"), call.skips_nan and _is_float(data)
    if skip is None and skips_nan:
        skip = np.nan
    elif skips_nan:
        mask = lw.isnan(data) if mask is None else mask | lw.isnan(data)
    if mask is None or not lw.any(mask):
        return Marked(data, skip)
    if skip is not None:
        return Marked(lw.where(mask, np.asarray(skip).astype(data.dtype), data), skip)
    return _with_unused_value(data, mask)


def _with_unused_value(data: Any, mask: Any) -> Marked:
    """NaN or the greatest value will nearly always do; if not here, then in a wider dtype."""
    kind, holes = "f" if _is_float(data) else data.dtype.kind, lw.count_nonzero(mask)
    sizes = [size for size in (1, 2, 4, 8) if size >= max(data.itemsize, 4 * (kind == "f"))]
    for dtype in [np.dtype(f"{kind.replace('b', 'u')}{size}") for size in sizes]:
        for value in (np.nan, np.finfo(dtype).max) if kind == "f" else (np.iinfo(dtype).max,):
            found = Marked(lw.where(mask, dtype.type(value), data), dtype.type(value))
            if lw.count_nonzero(_is_skipped(found)) == holes:
                return found
    value = np.setdiff1d(np.arange(1, data.size + 2, dtype=dtype), data)[0]
    return Marked(lw.where(mask, value, data), value)


def _is_skipped(found: Marked) -> Any:
    if found.skip != found.skip:
        return lw.isnan(found.values)
    return lw.equal(found.values, np.asarray(found.skip).astype(found.values.dtype))


def _is_float(data: Any) -> bool:
    return bool(data.dtype.kind == "f" or data.dtype.name == "bfloat16")


def count_false(mask: Any, axes: tuple[int, ...]) -> Any:
    """Counts, like all that goes with them here, keep the reduced axes."""
    length = np.prod([mask.shape[axis] for axis in axes], dtype=np.intp)
    return np.asarray(length - lw.count_nonzero(mask, axes, keepdims=True))


def count_kept(found: Marked, axes: tuple[int, ...]) -> Any:
    if found.skip is not None:
        return count_false(np.asarray(_is_skipped(found)), axes)
    shape = found.values.shape
    length = np.prod([shape[axis] for axis in axes], dtype=np.intp)
    return np.full([1 if axis in axes else n for axis, n in enumerate(shape)], length)


def statistics(call: AxisCall, found: Marked, kept: Any, dtype: Any) -> list[Any]:
    """Where nothing is kept, they hold anything."""
    values, skip = found
    if values.size == 0:
        return [np.zeros(kept.shape, dtype) for _ in range(call.function.nout)]
    if call.statistic in POSITIONS and not kept.all():  # which would be an error
        values = lw.where(kept == 0, values.dtype.type(skip == 0), values)
    base = call.calling(call.statistic)
    has_too_few = "ddof" in call.options and ((kept <= call.options["ddof"]) & (kept > 0)).any()
    run = base.quietly if has_too_few else base.plain
    results = run(values, skip=skip, dtype=dtype, keepdims=True)
    return [
        np.asarray(x if x.dtype == dtype else np.where(kept, x, 0).astype(dtype)) for x in results
    ]


def finished(
    call: AxisCall, axes: tuple[int, ...], results: list[Any], kept: Any, present: Any
) -> list[Part]:
    """`present` counts the elements that are not masked, or is None without a mask."""
    statistic, skip, is_empty = call.statistic, call.options.get("skip"), kept == 0
    mask = None if present is None else present == 0
    if present is not None and statistic in SPREADS:
        mask = mask | ((kept <= call.options.get("ddof", 0)) & ~is_empty)
    all_skipped = is_empty if mask is None else is_empty & ~mask
    for result in results if is_empty.any() else ():
        result[is_empty] = OF_NOTHING.get(statistic, 0)
        if statistic in ("any", "all", "count_nonzero") or not all_skipped.any():
            continue
        if statistic in POSITIONS or (
            skip is None and not _is_float(result) and statistic != "sum"
        ):
            raise ValueError(
                "x has a slice that is empty or all skipped, expected an element in each"
            )
        if skip is not None or statistic != "sum":
            result[all_skipped] = np.asarray(np.nan if skip is None else skip).astype(result.dtype)

    def shaped(x: Any) -> Any:
        return x if x is None else np.array(x if call.keepdims else np.squeeze(x, axes))

    return [(shaped(result), shaped(mask)) for result in results]


def _normalised(call: AxisCall, data: Any, mask: Any) -> Part:
    holes = mask
    if call.nan_is_missing and _is_float(data):
        holes = lw.isnan(data) if mask is None else mask | lw.isnan(data)
    if holes is None or not lw.any(holes):
        (result,) = map(np.asarray, call.plain(data))
        return result, None if mask is None else np.zeros(result.shape, bool)
    dtype, holes = call.dtype(data.ndim, data.dtype), np.asarray(holes)
    if "axis" in call.function.parameters:
        (result,) = map(np.asarray, call.plain(lw.where(holes, np.array(-np.inf, dtype), data)))
    else:
        result = _norms_of_what_is_left(call, data, holes, dtype)
    if not call.keeps_shape:
        holes = np.asarray(lw.all(holes, call.axis, keepdims=call.keepdims))
    if call.nan_is_missing:
        result[holes] = np.nan
    return result, None if mask is None else np.array(holes)


def _norms_of_what_is_left(call: AxisCall, data: Any, holes: Any, dtype: Any) -> Any:
    """Rows that have as many elements left are packed, and go through the kernel together."""
    call.plain(np.empty((0, data.shape[-1]), data.dtype))  # raises for a bad weight or bias
    bare = replace(call, options={"eps": call.options.get("eps")})
    rows, is_kept = data.reshape(-1, data.shape[-1]), ~holes.reshape(-1, data.shape[-1])
    counts = lw.count_nonzero(is_kept, axis=1)
    order, result = np.argsort(counts), np.zeros(rows.shape)
    for chosen in np.split(order, np.flatnonzero(np.diff(counts[order])) + 1):
        row, column = np.nonzero(is_kept[chosen])
        packed = rows[chosen[row], column].reshape(len(chosen), -1).astype(np.float64)
        result[chosen[row], column] = bare.plain(packed)[0].ravel()
    scaled = lw.fma(result, call.options.get("weight", 1), call.options.get("bias", -0.0))
    return lw.cast(scaled, dtype).reshape(data.shape)


def side_by_side(columns: Any) -> Part:
    """The columns of a table as one array, of the dtype that they promote to."""
    if not columns:
        return np.empty((0, 0)), None
    data = np.stack([data for data, _ in columns]).T
    if all(mask is None for _, mask in columns):
        return data, None
    return data, np.stack([np.zeros(len(data), bool) if x is None else x for _, x in columns]).T
