"""What `absolute` does with complex numbers. Nothing here is public."""

from __future__ import annotations

from typing import Any

import numpy as np

from lanewise._dtypes import Type
from lanewise._functions.annotations import Array, Result
from lanewise._functions.declare import elementwise
from lanewise._functions.exponential import hypot
from lanewise._planner.steps import Kernels, cast
from lanewise._planner.values import Argument, Value

_HYPOT_OF_PAIR = Kernels("hypot_of_pair")


def _of_pairs(type: Type, x: Argument) -> Value:
    return _HYPOT_OF_PAIR(cast(x, Type.U64), type=type)


@elementwise(lambda operands, dtype: Type.F32, _of_pairs)
def absolute(x: Array, /, *, where: Array = True, out: Array = None) -> Result:
    """Return the magnitudes of complex64 numbers, given as uint64."""


def complex_magnitude(x: Result, *, dtype: Any, **options: Any) -> Any:
    if x.dtype == np.complex64 and dtype is None:
        return absolute(x.view(np.uint64), **options)
    return hypot(x.real, x.imag, dtype=dtype, **options)
