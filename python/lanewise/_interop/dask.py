"""Dask arrays: the call becomes one task for each chunk, and nothing is computed."""

import math
from copy import copy
from functools import partial
from typing import Any

import dask.array as da
import numpy as np
from dask.array.utils import meta_from_array

from lanewise import _core
from lanewise._interop.bound import BoundCall, Results
from lanewise._interop.deferred import Deferred, Slot, defer
from lanewise._interop.errors import check_fits, check_out_shape, wrong_out_dtype, wrong_type
from lanewise._interop.libraries import is_scalar, library_of
from lanewise._interop.shifts import is_by_line, line_axis, net_shifts


def apply(call: BoundCall, operands: list[Any], outs: Results) -> Results:
    _check_out_types(outs)
    if outs[0] is not None:
        call = call.with_out_dtype(outs[0].dtype)
    operands = [_lazy(call.name_of(index), x) for index, x in enumerate(operands)]
    shape = _common_shape(call, operands)
    if call.has_where:
        for out in outs:
            check_out_shape(_known(out.shape), shape)
        operands += outs
    deferred, inputs = defer(call, operands, lambda x: isinstance(x, da.Array))
    task = partial(_on_chunks, deferred)

    # A call on empty chunks raises for bad dtypes and options now, and gives the results' types.
    metas = [x if x.ndim else np.array(x) for x in call.unpacked(task(*map(_meta, inputs)))]
    axes = tuple(range(len(shape)))
    indexed = [item for x in inputs for item in (x, axes[len(axes) - x.ndim :])]
    chunks = da.blockwise(task, axes, *indexed, meta=metas[0], token=call.__name__)
    if call.nout == 1:
        return _stored((chunks,), outs)
    items = [
        da.blockwise(partial(_item, k), axes, chunks, axes, meta=m) for k, m in enumerate(metas)
    ]
    return _stored(tuple(items), outs)


def shift(call: BoundCall, operands: list[Any], outs: Results) -> Results:
    _check_out_types(outs)
    x = da.asanyarray(_lazy("x", operands[0]))
    return _stored(((_roll_lines if is_by_line(call) else _roll)(call, x),), outs)


def _check_out_types(outs: Results) -> None:
    for out in outs:
        if out is not None and not isinstance(out, da.Array):
            raise wrong_type("out", out, "a Dask array: dask.array.store writes into others")


def _stored(results: Results, outs: Results) -> Results:
    stores = [(out, result) for out, result in zip(outs, results, strict=True) if out is not None]
    for out, result in stores:
        check_out_shape(_known(out.shape), _known(result.shape))
        if out.dtype.name != result.dtype.name:
            raise wrong_out_dtype(out.dtype, result.dtype)
    for out, result in stores:
        if not math.isnan(result.size):
            result = result.rechunk(out.chunks, method="tasks")
        if hasattr(out, "expr"):  # with query planning, arrays have no assignment
            out.__init__(result.expr)
        else:
            da.core.handle_out(out, result)
    return results


def _lazy(name: str, x: Any) -> Any:
    if is_scalar(x) or isinstance(x, da.Array) or x is np.ma.masked:
        return x
    if library_of(x) not in (None, "masked"):
        raise wrong_type(name, x, "a plain or a masked array beside a Dask array")
    return da.from_array(x.copy(), chunks=-1)  # older versions of Dask would read it later


def _meta(x: Any) -> Any:
    """A 0-d chunk cannot be empty. It holds 1, which no function refuses."""
    return meta_from_array(x) if x.ndim else np.ones((), x.dtype)


def _item(index: int, results: Results) -> Any:
    return results[index]


def _on_chunks(deferred: Deferred, *chunks: Any) -> Any:
    """With `where`, the last operands are the chunks of the outs, which other tasks may read."""
    call, operands = deferred.fill(chunks)
    inputs = operands[: call.nin]
    is_masked = any(isinstance(x, np.ma.MaskedArray) for x in operands[: call.nin - 1])
    outs = [
        np.ma.array(old, copy=True) if is_masked else np.array(old, subok=True)
        for old in operands[call.nin :]
    ]
    # Dask already runs a task on every core, so a task takes no more threads.
    was_serial = _core.set_serial(True)
    try:
        return call(*inputs, out=tuple(outs) or None)
    finally:
        _core.set_serial(was_serial)


