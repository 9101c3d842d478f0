"""Reductions, softmax and the norms leave out what other libraries' arrays lack."""

import pickle
import warnings
from fractions import Fraction

import dask
import dask.array as da
import lanewise as lw
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pytest
import scipy.special
import xarray as xr
from lanewise._interop.along import fold_of_stack, summaries

NAMES = ["sum", "mean", "var", "std", "min", "max", "argmin", "argmax", "any", "all"]
RNG = np.random.default_rng(5)
WHOLE = RNG.integers(0, 9, (5, 6))
HOLES = RNG.random((5, 6)) < 0.3
HOLES[2] = HOLES[:, 4] = True
CUBE = xr.DataArray(
    np.where(HOLES, np.nan, WHOLE),
    {"t": list("abcde"), "x": np.arange(6), "height": ("x", np.arange(6.0))},
    ("t", "x"),
    "v",
    {"units": "K"},
)


@pytest.fixture(autouse=True)
def one_thread():
    with dask.config.set(scheduler="sync"):
        yield


def assert_close(got, wanted, rtol=1e-14):
    np.testing.assert_array_equal(np.ma.getmaskarray(got), np.ma.getmaskarray(wanted), strict=True)
    got, wanted = (np.ma.filled(x, 0).astype(float) for x in (got, wanted))
    np.testing.assert_allclose(got, wanted, rtol)


def quietly(function, *args, **keywords):
    with warnings.catch_warnings(action="ignore"):
        return function(*args, **keywords)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int64, np.float16, np.float64])
def test_masked_as_in_numpy_ma(name, dtype):
    x = np.ma.array(WHOLE.astype(dtype), mask=HOLES)
    for axis, keepdims in [(None, False), (0, False), (-1, True)]:
        wanted = getattr(x.astype(float), name)(axis=axis, keepdims=keepdims)
        for held in (x, da.from_array(x, (2, 4))) if dtype in (np.uint8, np.float64) else (x,):
            (got,) = dask.compute(getattr(lw, name)(held, axis, keepdims=keepdims))
            assert got.dtype == getattr(np, name)(x.data).dtype
            assert_close(got, wanted, 1e-3 if dtype is np.float16 else 1e-14)


@pytest.mark.parametrize("dtype", [np.uint8, np.int64, np.float32, np.float64])
def test_no_value_is_taken_for_a_hole(dtype):
    is_float = np.dtype(dtype).kind == "f"
    most = (np.finfo if is_float else np.iinfo)(dtype).max
    x = np.array([[1, most, 5], [2, 3, 7], [np.nan if is_float else 4, 0, 0]], dtype)
    least, greatest = lw.minmax(np.ma.array(x, mask=[[0, 0, 1]] * 3), axis=1)
    np.testing.assert_array_equal(least.data, x[:, :2].min(1), strict=True)
    np.testing.assert_array_equal(greatest.data, x[:, :2].max(1), strict=True)


def test_masked_with_skip_nan_and_out():
    x = np.ma.array([[1, -9, 5], [-9, -9, 2], [7, 7, 7.0]], mask=[[0, 0, 1], [0, 0, 1], [1, 1, 1]])
    for held in (x, da.from_array(x, 2)):
        assert dask.compute(lw.mean(held, 1, skip=-9))[0].tolist() == [1, -9, None]
        assert dask.compute(lw.count_nonzero(held, 1, skip=-9))[0].tolist() == [1, 0, 0]
        assert dask.compute(lw.var(held, 0, ddof=1))[0].tolist() == [50, 0, None]
    assert lw.var(x[:1], 0, ddof=1).mask.all()
    assert lw.sum(x[2]) is np.ma.masked
    assert lw.sum(x, skip=np.ma.masked) == -26
    x[0, 0] = np.nan
    assert np.isnan(lw.max(x))
    assert (lw.nanmax(x), lw.nansum(x), lw.nanargmin(x)) == (-9, -27, 1)
    out, plain = np.ma.zeros(3), np.zeros(3)
    assert lw.nansum(x, 1, out=out) is out
    assert out.tolist() == [-9, -18, None]
    with pytest.raises(TypeError, match="expected a masked array"):
        lw.sum(x, 1, out=plain)
    with pytest.raises(TypeError, match="dtype"):
        lw.minmax(x, 0, out=(out, np.ma.zeros(3, int)))
    assert (out.tolist(), plain.any()) == ([-9, -18, None], False)


