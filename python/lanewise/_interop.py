"""Calls that involve objects other than plain arrays and scalars."""

from typing import Any

from lanewise import _core


def call(function: _core.Function, arguments: list[Any]) -> Any:
    """Run `function` on its arguments, which come one for each of `function.parameters`."""
    kinds = ", ".join(type(argument).__name__ for argument in arguments[: function.nin])
    raise TypeError(f"{function.__name__} got {kinds}, expected plain NumPy arrays")
