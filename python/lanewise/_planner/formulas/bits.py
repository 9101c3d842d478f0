"""Logic, and operations on the bits of integers."""

from __future__ import annotations

from collections.abc import Callable

from lanewise._dtypes import Type
from lanewise._planner import primitives
from lanewise._planner.steps import Binary, Kernels, cast, convert, view
from lanewise._planner.values import Argument, Value

_LEFT_SHIFT, _RIGHT_SHIFT = Binary("left_shift"), Binary("right_shift")
_COUNT = Kernels("bitwise_count")


def on_unsigned(kernels: Binary, type: Type, a: Value, b: Value) -> Value:
    """For an operation whose bits do not depend on whether the type is signed."""
    return view(kernels(*(view(convert(x, type), type.unsigned) for x in (a, b))), type)


def logical(kernels: Callable[..., Value], type: Type, *operands: Argument) -> Value:
    return kernels(*(cast(x, Type.BOOL) for x in operands))


def logical_not(type: Type, x: Argument) -> Value:
    return primitives.logical_not(x) if type is Type.BOOL else primitives.equal(cast(x, type), 0)


def bitwise(of_bools: Binary, of_integers: Binary, type: Type, a: Argument, b: Argument) -> Value:
    return of_bools(a, b) if type is Type.BOOL else on_unsigned(of_integers, type, a, b)


def invert(type: Type, x: Argument) -> Value:
    if type is Type.BOOL:
        return primitives.logical_not(x)
    bits = view(convert(x, type), type.unsigned)
    return view(primitives.bitwise_xor(bits, type.unsigned.highest), type)


def left_shift(type: Type, x: Argument, count: Argument) -> Value:
    return on_unsigned(_LEFT_SHIFT, type, x, count)


def right_shift(type: Type, x: Argument, count: Argument) -> Value:
    return _RIGHT_SHIFT(convert(x, type), convert(count, type))


def count(type: Type, x: Argument) -> Value:
    return _COUNT(convert(x, type))
