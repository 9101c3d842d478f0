"""Vectors whose operators write LLVM IR. No instruction has a fast-math flag."""

from __future__ import annotations

import struct
from collections.abc import Callable
from typing import TypeAlias

from lanewise._dtypes import Type
from lanewise._jit.targets import Target

Operand: TypeAlias = "Vector | float"

# A bool is one bit, and a 16-bit float is its bits.
_ELEMENTS = {type: f"i{type.bits}" for type in Type}
_ELEMENTS |= {Type.BOOL: "i1", Type.F32: "float", Type.F64: "double"}


class Block:
    """Straight code on vectors of one length."""

    def __init__(self, label: str, target: Target, lanes: int, declarations: set[str]) -> None:
        self.label, self.target, self.lanes, self.declarations = label, target, lanes, declarations
        self.lines: list[str] = []

    def __str__(self) -> str:
        return "\n".join(self.lines)

    def write(self, instruction: str) -> str:
        """The name of the instruction's result."""
        name = f"%{self.label}.{len(self.lines)}"
        self.lines.append(f"{name} = {instruction}")
        return name

    def vector(self, type: Type, instruction: str) -> Vector:
        return Vector(self, type, self.write(instruction))

    def spelling(self, type: Type) -> str:
        return f"<{self.lanes} x {_ELEMENTS[type]}>"

    def suffix(self, type: Type) -> str:
        """How the name of an intrinsic spells a vector."""
        return f"v{self.lanes}{'f' if type.is_float and type.size > 2 else 'i'}{type.bits}"

    def literal(self, number: float, type: Type) -> Vector:
        if type is Type.F32:
            (number,) = struct.unpack("f", struct.pack("f", number))
        text = f"0x{struct.pack('>d', number).hex()}" if type.is_float else int(number)
        return Vector(self, type, f"splat ({_ELEMENTS[type]} {text})")

    def splat(self, scalar: str, type: Type) -> Vector:
        empty = f"{self.spelling(type)} poison"
        first = self.vector(type, f"insertelement {empty}, {_ELEMENTS[type]} {scalar}, i32 0")
        return first.first_lane_repeated()

    def broadcast(self, address: str, type: Type) -> Vector:
        """What is at an address that nothing writes to, so that LLVM may load it where it likes."""
        load = f"load {_ELEMENTS[type]}, ptr {address}, !invariant.load !{{}}"
        return self.splat(self.write(load), type)

    def call(self, result: str, intrinsic: str, *arguments: object) -> str:
        """The instruction. Each argument is a type and a name."""
        listed = [str(argument) for argument in arguments]
        types = (x[: x.index(">") + 1] if x.startswith("<") else x.split()[0] for x in listed)
        self.declarations.add(f"declare {result} @llvm.{intrinsic}({', '.join(types)})")
        return f"call {result} @llvm.{intrinsic}({', '.join(listed)})"


def _operator(unsigned: str, signed: str, floats: str) -> Callable[[Vector, Operand], Vector]:
    def apply(a: Vector, b: Operand) -> Vector:
        opcode = floats if a.type.is_float else signed if a.type.is_signed else unsigned
        type = Type.BOOL if "cmp" in opcode else a.type
        return a.block.vector(type, f"{opcode} {a}, {a.like(b).name}")

    return apply


def _bitwise(opcode: str) -> Callable[[Vector, Operand], Vector]:
    """With floats too. A number stands for bits."""
    on_integers = _operator(opcode, opcode, opcode)

    def apply(a: Vector, b: Operand) -> Vector:
        if not a.type.is_float:
            return on_integers(a, b)
        return on_integers(a.bits, b.bits if isinstance(b, Vector) else b).view(a.type)

    return apply