ROW_FUNCTIONS = {
    "softmax": lambda x, w: lw.softmax(x, -1),
    "log_softmax": lambda x, w: lw.log_softmax(x, -1),
    "layer_norm": lambda x, w: lw.layer_norm(x, w, 0.5),
    "rms_norm": lambda x, w: lw.rms_norm(x, w, eps=0.1),
}


@pytest.mark.parametrize("name", ROW_FUNCTIONS)
def test_rows_are_normalised_without_their_holes(name):
    function, weight = ROW_FUNCTIONS[name], np.arange(1.0, 7)
    wanted = np.full(WHOLE.shape, np.nan)
    for row, is_kept, own in zip(WHOLE, ~HOLES, wanted, strict=True):
        own[is_kept] = function(row[is_kept], weight[is_kept])
    x, masked = np.ma.array(WHOLE, mask=HOLES), np.ma.masked_invalid(wanted)
    assert_close(function(x, weight), masked)
    assert_close(function(da.from_array(x, 2), da.from_array(weight, 4)).compute(), masked)
    for cube in (CUBE, CUBE.chunk(2)):
        xr.testing.assert_allclose(function(cube, CUBE.height + 1), CUBE.copy(data=wanted))
    frame = CUBE.to_pandas()
    pd.testing.assert_frame_equal(function(frame, weight), pd.DataFrame(wanted, *frame.axes))
    nullable = function(frame.astype("Int64"), weight)
    pd.testing.assert_frame_equal(nullable, pd.DataFrame(wanted, *frame.axes, dtype="Float64"))
    for column in (pl.Series(x[0].tolist()), pa.array(x[0].tolist())):
        got = function(column, weight)
        assert type(got) is type(column) or isinstance(got, pa.Array)
        assert_close(np.array(got), wanted[0])


def test_a_weight_must_fit():
    with pytest.raises(ValueError, match="weight has the labels"):
        lw.layer_norm(CUBE, CUBE.height[::-1])
    with pytest.raises(ValueError, match="weight has missing values"):
        lw.layer_norm([1, 2], np.ma.masked_equal([1, 2], 2))
    with pytest.raises(ValueError, match="bias has shape"):
        lw.layer_norm(da.ones((4, 4), chunks=2), bias=[1, 2])


def test_logsumexp():
    x = np.ma.array(WHOLE * 100.0, mask=HOLES)
    wanted = np.ma.masked_invalid(quietly(scipy.special.logsumexp, x.filled(-np.inf), 1))
    assert_close(lw.logsumexp(x, 1), wanted)
    assert_close(lw.logsumexp(da.from_array(x, 2), 1).compute(), wanted)
    for cube in (CUBE, CUBE.chunk(2)):
        assert_close(lw.logsumexp(cube * 100, dim="x").values, wanted.filled(np.nan))
    assert lw.logsumexp(da.from_array(np.array([0.0, -40]), 1)).compute() == lw.logsumexp([0, -40])


@pytest.mark.parametrize("name", NAMES)
def test_xarray_as_its_own_methods(name):
    cube = CUBE.drop_isel(t=2, x=4) if name.startswith("arg") else CUBE
    for dim in ["t", "x"] if name.startswith("arg") else ["x", ["x", "t"], None, ...]:
        wanted = quietly(getattr(cube, name), dim)
        for held in (cube, cube.chunk(2)):
            got = getattr(lw, name)(held, dim=dim)
            assert (got.chunks is None) == (held.chunks is None)
            assert (got.name, got.dtype) == (wanted.name, wanted.dtype)
            assert got.attrs == cube.sum().attrs
            xr.testing.assert_allclose(got, wanted, rtol=1e-14)


def test_xarray_axes_datasets_and_out():
    xr.testing.assert_identical(lw.sum(CUBE, 0, keepdims=True), CUBE.sum("t", keepdims=True))
    xr.testing.assert_identical(lw.minmax(CUBE.variable, dim="t")[1], CUBE.variable.max("t"))
    data = xr.Dataset(
        {"v": CUBE, "w": CUBE.height * 2, "note": ("t", list("vwxyz"))}, attrs={"k": 1}
    )
    for dim in ("t", None):
        xr.testing.assert_identical(lw.mean(data, dim=dim), data.mean(dim))
    out = CUBE.max("t") * 0
    assert lw.sum(CUBE, dim="t", out=out) is out
    xr.testing.assert_equal(out, CUBE.sum("t"))
    assert lw.min(CUBE, skip=0) == CUBE.where(CUBE != 0).min()
    with pytest.raises(ValueError, match="dim has 'y', expected some of"):
        lw.sum(CUBE, dim="y")
    with pytest.raises(TypeError, match="more than one name"):
        lw.sum(CUBE, 0, dim="t")
    with pytest.raises(TypeError, match="axis"):
        lw.sum(WHOLE, dim="t")


