"""Which loops of a library's ufuncs are replaced, by the operations' records."""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np

from lanewise import _core
from lanewise._core import Form
from lanewise._dtypes import Type
from lanewise._operation import Operation
from lanewise._planner.lowering import lower

_FLOATS = "efd"
_NUMBERS = "?" + np.typecodes["AllInteger"] + _FLOATS


class Library:
    """Our loops for the ufuncs of one module."""

    def __init__(self, module: ModuleType) -> None:
        self.name = module.__name__
        self.operations = {
            _core.UfuncLoop(ufunc, dtypes, operation.is_approximate): operation
            for ufunc, operation in _peers(module)
            for dtypes in _signatures(ufunc, operation)
        }
        self.loops = list(self.operations)
        self.variants: set[int] = set()
        self.is_proven = False

    def install(self, variant: int) -> None:
        if variant not in self.variants:
            for loop, operation in self.operations.items():
                _give_plans(loop, operation, variant)
            self.variants.add(variant)
        try:
            _core.install_loops(self.loops, variant)
            if not self.is_proven:
                self._prove()
        except BaseException:
            self.withdraw()
            raise

    def withdraw(self) -> None:
        _core.withdraw_loops(self.loops)

    def _prove(self) -> None:
        """A ufunc may have a newer kind of loop, which takes precedence over those it lists."""
        for loop in (x for x in self.loops if self.operations[x].is_approximate):
            with np.errstate(all="ignore"):
                loop.ufunc(*[np.full(1, 0.5, loop.dtypes[0])] * loop.ufunc.nin)
            if not loop.was_called:
                raise RuntimeError(
                    f"cannot patch {self.name}: with NumPy {np.__version__}, {loop.ufunc.__name__} "
                    f"ignores a replaced loop for {loop.dtypes[0]}"
                )
        self.is_proven = True


def _peers(module: ModuleType) -> Iterator[tuple[np.ufunc, Operation]]:
    public = list(vars(import_module("lanewise")).values())
    for ours in dict.fromkeys(x for x in public if isinstance(x, _core.Elementwise)):
        for owner, _, name in (peer.rpartition(".") for peer in ours.operation.peers):
            if owner != module.__name__ or not hasattr(module, name):
                continue
            peer = inspect.unwrap(getattr(module, name))  # SCIPY_ARRAY_API wraps some
            # `numpy.pow` is only another name of `numpy.power`, which has a record of its own.
            if isinstance(peer, np.ufunc) and peer.__name__ == name:
                yield peer, ours.operation


def _signatures(ufunc: np.ufunc, operation: Operation) -> Iterator[tuple[np.dtype[Any], ...]]:
    for codes in dict.fromkeys(signature.replace("->", "") for signature in ufunc.types):
        # That leaves out the integer `power`, which could not raise its error from a worker.
        if set(codes) <= set(_FLOATS if operation.is_approximate else _NUMBERS):
            yield tuple(map(np.dtype, codes))


def _is_slow(ufunc: np.ufunc, operation: Operation, type: Type) -> bool:
    """NumPy has no vector code for divisions with a remainder, or for float16 but in `abs`."""
    is_division = operation.can_fault and ufunc.nin == 2
    return is_division or (type is Type.F16 and ufunc is not np.absolute)


def _give_plans(loop: _core.UfuncLoop, operation: Operation, variant: int) -> None:
    ufunc, type = loop.ufunc, _type_of(loop.dtypes[0])
    is_wanted = operation.is_approximate or _is_slow(ufunc, operation, type)
    if not is_wanted or ufunc.nout > 1 or len(set(loop.dtypes)) > 1:
        return

    def plan(*forms: Form) -> _core.CallPlan:
        described = [("x", type, int(form), False, 0) for form in forms]
        return lower(operation, variant, described, None, None)

    # NumPy does have vector code for the quotients of integers by a single one.
    takes_constant = ufunc.nin == 2 and not (ufunc is np.floor_divide and type.is_integer)
    with_constant = plan(Form.ARRAY, Form.SINGLE) if takes_constant else None
    fits = loop.compute_with(variant, plan(*[Form.ARRAY] * ufunc.nin), with_constant)
    if operation.is_approximate and not fits:
        raise AssertionError(f"the plan of {operation.name} takes more than its operands")


@cache
def _type_of(dtype: np.dtype[Any]) -> Type:
    return Type.named(dtype.name)
