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
        self.loops: list[_core.UfuncLoop] = []
        self.math: dict[_core.UfuncLoop, Operation] = {}
        self.variants: set[int] = set()
        self.is_proven = False
        for ufunc, operation in _peers(module):
            for signature in dict.fromkeys(ufunc.types):
                self._add(ufunc, operation, signature.replace("->", ""))

    def _add(self, ufunc: np.ufunc, operation: Operation, codes: str) -> None:
        is_math = operation.is_approximate and set(codes) in map(set, _FLOATS)
        # The exact loops will run on workers, where an integer `power` could not raise its error.
        if is_math or (not operation.is_approximate and set(codes) <= set(_NUMBERS)):
            self.loops.append(_core.UfuncLoop(ufunc, tuple(map(np.dtype, codes))))
        if is_math:
            self.math[self.loops[-1]] = operation

    def install(self, variant: int) -> None:
        if variant not in self.variants:
            for loop, operation in self.math.items():
                loop.compute_with(variant, *_plans(operation, loop, variant))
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
        for loop in self.math:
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


def _plans(
    operation: Operation, loop: _core.UfuncLoop, variant: int
) -> tuple[_core.CallPlan, _core.CallPlan | None]:
    """For arrays, and for a single second operand."""
    type = _type_of(loop.dtypes[0])

    def plan(*forms: Form) -> _core.CallPlan:
        return lower(
            operation, variant, [("x", type, form, False, 0) for form in forms], None, None
        )

    if loop.ufunc.nin == 1:
        return plan(Form.ARRAY), None
    return plan(Form.ARRAY, Form.ARRAY), plan(Form.ARRAY, Form.SINGLE)


@cache
def _type_of(dtype: np.dtype[Any]) -> Type:
    return Type.named(dtype.name)