def test_roll_by_name():
    data = xr.Dataset({"v": CUBE, "w": CUBE.height * 2})
    for x in (CUBE, CUBE.chunk(2), data):
        xr.testing.assert_equal(lw.roll(x, 2, dim="t"), x.roll(t=2))
        xr.testing.assert_equal(lw.roll(x, (1, -2), dim=("x", "t")), x.roll(x=1, t=-2))
    xr.testing.assert_equal(lw.roll_each(CUBE, CUBE.x, dim="t"), lw.roll_each(CUBE, CUBE.x, 0))


@pytest.mark.parametrize("name", ["sum", "mean", "var", "min", "max", "any", "all"])
@pytest.mark.parametrize("dtype", ["float64", "Float64", "Int64", "double[pyarrow]"])
def test_pandas_as_its_own_methods(name, dtype):
    frame, options = CUBE.to_pandas().astype(dtype), {"ddof": 0} if name == "var" else {}
    for axis in (0, "columns"):
        got, wanted = getattr(lw, name)(frame, axis), getattr(frame, name)(axis=axis, **options)
        pd.testing.assert_series_equal(got.astype("Float64"), wanted.astype("Float64"))
    for column in (frame[0], frame[4]):
        got, wanted = getattr(lw, name)(column), getattr(column, name)(**options)
        assert pd.isna(got) if pd.isna(wanted) else got == pytest.approx(wanted)
    assert getattr(lw, name)(frame) == pytest.approx(getattr(np, name)(WHOLE[~HOLES]))


def test_pandas_dtypes_and_errors():
    frame = pd.DataFrame({"big": [2**62 + 1, 1], "small": pd.array([None, 3], "Int8")})
    pd.testing.assert_series_equal(lw.max(frame, 0), frame.max())
    assert lw.mean(frame.small[:1]) is pd.NA
    assert lw.argmax(frame.small) == 1
    with pytest.raises(ValueError, match="all NA"):
        lw.argmax(frame.small[:1])
    with pytest.raises(ValueError, match="keepdims"):
        lw.sum(frame, 0, keepdims=True)
    with pytest.raises(TypeError, match="dtype"):
        lw.sum(frame.assign(text="a"), 0)


@pytest.mark.parametrize("name", ["sum", "mean", "min", "max"])
def test_polars_and_arrow_as_their_own_functions(name):
    ours, columns = getattr(lw, name), np.ma.array(WHOLE, mask=HOLES).T.tolist()
    frame = pl.DataFrame({f"c{k}": pl.Series(x, dtype=pl.Int64) for k, x in enumerate(columns)})
    for column in (frame["c0"], frame["c4"], frame["c0"][:0]):
        assert ours(column) == getattr(column, name)()
        assert ours(column.to_arrow()) == getattr(pc, name)(column.to_arrow())
    assert ours(frame, 0).equals(getattr(frame, name)())
    assert frame.select(ours(pl.all())).equals(getattr(frame, name)())
    assert ours(frame, 1).to_list() == getattr(frame, f"{name}_horizontal")().to_list()
    assert ours(frame) == ours(frame.to_arrow()).as_py() == ours(WHOLE[~HOLES])
    groups = frame.group_by(pl.col("c1").is_null(), maintain_order=True)
    assert groups.agg(ours(pl.col("c0"))).equals(groups.agg(getattr(pl.col("c0"), name)()))


def test_other_types():
    class Own(np.ndarray):
        def __array_ufunc__(self, *args, **keywords):
            return NotImplemented

    assert lw.sum(memoryview(b"ab")) == 195
    assert type(lw.softmax(np.ones(2).view(np.recarray), 0)) is np.recarray
    with pytest.raises(TypeError, match="x is of type Own"):
        lw.sum(np.ones(2).view(Own))


def exact(values):
    return [Fraction(float(x)) for x in values]


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_dask_sums_are_correctly_rounded_whatever_the_chunks(dtype):
    rng = np.random.default_rng(1)
    large = rng.normal(size=(20, 3)) * 10.0 ** rng.integers(-30, 30, (20, 3))
    x = rng.permuted(np.concatenate([large, -large, rng.normal(size=(5, 3))]), axis=0).astype(dtype)
    for chunks in [(1, 3), (7, 2), (45, 1), ((0, 44, 0, 1), (3,))]:
        chunked = da.from_array(x, chunks)
        sums, mean = dask.compute(lw.sum(chunked, 0), lw.mean(chunked))
        np.testing.assert_array_equal(sums, [dtype(sum(exact(own))) for own in x.T], strict=True)
        assert (mean, mean.dtype) == (dtype(sum(exact(x.flat)) / x.size), dtype)
    assert lw.mean(da.full(20, 1e308, chunks=3)).compute() == 1e308


