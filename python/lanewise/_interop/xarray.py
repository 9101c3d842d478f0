"""xarray: labels align as in its arithmetic, and the data, lazy or not, is dispatched again."""

from collections.abc import Callable
from functools import cache, partial, reduce
from typing import Any

import numpy as np
import xarray as xr

from lanewise._interop.bound import BoundCall, Results
from lanewise._interop.errors import wrong_type
from lanewise._interop.libraries import is_scalar, library_of
from lanewise._interop.shifts import is_by_line, line_axis


def apply(call: BoundCall, operands: list[Any], outs: Results) -> Results:
    for index, x in enumerate(operands):
        if (library := library_of(x)) in ("pandas", "polars"):
            raise wrong_type(call.name_of(index), x, f"no {library} object beside xarray's")
    if outs[0] is None and outs[-1] is None:
        if _has_dataset_bound(call):
            return _by_variable(call, operands)
        compute = partial(_skipping_nan, call) if call.skips_missing else call
        return _labelled(call, compute, operands)
    if not any(library_of(x) == "xarray" for x in operands):
        return call.results(operands, tuple(_data(out) for out in outs))
    if call.has_where and not any(library_of(x) == "xarray" for x in [*operands[:-1], *outs]):
        return call.results([*operands[:-1], operands[-1].data], outs)
    return _into(call, operands, outs)


def shift(call: BoundCall, operands: list[Any], outs: Results) -> Results:
    (x,) = operands
    if library_of(x) == "xarray" and (names := dimension_names(call.options.get("axis"), x.dims)):
        if isinstance(x, xr.Dataset) and outs[0] is None:
            return (_rolled_by_name(call, x, names),)
        call = call.with_options(axis=axes_named(call.options["axis"], tuple(x.dims)))
    shifts = call.options.get("shifts")
    if is_by_line(call) and isinstance(shifts, xr.DataArray | xr.Variable):
        if isinstance(x, xr.Dataset) and outs[0] is None:
            return (x.map(call, keep_attrs=keeps_attrs()),)
        if isinstance(x, xr.DataArray | xr.Variable):
            call = call.with_options(shifts=_shifts_by_name(call, x, shifts))
    return apply(call, operands, outs)


def dimension_names(axis: Any, dims: Any) -> tuple[Any, ...] | None:
    """The dimensions that `axis` or `dim` names, or None if it has only numbers."""
    given = tuple(axis) if isinstance(axis, list | tuple | set) else (axis,)
    if axis is None or all(hasattr(item, "__index__") for item in given):
        return None
    for name in given:
        if name not in dims:
            raise ValueError(f"dim has {name!r}, expected some of the dimensions {tuple(dims)}")
    return given


def axes_named(axis: Any, dims: tuple[Any, ...]) -> Any:
    if (names := dimension_names(axis, dims)) is None:
        return axis
    return (
        tuple(map(dims.index, names)) if isinstance(axis, list | tuple | set) else dims.index(axis)
    )


def _rolled_by_name(call: BoundCall, x: Any, names: tuple[Any, ...]) -> Any:
    """Each variable is rolled along those of the dimensions that it has."""

    def rolled(array: Any) -> Any:
        if not (own := [name for name in names if name in array.dims]):
            return array.copy()
        if is_by_line(call):
            return call(array)
        by = call.options["shift"]
        if np.ndim(by):
            by = [step for step, name in zip(by, names, strict=True) if name in own]
        return call.with_options(shift=by, axis=own)(array)

    return x.map(rolled, keep_attrs=keeps_attrs())


def keeps_attrs() -> bool:
    """Whether a function of one object keeps them."""
    return _kept_attrs(1) is not None


