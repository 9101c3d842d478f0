from fractions import Fraction

import gmpy2
import numpy as np
import pytest
from lanewise.conformance import ulp_error
from ml_dtypes import bfloat16, finfo

f32, f64 = np.float32, np.float64
MAX32 = float(np.finfo(f32).max)


@pytest.mark.parametrize(
    ("actual", "reference", "expected"),
    [
        (f32(1.5), 1.5, 0),
        (f32(-1.5), -1.5 - 2**-25, 0.25),
        (f32(1 + 2**-23), 1.0, 2),  # At a power of two, the smaller spacing counts.
        (f32(1 - 2**-24), 1.0, 1),
        (f32(1), 1 + 2**-24, 0.5),  # The spacing is that at the exact value, not at the result.
        (f32(1), 1 - 2**-26, 0.25),
        (f32(2**-149), 0.0, 1),
        (f32(-0.0), 0.0, 0),
        (f32(0), 2.0**-151, 0.25),
        (f32(2**-126 + 2**-149), 2.0**-126, 1),
        (f32(np.inf), MAX32, 1),  # Infinity counts as 2**128.
        (f32(-np.inf), -MAX32 + 2.0**104, 2),
        (f32(np.inf), 1e300, 0),
        (f32(MAX32), 2.0**128, 1),
        (f32(np.inf), np.inf, 0),
        (f32(np.inf), -np.inf, np.inf),
        (f32(MAX32), np.inf, np.inf),
        (f32(np.nan), np.nan, 0),
        (f32(np.nan), 1.0, np.inf),
        (f32(1), np.nan, np.inf),
        (np.float16(1000), 1000.125, 0.25),
        (bfloat16(100), 101, 2),
        (f64(np.inf), np.finfo(f64).max, 1),
        (f64(5e-324), Fraction(3, 2**1076), 0.25),
        (f64(1), gmpy2.mpfr(1 + Fraction(1, 2**55), 200), 0.125),
        (f64(2**60), 2**60 + 64, 0.25),
    ],
)
def test_definition(actual, reference, expected):
    assert ulp_error(actual, reference) == expected


def test_a_hair_below_one_ulp_is_below_one():
    hair = Fraction(1, 10**200)
    above = np.nextafter(f32(1.5), f32(2))
    assert ulp_error(above, Fraction(3, 2) + hair) < 1 < ulp_error(above, Fraction(3, 2) - hair)


@pytest.mark.parametrize("dtype", [np.float16, bfloat16, f32, f64])
def test_against_rational_arithmetic(dtype):
    rng, info = np.random.default_rng(1), finfo(dtype)
    exponents = rng.integers(info.minexp - info.nmant, info.maxexp - 1, 300).tolist()
    exact = [
        (1 + Fraction(int(rng.integers(1, 3**39)), 3**39)) * Fraction(2) ** e for e in exponents
    ]
    actual = np.array([float(x) * (1 + 3 * float(info.eps)) for x in exact]).astype(dtype)
    expected = [
        float(abs(Fraction(float(y)) - x) / Fraction(2) ** (max(e, info.minexp) - info.nmant))
        for y, x, e in zip(actual, exact, exponents, strict=True)
    ]
    np.testing.assert_allclose(ulp_error(actual, exact), expected, rtol=0, atol=1e-9)


def test_shapes_broadcast():
    assert ulp_error(np.ones((2, 1), ">f4"), [1, 1, 1.0]).shape == (2, 3)
    assert ulp_error(np.ones(0, f32), []).shape == (0,)


@pytest.mark.parametrize(("actual", "reference"), [(1, 1.0), (1.0, None), (1.0, "1"), (1j, 1.0)])
def test_non_floats_are_refused(actual, reference):
    with pytest.raises(TypeError, match="expected"):
        ulp_error(actual, reference)
