"""The types in the public signatures."""

from typing import Any, SupportsFloat, TypeAlias

# An array, a scalar, a list, or another library's array: too open a set to spell out.
Array: TypeAlias = Any
Clamp: TypeAlias = tuple[SupportsFloat | None, SupportsFloat | None] | None
Pair: TypeAlias = tuple[Array, Array]
