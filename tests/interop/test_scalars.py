"""An option that takes one number takes other libraries' 0-d arrays."""

import astropy.units
import dask.array as da
import lanewise as lw
import numpy as np
import pandas as pd
import pint
import pyarrow as pa
import pytest
import xarray as xr

WRAPPERS = [
    xr.DataArray,
    lambda x: xr.Variable((), x),
    lambda x: xr.DataArray(da.from_array(np.array(x))),
    lambda x: da.from_array(np.array(x)),
    np.ma.array,
    pa.scalar,
]


@pytest.mark.parametrize("wrap", WRAPPERS)
def test_every_scalar_option_takes_one(wrap):
    big = 2**62 + 1
    assert lw.add([0, big], 9, clamp=(wrap(10), wrap(big))).tolist() == [10, big]
    assert lw.min_n([[1, 2], 5], skip=wrap(1)).tolist() == [5, 2]
    assert lw.affine([np.nan, 1, 2], 1, 0, nan=wrap(7.0), skip=wrap(1)).tolist() == [7, 7, 2]


def test_the_bounds_may_come_from_the_array():
    a = xr.DataArray([1.0, 2.0, 3.0], dims="x")
    for x in (a, a.chunk(2)):
        assert lw.add(x, 1, clamp=(x.min(), x.max())).values.tolist() == [2, 3, 3]
    both = xr.Dataset({"a": a, "b": a * 10})
    result = lw.add(both, 1, clamp=(both.min(), both.max()))
    xr.testing.assert_equal(result, (both + 1).clip(both.min(), both.max()))


def test_a_tensor_s_bounds():
    torch = pytest.importorskip("torch")
    for dtype in (torch.int16, torch.bfloat16):
        x = torch.tensor([1, 2, 3], dtype=dtype)
        assert lw.add(x, 1, clamp=(x.min(), x.max())).tolist() == [2, 3, 3]
        assert lw.add(x, 1, clamp=x.aminmax()).tolist() == [2, 3, 3]
    with pytest.raises(TypeError, match="requires gradients"):
        lw.add(x, 1, clamp=(0, torch.tensor(1.0, requires_grad=True)))


@pytest.mark.parametrize(
    ("bound", "message"),
    [
        (np.ma.masked, "is masked or null"),
        (np.ma.array(1, mask=True), "is masked or null"),
        (pd.NA, "is masked or null"),
        (pa.scalar(None, pa.int8()), "is masked or null"),
        (pint.Quantity(1, "m"), "magnitudes"),
        (1 * astropy.units.m, "magnitudes"),
        (xr.DataArray([1]), "expected a real scalar"),
        (pd.Series([1]), "expected a real scalar"),
        (xr.DataArray(1j), "expected a real scalar"),
        (xr.DataArray(np.datetime64(1, "ns")), "expected a real scalar"),
        (pa.scalar("1"), "expected a real scalar"),
        ("1", "is of type str, expected a real scalar"),
        ([1], "is of type list, expected a real scalar"),
    ],
)
def test_what_is_no_number_is_explained(bound, message):
    with pytest.raises(TypeError, match=f"^clamp's upper bound .*{message}"):
        lw.add([1], 1, clamp=(0, bound))
