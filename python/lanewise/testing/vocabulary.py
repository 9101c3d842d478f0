"""Formulas for the kernels of comparison, logic, bits and division, in Python's own arithmetic."""

import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from lanewise._kernels import kernels
from lanewise.conformance.formats import Array
from lanewise.testing.numbers import DType, Formula, Number, is_float, wrapped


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


def _left_shift(x: int, count: int) -> int:
    return x << count if 0 <= count < 64 else 0


def _right_shift(x: int, count: int) -> int:
    return x >> (count if 0 <= count < 64 else 64)


def _sign(x: Number) -> Number:
    return x if math.isnan(x) else (x > 0) - (x < 0)


def _heaviside(x: float, at_zero: float) -> float:
    return x if math.isnan(x) else at_zero if x == 0 else float(x > 0)


def _nan_to_num(x: float, nan: float, posinf: float, neginf: float) -> float:
    return nan if math.isnan(x) else {math.inf: posinf, -math.inf: neginf}.get(x, x)


def _divmod(dtype: DType, a: Array, b: Array) -> tuple[Array, Array]:
    """Floats round at each step, so NumPy's scalar loop in their own dtype defines the result."""
    if is_float(dtype):
        return np.divmod(a.astype(dtype), b.astype(dtype))
    whole = _each(lambda x, y: x // y if y else 0, a, b)
    rest = _each(lambda x, y: x % y if y else 0, a, b)
    return wrapped(whole, dtype), wrapped(rest, dtype)


def _fmod(dtype: DType, a: Array, b: Array) -> Array:
    if is_float(dtype):
        return wrapped(np.fmod(a, b), dtype)
    return wrapped(_each(lambda x, y: _sign(x) * (abs(x) % abs(y)) if y else 0, a, b), dtype)


def _power(dtype: DType, x: Array, y: Array) -> Array:
    """Floats have one exponent for all. Without a short cut, the result is defined as pow's."""
    if not is_float(dtype):
        return wrapped(_each(partial(pow, mod=2**64), x, y), dtype)
    short_cuts = {-1: 1 / x, 0: np.ones_like(x), 0.5: np.sqrt(x), 1: x, 2: x * x}
    if y[0] in short_cuts:
        return wrapped(short_cuts[y[0]], dtype)
    (kernel,) = kernels("pow", dtype, "scalar")
    return np.asarray(kernel(x.astype(dtype), y.astype(dtype)))


def _hypot_of_pair(dtype: DType, pairs: Array) -> Array:
    """It is defined as hypot's result."""
    parts = pairs.astype(np.uint64).view(dtype)
    (kernel,) = kernels("hypot", dtype, "scalar")
    return np.asarray(kernel(parts[::2].copy(), parts[1::2].copy()))


def formulas() -> dict[str, Formula]:
    comparisons = {
        name: _test(getattr(operator, name)) for name in ["eq", "ne", "lt", "le", "gt", "ge"]
    }
    binary: dict[str, Formula] = {
        **comparisons,
        "and": _value(operator.and_),
        "or": _value(operator.or_),
        "xor": _value(operator.xor),
        "where": _value(lambda condition, yes, no: yes if condition else no),
        "left_shift": _value(_left_shift),
        "right_shift": _value(_right_shift),
        "power": _power,
        "divmod": _divmod,
        "floor_divide": lambda *operands: _divmod(*operands)[0],
        "remainder": lambda *operands: _divmod(*operands)[1],
        "fmod": _fmod,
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
        "abs": _value(abs),
        "hypot_of_pair": _hypot_of_pair,
        "sign": _value(_sign),
        "heaviside": _value(_heaviside),
        "nan_to_num": _value(_nan_to_num),
        "reciprocal": _value(lambda x: x if abs(x) == 1 else 0),
        "bitwise_count": lambda dtype, x: _each(int.bit_count, x).astype(np.uint8),
    }
    for name, formula in binary.items():
        found |= _with_constants(name, formula)
    return found
