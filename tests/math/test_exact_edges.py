"""Promises that a bound in ULP does not cover, checked in exact arithmetic."""

import math
from fractions import Fraction

import lanewise as lw
import numpy as np
import pytest


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_hypot_overflows_exactly_where_the_rounded_result_does(dtype, each_variant, rng):
    info = np.finfo(dtype)
    digits = info.nmant + 1
    limit = 2**digits - Fraction(1, 2)
    longer = [2**digits - int(2**gap) for gap in rng.uniform(0, digits - 2, 300)]
    shorter = [float(dtype(math.sqrt(limit**2 - side**2))) for side in longer]
    expected = [a**2 + Fraction(b) ** 2 >= limit**2 for a, b in zip(longer, shorter, strict=True)]

    sides = np.ldexp(np.array([longer, shorter], dtype), info.maxexp - digits)
    assert 0 < sum(expected) < len(expected)
    assert np.isinf(lw.hypot(*sides)).tolist() == expected


def test_float64_tgamma_gives_every_factorial_that_it_can_hold(each_variant):
    assert lw.tgamma(np.arange(1.0, 24.0)).tolist() == [math.factorial(n) for n in range(23)]
