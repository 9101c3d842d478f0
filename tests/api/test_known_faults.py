"""Small inputs that have broken other libraries, in every lane and at every length."""

import warnings

import lanewise as lw
import numpy as np
import pytest
from support.arrays import BFLOAT16, assert_same

pytestmark = pytest.mark.usefixtures("each_variant")

f32 = np.float32
VALUE_CASES = {
    "minimum of zeros": (lambda x: lw.minimum(x, -x), f32([0.0, -0.0]), f32([-0.0, -0.0])),
    "maximum of zeros": (lambda x: lw.maximum(x, -x), f32([0.0, -0.0]), f32([0.0, 0.0])),
    "crossed bounds": (lambda x: lw.clip(x, 7, 3), np.int64([0, 5, 9]), np.int64([3, 3, 3])),
    "a bound wraps": (lambda x: lw.clip(x, -5, 200), np.uint8([3, 250]), np.uint8([3, 200])),
    "a result wraps": (
        lambda x: lw.multiply(x, 2, clamp=(-32767, 32767)),
        np.int16([20000, -20000]),
        np.int16([32767, -32767]),
    ),
    "a scalar widens": (
        lambda x: lw.clip(lw.multiply(x, 2.5), 0.0, 0.5),
        np.array([-1, 0.125, 1], BFLOAT16),
        np.array([0, 0.3125, 0.5], BFLOAT16),
    ),
    "a cast saturates": (lambda x: lw.cast(x, "u1"), f32([-3, 300, np.nan]), np.uint8([0, 255, 0])),
    "rounding twice": (
        lambda x: lw.cast(x, np.float16),
        np.float64([1 + 2**-11 + 2**-30]),
        np.float16([1.0009765625]),
    ),
    "byte order": (lambda x: lw.multiply(x.astype(">f4"), 2), f32([1.5, -2]), f32([3, -4])),
    "idle lanes": (lambda x: lw.divide(x, 5e-320), np.zeros(1), np.zeros(1)),
    "cos of NaN": (lw.cos, f32([np.nan]), f32([np.nan])),
}


@pytest.mark.parametrize(("function", "x", "expected"), VALUE_CASES.values(), ids=VALUE_CASES)
def test_values(function, x, expected):
    tile = max(kernel.batch_tile for kernel in lw.kernels("add", x.dtype, lw.get_variant()))
    repeats = 2 * tile + 10
    x, expected = np.tile(x, repeats), np.tile(expected, repeats)
    with warnings.catch_warnings(action="error"), np.errstate(all="raise"):
        for length in range(1, 2 * tile + 4):
            for start in range(len(x) // repeats):
                part = slice(start, start + length)
                assert_same(function(x[part]), expected[part], length)
    # NumPy clears the flags before its own loops, so only a call from inside one shows any left.
    with np.errstate(all="raise"):
        (result,) = np.frompyfunc(lambda _: function(x[:-1]), 1, 1)([None])
    assert_same(result, expected[:-1])


def test_no_flag_is_left_for_the_numpy_loop_that_called():
    (kernel,) = lw.kernels("div", f32, lw.get_variant())
    for function in (lambda v: lw.exp(1000.0 + v), lambda v: kernel(f32([v]), f32([v]))):
        with np.errstate(all="raise"):
            assert len(np.frompyfunc(function, 1, 1)([0, 1])) == 2


def test_a_scalar_that_overflows():
    with pytest.raises(OverflowError):
        lw.divide(np.float16([2048]), 131072.0)


def test_overlap():
    a = np.array([5, 1, 7, 8, 9, 6])
    lw.minimum(a[:5], a[1:], out=a[1:])
    assert a.tolist() == [5, 1, 1, 7, 8, 6]


@pytest.mark.parametrize("repeats", [1, 50_000])
def test_negative_strides(repeats):
    x = np.tile(np.arange(12.0).reshape(3, 2, 2), (repeats, 1, 1))
    expected = np.tile([[9.5, 11.5], [5.5, 7.5], [1.5, 3.5]], (repeats, 1))
    assert_same(lw.add(x[::-1, :, 1], 0.5), expected)


def test_a_third_operand_is_not_the_output():
    a, b, c = np.ones(3), np.ones(3), np.zeros(3)
    with pytest.raises(TypeError):
        lw.maximum(a, b, c)
    assert not c.any()


def test_neighbours_do_not_change_a_result():
    x = f32([-20, 100, 50])
    assert_same(lw.sin(x), np.stack([lw.sin(value) for value in x]))


def test_the_range_is_kept():
    assert lw.erf(np.full(70, 4, f32)).max() <= 1
    assert lw.tanh(np.full(70, 8.5, f32)).max() <= 1