def _shifts_by_name(call: BoundCall, x: Any, shifts: Any) -> Any:
    others = [dim for axis, dim in enumerate(x.dims) if axis != line_axis(call, x.ndim)]
    if not set(shifts.dims) <= set(others):
        raise ValueError(f"shifts has dimensions {shifts.dims}, expected some of {tuple(others)}")
    if isinstance(shifts, xr.DataArray):
        labels = getattr(x, "indexes", {})
        differing = {
            name: labels[name]
            for name, own in shifts.indexes.items()
            if name in labels and not own.equals(labels[name])
        }
        shifts = shifts.sel(differing).variable
    return shifts.set_dims(others).data


def _skipping_nan(call: BoundCall, *data: Any, out: Any = None) -> Any:
    """In xarray, what is missing is NaN."""
    data = tuple(
        xr.as_variable((range(x.ndim), x)).data if library_of(x) == "masked" else x for x in data
    )
    is_float = (
        isinstance(x, float) or np.dtype(getattr(x, "dtype", int)).kind not in "biu" for x in data
    )
    return (call.with_options(skip=np.nan) if any(is_float) else call)(*data, out=out)


def _has_dataset_bound(call: BoundCall) -> bool:
    clamp = call.options.get("clamp")
    return isinstance(clamp, tuple | list) and any(isinstance(x, xr.Dataset) for x in clamp)


def _by_variable(call: BoundCall, operands: list[Any]) -> Results:
    """Bounds such as `dataset.min()` hold one number for each variable."""
    result = _labelled(call, call.with_options(clamp=None), operands)[0]
    if not isinstance(result, xr.Dataset):
        raise TypeError("clamp holds a Dataset, expected real scalars, since no input is one")
    for name in list(result.data_vars):
        *own, lo, hi = (
            x.get(name, np.nan) if isinstance(x, xr.Dataset) else x
            for x in [*operands, *call.options["clamp"]]
        )
        result[name] = call.with_options(clamp=(lo, hi))(*own)
    return (result,)


@cache
def _operators_merge_attrs() -> bool:
    """Older versions drop them by default, and keep only the first operand's on request."""
    with xr.set_options(keep_attrs="default"):
        return bool((xr.Variable((), 1, {"kept": True}) * 1).attrs)


def _kept_attrs(count: int) -> str | None:
    """How the operators combine the attrs of so many operands; None if they drop them."""
    keep, merge = xr.get_options()["keep_attrs"], _operators_merge_attrs()
    if keep is False or (keep == "default" and count > 1 and not merge):
        return None
    return "drop_conflicts" if merge else "override"


def _labelled(call: BoundCall, compute: Callable[..., Any], operands: list[Any]) -> Results:
    kept = _kept_attrs(call.nin - call.has_where)
    arrays = [x for x in operands if not is_scalar(x)]
    first = arrays[0]
    if type(first) is xr.DataArray and all(x is first or _agree(first, x) for x in arrays):
        returned = compute(*[x if is_scalar(x) else x.data for x in operands])
        results = [_like(first, data, kept is not None) for data in call.unpacked(returned)]
    else:
        results = _aligned_and_applied(call, compute, operands, kept)
    if len({x.name for x in arrays if isinstance(x, xr.DataArray)}) > 1:
        for result in results:
            if isinstance(result, xr.DataArray):
                result.name = None  # as the operators do
    return tuple(results)


def _agree(a: Any, b: Any) -> bool:
    """Whether there is plainly nothing to align or to merge. The public views cost a whole call."""
    if type(b) is not xr.DataArray or a.dims != b.dims or a.shape != b.shape:
        return False
    if a._coords.keys() != b._coords.keys() or a._indexes.keys() != b._indexes.keys():
        return False
    for name, own in a._coords.items():
        other = b._coords[name]
        if name in a._indexes:
            index, other_index = a._indexes[name], b._indexes[name]
            same = index is other_index or index.equals(other_index)
        else:
            same = own._data is other._data
        if not same or own.dims != other.dims:
            return False
    return a.attrs.keys() == b.attrs.keys() and all(
        value is b.attrs[key]
        or (type(value) is type(b.attrs[key]) is str and value == b.attrs[key])
        for key, value in a.attrs.items()
    )


