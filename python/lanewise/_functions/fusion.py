"""Whole formulas."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

if TYPE_CHECKING:
    from lanewise._fusion.fused import FusedFunction

__all__ = ["evaluate", "fuse"]

P = ParamSpec("P")
R = TypeVar("R")


def fuse(function: Callable[P, R], /) -> FusedFunction[P, R]:
    """Make a function of NumPy arrays do its elementwise work in one pass, without temporaries.

    The function is ordinary NumPy code, and returns what it did before; only its math functions
    become lanewise's. It runs on every call, so changes of globals and attributes count. What
    cannot be fused is left to NumPy. The one rule: do not change an argument through another name.

    The result has a method ``explain``, which takes the same arguments and says how they are
    computed.

    Examples
    --------
    >>> norm = lw.fuse(lambda x, y: np.sqrt(x * x + y * y))
    >>> norm(np.float32([3, 5]), np.float32([4, 12]))
    array([ 5., 13.], dtype=float32)
    """
    if not callable(function):
        raise TypeError(f"function is of type {type(function).__name__}, expected one callable")
    # Programs that fuse nothing do not pay for loading it.
    from lanewise._fusion.fused import FusedFunction

    return FusedFunction(function)


def evaluate(expression: str, variables: Any = None, /, *, out: Any = None) -> Any:
    """Compute a formula that is given as text, in one pass and without temporaries.

    The notation and the names of functions are numexpr's, and dtypes and operators are NumPy's.
    `variables` is any mapping from names to arrays and numbers, such as a DataFrame; by default,
    the caller's locals and globals. The text is never executed: anything but names, numbers,
    operators and known functions is a ValueError.

    Examples
    --------
    >>> lw.evaluate("sqrt(x**2 + y**2)", {"x": np.float32([3, 5]), "y": np.float32([4, 12])})
    array([ 5., 13.], dtype=float32)
    """
    return _evaluation().evaluate(expression, variables, out, sys._getframe(1))


@cache
def _evaluation() -> Any:
    return import_module("lanewise._fusion.evaluation")
