"""Frames, by the blocks in which pandas keeps them: one call serves all columns of a block.

pandas has no public way to read blocks, so this module uses its block manager.
"""

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd
from pandas._libs.internals import BlockPlacement
from pandas.core.internals.blocks import new_block_2d
from pandas.core.internals.managers import BlockManager

from lanewise._interop import missing
from lanewise._interop.bound import BoundCall
from lanewise._interop.libraries import is_scalar
from lanewise._interop.pandas import columns
from lanewise._interop.shifts import column_sources


def compute(call: BoundCall, first: Any, operands: list[Any]) -> list[Any]:
    """The operands are aligned with `first`, or broadcast to its shape."""
    frames = [x for x in operands if isinstance(x, pd.DataFrame)]
    others = [x if isinstance(x, pd.DataFrame) else columns.values_of(x) for x in operands]
    blocks: list[list[Any]] = [[] for _ in range(call.nout)]
    for places in _groups(frames):
        values = [_values_at(x, places) for x in others]
        for own, result in zip(blocks, _on_group(call, values, len(places)), strict=True):
            if isinstance(result, list):
                own += [_block(column, [k]) for column, k in zip(result, places, strict=True)]
            else:
                own.append(_block(result, places))
    return [_assembled(first, own) for own in blocks]


def series_like(model: Any, values: Any) -> Any:
    """The public constructor would take longer than the rest of a small call."""
    manager = model._mgr.from_array(values, model.index.view())
    return model._constructor_from_mgr(manager, manager.axes)


def from_blocks(axes: list[Any], values: list[Any], places: list[Any]) -> Any:
    """Each of the values has a row for each of the columns at its places."""
    blocks = [_block(x.T, own) for x, own in zip(values, places, strict=True)]
    manager = BlockManager.from_blocks(blocks, axes[::-1])
    return pd.DataFrame._from_mgr(manager, manager.axes)


def rolled(call: BoundCall, frame: Any) -> Any:
    dtypes = list(frame.dtypes)
    if len(set(dtypes)) == 1 and isinstance(dtypes[0], np.dtype):
        return frame._constructor(call(frame.to_numpy()), *frame.axes, copy=False)
    sources, across = column_sources(call, len(frame), dtypes)
    values = column_values(frame)
    if across:
        values = [type(values[0])._concat_same_type(values)] * len(values)
    taken = [x.take(positions) for x, positions in zip(values, sources, strict=True)]
    return _with_columns(frame, taken)


def column_values(frame: Any) -> list[Any]:
    return [columns.values_of(column) for _, column in frame.items()]


def from_numpy(result: Any) -> Any:
    if not isinstance(result, np.ma.MaskedArray):
        return pd.DataFrame(result, copy=False)
    return pd.DataFrame({k: columns.from_numpy(column) for k, column in enumerate(result.T)})


def _with_columns(model: Any, values: list[Any]) -> Any:
    series = {k: pd.Series(x, model.index, x.dtype, copy=False) for k, x in enumerate(values)}
    return model._constructor(series, model.index, copy=False).set_axis(model.columns, axis=1)


def _groups(frames: list[Any]) -> list[Any]:
    """The positions of the columns that lie together in one block of every frame."""
    managers = [frame._mgr for frame in frames]
    if all(x is managers[0] or np.array_equal(x.blknos, managers[0].blknos) for x in managers):
        return [block.mgr_locs.as_array for block in managers[0].blocks if len(block.mgr_locs)]
    groups = defaultdict(list)
    for place, numbers in enumerate(zip(*(x.blknos.tolist() for x in managers), strict=True)):
        groups[numbers].append(place)
    return [np.array(places, np.intp) for places in groups.values()]


def _values_at(x: Any, places: Any) -> Any:
    """An operand's values for these columns: 1-d for a single one, else with a column for each."""
    if isinstance(x, pd.DataFrame):
        manager = x._mgr
        values = manager.blocks[manager.blknos[places[0]]].values
        if values.ndim == 1:
            return values
        if len(places) == 1:
            return values[manager.blklocs[places[0]]]
        if not isinstance(values, np.ndarray):  # dates, which no function but roll takes
            return values[0]
        return values[_as_index(manager.blklocs[places])].T
    if is_scalar(x) or x is pd.NA or not x.ndim:
        return x
    is_repeated = x.shape[-1] == 1
    if x.ndim == 1:
        return x if is_repeated else x[_as_index(places)]
    if len(places) == 1:
        return x[:, 0 if is_repeated else places[0]]
    return x if is_repeated else x[:, _as_index(places)]


def _as_index(positions: Any) -> Any:
    """A slice where one will do, since that copies nothing."""
    is_run = len(positions) == 1 or not np.count_nonzero(positions[1:] - positions[:-1] - 1)
    return slice(positions[0], positions[-1] + 1) if is_run else positions


def _on_group(call: BoundCall, values: list[Any], count: int) -> list[Any]:
    """Each result as one array, or as a list of columns if a block cannot hold it."""
    if count == 1:
        return columns.compute(call, values)
    storage, parts = columns.split_all(call, values)
    results = missing.compute_new(call, parts)
    if storage < columns.NULLABLE:
        return [columns.join(storage, *part) for part in results]
    return [
        [columns.join(storage, *missing.columns_of(part, k)) for k in range(count)]
        for part in results
    ]


def _block(values: Any, places: Any) -> Any:
    if isinstance(values, np.ndarray):
        values = values.T if values.ndim == 2 else values[None]
    if len(places) == 1:
        return new_block_2d(values, BlockPlacement(int(places[0])))
    return new_block_2d(values, BlockPlacement(np.array(places, np.intp)))


def _assembled(model: Any, blocks: list[Any]) -> Any:
    axes = [labels.view() for labels in model._mgr.axes]
    return model._constructor_from_mgr(type(model._mgr).from_blocks(blocks, axes), axes)
