"""Masks, NA and nulls follow the same rules."""

import dask.array as da
import lanewise as lw
import numpy as np
import pandas as pd
import polars as pl
import pytest
import xarray as xr
from interop.holders import WITH_HOLES, WRITABLE, listed, masked
from support.arrays import BFLOAT16, pick

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
NONE = np.zeros(4, bool)
MARKERS = [np.ma.masked, pd.NA]


@pytest.mark.parametrize("make", WITH_HOLES)
def test_a_fold_may_skip_what_is_missing(rng, rounds, make):
    for _ in rounds(12):
        arrays = [rng.integers(100, size=8).astype(pick(rng, ["i1", "u2", "f4"])) for _ in "abc"]
        arrays[0] = arrays[0].astype("i4") * 1000 - 30_000  # beyond the others' ranges
        masks = rng.random((3, 8)) < 0.6
        inputs, stacked = [*map(make, arrays, masks)], np.ma.array(arrays, mask=masks)
        for fold, expected in [(lw.min_n, stacked.min(0)), (lw.max_n, stacked.max(0))]:
            skip = MARKERS[rng.integers(2)]
            assert listed(fold(pick(rng, [list, iter])(inputs), skip=skip)) == expected.tolist()
            assert listed(fold(inputs, skip=skip, clamp=(9, 50))) == expected.clip(9, 50).tolist()


@pytest.mark.parametrize("skip", MARKERS)
def test_what_counts_as_missing(skip):
    for dtype in (bool, BFLOAT16, ">f4"):
        x = masked(np.array([0, 1], dtype), [True, False])
        assert lw.min_n([x, np.ones(2, dtype), np.ma.masked], skip=skip).tolist() == [1, 1]
    with pytest.raises(OverflowError, match="300"):
        lw.min_n([masked(np.int8([1]), [True]), 300], skip=skip)
    assert lw.min_n([[1, 5], 3], skip=skip).tolist() == [1, 3]
    assert np.isnan(lw.min_n([masked([np.nan], [False]), 3], skip=skip)).all()

    a, b = pd.Series({"x": 1.0, "y": np.nan, "z": np.nan}), pd.Series({"w": 4, "y": 2})
    expected = pd.Series({"w": 4, "x": 1, "y": 2, "z": np.nan})
    pd.testing.assert_series_equal(lw.min_n([a, b], skip=skip), expected)
    assert listed(lw.min_n([a, b.astype("Int8")], skip=skip)) == [4, 1, 2, None]
    gaps = xr.DataArray([1.0, np.nan, 7.0])
    assert listed(lw.min_n([gaps, masked([5, 5, 5], [0, 0, 1])], skip=skip)) == [1, 5, 7]
    assert listed(lw.min_n([gaps.chunk(2), 5], skip=skip)) == [1, 5, 5]
    assert listed(lw.min_n([xr.DataArray([1, 7]), 5], skip=skip)) == [1, 5]
    query = pl.DataFrame({"a": [1, None, None], "b": [0, 2, None]}).lazy()
    lowest = lw.min_n([pl.col("a"), pl.col("b")], skip=skip)
    assert listed(query.select(lowest).collect()) == [0, 2, None]


@pytest.mark.parametrize("make", WRITABLE)
def test_out_keeps_its_values_and_holes_outside_where(rng, rounds, make):
    for _ in rounds(10):
        (x, old), (holes, old_holes, unknown) = rng.random((2, 8)), rng.random((3, 8)) < 0.3
        where, outs = rng.random(8) < 0.5, [make(old, old_holes) for _ in "abc"]
        lw.add(make(x, holes), 1, where=make(where, unknown), out=outs[0])
        plain = x[:, None] if hasattr(outs[0], "columns") else x
        lw.modf(plain, where=make(where, unknown), out=tuple(outs[1:]))
        news = [masked(x + 1, holes), *np.modf(x)]
        for out, new in zip(outs, news, strict=True):
            expected = np.ma.where(where & ~unknown, new, masked(old, old_holes))
            assert listed(out) == expected.tolist()


