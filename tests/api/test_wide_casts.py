"""Casts of 64-bit integers, for which sse4 and avx2 choose a method by the size of a whole step."""

import lanewise as lw
import numpy as np
import pytest

STEP = 8


def in_steps(values, dtype):
    """A step of each value, and then each among its neighbours."""
    values = np.array(values, dtype)
    return np.concatenate([values.repeat(STEP), values])


@pytest.mark.parametrize("dtype", [np.int64, np.uint64])
def test_floats_around_each_power_of_two(dtype, each_variant):
    info = np.iinfo(dtype)
    sizes = [2.0**k + offset for k in range(66) for offset in (-1.5, -1, -0.5, -0.25, 0, 0.5, 1.5)]
    x = in_steps([sign * size for sign in (1, -1) for size in sizes], np.float64)
    expected = [min(max(round(value), info.min), info.max) for value in x.tolist()]
    assert lw.cast(x, dtype).tolist() == expected


@pytest.mark.parametrize("dtype", [np.int64, np.uint64])
@pytest.mark.parametrize("target", [np.float32, np.float64])
def test_integers_around_each_power_of_two_and_its_ties(dtype, target, each_variant):
    info, digits = np.iinfo(dtype), np.finfo(target).nmant + 1
    sizes = [2**k + (ties << k >> digits) for k in range(65) for ties in (0, 1, 3)]
    near = [sign * (size + offset) for sign in (1, -1) for size in sizes for offset in (-1, 0, 1)]
    x = in_steps([n for n in near if info.min <= n <= info.max], dtype)
    assert lw.cast(x, target).tolist() == x.astype(target).tolist()
