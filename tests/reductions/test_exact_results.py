"""Reductions against exact arithmetic, on random shapes, layouts and hard data."""

import math

import lanewise as lw
import numpy as np
import pytest
from support.arrays import FLOATS, NUMERIC, assert_same, describe, pick, random_shape, relaid
from support.reductions import (
    exact_sum,
    exact_variance,
    hard_values,
    kept,
    random_axis,
    root,
    rows_of,
    special_sum,
    ulps,
    with_holes,
)
from support.reference import rounded

DTYPES = [np.dtype(bool), *NUMERIC, *FLOATS[2:] * 4]


def random_case(rng, only_one=False, most=12_000):
    shape = tuple(max(length, 1) for length in random_shape(rng, most))
    x, kind = hard_values(rng, shape, pick(rng, DTYPES))
    x, skip = with_holes(rng, x)
    return x, random_axis(rng, x.ndim, only_one), skip, kind


def everywhere(rng, function, x, axis, kind, **options):
    """The result and a description. Every variant must give its bits, on a layout of its own."""
    result = function(x, axis, **options)
    context = f"{function.__name__} of {kind} {describe(x)}, axis {axis}, {options}"
    for variant in lw.variants():
        view = relaid(rng, x)
        with lw.use_variant(variant):
            other = function(view, axis, **options)
        assert_same(np.asarray(other), np.asarray(result), f"{context}, {variant} {describe(view)}")
    return np.asarray(result), context


def some_rows(rng, x, axis, skip, results):
    rows, results = rows_of(x, axis), results.ravel()
    assert len(rows) == len(results)
    for index in {0, len(rows) - 1, *rng.integers(len(rows), size=12)}:
        yield kept(rows[index], skip), results[index]


def as_result(value, dtype):
    return np.array(rounded(value, dtype)).astype(dtype)


@pytest.mark.parametrize("function", [lw.sum, lw.mean])
def test_sums_and_means_are_correctly_rounded(rng, rounds, function):
    for _ in rounds(500):
        x, axis, skip, kind = random_case(rng)
        wraps = function is lw.sum and x.dtype not in FLOATS
        dtype = pick(rng, FLOATS) if wraps or rng.random() < 0.3 else None
        results, context = everywhere(rng, function, x, axis, kind, skip=skip, dtype=dtype)
        for row, result in some_rows(rng, x, axis, skip, results):
            divisor = len(row) if function is lw.mean else 1
            exact = exact_sum(row, divisor) if len(row) else skip
            assert_same(result, as_result(exact, results.dtype), context)


def test_nansum_is_the_sum_of_the_rest(rng, rounds):
    for _ in rounds(300):
        shape = tuple(max(length, 1) for length in random_shape(rng, 30_000))
        x, kind = hard_values(rng, shape, pick(rng, FLOATS))
        x[rng.random(shape) < pick(rng, [0.001, 0.3, 0.95])] = np.nan
        axis = random_axis(rng, x.ndim)
        results, context = everywhere(rng, lw.nansum, x, axis, kind)
        for row, result in some_rows(rng, x, axis, np.nan, results):
            assert_same(result, as_result(exact_sum(row), results.dtype), context)


@pytest.mark.parametrize("dtype", FLOATS[2:], ids=str)
def test_short_rows_of_each_length(rng, each_variant, dtype):
    """They are transposed, or read in batches. Whole numbers make NumPy's sums exact, and tie."""
    for length in [*range(1, 70), *range(120, 136), *range(250, 262)]:
        rows, gap = pick(rng, [2, 5, 8, 21, 67, 300]), pick(rng, [0, 0, 3])
        x = rng.integers(-20, 20, (rows, length + gap)).astype(dtype)[:, :length]
        if rng.random() < 0.3:
            x[rng.integers(rows), rng.integers(length)] = np.nan
        for name in ("sum", "nansum", "max", "argmin", "argmax"):
            assert_same(getattr(lw, name)(x, 1), getattr(np, name)(x, 1), f"{name} {describe(x)}")
        expected = np.var(x, 1, np.float64)
        np.testing.assert_allclose(lw.var(x, 1), expected, 64 * np.finfo(dtype).eps)


def test_integer_sums_wrap(rng, rounds):
    integers = [dtype for dtype in NUMERIC if dtype.kind in "iu"]
    for _ in rounds(300):
        x, axis, skip, kind = random_case(rng)
        if x.dtype in FLOATS:
            continue
        dtype = pick(rng, integers) if skip is None and rng.random() < 0.3 else None
        results, context = everywhere(rng, lw.sum, x, axis, kind, skip=skip, dtype=dtype)
        x = x != 0 if x.dtype == bool else x
        is_kept = np.full(x.shape, True) if skip is None else x != skip
        expected = np.sum(x, axis, dtype, where=is_kept)
        if skip is not None:
            expected = np.where(is_kept.any(axis), expected, expected.dtype.type(skip))
        assert_same(results, expected, context)


@pytest.mark.filterwarnings("ignore:Degrees of freedom")
@pytest.mark.parametrize("function", [lw.var, lw.std])
def test_spreads_are_within_4_ulp(rng, rounds, function):
    for _ in rounds(350):
        x, axis, skip, kind = random_case(rng, most=5000)
        ddof = pick(rng, [0, 0, 1, 0.3])
        dtype = pick(rng, FLOATS) if rng.random() < 0.2 else None
        options = {"skip": skip, "ddof": ddof, "dtype": dtype}
        results, context = everywhere(rng, function, x, axis, kind, **options)
        for row, result in some_rows(rng, x, axis, skip, results):
            if len(row) == 0:
                assert_same(result, as_result(skip, results.dtype), context)
            elif len(row) <= ddof or special_sum(row):
                assert np.isnan(result), context
            elif not (np.isinf(result) and np.ptp(row.astype(np.float64)) > 1e154):
                exact = exact_variance(row, ddof)
                exact = root(exact) if function is lw.std else exact
                assert ulps(float(result), exact, results.dtype) <= (4 if exact else 0), context


