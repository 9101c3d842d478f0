"""Random operands: ordinary ones, and those at which kernels tend to go wrong."""

import math
from functools import cache

import numpy as np

from lanewise.conformance.formats import Array
from lanewise.testing.numbers import DType, converted, format_of, is_float, limits

_INTEGER_ENDS = (7, 8, 15, 16, 31, 32, 63, 64)
_FLOAT_DIGITS = (8, 11, 24, 53)
# Where float16, bfloat16 and float32 round to zero, turn normal and overflow.
_FLOAT_ENDS = (
    *(2.0**e for e in (-25, -24, -14, -134, -133, -126, -150, -149)),
    *(2.0**16 - 2.0**4, 2.0**128 - 2.0**119, 2.0**128 - 2.0**103),
)


def _any_bits(rng: np.random.Generator, count: int, dtype: DType) -> Array:
    words = rng.bit_generator.random_raw(count)
    return np.asarray(words).view(dtype)[:count]


def ordinary(rng: np.random.Generator, count: int, dtype: DType) -> Array:
    """Floats of moderate size; integers of every length, so that only some results overflow."""
    if dtype.kind == "b":
        return rng.random(count) < 0.5
    if is_float(dtype):
        return np.asarray(rng.standard_normal(count) * 8 ** rng.random(count), dtype)
    shifts = (rng.random(count) * 8 * dtype.itemsize).astype(dtype)
    return np.asarray(_any_bits(rng, count, dtype) >> shifts)


@cache
def _extremes(dtype: DType) -> Array:
    if not is_float(dtype):
        lo, hi = limits(dtype)
        return converted(np.array([0, 1, 2, -1, lo, lo + 1, hi - 1, hi], object), dtype)
    fmt = format_of(dtype)
    sizes = [0, 0, 1, math.inf, math.nan, fmt.largest, 2.0**fmt.least_exp, 2.0**fmt.min_exp]
    return fmt.narrow([*sizes, *np.negative(sizes)]).ravel()


@cache
def _edges(dtype: DType) -> Array:
    """Ties of rounding to any dtype and the ends of any range, each with its neighbours."""
    if is_float(dtype):
        ties = [1 + odd * 2.0**-digits for digits in _FLOAT_DIGITS for odd in (1, 3)]
        ends = [2.0**bits - less for bits in (2, *_INTEGER_ENDS) for less in (0, 0.5, 1, 1.5)]
        sizes = [0.5, 1.5, *ties, *ends, *_FLOAT_ENDS]
        return format_of(dtype).nudge(np.outer([1, -1], sizes).reshape(-1, 1), [-1, 0, 1]).ravel()
    bits = 8 * dtype.itemsize
    powers = [n for n in {4, *_INTEGER_ENDS, *_FLOAT_DIGITS, bits - 2} if n < bits]
    whole = [2**n + odd * (2**n >> d) for n in powers for d in _FLOAT_DIGITS for odd in (0, 1, 3)]
    near = {sign * n + step for n in [*whole, 65520] for sign in (1, -1) for step in (-1, 0, 1)}
    return np.unique(converted(np.array(list(near), object), dtype))


def special(rng: np.random.Generator, count: int, dtype: DType) -> Array:
    """A mixture of the dtype's extremes, edges of conversion, any bits and ordinary values."""
    if dtype.kind == "b":
        return (ordinary(rng, count, np.dtype(np.uint8)) * ordinary(rng, count, dtype)).view(dtype)
    values = ordinary(rng, count, dtype)
    kind = rng.random(count)
    np.copyto(values, _any_bits(rng, count, dtype), where=kind < 0.85)
    for share, listed in ((0.7, _edges(dtype)), (0.4, _extremes(dtype))):
        np.copyto(values, listed[rng.integers(len(listed), size=count)], where=kind < share)
    return values