class Vector:
    """The other operand of an operator is a vector of the same type, or a number."""

    __slots__ = ("block", "name", "type")

    def __init__(self, block: Block, type: Type, name: str) -> None:
        self.block, self.type, self.name = block, type, name

    def __str__(self) -> str:
        return f"{self.block.spelling(self.type)} {self.name}"

    __add__ = _operator("add", "add", "fadd")
    __sub__ = _operator("sub", "sub", "fsub")
    __mul__ = _operator("mul", "mul", "fmul")
    __truediv__ = _operator("", "", "fdiv")
    __lshift__ = _operator("shl", "shl", "")
    __rshift__ = _operator("lshr", "ashr", "")
    __and__, __or__, __xor__ = _bitwise("and"), _bitwise("or"), _bitwise("xor")
    __lt__ = _operator("icmp ult", "icmp slt", "fcmp olt")
    __le__ = _operator("icmp ule", "icmp sle", "fcmp ole")
    __gt__ = _operator("icmp ugt", "icmp sgt", "fcmp ogt")
    __ge__ = _operator("icmp uge", "icmp sge", "fcmp oge")
    equals = _operator("icmp eq", "icmp eq", "fcmp oeq")
    differs = _operator("icmp ne", "icmp ne", "fcmp une")
    either_is_nan = _operator("", "", "fcmp uno")

    def __invert__(self) -> Vector:
        return self ^ -1

    def __abs__(self) -> Vector:
        """The lowest integer stays as it is."""
        if self.type.is_float:
            return self.intrinsic("fabs")
        return self.intrinsic("abs", "i1 false") if self.type.is_signed else self

    def is_nan(self) -> Vector:
        return self.either_is_nan(self)

    def like(self, other: Operand) -> Vector:
        return other if isinstance(other, Vector) else self.block.literal(other, self.type)

    def intrinsic(self, name: str, *others: Vector | str) -> Vector:
        block, type = self.block, self.type
        call = block.call(block.spelling(type), f"{name}.{block.suffix(type)}", self, *others)
        return block.vector(type, call)

    def to(self, opcode: str, type: Type) -> Vector:
        """One of LLVM's conversions."""
        return self.block.vector(type, f"{opcode} {self} to {self.block.spelling(type)}")

    def view(self, type: Type) -> Vector:
        """The same bytes as another type of that size. Any byte but 0 is true."""
        if _ELEMENTS[type] == _ELEMENTS[self.type]:
            return Vector(self.block, type, self.name)
        if type is Type.BOOL:
            return self.differs(0)
        return self.to("zext" if self.type is Type.BOOL else "bitcast", type)

    @property
    def bits(self) -> Vector:
        return self.view(self.type.unsigned)

    def first_lane_repeated(self) -> Vector:
        zeros = f"{self.block.spelling(Type.I32)} zeroinitializer"
        return self.block.vector(self.type, f"shufflevector {self}, {self}, {zeros}")

    def part(self, first: int, lanes: int) -> str:
        """Some of the lanes, as a type and a name."""
        if lanes == self.block.lanes:
            return str(self)
        which = f"<{lanes} x i32> {numbered(range(first, first + lanes))}"
        name = self.block.write(f"shufflevector {self}, {self}, {which}")
        return f"<{lanes} x {_ELEMENTS[self.type]}> {name}"

    def wrapped(self, type: Type) -> Vector:
        """An integer or a bool as an integer of any size."""
        if type.size == self.type.size:
            return self.view(type)
        extension = "sext" if self.type.is_signed else "zext"
        return self.to("trunc" if type.size < self.type.size else extension, type)


def numbered(lanes: range) -> str:
    return f"<{', '.join(f'i32 {k}' for k in lanes)}>"


def select(condition: Vector, yes: Operand, no: Operand) -> Vector:
    typed = next(x for x in (yes, no) if isinstance(x, Vector))
    choice = f"select {condition}, {typed.like(yes)}, {typed.like(no)}"
    return typed.block.vector(typed.type, choice)


def lesser(a: Vector, b: Operand) -> Vector:
    """`b` on a NaN or a tie, which is one instruction on x86."""
    if a.type.is_float:
        return select(a < b, a, b)
    return a.intrinsic("smin" if a.type.is_signed else "umin", a.like(b))


def greater(a: Vector, b: Operand) -> Vector:
    if a.type.is_float:
        return select(a > b, a, b)
    return a.intrinsic("smax" if a.type.is_signed else "umax", a.like(b))


def to_whole(rounding: str, x: Vector) -> Vector:
    x.block.target.require("sse4.1")
    return x.intrinsic(rounding)
