"""Dask arrays. Along axes that cross chunks, a reduction is a tree of summaries of fixed size."""

import math
from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import Any

import dask.array as da
import numpy as np
from dask.core import flatten

from lanewise import _core
from lanewise._interop import masked
from lanewise._interop.along import holes, summaries
from lanewise._interop.along.calls import EXTREMES, POSITIONS, AxisCall
from lanewise._interop.bound import Results
from lanewise._interop.errors import check_fits, wrong_type
from lanewise._interop.libraries import library_of
from lanewise._interop.missing import Part

# So many summaries are merged at a time.
BRANCHES = 8
# A summary takes several float64 for each result. So large, thin chunks are joined first.
LEAST_DEPTH = 16
LARGE_CHUNK = 1 << 12


def along(call: AxisCall, x: Any) -> Results:
    if library_of(x._meta) not in (None, "masked") or not isinstance(
        x._meta, np.ndarray | np.generic
    ):
        raise wrong_type("a chunk of x", x._meta, "a plain or a masked array")
    lazy = {name: given for name, given in call.options.items() if isinstance(given, da.Array)}
    call = replace(call, axis=deepcopy(call.axis), options=deepcopy(call.options) | lazy)
    axes, dtype = call.axes(x.ndim), call.dtype(x.ndim, x.dtype)
    if call.statistic in (*EXTREMES, *POSITIONS) and any(x.shape[axis] == 0 for axis in axes):
        call.plain(np.empty([0 if axis in axes else 1 for axis in range(x.ndim)]))  # raises
    ndim = x.ndim if call.keeps_shape or call.keepdims else x.ndim - len(axes)
    meta = np.empty((0,) * ndim, dtype)
    if library_of(x._meta) and call.statistic not in (*POSITIONS, "count_nonzero"):
        meta = np.ma.array(meta)
    if call.keeps_shape:
        return (_by_rows(call, x, axes, meta),)
    if call.statistic not in ("min", "max"):
        x = _thickened(x, axes)
    if all(x.numblocks[axis] == 1 for axis in axes):
        return _by_chunks(call, x, axes, meta)
    has_no_empty_chunk = all(length > 0 for axis in axes for length in x.chunks[axis])
    if call.statistic in ("min", "max") and has_no_empty_chunk:
        return (_of_own_results(call, x, axes, meta),)
    return _as_tree(call, x, axes, meta)


def split(name: str, x: Any) -> Part:
    return masked.split(x.compute())


def _serially(task: Callable[..., Any], *args: Any, **keywords: Any) -> Any:
    """Dask already runs a task on every core, so a task takes no more threads."""
    was_serial = _core.set_serial(True)
    try:
        return task(*args, **keywords)
    finally:
        _core.set_serial(was_serial)


def _by_rows(call: AxisCall, x: Any, axes: tuple[int, ...], meta: Any) -> Any:
    """Each element depends on its whole row, so rows are gathered into one chunk."""
    factors = {}
    for name in sorted(call.options.keys() & {"weight", "bias"}):
        check_fits(name, np.shape(call.options[name]), x.shape[-1:])
        if isinstance(call.options[name], da.Array):
            factors[name] = call.options[name].rechunk(-1)
    call = replace(call, options=call.options | dict.fromkeys(factors))
    is_split = any(x.numblocks[axis] > 1 for axis in axes)
    whole = x.rechunk([-1 if k in axes else "auto" for k in range(x.ndim)]) if is_split else x
    task, index = partial(_serially, _on_rows, call, tuple(factors)), tuple(range(x.ndim))
    indexed = [item for y in (whole, *factors.values()) for item in (y, index[x.ndim - y.ndim :])]
    result = da.blockwise(task, index, *indexed, meta=meta, token=f"lanewise.{call.name}")
    return result.rechunk(x.chunks, method="tasks") if is_split else result


def _on_rows(call: AxisCall, names: tuple[str, ...], chunk: Any, *factors: Any) -> Any:
    options = call.options | dict(zip(names, factors, strict=True))
    return holes.along(replace(call, options=options), chunk)[0]


