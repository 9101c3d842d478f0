"""Mending affine where the type that it computes in cannot hold an operand.

These steps are taken only for arguments that have such values. They change only the elements that
are affected, so no result depends on its neighbours.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce

import numpy as np

from lanewise._core import Range
from lanewise._dtypes import Type
from lanewise._planner.primitives import (
    add,
    bitwise_and,
    fabs,
    isfinite,
    less,
    logical_and,
    logical_not,
    logical_or,
    logical_xor,
    multiply,
    not_equal,
    subtract,
)
from lanewise._planner.promotion import own_type
from lanewise._planner.steps import Kernels, cast, convert, literal, select, view
from lanewise._planner.values import Argument, Value, need_ranges

_FMA = Kernels("fma")
_FLOAT32 = np.finfo(np.float32)
_FLOAT64_DIGITS = 53
# A result this much smaller than the bias has lost its leading digits, and shows the lower ones.
_CANCELLED = 2.0**-4
_NEAR = 2.0**32

# From the plain result to the right one: as a float, and as it is to be cast to the result's type.
Correction = Callable[[Value], tuple[Value, Value]]


def corrections(
    type: Type, working: Type, x: Argument, scale: Argument, bias: Argument
) -> Correction | None:
    if working is Type.F32:
        wide = [operand for operand in (scale, bias) if operand.type is Type.F64]
        need_ranges(*wide)
        extreme = [operand for operand in wide if operand.range == Range.EXTREME]
        return partial(_in_float64, extreme, x, scale, bias) if extreme else None

    operands = x, scale, bias
    need_ranges(*(operand for operand in operands if operand.type in (Type.I64, Type.U64)))
    digits = [_digits(operand) for operand in operands]
    # Integers are expected to give an exact result, so their product and their sum count too.
    largest = max(digits[0] + digits[1], digits[2]) + 1 if all(digits) else max(digits)
    if largest <= _FLOAT64_DIGITS:
        return None
    return partial(_with_all_digits, type, *(cast(each, own_type(each)) for each in operands))


def _digits(operand: Argument) -> int:
    """The bits that its integers need, or 0 for floats."""
    type = own_type(operand)
    return 0 if type.is_float else operand.range if type.size == 8 else type.bits


def _in_float64(
    extreme: list[Argument], x: Argument, scale: Argument, bias: Argument, plain: Value
) -> tuple[Value, Value]:
    """Where float32 would turn a scale or a bias into infinity, or lose its digits."""

    def is_extreme(operand: Argument) -> Value:
        size = fabs(operand)
        vanishes = logical_and(less(0, size), less(size, float(_FLOAT32.smallest_normal)))
        return logical_or(vanishes, logical_and(less(float(_FLOAT32.max), size), isfinite(size)))

    factor, other, addend = (cast(operand, Type.F64) for operand in (x, scale, bias))
    wide = cast(add(multiply(factor, other), addend), Type.F32)
    result = select(reduce(logical_or, map(is_extreme, extreme)), wide, plain)
    return result, result


def _split(value: Value) -> tuple[Value, Value]:
    """The nearest float64, and exactly what that lacks."""
    nearest = cast(value, Type.F64)
    if value.type not in (Type.I64, Type.U64):
        return nearest, literal(0, Type.F64)
    upper, lower = (
        cast(view(bitwise_and(view(value, Type.U64), half), value.type), Type.F64)
        for half in (0xFFFFFFFF << 32, 0xFFFFFFFF)
    )
    return nearest, add(subtract(upper, nearest), lower)


def _with_all_digits(
    type: Type, x: Value, scale: Value, bias: Value, plain: Value
) -> tuple[Value, Value]:
    """Where integers have more digits than float64."""
    (a, a_rest), (b, b_rest), (c, c_rest) = map(_split, (x, scale, bias))
    rest = _FMA(a_rest, b, _FMA(a, b_rest, c_rest))
    accurate = add(_FMA(a, b, c), rest)
    are_integers = not any(operand.type.is_float for operand in (x, scale, bias))
    is_affected = isfinite(accurate)
    if not are_integers:
        has_rest = reduce(logical_or, (not_equal(each, 0) for each in (a_rest, b_rest, c_rest)))
        is_affected = logical_and(is_affected, has_rest)
    has_cancelled = less(fabs(plain), multiply(fabs(c), _CANCELLED))
    real = select(logical_and(is_affected, has_cancelled), accurate, plain)
    if type not in (Type.I64, Type.U64) or bias.type.is_float:
        return real, real

    # Arithmetic that wraps has all the low bits, and `real` tells whether they are in range.
    if are_integers:
        product = multiply(convert(x, Type.I64), convert(scale, Type.I64))
    else:
        product = cast(multiply(a, b), Type.I64)
    exact, near = view(add(product, convert(bias, Type.I64)), type), cast(real, type)
    error = cast(subtract(view(exact, Type.I64), view(near, Type.I64)), Type.F64)
    is_close = less(add(fabs(error), fabs(subtract(cast(near, Type.F64), real))), _NEAR)
    has_wrapped = logical_xor(less(near, exact), less(0, error))
    is_exact = reduce(logical_and, [is_affected, is_close, logical_not(has_wrapped)])
    return real, select(is_exact, exact, near)
