"""How the math functions take their operands. Their values are the conformance harness's job."""

import lanewise as lw
import numpy as np
import pytest
from support.arrays import (
    BFLOAT16,
    FLOATS,
    assert_same,
    describe,
    pick,
    random_array,
    random_shape,
    relaid,
)

f32 = np.float32


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        (lambda: lw.exp2(np.uint8([20])), f32([2**20])),
        (lambda: lw.exp2(np.array([True])), f32([2])),
        (lambda: lw.exp2(np.int32([3])), np.float64([8])),
        (lambda: lw.exp2(3), np.float64(8)),
        (lambda: lw.pow(np.float16([3]), 2), np.float16([9])),
        (lambda: lw.pow(np.float16([3]), np.int8([2])), f32([9])),
        (lambda: lw.hypot(np.array([3], BFLOAT16), np.float16([4])), f32([5])),
        (lambda: lw.fmod(np.float16([2050]), 2049.0), np.float16([2])),
        (lambda: lw.ldexp(np.float16([1]), np.int64([3])), np.float16([8])),
        (lambda: lw.ldexp(f32([1, 1]), np.int64([2**40, -(2**40)])), f32([np.inf, 0])),
        (lambda: lw.ldexp(f32([1]), 10**30), f32([np.inf])),
        (lambda: lw.pown(f32(-1), np.uint64([2**64 - 1, 2**64 - 2])), f32([-1, 1])),
        (lambda: lw.pown(-1.0, np.int64([2**53 + 1, 2**62])), np.float64([-1, 1])),
        (lambda: lw.pown(f32([-2]), 10**30 + 1), f32([-np.inf])),
        (lambda: lw.pown(f32([-2]), -(10**30)), f32([0])),
        (lambda: lw.ilogb(np.float16([8])), np.int32([3])),
        (lambda: lw.make_nan([1], dtype="float16").view("u2"), np.uint16([0x7E01])),
    ],
)
def test_dtypes(call, expected):
    assert_same(call(), expected)


def test_approx_is_float32_for_scalars_and_small_integers():
    assert lw.approx.exp(1.0).dtype == lw.approx.exp(np.int16([1])).dtype == f32


@pytest.mark.parametrize("name", ["sin", "atan2", "fma", "sincos", "frexp", "remquo", "pown"])
def test_layout_does_not_change_the_bits(name, rng, rounds):
    function = getattr(lw, name)
    for _ in rounds(40):
        shape, dtype = random_shape(rng, most=10_000), pick(rng, FLOATS)
        dtypes = [dtype, np.dtype("i1")] if name == "pown" else [dtype] * function.nin
        inputs = [random_array(rng, shape, each) for each in dtypes]
        plain = [x.astype(x.dtype.name, order="C") for x in np.broadcast_arrays(*inputs)]
        expected = function(*plain) if function.nout == 2 else (function(*plain),)
        outs = tuple(relaid(rng, np.zeros_like(result)) for result in expected)
        function(*inputs, out=outs if function.nout == 2 else outs[0])
        for out, result in zip(outs, expected, strict=True):
            assert_same(out, result, describe(*inputs, *outs))


def test_either_of_two_results_may_be_new_or_in_place():
    x = f32([1.5, -2.25])
    fraction, whole = lw.modf(x, out=(None, x))
    assert whole is x
    assert (fraction.tolist(), whole.tolist()) == ([0.5, -0.25], [1, -2])


X = np.ones(2, f32)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: lw.approx.exp(np.ones(2)), TypeError, "x has dtype float64, expected float32"),
        (lambda: lw.approx.exp(np.float16([1])), TypeError, "float16"),
        (lambda: lw.ldexp(X, 2.0), TypeError, "n has dtype float64, expected integers"),
        (lambda: lw.pow(np.float16([1]), 1e6), OverflowError, "y is 1000000.0"),
        (lambda: lw.make_nan(-1), OverflowError, "code is -1"),
        (lambda: lw.make_nan(1, dtype=int), TypeError, "dtype is int64"),
        (lambda: lw.sincos(X, out=X), TypeError, "expected a tuple"),
        (lambda: lw.sincos(X, out=(X,)), ValueError, "out has 1 items"),
        (lambda: lw.sincos(X, out=(X, X[::-1])), ValueError, "overlap"),
        (lambda: lw.frexp(X, out=(X, X.copy())), TypeError, "expected int32"),
    ],
)
def test_errors(call, error, message):
    with pytest.raises(error, match=message):
        call()
    assert X.tolist() == [1, 1]
