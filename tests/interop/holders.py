"""Each library's way to hold a column of values with holes, and to list it with None for them."""

import dask.array as da
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import xarray as xr


def masked(values, mask):
    return np.ma.array(values, mask=mask, copy=True)


def arrow(values, mask):
    return pa.array(values, mask=np.asarray(mask))


def nullable(values, mask):
    return pd.Series(pd.array(values)).mask(np.asarray(mask))


def arrow_backed(values, mask):
    return pd.Series(pd.arrays.ArrowExtensionArray(arrow(values, mask)))


def nullable_frame(values, mask):
    return nullable(values, mask).to_frame()


def polars(values, mask):
    return pl.Series(arrow(values, mask))


def polars_frame(values, mask):
    return polars(values, mask).to_frame("a")


def masked_chunks(values, mask):
    return da.from_array(masked(values, mask), 3)


WRITABLE = [masked, nullable, arrow_backed, nullable_frame, polars, polars_frame, masked_chunks]
WITH_HOLES = [*WRITABLE, arrow]


def listed(x):
    if isinstance(x, da.Array):
        x = x.compute(scheduler="sync")
    if isinstance(x, pd.DataFrame | pl.DataFrame):
        x = x[x.columns[0]]
    if isinstance(x, pd.Series):
        return [None if value is pd.NA else value for value in x]
    if isinstance(x, xr.DataArray):
        return x.values.tolist()
    if isinstance(x, pl.Series):
        return x.to_list()
    return x.to_pylist() if isinstance(x, pa.Array) else x.tolist()
