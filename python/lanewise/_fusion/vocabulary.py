"""The functions that the text of `evaluate` may call."""

from __future__ import annotations

from collections.abc import Callable
from copy import deepcopy
from importlib import import_module
from inspect import Parameter, signature
from typing import Any

import numpy as np

from lanewise import _core
from lanewise._operation import Kind


def _along(reduce: Callable[..., Any]) -> Callable[..., Any]:
    return lambda x, axis: reduce(x, axis=axis)


REDUCTIONS = {name: _along(getattr(np, name)) for name in ("sum", "prod", "min", "max")}


def _complex(real: Any, imag: Any) -> Any:
    """Not `real + 1j * imag`, which makes NaN of an infinite part."""
    dtype = np.result_type(np.result_type(real, imag, 1.0), 1j)
    real, imag = np.broadcast_arrays(real, imag)
    made = np.empty(real.shape, dtype)
    made.real, made.imag = real, imag
    return made[()]


def _real(x: Any) -> Any:
    return deepcopy(np.real(x) if np.iscomplexobj(x) else x)


def _imag(x: Any) -> Any:
    return deepcopy(np.imag(x))


# Those of numexpr's that are no ufuncs in NumPy.
_OTHERS: dict[str, tuple[Callable[..., Any], int]] = {
    "where": (np.where, 3),
    "round": (np.round, 1),
    "ones_like": (np.ones_like, 1),
    "copy": (deepcopy, 1),
    "real": (_real, 1),
    "imag": (_imag, 1),
    "complex": (_complex, 2),
    "conj": (np.conj, 1),
}


def function_named(name: str) -> tuple[Callable[..., Any], int] | None:
    """With its number of operands. Where NumPy has the function too, its dtypes count."""
    if name in _OTHERS:
        return _OTHERS[name]
    ours: Any = vars(import_module("lanewise")).get(name)
    is_elementwise = isinstance(ours, _core.Function) and ours.operation.kind is Kind.ELEMENTWISE
    if not is_elementwise or ours.nout != 1:
        return None
    options = list(signature(ours).parameters.values())[ours.nin :]
    if any(option.default is Parameter.empty for option in options):
        return None
    numpys = vars(np).get(name)
    return numpys if isinstance(numpys, np.ufunc) else ours, ours.nin
