"""Exact results of reductions, from Python's integers, and data that is hard to sum."""

import math
from fractions import Fraction

import gmpy2
import ml_dtypes
import numpy as np
from support.arrays import FLOATS, pick, random_values
from support.reference import rounded

UNIT = 1074


def rows_of(x, axis):
    """One row for each result, in the results' C order."""
    axes = range(x.ndim) if axis is None else np.atleast_1d(np.array(axis, int)).tolist()
    moved = np.moveaxis(x, list(axes), range(-len(axes), 0))
    return moved.reshape(-1, math.prod(x.shape[k] for k in axes))


def kept(row, skip):
    if skip is None:
        return row
    return row[row == row] if skip != skip else row[row != skip]


def in_units(row):
    """Finite values as multiples of 2**-UNIT."""
    if row.dtype.kind in "biu":
        return [int(value) << UNIT for value in row.tolist()]
    ratios = (value.as_integer_ratio() for value in row.astype(np.float64).tolist())
    return [above << UNIT >> (below.bit_length() - 1) for above, below in ratios]


def special_sum(row):
    """That of the infinities and NaNs, or 0."""
    values = row.astype(np.float64)
    return float(values[~np.isfinite(values)].sum())


def exact_sum(row, divisor=1):
    return special_sum(row) or Fraction(sum(in_units(row)), divisor << UNIT)


def exact_variance(row, ddof):
    units, n = in_units(row), len(row)
    spread = n * sum(unit * unit for unit in units) - sum(units) ** 2
    return Fraction(spread, n << 2 * UNIT) / (n - Fraction(ddof))


def root(value):
    with gmpy2.context(precision=200):
        return Fraction(*map(int, gmpy2.sqrt(gmpy2.mpq(value)).as_integer_ratio()))


def ulps(actual, exact, dtype):
    nearest, info = rounded(exact, dtype), ml_dtypes.finfo(dtype)
    if not math.isfinite(nearest) or not math.isfinite(actual):
        return 0 if actual == nearest else math.inf
    exponent = max(math.frexp(nearest)[1] - 1, info.minexp) if nearest else info.minexp
    return abs(Fraction(float(actual)) - exact) / Fraction(2) ** (exponent - info.nmant)


def _spanning(rng, size, dtype, share=1.0):
    info = ml_dtypes.finfo(dtype)
    low, high = int((info.minexp - info.nmant) * share), int((info.maxexp - 1) * share)
    return np.ldexp(rng.uniform(-1.9, 1.9, size), rng.integers(low, high + 1, size))


def _cancelling(rng, size, dtype):
    values = _spanning(rng, size, dtype, pick(rng, [0.05, 0.3, 1]))
    half = max(size - rng.integers(3), 0) // 2
    values[half : 2 * half] = -values[:half]
    return rng.permutation(values)


def _ties(rng, size, dtype):
    info = ml_dtypes.finfo(dtype)
    half = float(info.eps) / 2
    sizes = [1, half, half, half**2, half**3, float(info.smallest_subnormal), 0]
    return rng.choice(sizes, size) * rng.choice([1, 1, -1], size)


def _outliers(rng, size, dtype):
    huge = float(ml_dtypes.finfo(dtype).max) * pick(rng, [1, 1e-3])
    return np.where(rng.random(size) < 0.1, rng.choice([huge, -huge], size), rng.random(size))


KINDS = {
    "normal": lambda rng, size, dtype: rng.standard_normal(size),
    "centred": lambda rng, size, dtype: (x := rng.standard_normal(size)) - x.sum() / max(size, 1),
    "squares": lambda rng, size, dtype: rng.standard_normal(size) ** 4,
    "whole": lambda rng, size, dtype: rng.integers(-3, 2000, size) * rng.integers(2, size=size),
    "equal": lambda rng, size, dtype: np.full(size, _spanning(rng, 1, dtype)),
    "neighbours": lambda rng, size, dtype: (
        _spanning(rng, 1, dtype, 0.9)
        * (1 + rng.integers(3, size=size) * float(ml_dtypes.finfo(dtype).eps))
    ),
    "tiny": lambda rng, size, dtype: (
        rng.standard_normal(size) * float(ml_dtypes.finfo(dtype).tiny) * pick(rng, [0.01, 1, 1e3])
    ),
    "spanning": _spanning,
    "cancelling": _cancelling,
    "ties": _ties,
    "outliers": _outliers,
}


def hard_values(rng, shape, dtype):
    """Returns them and the name of their kind."""
    size = math.prod(shape)
    if dtype.kind in "iu" and rng.random() < 0.3:
        info = np.iinfo(dtype)
        offsets = rng.integers(pick(rng, [2, 100]), size=shape, dtype=dtype)
        return np.asarray(pick(rng, [info.max - offsets, info.min + offsets])), "at an end"
    if dtype not in FLOATS or rng.random() < 0.1:
        return random_values(rng, shape, dtype), "any bits"
    kind = pick(rng, list(KINDS))
    return KINDS[kind](rng, size, dtype).astype(np.float64).astype(dtype).reshape(shape), kind


def random_axis(rng, ndim, only_one=False):
    if ndim == 0 or rng.random() < 0.2:
        return None
    if only_one or rng.random() < 0.6:
        return int(rng.integers(-ndim, ndim))
    return tuple(rng.permutation(ndim)[: rng.integers(ndim + 1)].tolist())


def with_holes(rng, x):
    """Returns x with some elements set to a value to skip, and that value; or x and None."""
    if rng.random() < 0.6:
        return x, None
    skip = pick(rng, [np.nan, np.nan, 0, -96, np.inf] if x.dtype in FLOATS else [0, 1])
    if x.dtype.kind in "iu" and rng.random() < 0.5:
        skip = pick(rng, [np.iinfo(x.dtype).min, np.iinfo(x.dtype).max])
    x = x.copy()
    x[rng.random(x.shape) < pick(rng, [0.01, 0.3, 0.95])] = skip
    return x, skip
