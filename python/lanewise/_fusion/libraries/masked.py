"""Masked arrays. Each operation is numpy.ma's own recipe for the data and the mask.

That includes the data under the mask, which `np.where` and `.data` bring to light.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from numpy.ma import MaskedArray, nomask

from lanewise._fusion.libraries.adapters import COMPARISONS, UFUNC_OF, Method
from lanewise._interop import missing
from lanewise._interop.bound import BoundCall
from lanewise._interop.libraries import is_scalar

NAME = "numpy.ma"
TYPES = (MaskedArray,)
KEEPS_OPERANDS = False

_CORE: Any = np.ma.core
_TINY = np.finfo(float).tiny
# numpy.ma's operators make arrays of Python numbers, whose dtypes then count.
_NUMBERS_HAVE_DTYPES = (MaskedArray(np.ones(1, np.float32)) * 1.0).dtype == np.float64


@dataclass(slots=True)
class State:
    data: Any
    mask: Any  # None if nothing is masked
    shrinks: bool  # whether a mask that is all False becomes `nomask`
    fill: Any = None
    is_hard: bool = False


def arrays(real: Any) -> list[Any]:
    return [np.asarray(real)] + [real._mask] * (real._mask is not nomask)


def state_of(real: Any, lazy: Callable[[Any], Any]) -> State | None:
    is_plain = real._baseclass is np.ndarray and not real._optinfo and real.dtype.kind in "biuf"
    if not is_plain or real.ndim == 0 or (data := lazy(real)) is None:
        return None
    mask = None if real._mask is nomask else lazy(real._mask)
    return State(data, mask, mask is None, real._fill_value, real._hardmask)


def type_of(state: State) -> type:
    return MaskedArray


def as_array(state: State) -> Any:
    return state.data


description = as_array


def finished(state: State, computed: Callable[[Any], Any], log: Any) -> Any:
    result = computed(state.data).view(MaskedArray)
    mask = nomask if state.mask is None else computed(state.mask)
    if not state.shrinks or mask.any():
        is_whole = mask.shape == result.shape
        result._mask = mask if is_whole else np.array(np.broadcast_to(mask, result.shape))
    result._fill_value, result._hardmask = state.fill, state.is_hard
    return result


def record(function: Any, operands: list[Any], keywords: dict[str, Any]) -> State | None:
    first = next(x for x in operands if type(x) is State)
    if keywords:
        return None
    if function == Method("astype") and len(operands) == 2 and first.fill is None:
        if np.dtype(operands[1]).kind not in "biuf":
            return None
        return _like(first, first.data.astype(operands[1]), _union([first]), first.shrinks)
    if not all(map(_is_real, operands)):
        return None
    if isinstance(function, BoundCall):
        return _ours(function, first, operands)
    if function in (operator.add, operator.sub, operator.mul):
        return _arithmetic(function, first, operands)
    if function in (operator.truediv, operator.floordiv):
        return _quotient(function, first, operands)
    if function is operator.pow:
        return _power(*operands)
    if function in COMPARISONS:
        return _comparison(function, first, operands)
    ufunc = UFUNC_OF.get(function, function)
    return _ufunc(ufunc, first, operands) if isinstance(ufunc, np.ufunc) else None


def _is_real(x: Any) -> bool:
    is_array = isinstance(x, np.ndarray | np.generic) and x.dtype.kind in "biuf"
    return is_array or type(x) in (State, bool, int, float)


def _like(first: State, data: Any, mask: Any, shrinks: bool) -> State:
    return State(data, mask, shrinks, first.fill, first.is_hard)


def _data(x: Any, as_operator: bool = False) -> Any:
    if type(x) is State:
        return x.data
    return np.asarray(x)[()] if is_scalar(x) and as_operator and _NUMBERS_HAVE_DTYPES else x


def _mask(x: Any) -> Any:
    return x.mask if type(x) is State else None


def _union(operands: list[Any], *others: Any) -> Any:
    """Always a new array, so that no two results share a mask."""
    masks = [mask for mask in [*map(_mask, operands), *others] if mask is not None]
    return reduce(np.logical_or, masks * (2 if len(masks) == 1 else 1)) if masks else None


def _all_shrink(operands: list[Any]) -> bool:
    return all(x.shrinks for x in operands if type(x) is State)


def _replaced(result: Any, where: Any, by: Any) -> Any:
    if where is None:
        return result
    by = np.asarray(by) if is_scalar(by) else by
    return np.where(where, by if by.dtype == result.dtype else by.astype(result.dtype), result)


def _is_too_small(dividend: Any, divisor: Any) -> Any:
    dividend, divisor = (np.asarray(x)[()] if is_scalar(x) else x for x in (dividend, divisor))
    return np.absolute(dividend) * _TINY >= np.absolute(divisor)


def _arithmetic(function: Any, first: State, operands: list[Any]) -> State:
    a, b = (_data(x, as_operator=True) for x in operands)
    mask = _union(operands)
    return _like(first, _replaced(function(a, b), mask, a), mask, _all_shrink(operands))


def _quotient(function: Any, first: State, operands: list[Any]) -> State:
    a, b = (_data(x, as_operator=True) for x in operands)
    result = function(a, b)
    mask = _union(operands, ~np.isfinite(result), _is_too_small(a, b))
    result, kept = _replaced(result, mask, 0), mask * a
    if np.can_cast(kept.dtype, result.dtype):
        result = result + kept
    return _like(first, result, mask, shrinks=False)


def _power(base: Any, exponent: Any) -> State | None:
    a, b = _data(base, as_operator=True), _data(exponent, as_operator=True)
    dtype = np.result_type(a, b)
    if dtype.kind != "f":
        return None
    # By a Python number, squares and roots are exact, as they are in NumPy.
    result = a.astype(dtype, copy=False) ** float(b) if is_scalar(b) else np.power(a, b)
    result = _replaced(result, _union([base, exponent]), a)
    first = base if type(base) is State else State(None, None, True)
    invalid = ~np.isfinite(result)
    fill = np.ma.default_fill_value(dtype) if first.fill is None else first.fill
    mask = _union([base, exponent], invalid)
    return _like(first, _replaced(result, invalid, fill), mask, shrinks=True)


def _comparison(function: Any, first: State, operands: list[Any]) -> State:
    result, mask = function(*(_data(x, as_operator=True) for x in operands)), _union(operands)
    if mask is not None and function in (operator.eq, operator.ne):
        masks = [np.False_ if _mask(x) is None else x.mask for x in operands]
        result = np.where(mask, function(*masks), result)
    fill = None if first.fill is None else np.array(first.fill, bool)
    return State(result, mask, True, fill, first.is_hard)


def _ufunc(ufunc: Any, first: State, operands: list[Any]) -> State:
    data = [*map(_data, operands)]
    result, outside = ufunc(*data), None
    if (domain := _CORE.ufunc_domain.get(ufunc)) is not None:
        outside = _is_too_small(*data) if ufunc.nin == 2 else _union(operands, domain(*data))
        result = _replaced(result, outside, np.ravel(_CORE.ufunc_fills[ufunc])[-1])
    return _like(first, result, _union(operands, outside), shrinks=ufunc.nin > 1)


def _ours(call: BoundCall, first: State, operands: list[Any]) -> State:
    ((data, mask),) = missing.compute(call, [(_data(x), _mask(x)) for x in operands])
    keeps_fill = first.fill is not None and np.can_cast(first.data.dtype, data.dtype, "equiv")
    fill = np.array(first.fill) if keeps_fill else None
    return State(data, mask, _all_shrink(operands), fill, first.is_hard)
