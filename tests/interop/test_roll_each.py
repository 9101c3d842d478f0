"""roll_each, whose shifts are an array too."""

import dask.array as da
import lanewise as lw
import numpy as np
import pandas as pd
import pint
import polars as pl
import pytest
import xarray as xr
from interop.holders import WITH_HOLES, listed

X, SHIFTS = np.arange(12).reshape(3, 4), np.array([1, -1, 6])
ROLLED = np.array([np.roll(line, shift) for line, shift in zip(X, SHIFTS, strict=True)])


@pytest.mark.parametrize("make", WITH_HOLES)
def test_the_holes_move_with_the_values(make):
    assert listed(lw.roll_each(make(np.arange(4), np.arange(4) == 1), 1, 0)) == [3, 0, None, 2]


def test_labelled_shifts_go_by_label():
    x = xr.DataArray(X, {"y": list("abc")}, ("y", "x"))
    shifts = xr.DataArray(SHIFTS, {"y": list("abc")}, "y")[::-1]
    xr.testing.assert_equal(lw.roll_each(x, shifts), x.copy(data=ROLLED))
    xr.testing.assert_equal(lw.roll_each(x.T.chunk(2), shifts.chunk(1), 0), x.copy(data=ROLLED).T)
    xr.testing.assert_equal(lw.roll_each(x.to_dataset(name="t"), shifts).t, x.copy(data=ROLLED))
    with pytest.raises(ValueError, match="shifts has dimensions"):
        lw.roll_each(x, shifts, 0)
    for frame in (x.to_pandas(), x.to_pandas().astype("Int8")):
        assert lw.roll_each(frame, shifts.to_series()).to_numpy().tolist() == ROLLED.tolist()


def test_each_column_of_a_mixed_table_may_have_its_own_shift():
    columns = {"a": [1, 2, 3], "b": ["x", "y", "z"]}
    expected = {"a": [3, 1, 2], "b": ["y", "z", "x"]}
    assert lw.roll_each(pd.DataFrame(columns), [1, 2], 0).to_dict("list") == expected
    assert lw.roll_each(pl.DataFrame(columns), [1, 2], 0).to_dict(as_series=False) == expected


@pytest.mark.parametrize("wrap", [np.ma.array, pd.Series, pl.Series, xr.DataArray, memoryview])
def test_the_shifts_may_be_of_any_type(wrap):
    assert lw.roll_each(X, wrap(SHIFTS)).tolist() == ROLLED.tolist()
    assert listed(lw.roll_each(da.from_array(X, 2), wrap(SHIFTS))) == ROLLED.tolist()


def test_a_missing_shift_is_refused():
    holed = [1, None, 2]
    for shifts in (np.ma.masked_equal(SHIFTS, 1), pl.Series(holed), pd.array(holed)):
        with pytest.raises(ValueError, match="shifts has missing values"):
            lw.roll_each(X, shifts)


def test_dask_keeps_the_chunks_and_reads_the_shifts_at_the_call():
    x, shifts = da.from_array(X, 2), SHIFTS.copy()
    results = [lw.roll_each(x, shifts), lw.roll_each(x, da.from_array(SHIFTS, 1))]
    shifts[:] = 0
    for result in results:
        assert (result.chunks, listed(result)) == (x.chunks, ROLLED.tolist())
    assert listed(lw.roll_each(X, da.from_array(SHIFTS, 1))) == ROLLED.tolist()
    with pytest.raises(ValueError, match="shifts has shape"):
        lw.roll_each(x, [1, 2])


def test_a_unit_stays():
    assert (lw.roll_each(pint.Quantity(X, "m"), SHIFTS) == pint.Quantity(ROLLED, "m")).all()
