"""The values that formulas work on. They have types but no data, and never change."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from typing import TypeAlias

from lanewise._core import Form, KernelTable, Range, Reading, Side
from lanewise._dtypes import Type

Number: TypeAlias = int | float


@dataclass(frozen=True, eq=False)
class Value:
    type: Type


class RangesNeeded(Exception):
    """Has the core look at some arguments' values, and ask for a plan again."""

    def __init__(self, arguments: list[Argument]) -> None:
        self.arguments = arguments


@dataclass(frozen=True, eq=False)
class Argument(Value):
    """An argument of the call. A Python number has the type BOOL, I64 or F64."""

    index: int
    name: str
    form: Form
    known_range: int = 0

    @property
    def is_number(self) -> bool:
        return self.form == Form.NUMBER

    @property
    def is_single(self) -> bool:
        return self.form in (Form.NUMBER, Form.SINGLE)

    # Asking any of the following costs each such call a look at the argument's values.

    @property
    def range(self) -> int:
        """The bits that whole values need without their sign, rounded up; else one of `Range`."""
        need_ranges(self)
        return self.known_range & ~Range.NEGATIVE

    @property
    def is_negative(self) -> bool:
        """Whether any of the whole values is."""
        need_ranges(self)
        return bool(self.known_range & Range.NEGATIVE)

    def fits(self, type: Type) -> bool:
        """Whether an integer type, or bool, holds the values."""
        return self.range <= type.highest.bit_length() and (type.is_signed or not self.is_negative)


def need_ranges(*arguments: Argument) -> None:
    """Asking for several at once saves the core a round for each."""
    if unknown := [argument for argument in arguments if not argument.known_range]:
        raise RangesNeeded(unknown)


@dataclass(frozen=True, eq=False)
class Constant(Value):
    """The same in every element. It is read as one type, and then cast to its own."""

    read_as: Type
    argument: Argument | None = None
    reading: Reading = Reading.OPERAND
    side: Side = Side.INSIDE  # where a Python number may lie outside the type
    # The number if there is no argument, or the function that derives it from the argument.
    detail: Number | Callable[[int], Number] | None = None
    name: str = "a constant"


@dataclass(frozen=True, eq=False)
class Converted(Value):
    """A small array that is cast once, before the steps, rather than for each tile."""

    argument: Argument


@dataclass(frozen=True, eq=False)
class View(Value):
    """The bits of another value."""

    of: Value


@dataclass(frozen=True, eq=False)
class Step:
    """One kernel, of whichever variant."""

    table: KernelTable
    type: Type
    inputs: tuple[Value, ...]
    constants: tuple[Value, ...]
    # Kernels that take `count` of the inputs, from `first` on, as constants: (table, first, count).
    row_forms: tuple[tuple[KernelTable, int, int], ...] = ()
    # Steps run in the order in which the formula made them.
    serial: int = field(default_factory=count().__next__)


@dataclass(frozen=True, eq=False)
class Result(Value):
    step: Step
    index: int


def origin(value: Value) -> Value:
    return value.of if isinstance(value, View) else value


def is_constant(value: Value) -> bool:
    return isinstance(origin(value), Constant)
