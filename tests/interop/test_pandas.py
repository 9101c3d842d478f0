"""pandas objects keep their labels and their NA, and align as in their own operators."""

import lanewise as lw
import numpy as np
import pandas as pd
import pytest
from interop.calls import CALLS, ELEMENTWISE, SHAPE
from support.arrays import assert_same


def frame(values):
    return pd.DataFrame(values, index=list("wxyz"), columns=list("abcdef"))


def series(values):
    return pd.Series(values.ravel(), index=np.arange(values.size) * 2, name="s")


def index(values):
    return pd.Index(values.ravel(), name="i")


def assert_equal(actual, expected):
    assert type(actual) is type(expected)
    if isinstance(expected, pd.DataFrame):
        pd.testing.assert_frame_equal(actual, expected, check_exact=True)
    elif isinstance(expected, pd.Series):
        pd.testing.assert_series_equal(actual, expected, check_exact=True)
    else:
        pd.testing.assert_index_equal(actual, expected, exact=True)


@pytest.mark.parametrize("label", [frame, series, index])
def test_every_function_keeps_the_labels(rng, label):
    for call in CALLS if label is frame else ELEMENTWISE:
        operands = call.operands(rng)
        labelled, expected = [*map(label, operands)], call(operands)
        for result, wanted in zip(call(labelled), expected, strict=True):
            assert_equal(result, label(wanted))
        if label is not index:
            outs = tuple(label(np.zeros_like(x)) for x in expected)
            assert all(a is b for a, b in zip(call(labelled, outs), outs, strict=True))
            for out, wanted in zip(outs, expected, strict=True):
                assert_same(out.to_numpy().reshape(SHAPE), wanted, str(call))


def test_every_function_keeps_na(rng):
    for call in ELEMENTWISE:
        operands = call.operands(rng)
        nullable = [pd.Series(pd.array(x.ravel())) for x in operands]
        nullable[-1][3] = pd.NA
        for result, wanted in zip(call(nullable), call(operands), strict=True):
            expected = pd.Series(pd.array(wanted.ravel()))
            expected[3] = pd.NA
            assert_equal(result, expected)


A = pd.Series([1, 2, 3], list("cab"), name="n")
MIXED = pd.DataFrame(
    {"a": np.int8([1, 2, 3]), "b": np.float32([4, 5, 6]), "c": pd.array([7, None, 9])}, list("abc")
)
PLAIN = pd.DataFrame(np.arange(6.0).reshape(3, 2), list("bcd"), list("ca"))
PAIRS = {
    "other labels": (A, pd.Series([10.0, 20.0], list("bz"), name="m")),
    "other order": (A, A.sort_index()),
    "duplicates": (pd.Series([1, 2, 3], list("aab")), pd.Series([10, 20, 30], list("baa"))),
    "levels": (
        pd.Series([1, 2, 3], pd.MultiIndex.from_arrays([list("aab"), [0, 1, 0]], names=["k", "n"])),
        pd.Series([10, 20], pd.Index(list("ba"), name="k")),
    ),
    "series and array": (A, np.float32([1, 2, 3])),
    "series and index": (A, pd.Index([5, 6, 7], name="n")),
    "index and scalar": (pd.Index(np.int8([5, 6]), name="n"), 1),
    "nullable": (pd.Series([1, None], list("ab"), "UInt8"), A.astype("int8")),
    "nullable and NA": (pd.Series([1, None], dtype="Int16"), pd.NA),
    "frames": (PLAIN, PLAIN.T),
    "frame and series": (PLAIN, A),
    "frame and column": (PLAIN, np.arange(3.0)[:, None]),
    "mixed and scalar": (MIXED, 1),
    "mixed and mixed": (MIXED, MIXED[::-1]),
    "mixed and array": (MIXED, np.ones((3, 3), np.int8)),
    "empty index": (pd.Index([], dtype=float), np.ones(1)),
    "empty": (PLAIN[:0], 1),
}


@pytest.mark.parametrize(("a", "b"), PAIRS.values(), ids=PAIRS)
def test_alignment_and_dtypes_are_those_of_the_operators(a, b):
    assert_equal(lw.subtract(a, b), a - b)
    assert_equal(lw.subtract(b, a), b - a)


