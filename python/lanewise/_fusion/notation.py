"""The text of `evaluate`, read into a list of operations. Nothing in it is executed."""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import pairwise
from typing import Any, NamedTuple

from lanewise._fusion.vocabulary import REDUCTIONS, function_named

LONGEST = 250_000
DEEPEST = 200

_SHORT = 2_000
_SHOWN = 40

# Python's precedence, from the loosest on.
_LEVELS: list[dict[bytes, Callable[..., Any]]] = [
    {b"<": operator.lt, b"<=": operator.le, b">": operator.gt, b">=": operator.ge}
    | {b"==": operator.eq, b"!=": operator.ne},
    {b"|": operator.or_},
    {b"^": operator.xor},
    {b"&": operator.and_},
    {b"<<": operator.lshift, b">>": operator.rshift},
    {b"+": operator.add, b"-": operator.sub},
    {b"*": operator.mul, b"/": operator.truediv, b"//": operator.floordiv, b"%": operator.mod},
]
_BINARY = {
    symbol: (level, function)
    for level, functions in enumerate(_LEVELS)
    for symbol, function in functions.items()
}
_UNARY: dict[type, Callable[..., Any]] = {
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
}
_OPERAND_AND_OPERATOR = re.compile(
    rb"((?:[\d.][\d_.]*[eE][-+]\w+|[\w.\x80-\xff]+|[])]) *)(//|<<|>>|[<>=!]=|\*(?!\*)|[-+/%&|^<>])?"
)
_EXPECTED = "names, numbers, operators and known functions"
_LOGIC = "`&`, `|` and `~`, with comparisons in parentheses"


class Operation(NamedTuple):
    """It takes its operands from the top of a stack, and leaves its result there."""

    function: Callable[..., Any]
    operand_count: int


@dataclass(frozen=True, slots=True)
class Program:
    """A step that is an int puts a value on the stack: one of the names', then the numbers."""

    steps: list[int | tuple[Callable[..., Any], int]]
    names: dict[str, int]  # with the place where each first occurs
    numbers: tuple[Any, ...]  # which count from the end


def program_of(text: str) -> Program:
    return _short_program(text) if len(text) <= _SHORT else _long_program(text)


def refusal(text: str, place: int, problem: str) -> ValueError:
    """An error that shows the line, with a mark under the character at `place`."""
    start = text.rfind("\n", 0, place) + 1
    before, after = text[start:place], text[place:].partition("\n")[0]
    where = f"line {text.count(chr(10), 0, place) + 1}, " * ("\n" in text)
    where += f"column {len(before) + 1}"
    before = before if len(before) <= _SHOWN else "..." + before[-_SHOWN:]
    after = after if len(after) <= _SHOWN else after[:_SHOWN] + "..."
    line = "".join(x if x.isprintable() else " " for x in before + after)
    return ValueError(f"expression has {problem} ({where}):\n    {line}\n    {' ' * len(before)}^")


