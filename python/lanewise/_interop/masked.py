"""Masked arrays: the kernels run on the data, and the masks are joined or rolled beside them."""

from typing import Any

import numpy as np
from numpy.ma import MaskedArray, masked, nomask

from lanewise._interop import missing
from lanewise._interop.bound import BoundCall, Results
from lanewise._interop.errors import wrong_type
from lanewise._interop.missing import Part


def apply(call: BoundCall, operands: list[Any], outs: Results) -> Results:
    if (
        call.operation.name == "where" or call.skips_missing
    ):  # these choose, and keep the others' dtype
        parts = [missing.UNTYPED_MISSING if x is masked else split(x) for x in operands]
    else:
        parts = [split(x) for x in operands]
    inputs = [x for x in operands[: call.nin - call.has_where] if isinstance(x, MaskedArray)]
    if outs[0] is None and outs[-1] is None:
        return tuple([_new(inputs, *part) for part in missing.compute(call, parts)])
    _check_outs(call, operands, outs, bool(inputs))
    return _finish(inputs, missing.compute(call, parts, [*map(split, outs)]), outs)


def shift(call: BoundCall, operands: list[Any], outs: Results) -> Results:
    inputs = [x for x in operands if isinstance(x, MaskedArray)]
    _check_outs(call, operands, outs, bool(inputs))
    data, mask = split(operands[0])
    rolled_mask = None if mask is None else call(mask)
    return _finish(inputs, [(call(data, out=split(outs[0])[0]), rolled_mask)], outs)


def split(given: Any) -> Part:
    if not isinstance(given, MaskedArray):
        return given, None
    private: Any = given  # the public properties cost more than a small call
    mask = private._mask
    return np.ndarray.view(given, private._baseclass), None if mask is nomask else mask


def join(data: Any, mask: Any) -> Any:
    """A masked array, if there is a mask."""
    return data if mask is None else MaskedArray(data, mask)


def like(inputs: list[Any], data: Any, mask: Any) -> Any:
    """As in numpy.ma, the first input gives the class, the mask's hardness and the fill value."""
    if not isinstance(data, np.ndarray | np.generic):
        raise wrong_type("an input beside a masked array", data, "one that can take a mask")
    result: Any = np.asanyarray(data).view(MaskedArray)
    if mask is not None:
        result._mask = np.asarray(mask)
    first = (
        inputs[0]
        if inputs[0] is not masked
        else next((x for x in inputs if x is not masked), result)
    )
    if type(first) is not MaskedArray:
        result = first.__array_wrap__(result)
    # The public property would fix the default, and write through to the arrays that share it.
    fill = first._fill_value
    keeps_fill = fill is not None and np.can_cast(first.dtype, data.dtype, "equiv")
    result._fill_value = np.array(fill) if keeps_fill else None
    result._hardmask = first._hardmask
    return result


def _new(inputs: list[Any], data: Any, mask: Any) -> Any:
    result = like(inputs, data, mask)
    return result if result.ndim else result[()]


def _finish(inputs: list[Any], parts: list[Part], outs: Results) -> Results:
    finished = []
    for (data, mask), out in zip(parts, outs, strict=True):
        if isinstance(out, MaskedArray):
            _store_mask(out, nomask if mask is None else mask)
        finished.append(_new(inputs, data, mask) if out is None and inputs else data)
    return tuple(finished)


def _check_outs(call: BoundCall, operands: list[Any], outs: Results, needs_mask: bool) -> None:
    for out in outs:
        if not isinstance(out, MaskedArray):
            if needs_mask and out is not None:
                raise wrong_type("out", out, "a masked array, since an input is masked")
            continue
        data, mask = split(out)
        if mask is not None and not mask.flags.writeable:
            raise ValueError("out has a read-only mask, expected a writable one")
        if mask is None or not _is_view(out):
            continue
        for index, (other_data, other_mask) in enumerate(map(split, operands)):
            shares_mask = other_mask is not None and np.may_share_memory(mask, other_mask)
            if shares_mask and not np.may_share_memory(_owner(data), other_data):
                raise ValueError(
                    f"out is a view of an array that shares its mask with {call.name_of(index)}, "
                    "expected a mask of its own: copy() that array first"
                )


def _owner(array: Any) -> Any:
    while isinstance(array.base, np.ndarray):
        array = array.base
    return array


def _is_view(out: Any) -> bool:
    """Whether it looks into another masked array, whose mask must then change with its data."""
    if out._mask.base is None or out.base is None:
        return False
    # Reshaping views the parent itself. Indexing views a view of its data, and says so in a flag.
    if isinstance(out.base, MaskedArray):
        return True
    return bool(out._sharedmask) and isinstance(getattr(out.base, "base", None), np.ndarray)


def _store_mask(out: Any, mask: Any) -> None:
    """numpy.ma lets `-x` and `x` hold one mask, so an array that is no view gets a new one."""
    if out._mask is not nomask and not _is_view(out):
        if np.array_equal(out._mask, mask) or (mask is nomask and not np.count_nonzero(out._mask)):
            return
        out._mask, out._sharedmask = out._mask.copy("K"), False
    if mask is nomask or out._mask is nomask or out.hardmask:
        out.mask = mask  # a hard mask only grows
    else:
        out._mask[...] = mask
