"""Exact arithmetic's view of the dtypes: floats are float64, integers are Python's."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from lanewise.conformance.formats import Array, Format

DType: TypeAlias = np.dtype[Any]
Number: TypeAlias = int | float
# Takes the dtype, then the exact operands, with each constant spread into an array.
Formula: TypeAlias = Callable[..., Any]

format_of = cache(Format.of)


def is_float(dtype: DType) -> bool:
    return dtype.kind not in "biu"


@cache
def limits(dtype: DType) -> tuple[Number, Number]:
    """The bounds that clamp nothing."""
    if is_float(dtype):
        return -math.inf, math.inf
    return np.iinfo(dtype).min, np.iinfo(dtype).max


def exact(x: Array) -> Array:
    if x.dtype.kind == "b":
        x = np.minimum(x.view(np.uint8), 1)
    return x.astype(np.float64 if is_float(x.dtype) else object)


def wrapped(values: Array, dtype: DType) -> Array:
    """Exact values in the dtype, where integers keep their low bits."""
    if is_float(dtype):
        return converted(values, dtype)
    return (values % 2**64).astype(np.uint64).astype(dtype)


def converted(values: Array, dtype: DType) -> Array:
    """Exact values in the dtype, after one rounding to nearest even. Integers saturate."""
    if is_float(dtype):
        return _to_float(values, format_of(dtype))
    if values.dtype != object:
        finite = np.where(np.isnan(values), 0, values.clip(-(2.0**64), 2.0**64))
        values = np.frompyfunc(round, 1, 1)(finite)
    return np.asarray(values.clip(*limits(dtype))).astype(dtype)


def _to_float(values: Array, fmt: Format) -> Array:
    """Rounds by itself, since NumPy and ml_dtypes go through a middle type for some pairs."""
    if values.dtype == object:
        values = np.array([float(_round_integer(n, fmt.precision)) for n in values])
    last_place = np.maximum(np.frexp(values)[1] - fmt.precision, fmt.least_exp)
    return np.asarray(np.ldexp(np.rint(np.ldexp(values, -last_place)), last_place), fmt.dtype)


def _round_integer(n: int, bits: int) -> int:
    dropped = n.bit_length() - bits
    if dropped <= 0:
        return n
    return (n + (1 << dropped - 1) - 1 + (n >> dropped & 1)) >> dropped << dropped
