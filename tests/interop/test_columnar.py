"""Arrow's and Polars' columns and tables come back as their own type, with their nulls."""

import tracemalloc

import lanewise as lw
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from interop.calls import CALLS, ELEMENTWISE, SHAPE
from support.arrays import assert_same, pick


def array(values, mask=None):
    return pa.array(values, mask=mask)


def sliced(values, mask=None):
    whole = array(values, mask)
    return pa.concat_arrays([pa.nulls(11, whole.type), whole]).slice(11)


def chunked(values, mask=None):
    whole = array(values, mask)
    return pa.chunked_array([whole[:1], whole[:0], whole[1:]])


def series(values, mask=None):
    return pl.Series("s", array(values, mask))


def chunked_series(values, mask=None):
    whole = series(values, mask)
    return pl.concat([whole[:1], whole[1:]], rechunk=False)


def table(values, mask=None, make=pa.table):
    masks = np.zeros(values.shape, bool) if mask is None else mask
    return make({f"c{k}": array(values[:, k], masks[:, k]) for k in range(values.shape[1])})


def batch(values, mask=None):
    return table(values, mask, pa.record_batch)


def frame(values, mask=None):
    return pl.from_arrow(table(values, mask))


COLUMNS = [array, sliced, chunked, series, chunked_series]
TABLES = [table, batch, frame]


def listed(x):
    if isinstance(x, pl.DataFrame):
        return [list(row) for row in x.rows()]
    if isinstance(x, pa.Table | pa.RecordBatch):
        return [list(row.values()) for row in x.to_pylist()]
    return x.to_list() if isinstance(x, pl.Series) else x.to_pylist()


def assert_equal(actual, expected, context=""):
    assert type(actual) is type(expected), context
    for attribute in ("schema", "type", "dtype", "name"):
        assert getattr(actual, attribute, None) == getattr(expected, attribute, None), context
    assert repr(listed(actual)) == repr(listed(expected)), context


@pytest.mark.parametrize("make", COLUMNS + TABLES)
def test_every_function_keeps_the_type_and_the_nulls(rng, make):
    shape = SHAPE if make in TABLES else -1
    for call in ELEMENTWISE:
        operands = [x.reshape(shape) for x in call.operands(rng)]
        masks = [rng.random(x.shape) < 0.1 for x in operands]
        mask = call.mask(operands, masks)
        for result, wanted in zip(call([*map(make, operands, masks)]), call(operands), strict=True):
            if wanted.dtype != np.float16:
                assert_equal(result, make(wanted, mask), str(call))


@pytest.mark.parametrize("make", TABLES)
def test_a_table_rolls_with_its_nulls(rng, make):
    for call in set(CALLS) - set(ELEMENTWISE):
        (values,), mask = call.operands(rng), rng.random(SHAPE) < 0.3
        assert_equal(call([make(values, mask)])[0], make(call([values])[0], call([mask])[0]))
    rolled = np.roll(values, 1, 0), np.roll(mask, 1, 0)
    assert_equal(lw.roll(make(values, mask), 1, 0), make(*rolled))


@pytest.mark.parametrize("make", COLUMNS)
def test_random_columns_of_any_dtype(rng, rounds, make):
    for _ in rounds(40):
        dtype, length = pick(rng, ["?", "u1", "i2", "u8", "i8", "f4"]), pick(rng, [1, 2, 9, 70])
        a, b = rng.integers(0, 2 if dtype == "?" else 100, (2, length)).astype(dtype)
        masks = rng.random((2, length)) < pick(rng, [0, 0.3, 1])
        x, y, shift = make(a, masks[0]), make(b, masks[1]), rng.integers(-99, 99)
        assert_equal(lw.max_n([x, y]), make(np.maximum(a, b), masks.any(0)))
        assert_equal(lw.roll(x, shift), make(np.roll(a, shift), np.roll(masks[0], shift)))
        assert_equal(lw.cast(x, "f8"), make(a.astype("f8"), masks[0]))


@pytest.mark.parametrize("make", [pa.array, pl.Series])
def test_digits_nan_other_types_and_empty_columns_survive(make):
    assert listed(lw.add(make([2**62 + 1, None]), 2)) == [2**62 + 3, None]
    assert repr(listed(lw.sqrt(make([-1.0, None, 4.0])))) == "[nan, None, 2.0]"
    assert listed(lw.add(make([None, None]), 1)) == [None, None]
    assert listed(lw.sqrt(make([1.0])[:0])) == listed(lw.roll(make([1.0])[:0], 1)) == []
    assert listed(lw.roll(make(["a", None, "c"]), 1)) == ["c", "a", None]
    assert_equal(lw.roll(make([None, None]), 1), make([None, None]))
    with pytest.raises(TypeError, match=r"b has dtype [sS]tring, expected a numeric one"):
        lw.add(1, make(["a"]))
    with pytest.raises(ValueError, match=r"b has shape \(3,\)"):
        lw.add(make([1, 2]), make([1, 2, 3]))
    with pytest.raises(ValueError, match=r"b has shape \(2, 2\)"):
        lw.add(make([1, 2]), np.ones((2, 2)))


