"""Whole quotients, remainders and powers. Integers stay integers, and some of them are faults."""

from __future__ import annotations

from lanewise._dtypes import Type
from lanewise._planner import primitives
from lanewise._planner.formulas.bits import on_unsigned
from lanewise._planner.formulas.math import Math
from lanewise._planner.steps import Binary, Kernels, cast, convert, select
from lanewise._planner.values import Argument, Value

_RECIPROCAL = Kernels("reciprocal")
_POWER = Binary("power")
_FLOAT_POWER, _FLOAT_POWER_BY_CONSTANT = Math("pow"), Kernels("powerc")


def _divisor(x: Argument, type: Type, where: Argument | None) -> Value:
    """What is left out must not be reported."""
    return select(where, convert(x, type), 1) if where else convert(x, type)


class Division:
    def __init__(self, name: str) -> None:
        self.of_floats, self.of_integers = Math(name), Binary(name)

    def __call__(
        self, type: Type, x: Argument, y: Argument, where: Argument | None = None
    ) -> Value | tuple[Value, ...]:
        if type.is_float:
            return self.of_floats(type, x, y)
        results = self.of_integers.results(convert(x, type), _divisor(y, type, where))
        return results if len(results) > 1 else results[0]


def reciprocal(type: Type, x: Argument, where: Argument | None = None) -> Value:
    if type.is_float:
        return primitives.divide(1, cast(x, type))
    return _RECIPROCAL(_divisor(x, type, where))


def power(
    type: Type, x: Argument, y: Argument, where: Argument | None = None
) -> Value | tuple[Value, ...]:
    if type.is_float and y.is_single:
        working = max(type, Type.F32)
        base, exponent = (cast(cast(each, type), working) for each in (x, y))
        return cast(_FLOAT_POWER_BY_CONSTANT(base, constants=[exponent]), type)
    if type.is_float:
        return _FLOAT_POWER(type, x, y)
    if type.is_signed and y.type.is_signed and y.is_negative:
        raise ValueError(
            "Integers to negative integer powers are not allowed: y has a negative value, expected "
            "none, or a float x or y"
        )
    if type.is_signed and not y.is_number and y.type.highest > type.highest and not y.fits(type):
        raise ValueError(f"y has a value beyond {type}, expected exponents that the dtype holds")
    return on_unsigned(_POWER, type, x, y)
