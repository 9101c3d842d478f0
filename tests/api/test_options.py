"""dtype=, where=, clip's keywords and no-data."""

from itertools import product

import lanewise as lw
import numpy as np
import pytest
from support import reference
from support.arrays import (
    BFLOAT16,
    FLOATS,
    NUMERIC,
    assert_same,
    broadcastable,
    describe,
    edge_values,
    pick,
    random_array,
    random_shape,
    random_values,
    relaid,
)

BUILT_IN = [np.dtype(bool), *(dtype for dtype in NUMERIC if dtype != BFLOAT16)]


@pytest.mark.parametrize("name", ["subtract", "multiply", "divide", "sqrt", "copysign"])
@np.errstate(all="ignore")
def test_dtype_is_numpys(name):
    ours, theirs = getattr(lw, name), getattr(np, name)
    for source, dtype in product(BUILT_IN, BUILT_IN[1:]):
        x = np.array([True, False]) if source.kind == "b" else edge_values(source)
        for others in [(x[::-1],), (x[-1],), (3,), (2.5,)] if theirs.nin == 2 else [()]:
            try:
                expected = theirs(x, *others, dtype=dtype)
                # NumPy 2.0 lets a Python float through beside bools.
                theirs(x, *(np.array(y) if type(y) is float else y for y in others), dtype=dtype)
            except TypeError:
                with pytest.raises(TypeError, match="dtype"):
                    ours(x, *others, dtype=dtype)
            else:
                assert_same(ours(x, *others, dtype=dtype), expected, describe(x, *others, dtype))


def test_dtype_comes_before_the_clamp():
    x = np.uint8([200, 10])
    assert_same(lw.add(x, x, dtype=np.int16, clamp=(30, 350)), np.int16([350, 30]))
    assert_same(lw.clip(x, -1, 300, dtype="Float32"), np.float32([200, 10]))
    assert_same(lw.ldexp(x, 1, dtype=np.float16), np.float16([400, 20]))


@pytest.mark.usefixtures("each_variant")
@np.errstate(all="ignore")
def test_where_keeps_the_rest_of_out(rng, rounds):
    calls = [
        lambda a, b, **options: lw.subtract(a, b, clamp=(1, 9), **options),
        lambda a, b, **options: lw.atan2(a, b, **options),
        lambda a, b, **options: lw.clip(a, b, 9, **options),
        lambda a, b, **options: lw.affine(a, b, 1, dtype="f2", **options),
        lambda a, b, **options: lw.cast(a, "i2", **options),
    ]
    for _ in rounds(150):
        call, shape = pick(rng, calls), random_shape(rng, most=20_000)
        a = relaid(rng, random_values(rng, shape, pick(rng, NUMERIC)))
        b = random_array(rng, shape, pick(rng, NUMERIC))
        mask = rng.integers(3, size=broadcastable(rng, shape), dtype=np.uint8)
        mask = pick(rng, [relaid(rng, np.asarray(mask * np.uint8(64)).view(bool))] * 5 + [False])
        whole = call(a, b)
        in_place = a.dtype == whole.dtype and rng.random() < 0.5
        out = a if in_place else relaid(rng, random_values(rng, shape, whole.dtype))
        expected = np.where(mask, whole, out.astype(whole.dtype))
        assert call(a, b, where=mask, out=out) is out
        assert_same(out, expected, describe(a, b, mask, out))


@pytest.mark.parametrize("size", [6, 5000])
def test_where_with_two_results_in_place_of_the_input(size):
    x = np.arange(size) + 0.25
    mask, other = np.arange(size) % 2 == 0, np.full(size, -1.0)
    expected = np.where(mask, 0.25, x), np.where(mask, x - 0.25, -1)
    for result, wanted in zip(lw.modf(x, where=mask, out=(x, other)), expected, strict=True):
        assert_same(result, wanted)


