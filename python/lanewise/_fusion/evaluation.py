"""`evaluate`: one fused function, which carries out the operations of any text."""

from __future__ import annotations

import operator
import sys
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from inspect import CO_OPTIMIZED
from types import FrameType
from typing import Any

import numpy as np

from lanewise._functions.arithmetic import max_n
from lanewise._functions.roll import roll
from lanewise._fuse import Lazy, layout
from lanewise._fusion.fused import FusedFunction
from lanewise._fusion.libraries.adapters import UFUNC_OF
from lanewise._fusion.notation import Program, program_of, refusal
from lanewise._fusion.twins import ours_for
from lanewise._interop import memory
from lanewise._interop.errors import not_numeric, wrong_type
from lanewise._interop.libraries import library_of

# Beyond every dtype's range, and still quick to compute with.
MOST_BITS = 4096

_NUMBERS: frozenset[type] = frozenset({bool, int, float, complex})
_PLAIN = _NUMBERS | {Lazy}
_NUMPYS = (np.ndarray, np.generic)
# These have no operators with NumPy's meaning, so they get one of our functions for each.
_COLUMNAR = ("polars", "arrow")


def evaluate(text: str, variables: Any, out: Any, caller: FrameType) -> Any:
    if not isinstance(text, str):
        raise wrong_type("expression", text, "a string")
    program = program_of(text)
    try:
        values = _locals(program, caller) if variables is None else _items(program, variables)
    except _UnknownNameError as error:
        (name,) = error.args
        among = "the caller's locals and globals" if variables is None else "the variables"
        problem = f"the name {name!r}, expected one of {among}"
        raise refusal(text, program.names[name], problem) from None
    run: Callable[..., Any] = _run_fused
    for index, name in enumerate(program.names):
        value = values[index]
        if type(value) is not np.ndarray or value.dtype.kind != "f":
            values[index] = value = _operand(name, value)
            run = _run if library_of(value) in _COLUMNAR else run
    if out is None:
        return run(program, None, *values)
    run(program, out if library_of(out) else memory.writable(out), *values)
    memory.mark_written(out)
    return out


class _UnknownNameError(Exception):
    pass


def _items(program: Program, variables: Any) -> list[Any]:
    if not hasattr(variables, "__getitem__") or isinstance(variables, str | list | tuple):
        raise wrong_type("variables", variables, "a mapping from names to arrays")
    values = []
    for name in program.names:
        try:
            values.append(variables[name])
        except KeyError:
            raise _UnknownNameError(name) from None
    return values


def _locals(program: Program, caller: FrameType) -> list[Any]:
    near, far = caller.f_locals, caller.f_globals
    try:
        return [near[name] if name in near else far[name] for name in program.names]
    except KeyError as error:
        raise _UnknownNameError(*error.args) from None
    finally:
        # Before Python 3.13 the frame keeps this copy of its locals, so `del` would free no array.
        is_copy = caller.f_code.co_flags & CO_OPTIMIZED and type(near) is dict
        if is_copy and sys.version_info < (3, 13) and sys.getrefcount(near) == 3:
            near.clear()


def _operand(name: str, value: Any) -> Any:
    if type(value) in _NUMBERS or type(value) is Lazy or library_of(value):
        return value
    if value is None:
        raise wrong_type(name, value, "an array or a number")
    if not isinstance(value, _NUMPYS):
        value = memory.readable(name, value)
    if isinstance(value, _NUMPYS) and value.dtype.kind in "OSUT":
        raise not_numeric(name, value.dtype)
    return value


def _run(program: Program, out: Any, *values: Any) -> Any:
    """The stack lets go of each value once it is used, or the pass would have to make it."""
    steps: list[Any] = program.steps
    slots = values + program.numbers
    stack: list[Any] = []
    for step in steps:
        if type(step) is int:
            stack.append(slots[step])
            continue
        function, count = step
        if count == 2 and (type(stack[-1]) is Lazy or type(stack[-2]) is Lazy):
            stack[-1] = function(stack[-2], stack.pop())
        elif count == 1 and type(stack[-1]) is Lazy:
            stack[-1] = function(stack[-1])
        else:
            stack[-count:] = (_apply(function, stack[-count:]),)
    (result,) = stack
    if type(result) in _NUMBERS:
        result = np.array(result, np.result_type(type(result)))[()]
    if out is not None:
        return _store(result, out)
    return deepcopy(result) if len(steps) == 1 else result


def _store(result: Any, out: Any) -> None:
    """Unless `out` plainly fits, one of our functions copies, and so checks it as all do."""
    if type(result) is type(out) is Lazy and _fits(result, out):
        out[...] = result
    elif isinstance(result, _NUMPYS) and result.dtype.kind in "cmM":
        roll(result, 0, out=out)
    else:
        max_n((result,), out=out)


def _fits(result: Lazy, out: Lazy) -> bool:
    return result.shape == out.shape and result.dtype == out.dtype and layout(out).flags.carray


def _apply(function: Callable[..., Any], operands: list[Any]) -> Any:
    if Lazy in map(type, operands) and _PLAIN.issuperset(map(type, operands)):
        return function(*operands)
    if function in UFUNC_OF and _NUMBERS.issuperset(map(type, operands)):
        return _on_numbers(function, operands)
    libraries = set(map(library_of, operands))
    if libraries == {None}:
        return _on_plain(function, operands)
    # np.where would drop masks and labels.
    if function is np.where or not libraries.isdisjoint(_COLUMNAR):
        function = ours_for(UFUNC_OF.get(function, function)) or function
    return function(*operands)


def _on_numbers(function: Callable[..., Any], operands: list[Any]) -> Any:
    """An operator on Python numbers gives one, which takes the dtype of the array that it meets."""
    first, last = operands[0], operands[-1]
    if function is operator.pow:
        is_exact = isinstance(first, int) and isinstance(last, int) and last >= 0
        if is_exact:
            _check_size((abs(first).bit_length() - 1) * last)
        else:
            operands = [first + 0.0, last]
    else:
        is_exact = type(first) is not bool or type(last) is not bool
        if function is operator.lshift and isinstance(last, int) and first:
            _check_size(last)
    if is_exact:
        with suppress(ZeroDivisionError):
            result = function(*operands)
            _check_size(result.bit_length() if type(result) is int else 0)
            return result
    return _on_plain(function, operands).item()


def _check_size(bits: int) -> None:
    if bits > MOST_BITS:
        raise OverflowError(
            f"expression makes an integer of over {MOST_BITS} bits, expected one that a dtype holds"
        )


def _on_plain(function: Callable[..., Any], operands: list[Any]) -> Any:
    """Scalars become arrays without dimensions, so that they too get lanewise's math."""
    if _NUMBERS.issuperset(map(type, operands)):
        first = np.asarray(operands[0])
        operands[0] = first.astype(float) if first.dtype == object else first
    with np.errstate(all="ignore"):
        arrays = [np.asarray(x) if isinstance(x, np.generic) else x for x in operands]
        result = _call_fused(function, *arrays)
    return result[()] if type(result) is np.ndarray and result.ndim == 0 else result


_run_fused = FusedFunction(_run)
_call_fused: Callable[..., Any] = FusedFunction(lambda function, *operands: function(*operands))
