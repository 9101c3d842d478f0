"""xarray objects keep their labels, and align as in their own operators."""

import dask.array as da
import lanewise as lw
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from interop.calls import CALLS, SHAPE
from support.arrays import assert_same


@pytest.fixture(autouse=True)
def keep_attrs():
    """The default differs between versions."""
    with xr.set_options(keep_attrs=True):
        yield


def grid(values):
    coords = {"y": list("abcd"), "x": np.arange(6) * 10, "height": 2}
    return xr.DataArray(values, coords, ("y", "x"), name="t", attrs={"source": "test"})


def line(values, labels, dim="x"):
    return xr.DataArray(np.asarray(values), {dim: labels}, dim)


@pytest.mark.parametrize(
    "label",
    [grid, lambda x: grid(x).variable, lambda x: grid(x).to_dataset()],
    ids=["DataArray", "Variable", "Dataset"],
)
def test_every_function_keeps_the_labels(rng, label):
    for call in CALLS:
        operands = call.operands(rng)
        for result, wanted in zip(call([*map(label, operands)]), call(operands), strict=True):
            xr.testing.assert_identical(result, label(wanted))
            assert (result["t"] if isinstance(result, xr.Dataset) else result).dtype == wanted.dtype


def test_every_function_writes_into_a_data_array(rng):
    for call in CALLS:
        operands = call.operands(rng)
        expected = call(operands)
        outs = tuple(grid(np.zeros_like(x)) for x in expected)
        assert all(a is b for a, b in zip(call([*map(grid, operands)], outs), outs, strict=True))
        for out, wanted in zip(outs, expected, strict=True):
            assert_same(out.data, wanted, str(call))


@pytest.mark.parametrize("join", ["inner", "outer"])
def test_alignment_is_that_of_the_operators(rng, join):
    a, b, c = grid(rng.random(SHAPE)), line([1, 2, 3], [30, 10, 70]), line([1, 2], [0, 1], "z")
    first, second = xr.Dataset({"t": a, "u": b}), xr.Dataset({"t": c, "v": b})
    with xr.set_options(arithmetic_join=join):
        for x, y in [
            (a, b),
            (b, a),
            (a, a.T),
            (c, a),
            (a, np.arange(6)),
            (first, second),
            (first, b),
        ]:
            xr.testing.assert_identical(lw.subtract(x, y), x - y)
        # Python hands this one to the Dataset, whose order of labels then leads.
        xr.testing.assert_identical(lw.subtract(b, first).sortby("x"), b - first)
        xr.testing.assert_equal(
            lw.min_n([a, b, 0.5, c]), np.minimum(np.minimum(a, b), c).clip(max=0.5)
        )


def test_attrs_follow_xarray_s_option(rng):
    with xr.set_options(keep_attrs=False):
        assert lw.exp(grid(rng.random(SHAPE))).attrs == {}


def test_scalars_stay_weak_and_a_mask_becomes_nan():
    x = line(np.uint8([3, 250]), [0, 1])
    assert_same(lw.clip(x, None, 200).data, np.uint8([3, 200]))
    assert_same(lw.add(x, np.ma.array([1.0, 1.0], mask=[0, 1])).data, [4, np.nan])


def test_dask_backed_data_stays_lazy(rng):
    values = rng.random(SHAPE)
    x = grid(values).chunk({"x": 4})
    results = [*lw.sincos(x), lw.roll(x, 5), lw.add(x.to_dataset(), 1, clamp=(0, 1.5)).t]
    expected = [*lw.sincos(values), np.roll(values, 5), np.minimum(values + 1, 1.5)]
    for result, wanted in zip(results, expected, strict=True):
        assert isinstance(result.data, da.Array)
        xr.testing.assert_identical(result.compute(), grid(wanted))


def test_out_must_have_the_result_s_labels():
    x = line([1.0, 2.0], [0, 1])
    for out, error, message in [
        (np.zeros(2), TypeError, "expected a DataArray, since an input has labels"),
        (line([0.0, 0.0], [1, 0]), ValueError, "other labels along 'x'"),
        (line([0.0, 0.0], [0, 1], "y"), ValueError, "out has dimensions"),
        (line([0, 0], [0, 1]), TypeError, "out has dtype"),
    ]:
        with pytest.raises(error, match=message):
            lw.add(x, 1, out=out)
        assert not out.any()
    with pytest.raises(TypeError, match="Dataset"):
        lw.add(x.to_dataset(name="t"), 1, out=x)
    with pytest.raises((TypeError, ValueError), match="out is"):
        lw.add(x.x, 1, out=x.x)
    assert lw.add([5.0, 6.0], 1, out=x).data.tolist() == [6, 7]
    xr.testing.assert_identical(lw.modf(x, out=(None, x))[0], line([0.0, 0.0], [0, 1]))


def test_two_libraries_labels_do_not_mix():
    with pytest.raises(TypeError, match="a is of type Series"):
        lw.add(pd.Series([1, 2]), line([1, 2], [0, 1]))


@pytest.mark.parametrize("keep", ["default", True, False])
def test_attrs_are_those_of_the_operators(rng, keep):
    a = grid(rng.random(SHAPE)).assign_attrs(units="m")
    a.x.attrs["axis"] = "X"
    a.encoding["dtype"] = "int16"
    whole = a.to_dataset().assign_attrs(title="test")
    with xr.set_options(keep_attrs=keep):
        for x, y in [(a, a), (a, 2), (a, a.copy()), (a, a[1:]), (a, a.assign_attrs(units="s"))]:
            xr.testing.assert_identical(lw.multiply(x, y), x * y)
            assert lw.multiply(x, y).encoding == {}
        assert lw.multiply(whole, whole).attrs == (whole * whole).attrs


def test_a_result_has_labels_of_its_own(rng):
    a = grid(rng.random(SHAPE))
    before, result = a.copy(), lw.add(a, a)
    result.attrs["new"] = result.coords["new"] = 1
    result["x"] = np.arange(6)
    xr.testing.assert_identical(a, before)


def test_broadcasting_can_be_forbidden(rng):
    a = grid(rng.random(SHAPE))
    with xr.set_options(arithmetic_broadcast=False):
        for x, y in [(a, a[0]), (a, a.T), (a, np.ones(6)), (a.to_dataset(), a[0])]:
            with pytest.raises(ValueError, match="arithmetic_broadcast"):
                x + y
            with pytest.raises(ValueError, match="arithmetic_broadcast"):
                lw.add(x, y)
        xr.testing.assert_identical(lw.fma(a, 1, a[1:]), a + a[1:])


@pytest.mark.skipif("arithmetic_compat" not in xr.get_options(), reason="a newer option")
def test_conflicting_coordinates_follow_xarray_s_option(rng):
    a = grid(rng.random(SHAPE))
    b = a.assign_coords(height=3)[1:]
    for compat in ("minimal", "override"):
        with xr.set_options(arithmetic_compat=compat):
            xr.testing.assert_identical(lw.add(a, b), a + b)
    with xr.set_options(arithmetic_compat="equals"), pytest.raises(xr.MergeError):
        lw.add(a, b)


def test_an_out_that_is_still_in_its_file_says_to_load_it(tmp_path):
    line([1.0, 2.0], [0, 1]).rename("t").to_netcdf(tmp_path / "data.nc")
    with xr.open_dataarray(tmp_path / "data.nc") as x:
        with pytest.raises(TypeError, match=r"load it first"):
            lw.add([1.0, 1.0], 1, out=x)
        assert lw.add(x, 1, out=x.load()).data.tolist() == [2, 3]