def test_where_may_be_a_list_and_gives_the_shape():
    assert lw.add(1, 2, where=[1, 0], out=np.zeros(2, int)).tolist() == [3, 0]
    assert lw.add(1, 2, where=True) == 3


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"where": [True, False], "out": None}, TypeError, "where is given without out"),
        ({"where": np.ones(2)}, TypeError, "where has dtype float64, expected bool"),
        ({"where": [True] * 3}, ValueError, r"where has shape \(3,\)"),
        ({"dtype": np.int64}, TypeError, "dtype is int64.*cast"),
        ({"dtype": complex}, TypeError, "dtype is complex128"),
        ({"dtype": np.float32}, TypeError, "out has dtype float64, expected float32.*cast.*affine"),
    ],
)
def test_bad_options_leave_out_alone(options, error, message):
    out = np.zeros(2)
    with pytest.raises(error, match=message):
        lw.add(np.ones(2), 1, **{"out": out} | options)
    assert not out.any()


@pytest.mark.parametrize(
    "bounds", [{"min": 2, "max": 4}, {"a_min": 2, "a_max": 4}, {"max": 4}, {"a_min": [3]}, {}]
)
def test_clip_takes_numpys_keywords(bounds):
    x = np.arange(6)
    lo, hi = (bounds.get(name, bounds.get(f"a_{name}", default)) for name, default in BOUNDS)
    assert_same(lw.clip(x, **bounds), np.clip(x, lo, hi))


BOUNDS = [("min", 0), ("max", 5)]


@pytest.mark.parametrize(("args", "keywords"), [((1,), {"min": 1}), ((), {"min": 1, "a_min": 1})])
def test_a_bound_given_twice(args, keywords):
    with pytest.raises(TypeError, match="got lo under more than one name"):
        lw.clip([1, 2], *args, **keywords)


@pytest.mark.usefixtures("each_variant")
@pytest.mark.parametrize(("source", "dtype"), list(product(FLOATS, NUMERIC)), ids=str)
@np.errstate(invalid="ignore")
def test_cast_turns_nan_into_a_value(source, dtype, rng):
    x = random_values(rng, 100, source)
    expected = np.where(x != x, np.array(77, dtype), reference.cast(x, dtype))
    assert_same(lw.cast(x, dtype=dtype, nan=77), expected)


@pytest.mark.usefixtures("each_variant")
@pytest.mark.parametrize("dtype", NUMERIC, ids=str)
def test_no_data_in_affine(dtype):
    counts, reals = np.int16([-9999, 0, 20, 90]), np.float32([np.nan, 0, 20, 90])
    options = {"clamp": (5, 100), "dtype": dtype}
    expected = np.array([1, 5, 40, 100], dtype)
    assert_same(lw.affine(counts, 2, 0, skip=-9999, nan=1, **options), expected)
    assert_same(lw.affine(reals, [2] * 4, 0, nan=1, **options), expected)
    assert_same(lw.affine(reals, 2, 0, skip=np.nan, nan=1.0, **options), expected)
    expected[0] = 0 if dtype.kind in "ui" else np.nan
    assert_same(lw.affine(counts, 2, 0, skip=np.int16(-9999), **options), expected)


def test_skip_is_compared_before_anything_is_converted():
    x = np.int64([2**53, 2**53 + 1])
    assert np.isnan(lw.affine(x, 1, 0, skip=2**53 + 1)).tolist() == [False, True]
    assert lw.affine(np.uint8([241]), 1, 0, skip=-9999).tolist() == [241]
    assert lw.affine(np.float16([np.inf]), 1, 0, skip=1e6).tolist() == [np.inf]


@pytest.mark.parametrize("nan", [-9999, 0.5, np.nan])
def test_a_no_data_value_that_the_result_cannot_hold(nan):
    with pytest.raises(OverflowError, match=f"nan is {nan}.*uint8"):
        lw.cast([1.0], np.uint8, nan=nan)
    with pytest.raises(OverflowError, match=f"nan is {nan}.*uint8"):
        lw.affine([1.0], 1, 0, dtype=np.uint8, nan=nan)
