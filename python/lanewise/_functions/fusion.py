"""Whole formulas."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, ParamSpec, TypeVar

if TYPE_CHECKING:
    from lanewise._fusion.fused import FusedFunction

__all__ = ["fuse"]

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
