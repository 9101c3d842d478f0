"""What formulas are written in: kernels applied to values, conversions and constants."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from lanewise._core import KERNEL_TABLES, Form, KernelTable, Reading, Side
from lanewise._dtypes import Type
from lanewise._planner.values import (
    Argument,
    Constant,
    Converted,
    Number,
    Result,
    Step,
    Value,
    View,
    is_constant,
    origin,
)


class Kernels:
    """The kernels of one name. Make it when the module loads, so that a wrong name fails there."""

    def __init__(self, name: str) -> None:
        if name not in KERNEL_TABLES:
            raise ValueError(f"name is {name!r}, expected that of a kernel")
        self.name = name
        self.table: KernelTable = KERNEL_TABLES[name]

    def has(self, type: Type) -> bool:
        return self.table.find(type) is not None

    def __call__(
        self,
        *inputs: Value,
        constants: Sequence[Value] = (),
        type: Type | None = None,
        row_forms: Sequence[tuple[Kernels, int, int]] = (),
    ) -> Value:
        """The kernel is that of the first input's type, unless `type` is given."""
        (result,) = self.results(*inputs, constants=constants, type=type, row_forms=row_forms)
        return result

    def results(
        self,
        *inputs: Value,
        constants: Sequence[Value] = (),
        type: Type | None = None,
        row_forms: Sequence[tuple[Kernels, int, int]] = (),
    ) -> tuple[Value, ...]:
        type = type or inputs[0].type
        kernel = self.table.find(type)
        given = tuple(x.type for x in inputs), tuple(x.type for x in constants)
        if kernel is None or given != (kernel.input_types, kernel.constant_types):
            raise AssertionError(f"the kernel {self.name} of {type} does not take {given}")
        forms = tuple((kernels.table, first, count) for kernels, first, count in row_forms)
        step = Step(self.table, type, tuple(map(_readable, inputs)), tuple(constants), forms)
        return tuple(Result(own, step, k) for k, own in enumerate(kernel.output_types))


class Binary:
    """The kernel NAME on two values of one type.

    A constant goes to NAMEc or rNAMEc where those exist. A Python number becomes a constant.
    """

    def __init__(self, name: str, suffix: str = "", *, commutative: bool = False) -> None:
        self.arrays = Kernels(name + suffix)
        names = f"{name}c{suffix}", f"{name}c{suffix}" if commutative else f"r{name}c{suffix}"
        self.constant_second, self.constant_first = (
            Kernels(form) if form in KERNEL_TABLES else None for form in names
        )

    def __call__(self, a: Value | Number, b: Value | Number, *constants: Value) -> Value:
        (result,) = self.results(a, b, *constants)
        return result

    def results(self, a: Value | Number, b: Value | Number, *constants: Value) -> tuple[Value, ...]:
        a, b = _alike(a, b)
        first, second = (
            form if form and form.has(a.type) else None
            for form in (self.constant_first, self.constant_second)
        )
        if second and is_constant(b):
            return second.results(a, constants=(b, *constants))
        if first and is_constant(a):
            return first.results(b, constants=(a, *constants))
        forms = [(form, index, 1) for index, form in enumerate([first, second]) if form]
        if len(self.arrays.table.find(a.type).output_types) > 1:  # type: ignore[union-attr]
            forms = []
        return self.arrays.results(a, b, constants=constants, row_forms=forms)


def _alike(a: Value | Number, b: Value | Number) -> tuple[Value, Value]:
    type = next(x.type for x in (a, b) if isinstance(x, Value))
    a, b = (_readable(x) if isinstance(x, Value) else literal(x, type) for x in (a, b))
    return a, b


def _readable(value: Value) -> Value:
    return cast(value, value.type) if isinstance(value, Argument) else value


# ---- Constants ----


def literal(number: Number, type: Type) -> Constant:
    return Constant(type, type, detail=number)