def _thickened(x: Any, axes: tuple[int, ...]) -> Any:
    if not axes or math.isnan(x.size) or math.prod(x.chunksize) < LARGE_CHUNK:
        return x
    count = LEAST_DEPTH // math.prod(x.chunksize[axis] for axis in axes)
    if count < 2:
        return x
    axis = max(axes, key=lambda axis: x.numblocks[axis])
    own = x.chunks[axis]
    joined = tuple(sum(own[start : start + count]) for start in range(0, len(own), count))
    return x.rechunk({axis: joined}, method="tasks")


def _by_chunks(call: AxisCall, x: Any, axes: tuple[int, ...], meta: Any) -> Results:
    index = tuple(range(x.ndim))
    left = index if call.keepdims else tuple(axis for axis in index if axis not in axes)
    task, name = partial(_serially, _on_chunk, call), f"lanewise.{call.name}"
    lengths = dict.fromkeys(axes, 1) if call.keepdims else None
    results = da.blockwise(
        task, left, x, index, concatenate=True, adjust_chunks=lengths, meta=meta, token=name
    )
    if call.function.nout == 1:
        return (results,)
    return tuple(da.blockwise(partial(_item, k), left, results, left, meta=meta) for k in (0, 1))


def _on_chunk(call: AxisCall, chunk: Any) -> Any:
    results = holes.along(call, chunk)
    return results[0] if call.function.nout == 1 else results


def _item(index: int, results: Results) -> Any:
    return results[index]


def _of_own_results(call: AxisCall, x: Any, axes: tuple[int, ...], meta: Any) -> Any:
    """The extreme of extremes, which needs no counts."""
    task = partial(_extreme, replace(call.calling(call.statistic), nan_is_missing=call.skips_nan))
    return da.reduction(
        x,
        task,
        task,
        axes,
        keepdims=bool(call.keepdims),
        dtype=meta.dtype,
        split_every=BRANCHES,
        name=f"lanewise.{call.name}",
        meta=meta,
    )


def _extreme(
    call: AxisCall, chunk: Any, axis: Any, keepdims: bool, computing_meta: bool = False
) -> Any:
    if computing_meta:
        return chunk
    return _serially(_on_chunk, replace(call, axis=axis, keepdims=keepdims), chunk)


def _as_tree(call: AxisCall, x: Any, axes: tuple[int, ...], meta: Any) -> Results:
    if call.statistic in POSITIONS and any(math.isnan(x.shape[axis]) for axis in axes):
        raise ValueError("x has chunks of unknown size, expected known ones: compute_chunk_sizes()")
    name = f"lanewise.{call.name}"
    # Only positions need to know where a chunk lies, which costs a graph entry for each.
    first: Any = _Locator(call, x.chunks) if call.statistic in POSITIONS else partial(_first, call)
    leaves = da.map_blocks(first, x, meta=np.empty((0,) * x.ndim), token=name)
    return tuple(
        da.reduction(
            leaves,
            _as_it_is,
            partial(_last, call, k, meta),
            axes,
            keepdims=bool(call.keepdims),
            dtype=meta.dtype,
            split_every=BRANCHES,
            combine=partial(_merged, call),
            name=name,
            concatenate=False,
            meta=meta,
        )
        for k in range(call.function.nout)
    )


def _first(call: AxisCall, chunk: Any) -> Any:
    return _serially(summaries.of, call, chunk, None)


class _Locator:
    def __init__(self, call: AxisCall, chunks: tuple[tuple[Any, ...], ...]) -> None:
        self.call, self.edges = call, [np.cumsum([0, *lengths]) for lengths in chunks]

    def __call__(self, chunk: Any, block_id: tuple[int, ...] = ()) -> Any:
        place = [(own[k], own[-1]) for own, k in zip(self.edges, block_id, strict=True)]
        return _serially(summaries.of, self.call, chunk, place)


def _as_it_is(summary: Any, axis: Any, keepdims: bool) -> Any:
    return summary


def _merged(call: AxisCall, given: Any, axis: Any, keepdims: bool) -> Any:
    """Dask also tries its tasks on empty arrays, to learn the type of their results."""
    if isinstance(given, np.ndarray):
        return given
    return _serially(summaries.merged, call, list(flatten([given])))


def _last(call: AxisCall, index: int, meta: Any, given: Any, axis: Any, keepdims: bool) -> Any:
    if isinstance(given, np.ndarray):
        return meta
    return _serially(summaries.results, call, _merged(call, given, axis, keepdims))[index]
