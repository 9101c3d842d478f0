"""Objects that hold nothing but values: tensors, DLPack and buffer exporters, and sequences."""

from collections import UserList, UserString, deque
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any

import numpy as np

from lanewise._interop.errors import has_units, wrong_type
from lanewise._interop.libraries import is_instance, is_scalar, library_of

DLPACK_CPU_DEVICES = (1, 3, 11)  # ordinary memory, and that pinned by CUDA or ROCm
MAX_DIMS = 64
CONTAINERS = (list, tuple, deque, UserList)  # which may hold masked arrays
READY = frozenset({np.ndarray, float, int, bool})  # what needs no conversion


def readable(name: str, given: Any) -> Any:
    """A scalar as it is, or an array, which shares the object's memory if it has any."""
    if is_scalar(given):
        return given
    if isinstance(given, CONTAINERS):
        return _from_sequence(name, given)
    shared = None if isinstance(given, np.ndarray | bytes) else _shared(name, given)
    if shared is None and _is_other_sequence(given):
        return _from_sequence(name, list(given))
    array = _converted(name, given) if shared is None else shared
    if array.dtype == object and not array.ndim and not isinstance(given, np.ndarray):
        raise wrong_type(name, given, "an array or a number")
    return array


def _is_other_sequence(given: Any) -> bool:
    return (
        isinstance(given, Sequence)
        and not isinstance(given, str | bytes | range | UserString)
        and not hasattr(given, "__array__")
    )


def writable(out: Any) -> Any:
    """An array on the memory of `out`. A conversion could be a copy, and the result be lost."""
    if isinstance(out, np.ndarray):
        return out
    array = None if is_scalar(out) else _shared("out", out, writing=True)
    if array is None:
        raise wrong_type("out", out, "an array, or an object that shares its memory")
    return array


def mark_written(out: Any) -> None:
    if is_instance(out, "torch", "Tensor"):
        _torch().mark_written(out)


def _torch() -> Any:
    return import_module(f"{__package__}.torch")


def _shared(name: str, given: Any, writing: bool = False) -> Any:
    """A view of the memory that the object exports, or None."""
    if is_instance(given, "torch", "Tensor"):
        return _torch().view(name, given, writing)
    if hasattr(type(given), "__dlpack__"):
        device = given.__dlpack_device__()[0]
        if device not in DLPACK_CPU_DEVICES:
            raise TypeError(f"{name} is on DLPack device {device!r}, expected one on the CPU")
        try:
            # Unless it is told not to, an exporter may hand over a copy.
            return np.from_dlpack(given, copy=False) if writing else np.from_dlpack(given)
        except (BufferError, RuntimeError, TypeError, ValueError) as error:
            if not hasattr(given, "__array__"):  # which is how JAX's bfloat16 arrives
                action = "written in place" if writing else "read"
                raise TypeError(f"{name} cannot be {action} through DLPack: {error}") from error
    with suppress(TypeError, BufferError):
        return _converted(name, memoryview(given))
    return _converted(name, given) if hasattr(given, "__array_interface__") else None


def _converted(name: str, given: Any) -> Any:
    try:
        return np.asanyarray(given)  # __array__ may return a masked array, as netCDF4's does
    except ValueError as error:
        raise ValueError(f"{name} does not convert to an array: {error}") from error


def _from_sequence(name: str, given: Any) -> Any:
    masked: list[tuple[tuple[int, ...], Any]] = []

    def values(item: Any, place: tuple[int, ...]) -> Any:
        if isinstance(item, CONTAINERS):
            if len(place) == MAX_DIMS:
                raise ValueError(f"{name} is nested too deeply, expected at most {MAX_DIMS} levels")
            return [values(inner, (*place, index)) for index, inner in enumerate(item)]
        if type(item) is not item.__class__ and isinstance(item, np.ndarray):
            item = np.asanyarray(item)  # it stands for an array in a fused function
        if not library_of(item):
            item = readable(name, item)
        library = library_of(item)
        if library == "masked":
            masked.append((place, item))
            # False promotes with everything and changes nothing.
            return False if item is np.ma.masked else values(item.data, place)
        if library is not None:
            advice = "pass magnitudes" if has_units(item) else "join them with their library first"
            raise TypeError(
                f"{name} holds an item of type {type(item).__name__}, expected numbers and plain "
                f"or masked arrays: {advice}"
            )
        return item

    array = _converted(name, values(given, ()))
    if not masked:
        return array
    mask = np.ma.make_mask_none(array.shape, array.dtype)
    for place, item in masked:
        mask[place] = np.ma.getmaskarray(item)
    from lanewise._interop.masked import like

    return like([item for _, item in masked], array, mask)
