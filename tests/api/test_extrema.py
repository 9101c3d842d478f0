from functools import reduce

import lanewise as lw
import numpy as np
import pytest
from support import reference
from support.arrays import (
    NUMERIC,
    assert_same,
    describe,
    pick,
    random_array,
    random_shape,
    random_values,
    relaid,
)

FUNCTIONS = [(lw.min_n, reference.minimum), (lw.max_n, reference.maximum)]
BOOL = np.dtype(bool)


def is_skipped(x, skip):
    if skip is None:
        return np.zeros(x.shape, bool)
    return x != x if skip != skip else x == skip


@np.errstate(invalid="ignore")
def expected_extremum(pair, arrays, skip, clamp):
    dtype = reference.result_type(*arrays)

    def combine(left, right):
        (a, a_skipped), (b, b_skipped) = left, right
        return np.where(a_skipped, b, np.where(b_skipped, a, pair(a, b))), a_skipped & b_skipped

    best, skipped = reduce(combine, ((x.astype(dtype), is_skipped(x, skip)) for x in arrays))
    return np.where(skipped, np.array(skip or 0, dtype), reference.clamped(best, clamp))


@pytest.mark.usefixtures("each_variant")
@pytest.mark.parametrize(("function", "pair"), FUNCTIONS, ids=["min_n", "max_n"])
def test_any_count_shapes_dtypes_and_layouts(function, pair, rng, rounds):
    for _ in rounds(120):
        shape = random_shape(rng, most=12_000)
        dtypes = [pick(rng, [*NUMERIC, BOOL]) for _ in range(pick(rng, [1, 1, 2, 3]))]
        count = pick(rng, [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 20])
        arrays = [random_array(rng, shape, pick(rng, dtypes)) for _ in range(count)]
        dtype = reference.result_type(*arrays)
        skip = pick(rng, [None, None, 0, 1, 1 if dtype.kind in "bui" else np.nan])
        clamp = tuple(random_values(rng, 2, dtype).tolist()) if rng.random() < 0.3 else None
        expected = expected_extremum(pair, arrays, skip, clamp)
        out = relaid(rng, np.zeros_like(expected)) if rng.random() < 0.3 else None
        result = function(iter(arrays), skip=skip, clamp=clamp, out=out)
        assert_same(result, expected, describe(*arrays, skip, clamp, out))


@pytest.mark.parametrize("skip", [None, -1])
@pytest.mark.parametrize("last", [np.float32, np.int16])
def test_ten_thousand_inputs(rng, skip, last):
    stack = rng.integers(-1, 30_000, (10_000, 37)).astype(np.float32)
    expected = np.where(stack == skip, np.inf, stack).min(axis=0)
    assert_same(lw.min_n([*stack[:-1], stack[-1].astype(last)], skip=skip), expected)


@pytest.mark.parametrize("place", [0, 4, 8])
def test_out_may_be_any_of_the_inputs(rng, place):
    stack = rng.random((9, 100_001))
    expected = stack.max(axis=0)
    assert_same(lw.max_n(stack, out=stack[place]), expected)


def test_one_input_gives_a_copy():
    x = np.arange(4)
    assert not np.shares_memory(lw.min_n([x]), x)


def test_three_types_promote_together():
    assert lw.min_n([np.int8([1]), np.uint8([1]), np.float16([1])]).dtype == np.float16


@pytest.mark.parametrize(
    ("arrays", "skip", "expected"),
    [
        ([np.float32([0.1, 0.1]), np.float64([5, 0.1])], 0.1, np.float64([5, 0.1])),
        (
            [np.int64([2**53, 2**53 + 1]), np.float64([1e18, 1e18])],
            2**53,
            np.float64([1e18, 2**53]),
        ),
        ([np.uint8([241, 3]), np.int16([-9999, 7])], -9999, np.int16([241, 3])),
        ([np.uint8([0, 3]), np.float32([np.nan, 1])], np.nan, np.float32([0, 1])),
        ([np.float16([np.inf]), np.float32([1e6])], 1e6, np.float32([np.inf])),
        ([np.int16([-1, 9]), 5, -1], -1, np.int16([5, 5])),
        ([np.float32([0.0, -0.0]), np.float32([2, 0])], 0, np.float32([2, 0])),
    ],
)
def test_skip_is_compared_in_each_inputs_own_dtype(arrays, skip, expected):
    assert_same(lw.min_n(arrays, skip=skip), expected)


def test_empty_arrays_broadcast():
    assert lw.min_n([np.ones((0, 1)), np.ones((0, 3))]).shape == (0, 3)


@pytest.mark.parametrize(
    ("arrays", "skip", "error", "message"),
    [
        ([], None, ValueError, "arrays is empty"),
        ({0: np.ones(2)}, None, TypeError, "arrays is of type dict"),
        (5, None, TypeError, "arrays is of type int"),
        (None, None, TypeError, "arrays is of type NoneType"),
        ([np.ones(0), np.ones((2, 3))], None, ValueError, r"arrays\[1\] has shape \(2, 3\)"),
        ([np.ones(2), None], None, TypeError, r"arrays\[1\] is None"),
        ([np.uint8([1])], -9999, OverflowError, "skip is -9999.*uint8"),
        ([np.uint8([1])], np.nan, OverflowError, "skip is nan"),
        ([np.float16([1])], 1e6, OverflowError, "float16"),
        ([2**63, 2**70], None, OverflowError, r"arrays\[0\] is 9223372036854775808"),
        ([np.uint8([3]), 300], 3, OverflowError, r"arrays\[1\] is 300"),
        ([np.ones(2)], "x", TypeError, "skip is of type str"),
    ],
)
def test_errors(arrays, skip, error, message):
    with pytest.raises(error, match=message):
        lw.min_n(arrays, skip=skip)
