"""Formulas for the kernels of comparison, logic, bits and division, in Python's own arithmetic."""

import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from lanewise.conformance.formats import Array
from lanewise.testing.numbers import DType, Formula, wrapped


def _each(function: Callable[..., Any], *operands: Array) -> Array:
    return np.array(list(map(function, *(x.tolist() for x in operands))), operands[-1].dtype)


def _test(function: Callable[..., Any]) -> Formula:
    return lambda dtype, *operands: np.array(list(map(function, *operands)), bool)


def _value(function: Callable[..., Any]) -> Formula:
    return lambda dtype, *operands: wrapped(_each(function, *operands), dtype)


def _with_constants(name: str, formula: Formula) -> dict[str, Formula]:
    """A kernel takes its constant last, even where that is the first operand."""

    def swapped(dtype: DType, *operands: Array) -> Any:
        return formula(dtype, *operands[:-2], operands[-1], operands[-2])

    return {name: formula, f"{name}c": formula, f"r{name}c": swapped}


def _wrap(to: DType, dtype: DType, x: Array) -> Array:
    return wrapped(x, to)


def formulas() -> dict[str, Formula]:
    comparisons = {
        name: _test(getattr(operator, name)) for name in ["eq", "ne", "lt", "le", "gt", "ge"]
    }
    binary = {
        **comparisons,
        "and": _value(operator.and_),
        "or": _value(operator.or_),
        "xor": _value(operator.xor),
        "where": _value(lambda condition, yes, no: yes if condition else no),
    }
    found: dict[str, Formula] = {
        **{f"{name}_u64": formula for name, formula in comparisons.items()},
        **{f"wrap_u{bits}": partial(_wrap, np.dtype(f"uint{bits}")) for bits in (8, 16, 32)},
        "cast_bool": _test(operator.truth),
        "isnan": _test(math.isnan),
        "isinf": _test(math.isinf),
        "isfinite": _test(math.isfinite),
        "signbit": _test(lambda x: math.copysign(1, x) < 0),
        "logical_not": _test(operator.not_),
        "logical_and": _test(operator.and_),
        "logical_or": _test(operator.or_),
        "logical_xor": _test(operator.xor),
        "bitwise_count": lambda dtype, x: _each(int.bit_count, x).astype(np.uint8),
    }
    for name, formula in binary.items():
        found |= _with_constants(name, formula)
    return found
