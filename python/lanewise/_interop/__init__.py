"""Other libraries' array types. Each module loads on first need, and imports no library first."""

from typing import Any

from lanewise import _core


def call(function: _core.Function, arguments: list[Any]) -> Any:
    """Run `function` on its arguments, which come one for each of `function.parameters`."""
    from lanewise._interop import dispatch

    return dispatch.call(function, arguments)
