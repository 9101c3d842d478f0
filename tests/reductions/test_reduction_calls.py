"""The reductions' arguments, results and errors, beside NumPy's."""

import array
import builtins
import warnings

import lanewise as lw
import numpy as np
import pytest
from lanewise._operation import Kind
from support.arrays import NUMERIC, assert_same, pick, relaid
from support.reductions import random_axis

REDUCTIONS = [
    function
    for function in vars(lw).values()
    if isinstance(function, lw._core.Function) and function.operation.kind is Kind.REDUCTION
]
LIKE_NUMPY = [function for function in REDUCTIONS if function is not lw.minmax]
each_like_numpy = pytest.mark.parametrize("function", LIKE_NUMPY, ids=lambda f: f.__name__)


def outcome(function, *args, **options):
    """The result or the type of the error, and whether there was a warning."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            return function(*args, **options), bool(caught)
        except ValueError as error:
            return type(error), False


@each_like_numpy
def test_shapes_dtypes_errors_and_warnings_are_numpys(rng, rounds, function):
    name = function.__name__
    for _ in rounds(120):
        shape = tuple(rng.choice([0, 1, 2, 3, 5], rng.integers(4), p=[0.08, 0.2, 0.3, 0.3, 0.12]))
        dtype = pick(rng, [np.dtype(bool), *(x for x in NUMERIC if x.kind != "V")])
        x = np.array(rng.integers(4, size=shape), dtype)
        if dtype.kind == "f":
            x[rng.random(shape) < 0.3] = np.nan
        x = relaid(rng, x)
        options = {"axis": random_axis(rng, x.ndim, "arg" in name), "keepdims": rng.random() < 0.3}
        if "ddof" in function.parameters:
            options["ddof"] = pick(rng, [0, 1, 2])
        ours, warned = outcome(function, x, **options)
        theirs, numpy_warned = outcome(getattr(np, name), x, **options)
        context = f"{x!r}, {options}"
        if isinstance(theirs, type):
            assert ours is theirs, context
            continue
        theirs = np.intp(theirs) if isinstance(theirs, int) else theirs
        assert isinstance(ours, np.ndarray) == (np.ndim(theirs) > 0), context
        assert (ours.shape, ours.dtype.name) == (theirs.shape, theirs.dtype.name), context
        assert np.allclose(ours, theirs, rtol=4e-3, atol=0, equal_nan=True), context
        assert warned == numpy_warned or ours.size == 0, context


def test_the_known_failures_of_other_libraries():
    ones = np.ones(2**25, np.float32)
    assert lw.mean(ones) == 1
    assert lw.mean(ones.reshape(-1, 1), axis=0) == 1
    assert lw.mean(np.broadcast_to(ones[:, None], (2**25, 2)), axis=0).tolist() == [1, 1]
    assert lw.mean(np.full(4, 1e308)) == 1e308
    assert np.isnan(lw.max([2, 3, np.nan]))
    assert lw.argmax([2, 3, np.nan]) == 2


@pytest.mark.skipif(np.intp().itemsize < 8, reason="needs 64-bit indices")
def test_more_elements_than_32_bits_count():
    rows, columns = 2**16 + 3, 2**16
    memory = np.ones(rows + columns - 1, np.uint8)
    memory[-1] = 9  # which only the last row has
    x = np.lib.stride_tricks.sliding_window_view(memory, columns)
    assert lw.argmax(x) == x.size - 1
    assert lw.sum(x) == x.size + 8
    most = np.broadcast_to(np.full(columns, 2**32 - 1, np.uint32), x.shape)
    assert lw.mean(most) == 2**32 - 1


def test_variances_of_integers_that_float64_cannot_hold():
    nanoseconds = np.array([1, 2, 3, 4]) + 1_700_000_000_000_000_000
    assert lw.var(nanoseconds) == 1.25
    assert lw.std(np.array([0, 2], np.uint64) + np.uint64(2**64 - 3)) == 1


@pytest.mark.parametrize("shape", [(5,), (3000,), (40, 32)])
def test_a_nan_whose_payload_is_in_its_last_bits(each_variant, shape):
    x = np.ones(shape)
    x.view(np.uint64)[3] = 0x7FF00000000007A2  # R's NA
    assert np.isnan(lw.sum(x, 0)).all()


def test_exact_blocks_of_huge_numbers_do_not_overflow_together(each_variant):
    x = np.zeros((4000, 16))
    x[::1000] = np.array([1, 1, -1, -1])[:, None] * 2.0**1023
    assert not lw.sum(x, 0).any()
    assert lw.sum(x[:, 0].copy()) == 0


def test_a_tiny_standard_deviation_does_not_underflow():
    assert lw.std([1e-200, -1e-200]) == 1e-200


@pytest.mark.parametrize("function", REDUCTIONS, ids=lambda f: f.__name__)
def test_out_of_any_layout(rng, rounds, function):
    for _ in rounds(10):
        x = rng.standard_normal((5, 40, 70)).astype(pick(rng, ["f2", "f4", "f8"]))
        options = {"axis": random_axis(rng, 3, True), "keepdims": rng.random() < 0.5}
        expected = function(x, **options)
        expected = expected if function.nout == 2 else (expected,)
        outs = tuple(relaid(rng, np.zeros_like(result)) for result in expected)
        returned = function(x, **options, out=outs)
        returned = returned if function.nout == 2 else (returned,)
        for out, result, wanted in zip(outs, returned, expected, strict=True):
            assert result is out
            assert_same(out, wanted)


def test_out_may_be_part_of_x(rng):
    x = rng.standard_normal((3000, 3000), np.float32)[:40]
    expected = lw.sum(x[:, :40], axis=1)
    assert_same(lw.sum(x[:, :40], axis=1, out=x[-1, :40]), expected)
    low, high = lw.minmax(x, axis=0)
    lw.minmax(x, axis=0, out=(x[1], x[0]))
    assert_same(x[:2], np.stack([high, low]))


def test_results_follow_the_memory_order_of_x():
    x = np.ones((3, 4, 5, 6)).transpose(2, 0, 3, 1)
    for axis in range(4):
        assert lw.sum(x, axis).strides == np.sum(x, axis).strides


X = np.ones((2, 3))
REFUSED = [
    (lambda out: lw.sum(X, 2, out=out), np.exceptions.AxisError, "axis 2 is out of bounds"),
    (lambda out: lw.sum(X, 10**30, out=out), np.exceptions.AxisError, "out of bounds"),
    (lambda out: lw.sum(X, (0, -2), out=out), ValueError, "each axis at most once"),
    (lambda out: lw.sum(X, 0.0, out=out), TypeError, "axis has 0.0"),
    (lambda out: lw.sum(X, True, out=out), TypeError, "axis has True"),
    (lambda out: lw.argmax(X, (0,), out=out), TypeError, "an integer or None"),
    (lambda out: lw.sum(X, 1, out=out), ValueError, r"out has shape \(3,\), expected \(2,\)"),
    (lambda out: lw.any(X, 0, out=out), TypeError, "out has dtype float64, expected bool"),
    (lambda out: lw.sum(X, 0, dtype=int, out=out), TypeError, "dtype is int"),
    (lambda out: lw.mean(X.astype(int), 0, dtype=int, out=out), TypeError, "dtype is int"),
    (lambda out: lw.sum(X, 0, keepdims="yes", out=out), TypeError, "keepdims is of type str"),
    (lambda out: lw.var(X, 0, ddof=np.nan, out=out), ValueError, "ddof is nan"),
    (lambda out: lw.var(X, 0, ddof="1", out=out), TypeError, "ddof is of type str"),
    (lambda out: lw.mean(X.astype("u1"), 0, skip=-1, out=out), OverflowError, "skip is -1"),
    (lambda out: lw.sum(X, 0, skip=[1], out=out), TypeError, "skip is of type list"),
    (lambda out: lw.sum(X + 0j, 0, out=out), TypeError, "x has dtype complex128"),
    (lambda out: lw.sum(None, out=out), TypeError, "x is None"),
    (lambda out: lw.max(X[:0], 0, out=out), ValueError, "no elements"),
    (lambda out: lw.minmax(X, 0, out=out), TypeError, "a tuple of two arrays"),
    (lambda out: lw.minmax(X, 0, out=(out, out)), ValueError, "out"),
]


@pytest.mark.parametrize(("call", "error", "message"), REFUSED)
def test_refusals_leave_out_alone(call, error, message):
    out = np.full(3, 7.0)
    with pytest.raises(error, match=message):
        call(out)
    assert out.tolist() == [7, 7, 7]


def test_a_slice_of_only_nan_has_no_position():
    out = np.full(2, 7, np.intp)
    with pytest.raises(ValueError, match="all NaN"):
        lw.nanargmax([[1, 2], [np.nan, np.nan]], 1, out=out)
    assert out.tolist() == [7, 7]
    assert lw.nanargmin([np.nan, np.inf]) == 1


def test_buffers_are_read():
    assert lw.sum(array.array("f", [1, 2, 4])) == 7
    assert lw.max(range(5), skip=np.ma.masked) == 4


def test_importing_everything_leaves_the_builtins_alone():
    names = {}
    exec("from lanewise import *", names)
    assert "nansum" in names
    assert names.keys() & vars(builtins).keys() <= {"pow"}


@pytest.mark.parametrize(("fold", "name"), [(lw.min_n, "min"), (lw.max_n, "max")])
def test_a_fold_of_one_stacked_array(rng, fold, name):
    for shape in [(100_000,), (30, 4, 5), (1, 7)]:
        stack = rng.integers(-3, 4, shape).astype(np.int16)
        assert_same(fold(stack), getattr(np, name)(stack, 0))
        for options in [{"skip": -3}, {"skip": 3, "clamp": (-1, 1)}, {"clamp": (None, 0)}]:
            assert_same(fold(stack[:40], **options), fold(list(stack[:40]), **options))