class _Reader:
    def __init__(self, text: str) -> None:
        if len(text) > LONGEST:
            raise ValueError(f"expression has {len(text)} characters, expected at most {LONGEST}")
        self.text = text
        if stray := re.search("[#'\"\0\ud800-\udfff]", text):
            raise refusal(text, stray.start(), f"{stray[0]!r}, expected only {_EXPECTED}")
        # One line with nothing in front, in UTF-8, by which `ast` counts.
        self.source = re.sub(r"\s", " ", text).lstrip().encode()
        self.start = len(text) - len(text.lstrip())
        self.slots: dict[str, int] = {}
        self.places: list[int] = []
        self.numbers: list[Any] = []

    def program(self) -> Program:
        steps: list[int | tuple[Callable[..., Any], int]] = []
        waiting: list[tuple[ast.expr | Operation | int, int]] = [(self.tree(), 0)]
        while waiting:
            item, depth = waiting.pop()
            if not isinstance(item, ast.expr):
                steps.append(item if isinstance(item, int) else (*item,))  # quicker to unpack
            elif depth > DEEPEST:
                raise self.refusal(
                    item.col_offset, f"deep nesting, expected {DEEPEST} levels at most"
                )
            else:
                waiting += [(part, depth + 1) for part in reversed(self.parts(item))]
        names = dict(zip(self.slots, self.places, strict=True))
        return Program(steps, names, tuple(reversed(self.numbers)))

    def tree(self) -> ast.expr:
        """`ast` nests a sum as deep as it is long, and gives up on a long one. It keeps a chain of
        comparisons flat, so it gets `<` for each binary operator but `**`; see `chain`.
        """
        flat = _OPERAND_AND_OPERATOR.sub(
            lambda found: found[1] + b"<".ljust(len(found[2])) if found[2] else found[1],
            self.source,
        )
        try:
            return ast.parse(flat.decode(), mode="eval").body
        except SyntaxError as error:
            place = self.start + error.offset - 1 if error.offset else len(self.text.rstrip())
            problem = re.split(r"[.;] ", error.msg)[0]
            raise refusal(self.text, place, f"a mistake: {problem}") from None
        except (RecursionError, MemoryError):
            raise self.refusal(0, f"deep nesting, expected {DEEPEST} levels at most") from None

    def parts(self, node: ast.expr) -> list[Any]:
        """What the node stands for, with operands before their operations."""
        match node:
            case ast.Name(name):
                if name not in self.slots:
                    self.slots[name] = len(self.slots)
                    self.places.append(self.place(node.col_offset))
                return [self.slots[name]]
            case ast.Constant(int() | float() | complex() as number):
                self.numbers.append(number)
                return [-len(self.numbers)]
            case ast.UnaryOp(sign, operand) if type(sign) in _UNARY:
                return [operand, Operation(_UNARY[type(sign)], 1)]
            case ast.BinOp(base, ast.Pow(), exponent):
                return [base, exponent, Operation(operator.pow, 2)]
            case ast.Compare():
                return list(self.chain([node.left, *node.comparators]))
            case ast.Call(ast.Name(name)):
                return self.reduction(name, node) if name in REDUCTIONS else self.call(name, node)
            case ast.BinOp(left, _, right) | ast.BoolOp(_, [left, right, *_]):
                raise self.wrong_operator(left, right)
            case ast.UnaryOp():
                raise self.refusal(node.col_offset, f"`not`, expected {_LOGIC}")
            case ast.Call(ast.Attribute() as attribute):
                node = attribute
        raise self.refusal(node.col_offset, f"`{self.quote(node)}`, expected only {_EXPECTED}")

    def chain(self, operands: list[ast.expr]) -> Iterator[ast.expr | Operation]:
        """The true operators are read from the text, and ordered by their precedence."""
        held: list[tuple[int, Callable[..., Any]]] = []
        yield operands[0]
        for left, right in pairwise(operands):
            symbol, offset = self.between(left, right)
            if symbol not in _BINARY:
                raise self.wrong_operator(left, right)
            level = _BINARY[symbol][0]
            if level == 0 and held and held[0][0] == 0:
                raise self.refusal(offset, "a chain of comparisons, expected `(a < b) & (b < c)`")
            while held and held[-1][0] >= level:
                yield Operation(held.pop()[1], 2)
            held.append(_BINARY[symbol])
            yield right
        yield from (Operation(function, 2) for _, function in reversed(held))

    def call(self, name: str, node: ast.Call) -> list[Any]:
        found = function_named(name)
        if found is None:
            raise self.refusal(node.col_offset, f"a call of {name!r}, expected a known function")
        if node.keywords:
            raise self.refusal(node.keywords[0].col_offset, f"a keyword, expected none for {name}")
        function, count = found
        if len(node.args) != count:
            problem = f"{len(node.args)} operands for {name}, expected {count}"
            raise self.refusal(node.col_offset, problem)
        return [*node.args, Operation(function, count)]

    def reduction(self, name: str, node: ast.Call) -> list[Any]:
        axes = [*node.args[1:], *(keyword.value for keyword in node.keywords)]
        has_right_names = all(keyword.arg == "axis" for keyword in node.keywords)
        if node.args and has_right_names:
            match axes:
                case [] | [ast.Constant(None)]:
                    return [node.args[0], Operation(partial(REDUCTIONS[name], axis=None), 1)]
                case [ast.Constant(int(axis)) | ast.UnaryOp(ast.USub(), ast.Constant(int(axis)))]:
                    axis = axis if isinstance(axes[0], ast.Constant) else -axis
                    return [node.args[0], Operation(partial(REDUCTIONS[name], axis=axis), 1)]
        expected = f"{name}(x) or {name}(x, axis=integer)"
        expected += f"; {name}imum(x, y) compares two" * (name in ("min", "max"))
        raise self.refusal(node.col_offset, f"`{self.quote(node)}`, expected {expected}")

    def between(self, left: ast.expr, right: ast.expr) -> tuple[bytes, int]:
        gap = self.source[left.end_col_offset : right.col_offset]
        return gap.strip(b" ()"), right.col_offset - len(gap.lstrip(b" )"))

    def wrong_operator(self, left: ast.expr, right: ast.expr) -> ValueError:
        symbol, offset = self.between(left, right)
        expected = _LOGIC if symbol in (b"and", b"or") else "an elementwise operator"
        return self.refusal(offset, f"`{symbol.decode()}`, expected {expected}")

    def quote(self, node: ast.expr) -> str:
        quoted = self.source[node.col_offset : node.end_col_offset].decode()
        return quoted if len(quoted) <= _SHOWN else quoted[:_SHOWN] + "..."

    def place(self, offset: int) -> int:
        return self.start + (offset if self.text.isascii() else len(self.source[:offset].decode()))

    def refusal(self, offset: int, problem: str) -> ValueError:
        return refusal(self.text, self.place(offset), problem)


def _read(text: str) -> Program:
    return _Reader(text).program()


_short_program = lru_cache(maxsize=256)(_read)
_long_program = lru_cache(maxsize=4)(_read)
