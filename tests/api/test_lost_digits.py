"""affine keeps its range, its clamp and its operands' digits."""

from fractions import Fraction
from itertools import product

import lanewise as lw
import numpy as np
import pytest
from support import reference
from support.arrays import FLOATS, INTEGERS, assert_same, pick, relaid

pytestmark = pytest.mark.usefixtures("each_variant")

T = 1700000000123456789
f32 = np.float32


def exactly(x, scale, bias, dtype):
    operands = (np.asarray(each, object) for each in np.broadcast_arrays(x, scale, bias))
    values = [Fraction(a) * Fraction(b) + Fraction(c) for a, b, c in zip(*operands, strict=True)]
    return np.array([reference.rounded(value, np.dtype(dtype)) for value in values], dtype)


def test_a_range_is_not_left():
    assert_same(lw.affine(np.uint8([0, 255]), 2 / 255, -1), f32([-1, 1]))


def test_a_zero_point_gives_zero():
    scale = f32(0.0371)
    assert_same(lw.affine(np.uint8([79, 79]), scale, -79 * scale), f32([0, 0]))


@pytest.mark.parametrize("dtype", ["i1", "u2", "i4", "u4", "f4", "f8"])
@pytest.mark.parametrize("source", ["i8", "u8"])
@pytest.mark.parametrize(("scale", "bias"), [(1, -T), (3, np.int64(-3 * T)), (1.0, float(-T))])
def test_an_offset_uncovers_the_low_digits(scale, bias, source, dtype, rng):
    x = np.array([T, T + 100, T + 1], source)
    expected = exactly(x.astype(object), scale, np.array(bias).item(), dtype)
    assert_same(lw.affine(relaid(rng, x), scale, bias, dtype=dtype), expected)


def test_arrays_of_large_scales_and_biases():
    assert_same(lw.affine(np.int32([1, 2]), np.int64([T, T]), [1 - T, 5 - 2 * T]), [1.0, 5.0])
    assert_same(lw.affine(np.int64([2**40 + 1]), 2**20 + 1, -(2**60)), [2.0**40 + 2**20 + 1])


@pytest.mark.parametrize("dtype", [np.int64, np.uint64])
def test_a_64_bit_result_of_integers_is_exact(dtype, rng, rounds):
    ends = [0, 1, -1, 7, 10**9 + 1, 2**31, T, -T, 2**63 - 1, -(2**63), 2**63 - 5]
    for _ in rounds(100):
        x = pick(rng, [np.int32, np.int16])([0, 1, -1, 2, -3, 100, 32767, -32768])
        scale, bias = pick(rng, ends), pick(rng, [*ends, 2**64 - 3])
        expected = exactly(x.astype(object), scale, bias, dtype)
        assert_same(lw.affine(x, scale, bias, dtype=dtype), expected, (scale, bias))


def test_a_large_bias_keeps_its_digits_beside_floats():
    x = np.array([0.0, 0.25, np.nan, np.inf])
    assert lw.affine(x, 400, T, dtype=np.int64).tolist() == [T, T + 100, 0, 2**63 - 1]


def test_large_integers_that_do_not_cancel_have_numpys_bits():
    x = np.int64([T, -T, 5, 2**63 - 1])
    assert_same(lw.affine(x, 1e-9, 0.5), x * 1e-9 + 0.5)


@pytest.mark.parametrize("wrap", [np.float64, lambda value: np.full(2, value)])
def test_a_scale_or_a_bias_that_float32_cannot_hold(wrap):
    small, large = f32([1e-30, 0]), f32([1e30, np.inf])
    assert_same(lw.affine(small, wrap(1e40), 0), f32(np.float64(small) * 1e40))
    assert_same(lw.affine(large, wrap(1e-50), 0), f32(np.float64(large) * 1e-50))
    assert_same(lw.affine(f32([2**120, 0]), 2**20, wrap(-(2.0**140))), f32([0, -np.inf]))
    assert_same(lw.affine(small, wrap(1e32), wrap(1e-60), dtype="u1"), np.uint8([100, 0]))


def test_a_python_scale_that_would_vanish():
    assert_same(lw.affine(f32([1e30, 0]), 1e-50, 0), f32([np.float64(f32(1e30)) * 1e-50, 0]))


def test_an_extreme_scale_does_not_change_its_neighbours(rng):
    x, scale = rng.random(500, f32), rng.random(500)
    alone = lw.affine(x[1:], scale[1:], 0.1)
    scale[0] = 1e-60
    assert_same(lw.affine(x, scale, 0.1)[1:], alone)


@pytest.mark.parametrize(("source", "dtype"), list(product(FLOATS[2:], INTEGERS)), ids=str)
def test_an_integer_result_stays_inside_its_clamp(source, dtype):
    x = np.array([-1e30, 0.5, 7, 101.5, 1e30], source)
    assert lw.affine(x, 1, 0, clamp=(0.5, 101.5), dtype=dtype).tolist() == [1, 1, 7, 101, 101]
    lo, hi = np.iinfo(dtype).max // 2 + 2, np.iinfo(dtype).max // 2 + 34
    assert lw.affine(x, 1, 0, clamp=(lo, hi), dtype=dtype).tolist()[::4] == [lo, hi]


def test_a_bound_beyond_float64s_digits():
    hi = 2**62 + 513
    assert lw.affine([1e30, np.nan], 1, 0, clamp=(1, hi), dtype=np.int64).tolist() == [hi, 0]


@pytest.mark.parametrize(
    ("clamp", "error", "message"),
    [
        ((0.25, 0.75), ValueError, "a value of uint8 between them"),
        ((300, 400), OverflowError, "lower bound is 300"),
        ((None, -0.5), OverflowError, "upper bound"),
        ((np.nan, 3), TypeError, "lower bound is nan"),
    ],
)
def test_a_clamp_that_no_result_can_keep(clamp, error, message):
    out = np.full(2, 9, np.uint8)
    with pytest.raises(error, match=message):
        lw.affine(f32([1, 2]), 1, 0, clamp=clamp, out=out)
    assert out.tolist() == [9, 9]