def _known(shape: tuple[Any, ...]) -> tuple[int, ...]:
    return tuple(1 if math.isnan(length) else length for length in shape)


def _common_shape(call: BoundCall, operands: list[Any]) -> tuple[int, ...]:
    common: tuple[int, ...] = ()
    for index, x in enumerate(operands):
        try:
            common = np.broadcast_shapes(common, _known(getattr(x, "shape", ())))
        except ValueError:
            raise ValueError(
                f"{call.name_of(index)} has shape {x.shape}, expected one that broadcasts "
                f"with {common}"
            ) from None
    return common


def _check_sizes_are_known(x: Any) -> None:
    if math.isnan(x.size):
        raise ValueError("x has chunks of unknown size, expected known ones: compute_chunk_sizes()")


def _roll_lines(call: BoundCall, x: Any) -> Any:
    """Any element of a line may go anywhere in it, so each line is gathered into one chunk."""
    _check_sizes_are_known(x)
    axis, shifts = line_axis(call, x.ndim), call.options["shifts"]
    shifts = _lazy("shifts", np.asarray(shifts) if is_scalar(shifts) else shifts)
    others = tuple(other for other in range(x.ndim) if other != axis)
    check_fits("shifts", shifts.shape, tuple(x.shape[other] for other in others))
    task = partial(_on_chunks, Deferred(call.with_options(shifts=Slot(1), axis=axis), [Slot(0)]))
    meta, axes = task(_meta(x), _meta(shifts)), tuple(range(x.ndim))
    indexed = x.rechunk({axis: -1}), axes, shifts, others[len(others) - shifts.ndim :]
    rolled = da.blockwise(task, axes, *indexed, meta=meta, token=call.__name__)
    return rolled.rechunk(x.chunks, method="tasks")


def _roll(call: BoundCall, x: Any) -> Any:
    """Axes within one chunk are rolled by the kernel; across chunks, slices change places."""
    call(_meta(x))  # raises for a bad dtype
    shifts = net_shifts(call, x.ndim)
    if isinstance(shifts, int) and math.prod(x.numblocks) == 1:
        return _roll_chunks(call.with_options(shift=shifts, axis=None), x)
    if math.prod(x.numblocks) > 1:
        _check_sizes_are_known(x)
    if x.size == 0:
        return copy(x)
    if isinstance(shifts, int):
        rolled = _roll_across(x, shifts, list(range(x.ndim)))
    else:
        within = {axis: shift for axis, shift in enumerate(shifts) if x.numblocks[axis] == 1}
        rolled = x
        if any(within.values()):
            options = {"shift": tuple(within.values()), "axis": tuple(within)}
            rolled = _roll_chunks(call.with_options(**options), x)
        for axis, shift in enumerate(shifts):
            if axis not in within:
                rolled = _roll_across(rolled, shift, [axis])
    return copy(rolled if math.isnan(x.size) else rolled.rechunk(x.chunks, method="tasks"))


def _roll_chunks(call: BoundCall, x: Any) -> Any:
    task, axes = partial(_on_chunks, Deferred(call, [Slot(0)])), tuple(range(x.ndim))
    return da.blockwise(task, axes, x, axes, meta=meta_from_array(x), token=call.__name__)


def _roll_across(x: Any, shift: int, axes: list[int]) -> Any:
    """Roll the axes as if they were flattened: what wraps around the last moves on along the rest.

    Unlike a reshape, this never gathers a whole row of chunks.
    """
    if not axes or shift % math.prod(x.shape[axis] for axis in axes) == 0:
        return x
    *outer, axis = axes
    carry, shift = divmod(shift, x.shape[axis])
    if shift == 0:
        return _roll_across(x, carry, outer)
    before = (slice(None),) * axis
    wrapped = _roll_across(x[(*before, slice(-shift, None))], carry + 1, outer)
    return da.concatenate([wrapped, _roll_across(x[(*before, slice(-shift))], carry, outer)], axis)
