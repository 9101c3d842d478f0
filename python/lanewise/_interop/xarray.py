"""xarray: labels align as in its arithmetic, and the data, lazy or not, is dispatched again."""

from typing import Any

import numpy as np
import xarray as xr

from lanewise._interop.kinds import kind_of
from lanewise._interop.operation import Operation, Results, wrong_type


def apply(operation: Operation, operands: list[Any], outs: Results) -> Results:
    for index, x in enumerate(operands):
        if kind_of(x) == "pandas":
            raise wrong_type(operation.name_of(index), x, "no pandas object beside xarray's")
    if all(out is None for out in outs):
        return _labelled(operation, operation, operands)
    if not any(kind_of(x) == "xarray" for x in operands):
        return operation.results(operands, tuple(_data(out) for out in outs))
    return _into(operation, operands, outs)


def _labelled(operation: Operation, compute: Any, operands: list[Any]) -> Results:
    options = xr.get_options()
    returned = xr.apply_ufunc(
        compute,
        *operands,
        output_core_dims=[()] * operation.nout,
        join=options["arithmetic_join"],
        dataset_join=options["arithmetic_join"],
        dataset_fill_value=np.nan,
        keep_attrs=options["keep_attrs"] and "drop_conflicts",
        dask="allowed",
    )
    results = operation.unpacked(returned)
    if len({x.name for x in operands if isinstance(x, xr.DataArray)}) > 1:
        for result in results:
            if isinstance(result, xr.DataArray):
                result.name = None  # apply_ufunc takes the first name; the operators take none
    return results


def _data(out: Any) -> Any:
    if kind_of(out) != "xarray":
        return out
    # Of an index, or of a file that is not loaded, `data` is a new array each time.
    if isinstance(out, xr.Dataset) or out.data is not out.data:
        raise wrong_type("out", out, "a DataArray or a Variable that holds its own data")
    return out.data


def _into(operation: Operation, operands: list[Any], outs: Results) -> Results:
    """A dry run gives the aligned data and the result's labels, so that nothing is copied."""
    aligned: list[Any] = []

    def note(*data: Any) -> Any:
        aligned[:] = data
        shape = np.broadcast_shapes(*map(np.shape, data))
        return operation.packed([np.broadcast_to(False, shape)] * operation.nout)

    if any(isinstance(x, xr.Dataset) for x in operands):
        raise TypeError("out is given, expected None, since an input is a Dataset")
    labels = _labelled(operation, note, operands)[0]
    for out in outs:
        if out is not None:
            _check_labels(out, labels)
    results = operation.results(aligned, tuple(_data(out) for out in outs))
    return tuple(
        labels.copy(deep=False, data=result) if out is None else out
        for result, out in zip(results, outs, strict=True)
    )


def _check_labels(out: Any, labels: Any) -> None:
    if not isinstance(out, type(labels)):
        raise wrong_type("out", out, f"a {type(labels).__name__}, since an input has labels")
    if out.dims != labels.dims:
        raise ValueError(f"out has dimensions {out.dims}, expected {labels.dims}")
    for name, index in getattr(labels, "indexes", {}).items():
        if name not in out.indexes or not out.indexes[name].equals(index):
            raise ValueError(f"out has other labels along {name!r}, expected {index}")
