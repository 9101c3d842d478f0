"""Turns a declaration, which is a signature and a docstring, into the compiled function."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, update_wrapper
from typing import Any, Concatenate, Protocol, TypeVar

import numpy as np

from lanewise import _core, _interop
from lanewise._functions.annotations import P, Public
from lanewise._operation import Kind, Operation
from lanewise._planner.lowering import lower
from lanewise._planner.promotion import Rule

R = TypeVar("R")


class Decorator(Protocol):
    def __call__(self, declaration: Callable[Concatenate[Any, P], R], /) -> Public[P, R]: ...


def declare(compiled: Callable[..., _core.Function], **fields: Any) -> Decorator:
    """`fields` are those of the function's `Operation`, which takes its name from the declaration.

    A function of NumPy's with that name, or with an alias, is a peer without being listed.
    """

    def decorate(declaration: Any) -> Any:
        name = declaration.__name__
        # The package takes the functions of its private modules by `import *`.
        module = declaration.__module__.partition("._")[0]
        namesakes = [f"numpy.{n}" for n in (name, *fields.get("aliases", ())) if n in vars(np)]
        peers = (*namesakes, *fields.pop("peers", ()))
        operation = Operation(f"{module}.{name}".partition(".")[2], peers=peers, **fields)
        # help() is easier to read without the parameters' types.
        declaration.__annotations__ = {"return": np.ndarray if operation.nout == 1 else tuple}
        function = update_wrapper(compiled(declaration, operation, _interop), declaration)
        function.__module__ = module
        declaration.__globals__.setdefault("__all__", []).extend([name, *operation.aliases])
        return function

    return decorate


def elementwise(rule: Rule, formula: Callable[..., Any], **fields: Any) -> Decorator:
    def compiled(declaration: Any, operation: Operation, interop: Any) -> _core.Function:
        kind = _core.Fold if operation.kind is Kind.FOLD else _core.Elementwise
        return kind(declaration, operation, interop, partial(lower, operation))

    fields.setdefault("is_approximate", getattr(formula, "is_approximate", False))
    return declare(compiled, rule=rule, formula=formula, **fields)