def _like(x: Any, data: Any, keep_attrs: bool) -> Any:
    variable = xr.Variable(x.dims, data, x.attrs if keep_attrs else None)
    return x._replace(variable, dict(x._coords))


def _aligned_and_applied(
    call: BoundCall, compute: Callable[..., Any], operands: list[Any], kept: str | None
) -> list[Any]:
    options = xr.get_options()
    join, compat = options["arithmetic_join"], options.get("arithmetic_compat", "minimal")
    if not options["arithmetic_broadcast"]:
        _check_no_broadcast(call, operands)
    coords = None
    places = [k for k, x in enumerate(operands) if isinstance(x, xr.DataArray | xr.Dataset)]
    if compat != "minimal" and len(places) > 1:  # apply_ufunc knows only that way to merge
        aligned = xr.align(*(operands[k] for k in places), join=join, copy=False)
        merge = lambda a, b: a.merge(b, compat=compat).coords  # noqa: E731
        coords = reduce(merge, (x.coords for x in aligned))
        bare = {k: x.reset_coords(drop=True) for k, x in zip(places, aligned, strict=True)}
        operands = [bare.get(k, x) for k, x in enumerate(operands)]
    returned = xr.apply_ufunc(
        compute,
        *operands,
        output_core_dims=[()] * call.nout,
        join=join,
        dataset_join=join,
        dataset_fill_value=np.nan,
        keep_attrs=kept or "override",  # the coordinates always keep theirs
        dask="allowed",
    )
    results = [x if coords is None else x.assign_coords(coords) for x in call.unpacked(returned)]
    for result in results if kept is None else ():
        for holder in [
            result,
            *(result.data_vars.values() if isinstance(result, xr.Dataset) else ()),
        ]:
            holder.attrs = {}
    return results


def _check_no_broadcast(call: BoundCall, operands: list[Any]) -> None:
    datasets = [x for x in operands if isinstance(x, xr.Dataset)]
    for variable in datasets[0].data_vars if datasets else [None]:
        own = [x.get(variable) if isinstance(x, xr.Dataset) else x for x in operands]
        dims = next(x.dims for x in own if library_of(x) == "xarray")
        for index, x in enumerate(own):
            if not is_scalar(x) and (x.ndim != len(dims) or getattr(x, "dims", dims) != dims):
                raise ValueError(
                    f"{call.name_of(index)} must be broadcast to the dimensions {dims}, expected "
                    "no broadcasting, since xarray's option 'arithmetic_broadcast' is off"
                )


def _data(out: Any) -> Any:
    if library_of(out) != "xarray":
        return out
    if isinstance(out, xr.Dataset) or isinstance(getattr(out, "variable", out), xr.IndexVariable):
        raise wrong_type("out", out, "a DataArray or a Variable that holds its own data")
    # Of a file that is not loaded, `data` is a new array each time.
    if out.data is not out.data:
        raise wrong_type("out", out, "one whose data is in memory: load it first, with out.load()")
    return out.data


def _into(call: BoundCall, operands: list[Any], outs: Results) -> Results:
    """A dry run gives the aligned data and the result's labels, so that nothing is copied."""
    aligned: list[Any] = []

    def note(*data: Any) -> Any:
        aligned[:] = data
        shape = np.broadcast_shapes(*map(np.shape, data))
        return call.packed([np.broadcast_to(False, shape)] * call.nout)

    if any(isinstance(x, xr.Dataset) for x in operands):
        raise TypeError("out is given, expected None, since an input is a Dataset")
    labels = _labelled(call, note, operands)[0]
    for out in outs:
        if out is not None:
            _check_labels(out, labels)
    compute = partial(_skipping_nan, call) if call.skips_missing else call
    results = call.unpacked(compute(*aligned, out=tuple(_data(out) for out in outs)))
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
