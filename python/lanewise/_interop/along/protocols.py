"""Subclasses of ndarray, and other objects that take part in NumPy's protocols."""

from typing import Any

import numpy as np

from lanewise._interop import protocols
from lanewise._interop.along import holes
from lanewise._interop.along.calls import AxisCall
from lanewise._interop.bound import Results
from lanewise._interop.errors import wrong_type


def along(call: AxisCall, x: Any) -> Results:
    """A type that changes NumPy's functions has rules of its own, which no protocol lets us ask."""
    if protocols.is_dask_frame(x):
        raise wrong_type("x", x, "a Dask array: pass x.to_dask_array(lengths=True)")
    if any(protocols.overrides(x, name) for name in ("__array_function__", "__array_ufunc__")):
        raise wrong_type("x", x, "an array that leaves NumPy's protocols as they are")
    results = holes.along(call, protocols.bare(x))
    if not call.keeps_shape:
        return results
    return (protocols.wrapped(x.__array_wrap__, np.asanyarray(results[0]), None),)