def test_any_number_of_inputs_align_together():
    inputs = [A, pd.Series([0, 9], list("az")), 2.5, pd.Series([1, 1], list("yb"))]
    expected = pd.Series([0, 1, 1, 1, 2.5], list("abcyz"))
    assert_equal(lw.min_n(inputs, skip=np.nan), expected)


def test_a_mask_becomes_na_and_pandas_arrays_stay_what_they_are():
    masked = np.ma.array([1, 1, 1], mask=[0, 1, 0])
    assert_equal(lw.add(A, masked), pd.Series([2, None, 4], A.index, "Int64", "n"))
    assert lw.add(pd.array([1, None]), 1).tolist() == [2, pd.NA]
    assert lw.exp(pd.NA) is pd.NA


def test_the_class_and_the_attrs_survive():
    class Table(pd.DataFrame):
        _constructor = property(lambda self: Table)

    for x in (Table(PLAIN), Table(MIXED)):
        x.attrs["source"] = "test"
        assert (type(lw.exp(x)), lw.exp(x).attrs) == (Table, x.attrs)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: lw.cast(MIXED.c, "float16"), TypeError, "float16, expected one that can hold NA"),
        (lambda: lw.exp(A.astype("category")), TypeError, "x has dtype category"),
        (lambda: lw.exp(MIXED.assign(d="text")), TypeError, "x has dtype"),
        (lambda: lw.add(A, np.ones((2, 3))), ValueError, r"b has shape \(2, 3\)"),
        (lambda: lw.add(MIXED, [1, 2]), ValueError, r"b has shape \(2,\)"),
        (lambda: lw.add([A, A], 1), TypeError, "a holds an item of type Series"),
        (lambda: lw.roll(MIXED, 1), TypeError, "expected one dtype for a roll across columns"),
        (lambda: lw.roll(MIXED, 1, 2), np.exceptions.AxisError, "axis 2"),
    ],
)
def test_bad_input_is_explained(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_roll_moves_values_and_leaves_labels():
    assert_equal(lw.roll(A, 1), pd.Series([3, 1, 2], A.index, name="n"))
    assert_equal(lw.roll(A.astype("category"), 1), lw.roll(A, 1).astype("category"))
    assert_equal(lw.roll(MIXED, -1, 0), MIXED.iloc[[1, 2, 0]].set_axis(MIXED.index))
    days = pd.date_range("2020-01-01", periods=3, tz="UTC")
    assert_equal(lw.roll(days, 1), days[[2, 0, 1]])
    holed = PLAIN.where(PLAIN != 1)
    for shift, axis in [(1, None), ((1, 1), (0, 1))]:
        expected = pd.DataFrame(np.roll(holed.to_numpy(), shift, axis), holed.index, holed.columns)
        assert_equal(lw.roll(holed.astype("Int8"), shift, axis), expected.astype("Int8"))


def test_out_is_written_through_pandas():
    x = MIXED.copy()
    assert_equal(lw.add(x, 1, out=x), MIXED + 1)
    out = pd.Series([None] * 3, A.index, "UInt8", "n")
    assert_equal(lw.affine(A, 100, 0, out=out), pd.Series([100, 200, 255], A.index, "UInt8", "n"))
    assert lw.add([4, 5, 6], 1, out=A.copy()).to_dict() == {"c": 5, "a": 6, "b": 7}


def test_out_must_have_the_result_s_labels_and_room_for_na():
    for x, out, error, message in [
        (A, np.zeros(3, int), TypeError, "expected a Series or a DataFrame"),
        (A, A.sort_index() * 0, ValueError, "out has the labels"),
        (A, A[:2] * 0, ValueError, "out has shape"),
        (A, A * 0.0, TypeError, "out has dtype float64, expected int64"),
        (MIXED.c, pd.Series(0, MIXED.index), TypeError, "out has dtype int64, expected Int64"),
        (MIXED, MIXED.fillna(0).astype({"c": int}) * 0, TypeError, "expected Int64"),
    ]:
        with pytest.raises(error, match=message):
            lw.add(x, 1, out=out)
        assert not np.any(out)
