"""Functions that work along axes, on other libraries' arrays: reductions, softmax and the norms.

Each library's module has `along(call, x)`, which returns one item for each result.
"""

from copy import deepcopy
from importlib import import_module
from typing import Any

import numpy as np

import lanewise as lw
from lanewise import _core
from lanewise._interop import memory
from lanewise._interop.along.calls import AxisCall
from lanewise._interop.bound import Results
from lanewise._interop.errors import wrong_type
from lanewise._interop.libraries import is_instance, is_missing_marker, is_scalar, library_of
from lanewise._interop.scalars import number

_MODULES = {"masked": "holes", "polars": "columnar", "arrow": "columnar"}


def call(function: _core.Function, arguments: list[Any], outs: Results) -> Any:
    pairs = zip(function.parameters[1:-1], arguments[1:-1], strict=True)
    options = {name: given for name, given in pairs if given is not None}
    if is_missing_marker(options.get("skip")):  # what is missing is always left out
        del options["skip"]
    for name in options.keys() & {"skip", "ddof", "eps"}:
        options[name] = _scalar(name, options[name])
    x = _readable("x", arguments[0])
    for name in options.keys() & {"weight", "bias"}:
        options[name] = _factor(name, options[name], x)
    axis_call = AxisCall(
        function, options.pop("axis", None), options.pop("keepdims", False), options
    )

    if library_of(x) is None and not any(map(library_of, outs)):
        arrays = tuple(out if out is None else memory.writable(out) for out in outs)
        results = axis_call.plain(x, out=arrays if any(a is not None for a in arrays) else None)
        for out in outs:
            memory.mark_written(out)
    else:
        results = along(axis_call, x)
        _store(results, outs)
    results = tuple(x if out is None else out for x, out in zip(results, outs, strict=True))
    return results[0] if function.nout == 1 else results


def along(call: AxisCall, x: Any) -> Results:
    library = library_of(x) or "masked"
    module = import_module(f"{__name__}.{_MODULES.get(library, library)}")
    results: Results = module.along(call, x)
    return results


def fold_of_stack(function: _core.Function, x: Any, options: dict[str, Any]) -> Any:
    """`min_n` or `max_n` of one DataArray or Dask array, as a reduction. Otherwise None."""
    is_labelled = is_instance(x, "xarray", "DataArray", "Variable")
    if not (is_labelled or library_of(x) == "dask") or x.ndim == 0 or not x.shape[0] > 0:
        return None
    skip = options["skip"]
    skips_missing = is_missing_marker(skip)
    # A fold is missing wherever any item is, unless it is told to skip those.
    if library_of(getattr(x.data if is_labelled else x, "_meta", None)) and not skips_missing:
        return None
    reduction: Any = function.operation.along_axis
    kept = {} if skip is None or skips_missing else {"skip": _scalar("skip", skip)}
    (result,) = along(AxisCall(reduction, 0, False, kept, nan_is_missing=skips_missing), x)
    if options["clamp"] is None and options["out"] is None:
        return result
    return function((result,), **options)


def _scalar(name: str, given: Any) -> Any:
    return given if is_scalar(given) else number(name, given)


def _readable(name: str, given: Any) -> Any:
    return given if library_of(given) or given is None else memory.readable(name, given)


def _factor(name: str, given: Any, x: Any) -> Any:
    """A weight or a bias as a plain array, unless it is as lazy as `x`."""
    given = _readable(name, given)
    own, labels = _last_labels(given), _last_labels(x)
    if own is not None and labels is not None and not own.equals(labels):
        raise ValueError(f"{name} has the labels {own}, expected those of the last axis, {labels}")
    given, x = (
        y.data if library_of(y) == "xarray" and hasattr(y, "dtype") else y for y in (given, x)
    )
    library = library_of(given)
    if library is None or library == library_of(x) == "dask":
        return given
    if library == "protocols":
        raise wrong_type(name, given, "a plain array")
    data, mask = import_module(f"{__name__}.{_MODULES.get(library, library)}").split(name, given)
    if mask is not None and mask.any():
        raise ValueError(f"{name} has missing values, expected a number for each element of a row")
    return data


def _last_labels(x: Any) -> Any:
    if is_instance(x, "xarray", "DataArray"):
        return x.indexes.get(x.dims[-1]) if x.ndim else None
    return x.axes[-1] if is_instance(x, "pandas", "Series", "DataFrame") else None


def _store(results: Results, outs: Results) -> None:
    """The maximum of one array is a copy of it, under the rules for every `out`."""
    stores = [(x, out) for x, out in zip(results, outs, strict=True) if out is not None]
    for result, out in stores[1:]:  # an error in the second must leave the first untouched
        lw.max_n((result,), out=deepcopy(out))
        lw.max_n((out,), out=out)
    for result, out in stores:
        lw.max_n((np.ma.masked if result is None else result,), out=out)
