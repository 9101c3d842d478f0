"""Small calls on other libraries' arrays whose labels agree, against their own operators."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import xarray as xr

from bench.case import Case, values

LENGTH, COLUMNS = 2000, 200


def plain() -> np.ndarray:
    return values(LENGTH, "float64")


def holes() -> np.ndarray:
    return np.random.default_rng(1).random(LENGTH) < 0.1


def nullable() -> pd.Series:
    return pd.Series(pd.arrays.FloatingArray(plain(), holes()))


def arrow_backed() -> pd.Series:
    return pd.Series(pd.arrays.ArrowExtensionArray(pa.array(plain(), mask=holes())))


def masked() -> np.ma.MaskedArray:
    """With ones under the mask, where np.ma keeps an operand, so that the results' data agree."""
    return np.ma.array(np.where(holes(), 1.0, plain()), mask=holes())


def nullable_frame() -> pd.DataFrame:
    """Without NA, since the results are compared as floats. The masks are joined all the same."""
    return pd.DataFrame({k: pd.array(plain()) for k in range(COLUMNS)})


def mixed_frame() -> pd.DataFrame:
    dtypes = ["float32", "float64"]
    return pd.DataFrame({k: values(LENGTH, dtypes[k % 2]) for k in range(COLUMNS)})


# The peer is the library's own operator.
ARRAYS: dict[str, tuple[str, Callable[[], Any]]] = {
    "Series": ("pandas", lambda: pd.Series(plain())),
    "nullable Series": ("pandas", nullable),
    "Arrow-backed Series": ("pandas", arrow_backed),
    "nullable frame": ("pandas", nullable_frame),
    "frame of two dtypes": ("pandas", mixed_frame),
    "DataArray": ("xarray", lambda: xr.DataArray(plain(), {"x": np.arange(LENGTH)}, "x")),
    "masked array": ("numpy", masked),
}


def data(make: Callable[[], Any]) -> dict[str, Any]:
    return {"x": make(), "y": make()}


def cases() -> Iterator[Case]:
    for name, (library, make) in ARRAYS.items():
        size = f"{LENGTH:,} x {COLUMNS}" if "frame" in name else f"{LENGTH:,}"
        for other, which in [("x", "itself"), ("y", "another")]:
            code = {"lanewise": f"lw.multiply(x, {other})", library: f"x * {other}"}
            yield Case("labelled", f"{name} by {which}, {size}", partial(data, make), code)