def end_of_range(type: Type, side: Side) -> Constant:
    least, most = (-math.inf, math.inf) if type.is_float else (type.lowest, type.highest)
    return literal(most if side == Side.ABOVE else least, type)


def read(argument: Argument, type: Type, reading: Reading, side: Side = Side.INSIDE) -> Constant:
    """An argument that is a single value."""
    return Constant(type, type, argument, reading, side, name=argument.name)


def derived(argument: Argument, type: Type, function: Callable[[int], Number]) -> Constant:
    """What a Python function makes of a Python number, on each call."""
    return replace(read(argument, type, Reading.DERIVED), detail=function)


Clamp = tuple[Argument | None, Argument | None]


def bounds(clamp: Clamp | None, type: Type, reading: Reading = Reading.BOUND) -> list[Value]:
    """Where there is no bound, the end of the type's range."""
    sides = zip(clamp or (None, None), (Side.BELOW, Side.ABOVE), ("lower", "upper"), strict=True)
    return [
        replace(read(bound, type, reading, side), name=f"clamp's {word} bound")
        if bound
        else end_of_range(type, side)
        for bound, side, word in sides
    ]


# ---- Conversions ----

_CASTS = {type: Kernels(f"cast_{type.short_name}") for type in Type}
_WRAPS = {size: Kernels(f"wrap_u{8 * size}") for size in (1, 2, 4)}


def cast(value: Value, type: Type, outside: Side = Side.INSIDE) -> Value:
    """As `lanewise.cast`, and to bool as `x != 0`.

    A Python number must be of the type's kind or a lower one, and fit it but for the side
    `outside`, where it counts as the end of the range.
    """
    if isinstance(value, Argument):
        if value.is_number and type is Type.BOOL and value.type is not Type.BOOL:
            return derived(value, type, bool)
        if value.is_single:
            return read(value, type, Reading.OPERAND, outside)
        if value.form == Form.REPEATED and value.type is not type:
            return Converted(type, value)
    if value.type is type:
        return value
    if isinstance(value, Constant) and value.read_as is value.type:
        return replace(value, type=type)
    return _CASTS[type](value)


def convert(value: Value, type: Type, outside: Side = Side.INSIDE) -> Value:
    """As a ufunc converts its operands: like `cast`, but integers wrap."""
    source = value.type
    is_number = isinstance(value, Argument) and value.is_number
    if is_number or not (source.is_integer and type.is_integer):
        return cast(value, type, outside)
    if type.lowest <= source.lowest and source.highest <= type.highest:
        return cast(value, type)
    if type.size >= source.size:
        return view(cast(value, Type.integer(type.size, signed=source.is_signed)), type)
    return view(_WRAPS[type.size](view(value, source.unsigned)), type)


def copy(value: Value) -> Value:
    """A step of its own. Of bools, it also makes each true byte a 1."""
    return _CASTS[value.type](value)


def view(value: Value, type: Type) -> Value:
    """The same bits as another type of that size. It takes no step."""
    if value.type.size != type.size:
        raise AssertionError(f"{value.type} and {type} differ in size")
    value = origin(_readable(value))
    return value if value.type is type else View(type, value)


# ---- Selection ----

_WHERE, _WHERE_CONSTANT_NO, _WHERE_CONSTANT_YES = map(Kernels, ["where", "wherec", "rwherec"])


def select(condition: Value, yes: Value | Number, no: Value | Number) -> Value:
    """`yes` where the bool `condition` is true, else `no`. Those two are of one type."""
    yes, no = _alike(yes, no)
    type, bits = yes.type, yes.type.unsigned
    if no.type is not type:
        raise AssertionError(f"there is no selection between {type} and {no.type}")
    yes, no = view(yes, bits), view(no, bits)
    if is_constant(no):
        return view(_WHERE_CONSTANT_NO(condition, yes, constants=[no], type=bits), type)
    if is_constant(yes):
        return view(_WHERE_CONSTANT_YES(condition, no, constants=[yes], type=bits), type)
    return view(_WHERE(condition, yes, no, type=bits), type)
