"""Functions of one number's sign and size."""

from __future__ import annotations

from lanewise._dtypes import Type
from lanewise._planner import primitives
from lanewise._planner.steps import Kernels, convert, view
from lanewise._planner.values import Argument, Value

_ABS, _SIGN = Kernels("abs"), Kernels("sign")


def unchanged(type: Type, x: Argument) -> Value:
    return convert(x, type)


def negative(type: Type, x: Argument) -> Value:
    if type.is_integer:
        return primitives.subtract(0, convert(x, type))
    bits = view(convert(x, type), type.unsigned)
    return view(primitives.bitwise_xor(bits, 1 << (type.bits - 1)), type)


def absolute(type: Type, x: Argument) -> Value:
    value = convert(x, type)
    return primitives.fabs(value) if type.is_float else _ABS(value) if type.is_signed else value


def sign(type: Type, x: Argument) -> Value:
    value = convert(x, type)
    return _SIGN(value) if _SIGN.has(type) else primitives.minimum(value, 1)


def square(type: Type, x: Argument) -> Value:
    value = convert(x, type)
    return primitives.multiply(value, value)
