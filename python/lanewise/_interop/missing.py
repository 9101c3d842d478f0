"""Computing on data with holes, for every library that marks them: with a mask, NA or null."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lanewise._interop.bound import BoundCall
from lanewise._interop.libraries import is_scalar

# The data, and a bool array that is True where a value is missing, or None if none is.
Part = tuple[Any, Any]

# A missing value of no type: False promotes with everything and changes nothing.
UNTYPED_MISSING: Part = (False, np.True_)


def compute(call: BoundCall, parts: Sequence[Part], outs: Sequence[Part] = ()) -> list[Part]:
    """Each result, with a new mask of its shape or None. Of `outs`, only the data is written."""
    data = [part[0] for part in parts]
    masks = [part[1] for part in parts]
    if call.has_where and (unknown := masks.pop()) is not None:
        data[-1] = np.where(unknown, False, data[-1])

    if call.skips_missing:
        call = call.with_options(skip=None)
        data, mask = _without_holes(call, data, masks)
    elif call.operation.name == "where":
        mask = _chosen_mask(data[0], *masks[:3])
    else:
        mask = _union(masks)
        last = len(masks) - 1
        # A divisor or an exponent in a hole must not warn or raise.
        if call.operation.can_fault and mask is not None and _is_integer(data[last], masks[last]):
            data[last] = np.where(mask, np.ones((), np.result_type(data[last])), data[last])

    result_masks = [mask] * call.nout
    if call.has_where:
        for k, (_, old) in enumerate(outs):
            if mask is not None or old is not None:
                result_masks[k] = np.where(data[-1], _or_false(mask), _or_false(old))

    results = call.results(data, tuple([out[0] for out in outs]) if outs else None)
    finished = []
    for k, result in enumerate(results):
        own = result_masks[k]
        if own is not None and (k or own.shape != getattr(result, "shape", own.shape)):
            own = np.array(np.broadcast_to(own, np.shape(result)))
        finished.append((result, own))
    return finished


def compute_new(call: BoundCall, parts: Sequence[Part]) -> list[Part]:
    """For results that are stored later. With `where`, the outs' old values follow the inputs."""
    if not call.has_where:
        return compute(call, parts)
    outs = [(np.array(data), mask) for data, mask in parts[call.nin :]]
    return compute(call, parts[: call.nin], outs)


def select(part: Part, index: Any) -> Part:
    data, mask = part
    return data[index], None if mask is None else mask[index]


def columns_of(part: Part, columns: Any) -> Part:
    """What an operand that is broadcast over a table holds for one column, or for several."""
    data = part[0]
    if is_scalar(data) or not data.ndim:
        return part
    if data.shape[-1] == 1:
        columns = 0 if isinstance(columns, int) else slice(None)
    return select(part, (..., columns))


def _or_false(mask: Any) -> Any:
    return False if mask is None else mask


def _is_integer(data: Any, mask: Any) -> bool:
    """A Python number that is present must stay as it is, or it would gain a dtype."""
    if mask is None and not isinstance(data, np.ndarray | np.generic):
        return False
    return np.result_type(data).kind in "biu"


def _union(masks: list[Any]) -> Any:
    present = [mask for mask in masks if mask is not None]
    if not present:
        return None
    # Also of a single mask, this makes a new array in which True is stored as 1.
    union = present[0] | present[-1]
    for mask in present[1:-1]:
        union = union | mask
    return union


def _chosen_mask(condition: Any, unknown: Any, if_true: Any, if_false: Any) -> Any:
    """As in np.ma.where, a hole in the operand that is not chosen does not count."""
    if if_true is None and if_false is None:
        return _union([unknown])
    return _union([unknown, np.where(condition, _or_false(if_true), _or_false(if_false))])


def _without_holes(call: BoundCall, data: list[Any], masks: list[Any]) -> tuple[list[Any], Any]:
    """Fill a fold's holes with the value that never wins. Also where all inputs have one."""
    empty = [x if is_scalar(x) else np.empty(0, x.dtype) for x in data]
    # As with any skip, a number may be all that is left, so the dtype must hold it.
    dtype = call.with_options(skip=0)(*empty).dtype
    lowest, highest = (-np.inf, np.inf)
    if dtype.kind in "biu":
        lowest, highest = (
            (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
        )
    loser = np.array(highest if call.operation.name == "min_n" else lowest, dtype)

    filled, everywhere = [], np.True_
    for x, mask in zip(data, masks, strict=True):
        if mask is not None:
            x = np.asanyarray(x).astype(dtype)
            np.copyto(x, loser, where=mask)
        filled.append(x)
        everywhere = everywhere & _or_false(mask)
    return filled, None if all(mask is None for mask in masks) else everywhere
