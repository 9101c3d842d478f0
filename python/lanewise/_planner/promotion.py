"""The type that an operation computes in: NumPy 2's promotion, and each kind of function's rule."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import TypeAlias

from lanewise._core import Form
from lanewise._dtypes import Type
from lanewise._planner.values import Argument

Operands: TypeAlias = Sequence[Argument]
# From the operands that are given, and `dtype=`.
Rule: TypeAlias = Callable[[Operands, Type | None], Type]


def float_holding(type: Type) -> Type:
    """The type itself if it is a float, else float32 up to 16 bits and float64 above."""
    return type if type.is_float else Type.F32 if type.size <= 2 else Type.F64


def _promote_two(greater: Type, lesser: Type) -> Type:
    if lesser > greater:
        greater, lesser = lesser, greater
    if lesser in (Type.BOOL, greater):
        return greater
    if lesser.is_float:
        return max(greater, Type.F32)
    if greater.is_float:
        return greater if lesser.size == 1 else max(greater, float_holding(lesser))
    if greater.lowest <= lesser.lowest and lesser.highest <= greater.highest:
        return greater
    return Type.F64 if greater.size == 8 else Type.integer(2 * greater.size, signed=True)


def promote(types: Iterable[Type]) -> Type:
    """Floats go first, since int8, uint8 and float16 together give float16."""
    return reduce(_promote_two, sorted(set(types), reverse=True))


def _kind(type: Type) -> int:
    return 2 if type.is_float else 1 if type.is_integer else 0


def common_type(operands: Operands) -> Type:
    """A Python number counts only if it is of a higher kind than the arrays."""
    if len(operands) == 1:
        return own_type(operands[0])
    of_numbers = max((x.type for x in operands if x.is_number), default=Type.BOOL)
    of_arrays = promote([Type.BOOL, *(x.type for x in operands if not x.is_number)])
    return of_numbers if _kind(of_numbers) > _kind(of_arrays) else of_arrays


def own_type(x: Argument) -> Type:
    """Of an operand that nothing promotes. A Python integer is int64, else uint64, else float64."""
    if not x.is_number or x.type is not Type.I64:
        return x.type
    return next((type for type in (Type.I64, Type.U64) if x.fits(type)), Type.F64)


def refusal(operands: Operands, type: Type, expected: str) -> TypeError:
    names = " and ".join(x.name for x in operands)
    return TypeError(
        f"{names} {'have' if operands[1:] else 'has'} dtype {type}, expected {expected}"
    )


@dataclass(frozen=True)
class UfuncRule:
    """A rule in which `dtype=` means what it does for a ufunc.

    `natural` gives the type without it. `result` is the results' type, if that is always the same.
    """

    natural: Callable[[Operands], Type]
    result: Type | None = None

    def __call__(self, operands: Operands, dtype: Type | None) -> Type:
        if dtype is None or dtype is self.result:
            return self.natural(operands)
        if self.result is not None:
            raise TypeError(f"dtype is {dtype}, expected {self.result}")
        for x in operands:
            loses_sign = x.type.is_signed and not x.is_number and dtype.is_integer
            if _kind(x.type) > _kind(dtype) or (loses_sign and not dtype.is_signed):
                raise TypeError(
                    f"dtype is {dtype}, expected one of the same kind as {x.name}'s {x.type}, or "
                    "of a higher kind; lanewise.cast converts between kinds"
                )
        alike = [replace(x, type=dtype, form=Form.ARRAY) for x in operands]
        if (type := self.natural(alike)) is not dtype:
            raise TypeError(f"dtype is {dtype}, expected one that the result can have, as {type}")
        return dtype


# Bools, integers and floats.
any_type = UfuncRule(common_type)


@UfuncRule
def numbers(operands: Operands) -> Type:
    if (type := common_type(operands)) is Type.BOOL:
        raise refusal(operands, type, "a float or an integer type")
    return type


@UfuncRule
def bools_as_int8(operands: Operands) -> Type:
    return Type.I8 if (type := common_type(operands)) is Type.BOOL else type


@UfuncRule
def bools_as_float16(operands: Operands) -> Type:
    return Type.F16 if (type := common_type(operands)) is Type.BOOL else type


@UfuncRule
def integers_or_bools(operands: Operands) -> Type:
    if (type := common_type(operands)).is_float:
        raise refusal(operands, type, "an integer type or bool")
    return type


@UfuncRule
def integers(operands: Operands) -> Type:
    return Type.I8 if (type := integers_or_bools.natural(operands)) is Type.BOOL else type


counting_bits = UfuncRule(integers.natural, Type.U8)
comparing = UfuncRule(common_type, Type.BOOL)
testing_truth = UfuncRule(lambda operands: Type.BOOL, Type.BOOL)


def selecting(operands: Operands, dtype: Type | None) -> Type:
    """The first operand is the condition."""
    return any_type(operands[1:], dtype)


@UfuncRule
def quotient(operands: Operands) -> Type:
    type = common_type(operands)
    return type if type.is_float else Type.F64


@UfuncRule
def floats(operands: Operands) -> Type:
    """Each operand counts as the float that holds it."""
    return promote([float_holding(x.type) for x in operands if not x.is_number] or [Type.F64])


@UfuncRule
def smallest_float(operands: Operands) -> Type:
    """As `floats`, but 8-bit integers and bools count as float16, as they do in NumPy."""
    if (type := common_type(operands)).is_float:
        return type
    arrays = [x.type for x in operands if not x.is_number and (x.type.is_integer or type.size == 1)]
    return promote([Type.F16, *(arrays or [type])])


@UfuncRule
def only_float64(operands: Operands) -> Type:
    return Type.F64


@UfuncRule
def float_and_integer(operands: Operands) -> Type:
    return floats.natural(operands[:1])


@UfuncRule
def only_float32(operands: Operands) -> Type:
    for x in operands:
        if not x.is_number and float_holding(x.type) is not Type.F32:
            raise refusal([x], x.type, "float32")
    return Type.F32


def chosen_float(operands: Operands, dtype: Type | None) -> Type:
    if dtype is not None and not dtype.is_float:
        raise TypeError(f"dtype is {dtype}, expected float16, bfloat16, float32 or float64")
    return dtype or Type.F32


def chosen_number(operands: Operands, dtype: Type | None) -> Type:
    if dtype is None or dtype is Type.BOOL:
        raise TypeError(
            f"dtype is {dtype}, expected float16, bfloat16, float32, float64 or an integer type"
        )
    return dtype


def scaled(operands: Operands, dtype: Type | None) -> Type:
    """The type of affine's result."""
    source = own_type(operands[0])
    target = chosen_number(operands, dtype or float_holding(source))
    if {source, target} <= {Type.U64, Type.I64}:
        raise TypeError(
            f"x has dtype {source} and the result {target}, expected at most one 64-bit integer "
            "type: computing in float64 would lose digits"
        )
    return target


def scaled_in(source: Type, target: Type) -> Type:
    """The type that affine computes in."""
    return max(Type.F32, float_holding(source), float_holding(target))
