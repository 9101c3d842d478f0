"""pandas objects keep their labels and their NA, and align as in their own operators."""

import lanewise as lw
import numpy as np
import pandas as pd
import pytest
from interop.calls import CALLS, ELEMENTWISE, SHAPE
from support.arrays import assert_same, pick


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
        nullable[0][3] = pd.NA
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


def test_many_series_align_in_one_sweep(rng, monkeypatch):
    inputs = [pd.Series(rng.random(20), np.arange(20) + 3 * k) for k in range(60)]
    expected = pd.concat(inputs, axis=1).min(axis=1)
    made = []
    finalize = pd.Series.__finalize__
    monkeypatch.setattr(
        pd.Series, "__finalize__", lambda *a, **k: made.append(1) or finalize(*a, **k)
    )
    assert_equal(lw.min_n(inputs, skip=np.nan), expected)
    assert len(made) < 5 * len(inputs)


def test_three_operands_with_duplicates_align_as_two_operators_do(rng, rounds):
    for _ in rounds(30):
        a, b, c = (pd.Series(rng.integers(9, size=5) * 1.0, rng.integers(6, size=5)) for _ in "abc")
        assert_equal(lw.fma(a, b, c), a * b + c)


def test_arrow_backed_columns_stay_arrow_backed():
    x = pd.Series([2**62 + 1, None, 3], dtype="int64[pyarrow]")
    assert_equal(lw.add(x, 1), x + 1)
    assert_equal(lw.add(x.astype("Int64"), x // 4), x + x // 4)
    assert_equal(lw.sqrt(x[1:] * 3), pd.Series([None, 3], [1, 2], "double[pyarrow]"))
    assert_equal(lw.add(x.to_frame().assign(b=1.5), 1), x.to_frame().assign(b=1.5) + 1)
    assert_equal(lw.roll(x, 1), x.iloc[[2, 0, 1]].set_axis(x.index))
    assert_equal(lw.add(pd.Index(x), 1), pd.Index(x + 1))
    expected = x + 1
    assert_equal(lw.add(x, 1, out=x), expected)
    assert_equal(lw.add([1, 2, 3], 1, out=x), pd.Series([2, 3, 4], dtype=x.dtype))


def test_every_operand_hands_on_its_attrs():
    for x in (A, PLAIN, MIXED):
        second = x[1:].copy()
        second.attrs["source"] = "test"
        assert lw.add(x, second).attrs == lw.add(second, x).attrs == {"source": "test"}


def test_sparse_columns_stay_sparse():
    x = pd.Series([0, 4, 0, 9], dtype=pd.SparseDtype(float, 0.0))
    gaps = pd.Series([np.nan, 4, np.nan, 9], dtype="Sparse[float]")
    assert_equal(lw.sqrt(gaps), np.sqrt(gaps))
    assert_equal(lw.add(x, 1), x + 1)
    assert_equal(lw.multiply(x, x), x * x)
    assert_equal(lw.add(x.to_frame(), 1), x.to_frame() + 1)
    assert lw.add(x, [1, 2, 3, 4]).tolist() == [1, 6, 3, 13]


def test_frames_of_any_blocks_equal_their_columns_one_by_one(rng, rounds):
    def draw():
        dtypes = rng.choice(
            ["int16", "float32", "Int8", "double[pyarrow]"], 6, p=[0.4, 0.4, 0.1, 0.1]
        )
        x = pd.DataFrame(rng.integers(9, size=SHAPE)).astype(dict(enumerate(dtypes)))
        x = x.copy() if rng.random() < 0.7 else x  # which joins the blocks
        return x[rng.permutation(6)].set_axis(range(6), axis=1)

    for _ in rounds(30):
        a, b = draw(), draw()
        other = rng.integers(9, size=pick(rng, [(6,), (1,), (4, 1), (1, 6), SHAPE]), dtype="i1")
        other = np.ma.masked_equal(other, 3) if rng.random() < 0.3 else other
        spread = other + np.zeros(SHAPE, "i1")
        expected = pd.DataFrame({k: lw.max_n([a[k], b[k], spread[:, k]]) for k in a})
        assert_equal(lw.max_n([a, b, other]), expected.set_axis(a.columns, axis=1))


def test_a_result_shares_nothing_that_can_change():
    x = MIXED.copy()
    result, column = lw.add(x, 1), lw.add(x.c, 1)
    result.iloc[0, 2] = column.iloc[0] = pd.NA
    result.index.name = result.columns.name = "changed"
    assert_equal(x, MIXED)


def test_a_wrong_dtype_of_out_shows_the_way_out():
    with pytest.raises(TypeError, match=r"cast or lanewise\.affine"):
        lw.add(A, 0.5, out=A.copy())
