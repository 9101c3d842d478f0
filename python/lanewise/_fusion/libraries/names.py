"""What is known of the libraries' functions, methods and attributes, by their names."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

# An adapter is asked to record these.
ELEMENTWISE_FUNCTIONS = {np.where, np.select, np.clip, np.round, np.around, np.nan_to_num}
ELEMENTWISE_METHODS = {
    *("astype", "clip", "round", "abs", "where", "fillna", "isnull", "notnull", "isna", "notna")
}
# These give an object through which the data is read or written later.
LEADING_TO_DATA = {
    *("loc", "iloc", "at", "iat", "data_vars", "rolling", "expanding", "ewm", "groupby"),
    *("resample", "weighted", "coarsen"),
}
# These cannot lead to the data.
LABELS = {
    *("name", "index", "columns", "axes", "dims", "sizes", "coords", "indexes", "attrs", "shape"),
    *("encoding", "chunks", "chunksizes", "dtype", "dtypes", "flags", "fill_value"),
}
_READERS = ELEMENTWISE_METHODS | {
    *("sum", "prod", "mean", "median", "std", "var", "min", "max", "any", "all", "count"),
    *("quantile", "argmin", "argmax", "idxmin", "idxmax", "cumsum", "cumprod", "diff", "shift"),
    *("roll", "pct_change", "rank", "sel", "isel", "get", "head", "tail", "transpose", "squeeze"),
    *("rename", "copy", "item", "to_numpy", "filled", "compute", "zeros_like", "ones_like"),
}


def may_write(name: str, args: Sequence[Any], keywords: Mapping[str, Any]) -> bool:
    """A third argument could be an `out`. If it may, what reads its operands is computed first."""
    return name not in _READERS or len(args) > 2 or "out" in keywords or "inplace" in keywords