@pytest.mark.parametrize(
    "make",
    [pd.Series, pl.Series, xr.DataArray, lambda x: da.from_array(x, 3), np.ma.array, memoryview],
)
def test_where_may_be_of_any_type(make):
    x, out = np.arange(4.0), make(np.full(4, 9.0))
    with pytest.raises(TypeError, match="where is given without out"):
        lw.add(make(x), 1, where=make(x > 1))
    with pytest.raises(TypeError, match="where"):
        lw.add(make(x), 1, where=make(x), out=out)
    with pytest.raises(TypeError, match="out has dtype"):
        lw.add(make(x), 1, where=make(x > 1), out=out, dtype="f4")
    assert listed(lw.add(make(x), 1, where=make(x > 1), out=out)) == [9, 9, 3, 4]
    assert listed(lw.add(make(x), 5, where=[1, 0, 0, 0], out=out)) == [5, 9, 3, 4]
    assert listed(lw.add(make(x), 5, where=False, out=out)) == [5, 9, 3, 4]
    assert listed(lw.add(make(x), 5, where=np.ma.masked, out=out)) == [5, 9, 3, 4]
    if not isinstance(out, da.Array):
        assert listed(lw.add(x, 1, where=make(x > 1), out=np.zeros(4))) == [0, 0, 3, 4]


def test_where_aligns_by_label():
    x = pd.Series([1, 2, 3], list("abc"))
    assert listed(lw.add(x, 10, where=pd.Series({"c": True, "a": False}), out=x)) == [1, 2, 13]
    with pytest.raises(ValueError, match="out has the labels"):
        lw.add(x, 10, where=x > 0, out=x[::-1].copy())
    grid = xr.DataArray(np.zeros((2, 3)), dims=("y", "x"))
    lw.add(grid, 1, where=xr.DataArray([True, False], dims="y"), out=grid)
    assert listed(grid) == [[1, 1, 1], [0, 0, 0]]


@pytest.mark.parametrize("make", WITH_HOLES)
def test_a_divisor_in_a_hole_does_not_warn(make):
    a = make(np.int16([7, 7, 7, -32768]), [False, True, False, False])
    b = make(np.int16([2, 0, 0, -1]), [False, False, True, True])
    results = [lw.floor_divide(a, b), lw.remainder(a, b), lw.fmod(a, b), *lw.divmod(a, b)]
    results.append(lw.power(a, b))
    assert [*map(listed, results)] == [[first, None, None, None] for first in (3, 1, 1, 3, 1, 49)]
    with pytest.warns(RuntimeWarning, match="divide by zero"):
        listed(lw.floor_divide(a, make(np.int16([0, 1, 1, 1]), NONE)))


@pytest.mark.parametrize("make", WRITABLE)
def test_a_divisor_outside_where_does_not_warn(make):
    b, out = make(np.array([2, 0, 3, 0]), NONE), make(np.full(4, 9), NONE)
    assert listed(lw.floor_divide(6, b, where=lw.not_equal(b, 0), out=out)) == [3, 9, 2, 9]


@pytest.mark.parametrize("make", WITH_HOLES)
def test_where_chooses_among_the_holes_too(rng, make):
    values = [rng.random(40) < 0.5, *rng.integers(99, size=(2, 40))]
    masks = rng.random((3, 40)) < 0.3
    condition, x, y = map(make, values, masks)
    references = [*map(masked, values, masks)]
    assert listed(lw.where(condition, x, y)) == np.ma.where(*references).tolist()
    expected = np.ma.where(*references[:2], np.ma.masked).tolist()
    chosen = listed(lw.where(condition, x, np.ma.masked))
    assert chosen == expected
    assert not any(isinstance(value, float) for value in chosen)


def test_a_0_d_result_is_a_scalar_or_the_masked_constant():
    assert type(lw.add(np.ma.array(1.0), 1)) is type(lw.roll(np.ma.array(1.0), 1)) is np.float64
    assert lw.add(np.ma.array(1, mask=True), 1) is np.ma.masked
    assert lw.add(np.ma.array(1, mask=True), 1, out=np.ma.array(0)).mask
    assert lw.add(xr.DataArray(1.0), 1).data.shape == ()


def test_the_absolute_value_of_complex_numbers():
    z = np.array([3 + 4j, 5 + 12j])
    assert listed(lw.abs(masked(z, [False, True]))) == [5, None]
    assert listed(lw.abs(masked(z, [False, True]), out=np.ma.zeros(2))) == [5, None]
    for make in (pd.Series, pd.DataFrame, xr.DataArray, da.from_array, memoryview):
        assert listed(lw.abs(make(z))) == [5, 13]