@pytest.mark.parametrize("make", COLUMNS)
def test_other_operands_broadcast(make):
    x = make(np.uint8([1, 2, 250]), np.array([False, True, False]))
    any_byte = np.uint8([255, 0, 0]).view(bool)
    assert listed(lw.add(x, 10, clamp=(0, 255))) == [11, None, 255]
    assert listed(lw.add([1, 2, 3], x)) == [2, None, 253]
    assert listed(lw.add(x, np.ma.array([1, 1, 1], mask=any_byte))) == [None, None, 251]
    assert listed(lw.add(x, np.ma.masked)) == [None] * 3
    assert listed(lw.add(x, pa.scalar(1, pa.uint8()))) == [2, None, 251]
    assert listed(lw.add(x, pa.scalar(None, pa.uint8()))) == [None] * 3
    assert listed(lw.cast(x, ">i2")) == [1, None, 250]


@pytest.mark.parametrize("make", TABLES)
def test_operands_beside_a_table(make):
    values = np.arange(6).reshape(3, 2)
    x, column = make(values), (series if make is frame else array)(np.arange(3))
    assert_equal(lw.add(x, [10, 20]), make(values + np.array([10, 20])))
    assert_equal(lw.add(x, values[:, :1]), make(values + values[:, :1]))
    assert_equal(lw.add(column, x), make(values + np.arange(3)[:, None]))
    with pytest.raises(ValueError, match=r"expected them in the order \['c0', 'c1'\]"):
        lw.add(x, x.select(["c1", "c0"]))
    with pytest.raises(ValueError, match=r"b has shape \(2, 2\)"):
        lw.add(x, x.slice(1))


def test_a_table_s_columns_keep_their_own_dtypes():
    x = pa.table({"a": np.int8([1, 2]), "b": [0.5, None]}, metadata={"source": "test"})
    result = lw.add(x, 1)
    assert (result.schema, listed(result)) == (x.schema, [[2, 1.5], [3, None]])
    assert result.schema.metadata == x.schema.metadata
    assert lw.sqrt(pa.table(pd.DataFrame({"a": pd.array([2])}))).to_pandas().a[0] == 2**0.5
    with pytest.raises(TypeError, match="expected one dtype for a roll across columns"):
        lw.roll(x, 1)


@pytest.mark.parametrize("join", [pa.chunked_array, lambda x: pl.Series(pa.chunked_array(x))])
def test_long_chunks_that_end_in_different_places(rng, join):
    values, mask = rng.random(60_000), rng.random(60_000) < 0.1
    whole = array(values, mask)
    x, y = join([whole[:20_001], whole[20_001:]]), join([whole[:45_003], whole[45_003:]])
    assert listed(lw.fma(x, y, values)) == listed(array(lw.fma(values, values, values), mask))


@pytest.mark.parametrize("make", [array, sliced, series])
def test_the_values_are_not_copied(make):
    values = np.ones(1 << 18)
    x = make(values, np.arange(values.size) == 5)
    lw.sqrt(x)
    tracemalloc.start()
    before, result = pa.total_allocated_bytes(), lw.sqrt(x)
    peak = tracemalloc.get_traced_memory()[1] + pa.total_allocated_bytes() - before
    tracemalloc.stop()
    assert len(result) == values.size
    assert peak < values.nbytes * 1.5


@pytest.mark.parametrize("make", COLUMNS + TABLES)
def test_a_numpy_out_must_have_room_for_the_nulls(make):
    values = np.arange(6.0).reshape((3, 2) if make in TABLES else 6)
    plain, masked = np.zeros_like(values), np.ma.zeros(values.shape)
    with pytest.raises(TypeError, match="expected a masked array"):
        lw.add(make(values, values == 1), 1, out=plain)
    assert not plain.any()
    assert_same(lw.add(make(values), 1, out=plain), values + 1)
    assert_same(lw.roll(make(values), 1, out=plain), np.roll(values, 1))
    lw.add(make(values, values == 1), 1, out=masked)
    assert masked.tolist() == np.ma.array(values + 1, mask=values == 1).tolist()


@pytest.mark.parametrize("make", [array, chunked])
def test_arrow_is_never_written(make):
    out = make(np.zeros(2))
    for call in (lambda: lw.add([1.0, 2.0], 1, out=out), lambda: lw.roll(out, 1, out=out)):
        with pytest.raises(TypeError, match="immutable"):
            call()


@pytest.mark.parametrize("make", [series, frame])
def test_a_polars_out_changes_and_its_clones_do_not(make):
    values = np.arange(6.0).reshape((3, 2) if make is frame else 6)
    out = make(values * 0)
    clone, x = out.clone(), make(values, values == 1)
    assert lw.add(x, 1, out=out) is out
    assert_equal(out, make(values + 1, values == 1))
    assert_equal(lw.roll(x, 1, out=out), make(np.roll(values, 1), np.roll(values == 1, 1)))
    assert_equal(lw.add(values, 2, out=out), make(values + 2))
    assert_equal(lw.roll(values, 1, out=out), make(np.roll(values, 1)))
    assert_equal(clone, make(values * 0))
    small = make(np.zeros(values.shape, "u1"))
    with pytest.raises(
        TypeError, match=r"out has dtype UInt8, expected Float64.*cast or lanewise.affine"
    ):
        lw.add(x, 1, out=small)
    assert_equal(lw.affine(x, 2, 0, out=small), make((values * 2).astype("u1"), values == 1))


def test_arrow_goes_by_position_beside_other_libraries():
    x = pa.array([1, None])
    assert lw.add(pd.Series([1, 2]), x).tolist() == [2, pd.NA]
    assert lw.add(pl.Series([1, 2]), x).to_list() == [2, None]
    assert lw.sqrt(pa.scalar(4.0)) == pa.scalar(2.0)
    with pytest.raises(TypeError, match="b is of type Series"):
        lw.add(pd.Series([1, 2]), pl.Series([1, 2]))
