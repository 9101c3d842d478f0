"""Exact sums of the chunks of an array, which can be merged in any order and then rounded once.

A partial sum is a float64 array with a leading axis of planes, followed by the result's axes:

- plane 0 counts the elements that were not skipped;
- plane 1 counts multiples of 2**1023, and is 0 unless the sum is beyond float64;
- the other planes are terms. There are two, unless the elements span a very wide range.

The exact sum is that of the terms and the multiples. An infinity or a NaN is simply a term.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple
from numpy.typing import DTypeLike, NDArray

from lanewise import _interop
from lanewise._functions.convert import cast
from lanewise._functions.reductions import Axes, compiler
from lanewise._operation import Kind, Operation

Partial = NDArray[np.float64]

KEPT, OVERFLOWS, FIRST_TERM = range(3)
_USUAL_PLANES = FIRST_TERM + 2


def _parameters(x: Any, axis: Axes, *, dtype: Any, keepdims: bool, skip: Any, out: Any) -> None: ...


def _internal(statistic: str) -> Any:
    return compiler(statistic)(_parameters, Operation(statistic, Kind.REDUCTION), _interop)


_partial_sum, _divided_sum = _internal("partial_sum"), _internal("divided_sum")


def partial_sum(
    x: NDArray[Any], axis: Axes = None, *, keepdims: bool = False, skip: Any = None
) -> Partial:
    """The exact sum of a plain array of floats, integers or bools. Integers do not wrap."""
    axes = normalize_axis_tuple(range(x.ndim) if axis is None else axis, x.ndim)  # type: ignore[arg-type]
    shape = [1 if k in axes else n for k, n in enumerate(x.shape) if keepdims or k not in axes]
    planes = np.zeros((_USUAL_PLANES, *shape))
    while x.size > 0:
        needed = _partial_sum(x, axes, keepdims=keepdims, skip=skip, out=planes)
        if needed == len(planes):
            break
        planes = np.zeros((needed, *shape))
    return planes


def merged(partials: Sequence[Partial]) -> Partial:
    """One partial sum from several of one result shape. It does not grow with their number."""
    total = partial_sum(np.concatenate([partial[FIRST_TERM:] for partial in partials]), 0)
    total[KEPT] = sum(partial[KEPT] for partial in partials)
    total[OVERFLOWS] += sum(partial[OVERFLOWS] for partial in partials)
    return total


def rounded(partial: Partial, dtype: DTypeLike, divisors: Any = 1) -> NDArray[Any]:
    """The sum over the divisors, rounded once to a float dtype. A mean has `partial[KEPT]`."""
    divisors = np.broadcast_to(divisors, partial.shape[1:])
    quotients = divisors.astype(np.float64, order="C")
    if quotients.size > 0:
        _divided_sum(partial[FIRST_TERM:], 0, dtype=dtype, out=quotients)
    for index in map(tuple, np.argwhere(partial[OVERFLOWS])):
        planes = partial[(slice(None), *index)]
        if np.isfinite(planes).all():
            quotients[index] = _beyond_float64(planes, int(divisors[index]), np.dtype(dtype))
    return np.asarray(cast(quotients, dtype))


def _beyond_float64(planes: Partial, divisor: int, dtype: np.dtype[Any]) -> float:
    """A float64 that converts to the dtype as the exact quotient would round."""
    exact = (int(planes[OVERFLOWS]) * 2**1023 + sum(map(Fraction, planes[FIRST_TERM:]))) / Fraction(
        divisor
    )
    if abs(exact) >= 2**1024 - 2**970:
        return np.inf if exact > 0 else -np.inf
    nearest = float(exact)
    if dtype.itemsize == 8 or nearest == exact or np.float64(nearest).view(np.uint64) & 1:
        return nearest
    # An odd last bit keeps the second rounding from seeing a tie that is none.
    return float(np.nextafter(nearest, np.inf if exact > nearest else -np.inf))
