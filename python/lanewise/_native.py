"""Turns a declaration, which is a signature and a docstring, into the compiled function."""

from collections.abc import Callable
from functools import update_wrapper
from typing import Any, TypeVar, cast

from lanewise import _core, _interop

F = TypeVar("F", bound=Callable[..., Any])


def native(planner: Callable[..., _core.Function], *details: str) -> Callable[[F], F]:
    """The `details` go to the planner; most take the name of their kernels."""

    def compile_declaration(declaration: F) -> F:
        function = planner(declaration, _interop.call, *details)
        update_wrapper(function, declaration)
        # The package takes its private modules' functions by `import *`, and pickles name it.
        function.__module__ = declaration.__module__.partition("._")[0]
        declaration.__globals__.setdefault("__all__", []).append(declaration.__name__)
        return cast(F, function)

    return compile_declaration
