"""Arithmetic with a clamp, and clip."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from lanewise._core import Form, Range, Side
from lanewise._dtypes import Type
from lanewise._planner import primitives
from lanewise._planner.steps import (
    Binary,
    Clamp,
    Kernels,
    bounds,
    convert,
    copy,
    derived,
    end_of_range,
    literal,
    view,
)
from lanewise._planner.values import Argument, Value, is_constant, need_ranges

_SCALE, _SCALE_BY_CONSTANT = Kernels("scale"), Kernels("scalec")


def allowed_outside(operands: Sequence[Argument], type: Type, side: Side) -> Side:
    """In a minimum or a maximum, a number beyond the type changes nothing if another is inside."""
    if side == Side.INSIDE or type is not Type.I64 or not all(x.is_number for x in operands):
        return side
    need_ranges(*operands)
    return side if any(x.fits(type) for x in operands) else Side.INSIDE


def ordered(value: Value) -> Value:
    """Bools as bytes. The least or greatest of those is 0 exactly where that of the bools is."""
    return view(value, Type.U8) if value.type is Type.BOOL else value


def from_ordered(value: Value, type: Type) -> Value:
    return copy(view(value, type)) if type is Type.BOOL else value


class Arithmetic:
    """`ignored` is the side on which a Python number outside the type changes no result."""

    def __init__(self, name: str, *, commutative: bool, ignored: Side = Side.INSIDE) -> None:
        self.plain = Binary(name, commutative=commutative)
        self.clamped = Binary(name, "_minmax", commutative=commutative)
        self.ignored = ignored

    def __call__(self, type: Type, a: Argument, b: Argument, clamp: Clamp | None = None) -> Value:
        if type is Type.BOOL and clamp is None:  # only minimum and maximum get bools
            return (primitives.logical_and if self is minimum else primitives.logical_or)(a, b)
        outside = allowed_outside([a, b], type, self.ignored)
        x, y = (ordered(convert(operand, type, outside)) for operand in (a, b))
        if clamp is None:
            return from_ordered(self.plain(x, y), type)
        limits = list(map(ordered, bounds(clamp, type)))
        for number, other in [(a, y), (b, x)] if type.is_integer else []:
            if number.is_number and not number.fits(type) and number.range < Range.HUGE:
                return _beyond_range(self, other, number, number is a, limits)
        return from_ordered(self.clamped(x, y, *limits), type)


add = Arithmetic("add", commutative=True)
subtract = Arithmetic("sub", commutative=False)
multiply = Arithmetic("mul", commutative=True)
divide = Arithmetic("div", commutative=False)
minimum = Arithmetic("min", commutative=True, ignored=Side.ABOVE)
maximum = Arithmetic("max", commutative=True, ignored=Side.BELOW)
squared_difference = Arithmetic("sqrdiff", commutative=True)


def add_or_either(type: Type, a: Argument, b: Argument, clamp: Clamp | None = None) -> Value:
    return (maximum if type is Type.BOOL else add)(type, a, b, clamp)


def multiply_or_both(type: Type, a: Argument, b: Argument, clamp: Clamp | None = None) -> Value:
    for x, scale in [(a, b), (b, a)] if type is Type.F32 and clamp is None else []:
        if x.form == Form.ARRAY and _SCALE.has(x.type):
            factor = convert(scale, type)
            if is_constant(factor):
                return _SCALE_BY_CONSTANT(x, constants=[factor])
            return _SCALE(x, factor, row_forms=[(_SCALE_BY_CONSTANT, 1, 1)])
    return (minimum if type is Type.BOOL else multiply)(type, a, b, clamp)


def _beyond_range(
    operation: Arithmetic, x: Value, number: Argument, is_first: bool, limits: list[Value]
) -> Value:
    """A clamped operation with an integer that the type cannot hold.

    It is applied in parts that all push the same way, each of them saturating, which is exact.
    """
    saturating, is_negative = bounds(None, x.type), number.is_negative
    edge = x.type.lowest if is_negative else x.type.highest
    if operation is add:
        return _plus(x, number, lambda n: n, is_negative, limits)
    if operation is subtract and not is_first:
        return _plus(x, number, lambda n: -n, not is_negative, limits)
    if operation is subtract:
        start = subtract.clamped(edge, x, *saturating)
        return _plus(start, number, lambda n: n - edge, is_negative, limits)
    if operation is multiply:
        return multiply.clamped(multiply.clamped(x, edge, *saturating), 2, *limits)
    if operation is squared_difference:
        distance = _beyond_range(subtract, x, number, not is_negative, saturating)
        return multiply.clamped(distance, distance, *limits)
    return operation.clamped(x, literal(edge, x.type), *limits)


def _plus(
    x: Value, number: Argument, amount: Callable[[int], int], is_negative: bool, limits: list[Value]
) -> Value:
    """x + amount(number), where that amount has the sign that `is_negative` says."""
    type = x.type
    if not type.is_signed:
        most = type.highest
        size = derived(number, type, lambda n: m if (m := abs(amount(n))) < most else most)
        return (subtract if is_negative else add).clamped(x, size, *limits)
    edge = type.lowest if is_negative else type.highest

    def part(k: int) -> Value:
        return derived(number, type, lambda n: sorted([0, amount(n) - k * edge, edge])[1])

    # Three parts reach from one end of the range to the other.
    for k in range(2):
        x = add.clamped(x, part(k), *bounds(None, type))
    return add.clamped(x, part(2), *limits)


def clip(type: Type, x: Argument, lo: Argument | None, hi: Argument | None) -> Value:
    def limit(bound: Argument | None, side: Side) -> Value:
        return ordered(convert(bound, type, side) if bound else end_of_range(type, side))

    value, least, most = ordered(convert(x, type)), limit(lo, Side.BELOW), limit(hi, Side.ABOVE)
    if is_constant(least) and is_constant(most):
        return from_ordered(primitives.clamped(value, constants=[least, most]), type)
    value = primitives.maximum(value, least) if lo else value
    return from_ordered(primitives.minimum(value, most) if hi else value, type)
