"""Our functions with NumPy's dtypes, to stand in for NumPy's and SciPy's in a fused function."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from typing import Any

import numpy as np

from lanewise import _core, _interop
from lanewise._dtypes import Type, parse_dtype
from lanewise._functions.annotations import Array, DType
from lanewise._operation import Kind, Operation
from lanewise._planner.formulas.convert import astype as astype_formula
from lanewise._planner.lowering import Description, lower

_NUMBERS = {Type.BOOL: True, Type.I64: 1, Type.F64: 1.0}


# `numpy.pow` is another name of `numpy.power`, so only the second is ever looked up.
_BY_PEER = {
    peer: function
    for function in vars(import_module("lanewise")).values()
    if isinstance(function, _core.Function)
    for peer in function.operation.peers
}


def ours_for(peer: Callable[..., Any]) -> _core.Function | None:
    name = getattr(peer, "__name__", "")
    for module in ("numpy", "scipy.special"):
        if vars(sys.modules.get(module, _core)).get(name) is peer:
            return _BY_PEER.get(f"{module}.{name}")
    return None


def twin_of(peer: Callable[..., Any]) -> _core.Elementwise | None:
    ours = ours_for(peer)
    if ours is None or ours.operation.kind is not Kind.ELEMENTWISE:
        return None
    return _twin(ours, peer)


@cache
def _twin(ours: Any, peer: Callable[..., Any]) -> _core.Elementwise:
    planner = partial(_lower_as, peer, ours.operation)
    return _core.Elementwise(ours.__wrapped__, ours.operation, _interop, planner)


def _lower_as(
    peer: Callable[..., Any],
    operation: Operation,
    variant: int,
    described: list[Description],
    dtype: Type | None,
    literals: Any,
) -> _core.CallPlan:
    """The peer itself says which dtypes it gives: it is called on arrays with no elements."""
    samples = [_sample(type, form) for _, type, form, is_option, _ in described if not is_option]
    keywords = dict(literals or ()) | ({"dtype": parse_dtype(str(dtype))} if dtype else {})
    try:
        made = peer(*samples, **keywords)
        wanted = [_type_of(x.dtype) for x in (made if operation.nout > 1 else [made])]
    except (TypeError, ValueError, KeyError):
        return _core.CallPlan(None, [], [])
    for choice in dict.fromkeys([dtype, wanted[0]]):
        try:
            found = lower(operation, variant, described, choice, literals)
        except TypeError:
            continue
        if found.plan is None or [type for type, _ in found.plan.results] == wanted:
            return found
    return _core.CallPlan(None, [], [])


@cache
def _type_of(dtype: np.dtype[Any]) -> Type:
    return Type.named(dtype.name)


@cache
def _sample(type: Type, form: int) -> Any:
    if form == _core.Form.ABSENT:
        return None
    return _NUMBERS[type] if form == _core.Form.NUMBER else np.empty(0, parse_dtype(str(type)))


def _astype(x: Array, /, dtype: DType, *, out: Array = None) -> None: ...


_ASTYPE = Operation(
    "astype", rule=lambda operands, dtype: dtype or Type.F64, formula=astype_formula
)
astype = _core.Elementwise(_astype, _ASTYPE, _interop, partial(lower, _ASTYPE))
