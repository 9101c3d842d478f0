"""Masked arrays: the kernels run on the data, and the masks are joined or rolled beside them."""

from copy import copy
from typing import Any

import numpy as np
from numpy.ma import MaskedArray, getmask, nomask

from lanewise._interop.operation import Operation, Results, wrong_type


def apply(operation: Operation, operands: list[Any], outs: Results) -> Results:
    inputs = [x for x in operands if isinstance(x, MaskedArray)]
    for out in outs:
        if isinstance(out, MaskedArray):
            if getmask(out) is not nomask and not out.mask.flags.writeable:
                raise ValueError("out has a read-only mask, expected a writable one")
        elif inputs and out is not None:
            raise wrong_type("out", out, "a masked array, since an input is masked")

    results = operation.results([_data(x) for x in operands], tuple(_data(out) for out in outs))
    mask = _result_mask(operation, inputs, results[0])
    finished: list[Any] = []
    for result, out in zip(results, outs, strict=True):
        if isinstance(out, MaskedArray):
            out.mask = mask  # a hard mask only grows
        elif inputs:
            result = _like(inputs, result, mask.copy() if finished else mask)
        finished.append(result)
    return tuple(finished)


def _data(given: Any) -> Any:
    return given.data if isinstance(given, MaskedArray) else given


def _result_mask(operation: Operation, inputs: list[Any], result: Any) -> Any:
    masks = [x.mask for x in inputs if getmask(x) is not nomask]
    if not masks:
        return nomask
    if operation.is_roll:
        return operation(masks[0])
    union = np.zeros_like(result, bool, subok=False)
    for mask in masks:
        union |= mask
    return union


def _like(inputs: list[Any], data: Any, mask: Any) -> Any:
    """As in numpy.ma, the first input gives the class, the mask's hardness and the fill value."""
    if not isinstance(data, np.ndarray):
        raise wrong_type("an input beside a masked array", data, "one that can take a mask")
    result: Any = MaskedArray(data, mask)
    first = next((x for x in inputs if x is not np.ma.masked), result)
    if type(first) is not MaskedArray:
        result = first.__array_wrap__(result)
    # The public property would fix the default, and write through to the arrays that share it.
    result._fill_value = copy(first._fill_value) if first.dtype == data.dtype else None
    return result.harden_mask() if first.hardmask else result
