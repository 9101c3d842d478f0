"""The functions under audit: lanewise's, a peer's, or anybody's."""

from functools import partial
from importlib import import_module
from operator import attrgetter
from pkgutil import resolve_name
from typing import Any

import numpy as np

from lanewise.conformance.formats import Array, Arrays
from lanewise.conformance.row import PEERS, Function, Row


class MissingFunctionError(ValueError):
    """The target does not have this function, or not for this dtype."""


def find_target(target: str, row: Row) -> Function:
    """The row's function in "lanewise" or in a peer, or the one that "module:function" names."""
    if target == "lanewise":
        try:
            function: Function = attrgetter(row.name)(import_module("lanewise"))
        except AttributeError:
            raise MissingFunctionError(f"lanewise has no {row.name}") from None
        return partial(function, dtype=row.format.dtype) if row.results == "n" else function
    if target in PEERS:
        peer = row.peer(target)
        if peer is None:
            raise MissingFunctionError(f"{target} has no {row.name}")
        return partial(_call_peer, partial(_call_torch, peer) if target == "torch" else peer, row)
    if ":" not in target:
        expected = ", ".join(["lanewise", *PEERS])
        raise ValueError(f"unknown target {target!r}; expected {expected} or module:function")
    try:
        named: Function = resolve_name(target)
    except AttributeError as error:
        raise ValueError(f"cannot find the target {target!r}: {error}") from None
    return named


def _call_peer(peer: Function, row: Row, *operands: Array) -> Arrays:
    """A peer that answers in a wider type has its answer rounded, as its users would."""
    try:
        results = _as_tuple(peer(*operands))
    except (TypeError, NotImplementedError) as error:
        raise MissingFunctionError(f"no {row.name} for {row.format.name}: {error}") from None
    return tuple(
        row.format.narrow(result) if kind == "f" else result
        for kind, result in zip(row.results, results, strict=True)
    )


def _call_torch(function: Function, *operands: Array) -> Arrays:
    """bfloat16 crosses as int16, since each library has its own type for it."""
    torch = import_module("torch")
    tensors = [
        torch.from_numpy(x.view(np.int16)).view(torch.bfloat16)
        if x.dtype.name == "bfloat16"
        else torch.from_numpy(x)
        for x in operands
    ]
    return tuple(
        y.view(torch.int16).numpy().view(operands[0].dtype)
        if y.dtype == torch.bfloat16
        else y.numpy()
        for y in _as_tuple(function(*tensors))
    )


def _as_tuple(results: Any) -> tuple[Any, ...]:
    return tuple(results) if isinstance(results, tuple) else (results,)


def evaluate(function: Function, row: Row, operands: Arrays) -> Arrays:
    """Call the function, on copies in case it writes to them, and check the form of its results."""
    try:
        results = tuple(map(np.asarray, _as_tuple(function(*(x.copy() for x in operands)))))
    except TypeError as error:
        raise TypeError(
            f"the function failed on NumPy arrays, of which {row.name} takes {row.inputs}: {error}"
        ) from error
    if len(results) != len(row.results):
        raise TypeError(
            f"the function returned {len(results)} result(s); {row.name} has {len(row.results)}"
        )
    for kind, result in zip(row.results, results, strict=True):
        dtype = np.dtype(np.int32) if kind == "i" else row.format.dtype
        if result.shape != operands[0].shape:
            raise ValueError(
                f"the function returned shape {result.shape}; expected {operands[0].shape}"
            )
        if result.dtype != dtype:
            raise TypeError(f"the function returned dtype {result.dtype}; expected {dtype}")
    return results
