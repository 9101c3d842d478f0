"""xarray: axes may be names, NaN is missing, and its own `reduce` gives the labels."""

from dataclasses import replace
from typing import Any

import xarray as xr

from lanewise._interop import along as dispatch
from lanewise._interop.along.calls import AxisCall
from lanewise._interop.bound import Results
from lanewise._interop.xarray import axes_named, dimension_names, keeps_attrs


def along(call: AxisCall, x: Any) -> Results:
    if call.nan_is_missing is None:  # to xarray's own `any`, NaN is true
        call = replace(call, nan_is_missing=call.name != "any")
    if call.axis is ...:
        call = replace(call, axis=None)
    if isinstance(x, xr.Dataset):
        return _on_dataset(call, x)
    call = replace(call, axis=axes_named(call.axis, x.dims))
    if isinstance(call.axis, tuple) and len(call.axis) == 1:
        call = replace(call, axis=call.axis[0])
    dims = [x.dims[axis] for axis in call.axes(x.ndim)]
    results = dispatch.along(replace(call, keepdims=False), x.data)
    if call.keeps_shape:
        made = x.copy(deep=False, data=results[0])
        made.encoding, made.attrs = {}, made.attrs if keeps_attrs() else {}
        return (made,)
    return tuple(
        x.reduce(lambda *_, data=data, **__: data, dims, keepdims=bool(call.keepdims))
        for data in results
    )


def _on_dataset(call: AxisCall, x: Any) -> Results:
    """Each numeric variable is reduced along those of the dimensions that it has."""
    named = dimension_names(call.axis, tuple(x.dims))
    if named is None and call.axis is not None:
        raise TypeError(f"dim is {call.axis!r}, expected names of dimensions, since x is a Dataset")
    gone = set(x.dims if named is None else named)
    results = {}
    for name, array in x.data_vars.items():
        own = tuple(dim for dim in array.dims if dim in gone)
        if array.dtype.kind in "biuf" and (own or named is None):
            results[name] = along(replace(call, axis=None if named is None else own), array)
        elif not own or call.keeps_shape:
            results[name] = (array,) * call.function.nout
    coords = {n: c for n, c in x.coords.items() if call.keeps_shape or gone.isdisjoint(c.dims)}
    attrs = xr.Dataset(attrs=x.attrs).reduce(max).attrs
    return tuple(
        xr.Dataset({name: own[k].variable for name, own in results.items()}, coords, attrs)
        for k in range(call.function.nout)
    )