def extreme_of(row, function):
    """With -0 below +0."""
    if any(value != value for value in row):
        return math.nan
    return function(row, key=lambda value: (value, math.copysign(1, value)))


def test_extremes(rng, rounds):
    for _ in rounds(300):
        x, axis, skip, kind = random_case(rng)
        both, context = everywhere(rng, lw.minmax, x, axis, kind, skip=skip)
        for function, builtin, half in zip((lw.min, lw.max), (min, max), both, strict=True):
            results, context = everywhere(rng, function, x, axis, kind, skip=skip)
            assert_same(half, results, context)
            for row, result in some_rows(rng, x, axis, skip, results):
                values = (row.astype(np.float64) if x.dtype in FLOATS else row).tolist()
                expected = extreme_of(values, builtin) if values else skip
                assert_same(result, np.array(expected, x.dtype), context)


@pytest.mark.parametrize("name", ["argmin", "argmax"])
def test_positions_are_the_first(rng, rounds, name):
    function = getattr(lw, name)
    for _ in rounds(400):
        x, axis, skip, kind = random_case(rng, only_one=True)
        rows = rows_of(x.astype(np.float64) if x.dtype in FLOATS else x, axis)
        rows = rows.view(np.uint8) != 0 if x.dtype == bool else rows
        is_kept = np.full(rows.shape, True) if skip is None else (rows != skip)
        is_kept &= rows == rows if skip != skip else True
        if not is_kept.any(axis=1).all():
            with pytest.raises(ValueError, match="all skipped"):
                function(x, axis, skip=skip)
            continue
        results, context = everywhere(rng, function, x, axis, kind, skip=skip)
        if skip is None:
            assert_same(results.ravel(), getattr(np, name)(rows, 1), context)
        for index in rng.integers(len(rows), size=20):
            places = np.flatnonzero(is_kept[index])
            assert results.flat[index] == places[getattr(np, name)(rows[index, places])], context


def test_truth(rng, rounds):
    for _ in rounds(300):
        x, axis, skip, kind = random_case(rng, most=40_000)
        if rng.random() < 0.6:  # so that the answer is not nearly always the same
            x = np.where(rng.random(x.shape) < 0.001, x, x.dtype.type(rng.integers(2)))
        values = x.view(np.uint8) != 0 if x.dtype == bool else x
        skipped = (values != values) if skip != skip else (values == skip)
        for function, expected in [
            (lw.any, np.any((values != 0) & ~skipped, axis)),
            (lw.all, np.all((values != 0) | skipped, axis)),
            (lw.count_nonzero, np.sum((values != 0) & ~skipped, axis, np.intp)),
        ]:
            results, context = everywhere(rng, function, x, axis, kind, skip=skip)
            assert_same(results, expected, context)


SHARED = [
    ((700_001,), None),
    ((3, 230_007), 1),
    ((230_007, 3), 0),
    ((100_003, 7), 1),
    ((300, 2345), 0),
    ((2345, 300), 1),
    ((30, 5, 4099), (0, 2)),
    ((7, 3000, 33), 1),
]


@pytest.mark.parametrize(("shape", "axis"), SHARED)
def test_threads_and_batches_change_no_bit(rng, rounds, restore_threads, shape, axis):
    functions = [lw.sum, lw.mean, lw.var, lw.minmax, lw.any, lw.all]
    functions += [] if isinstance(axis, tuple) else [lw.argmin, lw.argmax]
    for _ in rounds(3):
        x, kind = hard_values(rng, shape, pick(rng, DTYPES))
        x, skip = with_holes(rng, x)
        rows = rows_of(x, axis)
        index = rng.integers(len(rows))
        for function in functions:
            options = {} if function in (lw.argmin, lw.argmax) else {"skip": skip}
            context = f"{function.__name__} of {kind} {describe(x)}, {options}"
            lw.set_num_threads(1)
            expected = np.asarray(function(x, axis, **options))
            alone = np.asarray(function(rows[index], **options))
            assert_same(expected.reshape(*alone.shape, -1)[..., index], alone, context)
            for threads in (2, 7):
                lw.set_num_threads(threads)
                assert_same(np.asarray(function(x, axis, **options)), expected, context)


@pytest.mark.parametrize("dtype", FLOATS[2:], ids=str)
@pytest.mark.parametrize(("shape", "axis"), [((400_000,), 0), ((6, 500), 0), ((3000, 140), 0)])
def test_total_cancellation_over_the_whole_range(rng, each_variant, dtype, shape, axis):
    info = np.finfo(dtype)
    sizes = np.ldexp(rng.uniform(-1, 1, shape), rng.integers(info.minexp, info.maxexp, shape))
    left = rng.standard_normal((1, *shape[1:]))
    x = rng.permuted(np.concatenate([sizes, -sizes, left]).astype(dtype), axis=axis)
    assert_same(lw.sum(x, axis), left[0].astype(dtype))
    assert_same(lw.sum(x.T.copy(), -1), left[0].astype(dtype))
