"""Dask arrays: the call becomes one task for each chunk, and nothing is computed."""

import math
from functools import partial
from operator import getitem
from typing import Any

import dask.array as da
import numpy as np
from dask.array.utils import meta_from_array

from lanewise import _core
from lanewise._interop.kinds import is_scalar, kind_of
from lanewise._interop.operation import Operation, Results, check_out, wrong_type


def apply(operation: Operation, operands: list[Any], outs: Results) -> Results:
    for out in outs:
        if out is not None and not isinstance(out, da.Array):
            raise wrong_type("out", out, "a Dask array: dask.array.store writes into others")
    if outs[0] is not None:
        operation = operation.with_out_dtype(outs[0].dtype)
    operands = [_lazy(operation.name_of(index), x) for index, x in enumerate(operands)]
    # A call on empty chunks raises for bad dtypes and options now, and gives the results' types.
    metas = operation.results([x if is_scalar(x) else meta_from_array(x) for x in operands])
    if operation.is_roll:
        results: Results = (_roll(operation, da.asanyarray(operands[0])),)
    else:
        results = _elementwise(operation, operands, metas)

    stores = [(out, result) for out, result in zip(outs, results, strict=True) if out is not None]
    for out, result in stores:
        check_out(out, result)
    for out, result in stores:
        out[...] = result
    return results


def _lazy(name: str, x: Any) -> Any:
    if is_scalar(x) or isinstance(x, da.Array):
        return x
    if kind_of(x) not in (None, "masked"):
        raise wrong_type(name, x, "a plain or a masked array beside a Dask array")
    # Dask tries to change the attributes of what it wraps, which the constant forbids.
    return da.from_array(np.ma.MaskedArray(0.0, True) if x is np.ma.masked else x, chunks=-1)


def _on_chunks(operation: Operation, *chunks: Any) -> Any:
    """Dask already runs a task on every core, so a task takes no more threads."""
    was_serial = _core.set_serial(True)
    try:
        return operation(*chunks)
    finally:
        _core.set_serial(was_serial)


def _check_shapes(operation: Operation, operands: list[Any]) -> None:
    common: tuple[int, ...] = ()
    for index, x in enumerate(operands):
        known = tuple(1 if math.isnan(length) else length for length in np.shape(x))
        try:
            common = np.broadcast_shapes(common, known)
        except ValueError:
            raise ValueError(
                f"{operation.name_of(index)} has shape {x.shape}, expected one that broadcasts "
                f"with {common}"
            ) from None


def _elementwise(operation: Operation, operands: list[Any], metas: Results) -> Results:
    _check_shapes(operation, operands)
    axes = tuple(range(metas[0].ndim))
    indexed = []
    for x in operands:
        indexed += [x, None if is_scalar(x) else axes[len(axes) - x.ndim :]]
    task = partial(_on_chunks, operation)
    chunks = da.blockwise(task, axes, *indexed, meta=metas[0], token=operation.__name__)
    if operation.nout == 1:
        return (chunks,)
    return tuple(chunks.map_blocks(getitem, k, meta=meta) for k, meta in enumerate(metas))


def _roll(operation: Operation, x: Any) -> Any:
    """Axes within one chunk are rolled by the kernel; across chunks, slices change places."""
    if x.npartitions == 1:
        return _roll_chunks(operation, x)
    if math.isnan(x.size):
        raise ValueError("x has chunks of unknown size, expected known ones: compute_chunk_sizes()")
    if x.size == 0:
        return x.copy()
    shifts = operation.net_shifts(x.ndim)
    if isinstance(shifts, int):
        rolled = _roll_across(x, shifts, list(range(x.ndim)))
    else:
        within = {axis: shift for axis, shift in enumerate(shifts) if x.numblocks[axis] == 1}
        options = {"shift": tuple(within.values()), "axis": tuple(within)}
        rolled = x.copy()
        if any(within.values()):
            rolled = _roll_chunks(Operation(operation.function, options, 1), x)
        for axis, shift in enumerate(shifts):
            if axis not in within:
                rolled = _roll_across(rolled, shift, [axis])
    return rolled.rechunk(x.chunks, method="tasks")


def _roll_chunks(operation: Operation, x: Any) -> Any:
    task = partial(_on_chunks, operation)
    return x.map_blocks(task, meta=meta_from_array(x), token=operation.__name__)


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
