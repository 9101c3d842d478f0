"""Comparisons, tests of each element, and selection."""

from __future__ import annotations

import operator

from lanewise._core import Side
from lanewise._dtypes import Type
from lanewise._planner import primitives
from lanewise._planner.steps import Binary, Kernels, cast, convert, copy, literal, select, view
from lanewise._planner.values import Argument, Value, need_ranges

_FLIPPED = {"eq": "eq", "ne": "ne", "lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
_KERNELS = {
    "eq": primitives.equal,
    "ne": primitives.not_equal,
    "lt": primitives.less,
    "le": Binary("le"),
}
_INT64_WITH_UINT64 = {name: Kernels(f"{name}_u64") for name in _FLIPPED}
_SIGNBIT = Kernels("signbit")


def compare(name: str, type: Type, a: Argument, b: Argument) -> Value:
    """`name` is that of a function in Python's `operator`. Integers compare exactly."""
    if name not in _KERNELS:
        name, a, b = _FLIPPED[name], b, a
    if type.is_integer:
        need_ranges(*(x for x in (a, b) if x.is_number))
        if a.is_number and b.is_number and _side(a, type) == _side(b, type) == 1:
            type = Type.U64
        if (left := _side(a, type)) != (right := _side(b, type)):
            return _everywhere(getattr(operator, name)(left, right))
        return _KERNELS[name](cast(a, type), cast(b, type))
    if type.is_float and a.type.is_integer and b.type.is_integer:
        if b.type.is_signed:
            name, a, b = _FLIPPED[name], b, a
        return _INT64_WITH_UINT64[name](cast(a, Type.I64), b)
    # As in NumPy, a number beyond a float type counts as an infinity.
    return _KERNELS[name](*(cast(x, type, Side.EITHER) for x in (a, b)))


def _everywhere(answer: bool) -> Value:
    """As bytes, which the executor fills in without a kernel."""
    return view(copy(literal(answer, Type.U8)), Type.BOOL)


def _side(x: Argument, type: Type) -> int:
    """-1 for a Python integer below the type's range, 1 for one above it, else 0."""
    if not x.is_number or x.fits(type):
        return 0
    return -1 if x.is_negative else 1


class FloatTest:
    """`of_integers` is the answer for every integer and bool."""

    def __init__(self, name: str, *, of_integers: bool) -> None:
        self.kernels = Kernels(name)
        self.of_integers = of_integers

    def __call__(self, type: Type, x: Argument) -> Value:
        if type.is_float:
            return self.kernels(cast(x, type))
        return _everywhere(self.of_integers)


def signbit(type: Type, x: Argument) -> Value:
    if type.is_float:
        return _SIGNBIT(cast(x, type))
    return primitives.less(cast(x, type), 0) if type.is_signed else _everywhere(False)


def where(type: Type, condition: Argument, x: Argument, y: Argument) -> Value:
    chosen = select(cast(condition, Type.BOOL), convert(x, type), convert(y, type))
    return copy(chosen) if type is Type.BOOL else chosen