@pytest.mark.parametrize(("centre", "spread"), [(0, 1), (1e9, 1), (1, 3e-16), (1e200, 0)])
def test_dask_variances_are_within_4_ulp(centre, spread):
    x = centre + spread * np.random.default_rng(2).normal(size=(70, 8))
    mean = [sum(exact(own)) / len(own) for own in x.T]
    wanted = [
        float(sum((y - m) ** 2 for y in exact(own)) / 69) for own, m in zip(x.T, mean, strict=True)
    ]
    for length in (1, 9):
        got = lw.var(da.from_array(x, (length, 8)), 0, ddof=1).compute()
        assert (abs(got - wanted) <= 4 * np.spacing(wanted) * (spread > 0)).all()


def test_dask_has_the_results_of_one_array():
    x = np.random.default_rng(3).integers(0, 4, (5, 6, 7)).astype(np.float32)
    with_nan = np.where(x + x[::-1] == 6, np.nan, x)
    cases = [(name, x.astype(np.int8), {}) for name in ("sum", "mean", "count_nonzero", "argmax")]
    cases += [(name, with_nan, {}) for name in ("minmax", "argmin", "nanargmax", "nanmean", "sum")]
    cases += [(name, x, {"skip": 0}) for name in ("min", "all", "sum")]
    for name, array, options in cases:
        for axis, chunks in [(None, (2, 4, 3)), (1, (5, 2, 4)), (-1, (2, 6, 7))]:
            function = getattr(lw, name)
            lazy = function(da.from_array(array, chunks), axis, **options)
            got = dask.compute(pickle.loads(pickle.dumps(lazy)))[0]
            np.testing.assert_array_equal(got, function(array, axis, **options), strict=True)
    chunked = da.from_array(x.ravel(), 50)
    assert lw.max(chunked[chunked < 3]).compute() == 2
    assert lw.sum(chunked[chunked < 0]).compute() == 0
    with pytest.raises(np.exceptions.AxisError):
        lw.sum(chunked, 1)
    with pytest.raises(ValueError, match="no elements"):
        lw.max(chunked[:0])


def test_dask_with_a_chunk_for_each_date():
    x = np.random.default_rng(4).normal(size=(40, 64, 64)).astype(np.float32)
    for function in (lw.mean, lw.argmin, lw.max):
        got = function(da.from_array(x, (1, 64, 64)), 0).compute()
        np.testing.assert_array_equal(got, function(x, 0), strict=True)


@pytest.mark.parametrize("name", ["mean", "var", "argmax"])
def test_a_dask_tree_holds_few_summaries_of_fixed_size(name, monkeypatch):
    seen, merged = [], summaries.merged

    def noted(call, given):
        seen.append((len(given), max(len(pickle.dumps(x)) for x in given)))
        return merged(call, given)

    monkeypatch.setattr(summaries, "merged", noted)
    x = np.random.default_rng(1).normal(size=(300, 50))
    got = getattr(lw, name)(da.from_array(x, (3, 50)), 0).compute()
    assert_close(got, getattr(lw, name)(x, 0), 1e-15)
    counts, sizes = zip(*seen, strict=True)
    assert max(counts) <= 8
    assert max(sizes) < 2 * min(sizes)


@pytest.mark.parametrize("options", [{}, {"skip": 0}, {"skip": np.ma.masked}, {"clamp": (2, 5)}])
def test_a_fold_of_one_stack_is_a_reduction(options):
    given = {"skip": None, "clamp": None, "out": None} | options
    cube = CUBE.drop_isel(t=2)
    for stack in (cube, cube.chunk(t=1), cube.chunk(t=1).data):
        if options.get("skip") is np.ma.masked and isinstance(stack, da.Array):
            stack = da.ma.masked_invalid(stack)
        got, wanted = fold_of_stack(lw.max_n, stack, given), lw.max_n(list(stack), **options)
        assert type(got) is type(wanted)
        if isinstance(got, xr.DataArray):
            xr.testing.assert_identical(got, wanted)
        else:
            assert_close(got.compute(), wanted.compute())


def test_inside_a_fused_function():
    def anomaly(x):
        return (x - lw.mean(x * 2, dim="t")) * lw.softmax(x, dim="x")

    xr.testing.assert_identical(lw.fuse(anomaly)(CUBE), anomaly(CUBE))
