"""What each kernel outside the math set must return, computed without any of the kernels."""

import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import Any, TypeAlias

import numpy as np

from lanewise._dtypes import SHORT_NAMES, parse_dtype
from lanewise.conformance.formats import Array
from lanewise.testing import vocabulary
from lanewise.testing.numbers import (
    DType,
    Formula,
    Number,
    converted,
    exact,
    is_float,
    limits,
    wrapped,
)

# Called as the kernel is, but without `out`.
Reference: TypeAlias = Callable[..., Any]


@np.errstate(all="ignore")
def minimum(a: Array, b: Array) -> Array:
    """As in IEEE 754-2019. NumPy's does not put -0 below +0."""
    if np.asarray(a).dtype.kind in "buiO":
        return np.where(a < b, a, b)
    return np.where((a < b) | (a != a) | ((a == b) & np.signbit(a)), a, b)


@np.errstate(all="ignore")
def maximum(a: Array, b: Array) -> Array:
    if np.asarray(a).dtype.kind in "buiO":
        return np.where(a > b, a, b)
    return np.where((a > b) | (a != a) | ((a == b) & ~np.signbit(a)), a, b)


def _clamp(x: Array, lo: Array, hi: Array) -> Array:
    return minimum(maximum(x, lo), hi)


def _squared_difference(dtype: DType, a: Array, b: Array) -> Array:
    difference = exact(converted(a - b, dtype)) if is_float(dtype) else a - b
    return np.asarray(difference * difference)


def _fold(function: Callable[[Array, Array], Array]) -> Formula:
    # float64 has over twice the digits of the narrower floats, so rounding again does no harm.
    return lambda dtype, *operands: reduce(function, operands)


def _reversed(formula: Formula) -> Formula:
    return lambda dtype, a, b: formula(dtype, b, a)


def _wrapping(formula: Formula) -> Formula:
    return lambda dtype, *operands: wrapped(formula(dtype, *operands), dtype)


def _clamping(formula: Formula) -> Formula:
    # Rounding keeps order and signs, and the bounds are in the dtype, so it may come last.
    return lambda dtype, a, b, lo, hi: converted(_clamp(formula(dtype, a, b), lo, hi), dtype)


def _is_skipped(x: Array, skip: Array) -> Array:
    return np.asarray((x == skip) | ((x != x) & (skip != skip)))


def _skipping(function: Callable[[Array, Array], Array], side: int) -> Formula:
    def formula(dtype: DType, *operands: Array) -> Array:
        *arrays, skip = operands
        skipped = [_is_skipped(x, skip) for x in arrays]
        neutral = np.full_like(skip, limits(dtype)[side])
        kept = [np.where(gone, neutral, x) for gone, x in zip(skipped, arrays, strict=True)]
        return np.where(np.all(skipped, axis=0), skip, reduce(function, kept))

    return formula


def _cast(to: str, dtype: DType, x: Array) -> Array:
    return converted(x, parse_dtype(SHORT_NAMES[to]))


def _affine(to: str, dtype: DType, x: Array, scale: Array, bias: Array, *bounds: Array) -> Array:
    if dtype in (np.int32, np.float64):
        y = x.astype("f8") * scale + bias
    else:
        y = exact(x.astype("f4") * scale.astype("f4") + bias.astype("f4"))
    return converted(_clamp(y, *bounds), parse_dtype(SHORT_NAMES[to]))


def _scale(dtype: DType, x: Array, scale: Array) -> Array:
    return converted(x.astype("f8") * scale, np.dtype("f4"))


def _formulas() -> dict[str, Formula]:
    subtract, divide = _fold(operator.sub), _fold(operator.truediv)
    binary = {
        "add": _fold(operator.add),
        "sub": subtract,
        "mul": _fold(operator.mul),
        "div": divide,
        "min": _fold(minimum),
        "max": _fold(maximum),
        "sqrdiff": _squared_difference,
    }
    binary |= {f"{name}c": formula for name, formula in binary.items()}
    binary |= {"rsubc": _reversed(subtract), "rdivc": _reversed(divide)}
    plain: dict[str, Formula] = {
        **binary,
        **{f"{name}{count}": binary[name] for name in ("min", "max") for count in range(3, 10)},
        **{f"min{count}_skip": _skipping(minimum, 1) for count in range(2, 10)},
        **{f"max{count}_skip": _skipping(maximum, 0) for count in range(2, 10)},
        "clamp": lambda dtype, x, lo, hi: _clamp(x, lo, hi),
    }
    return {
        **{name: _wrapping(formula) for name, formula in plain.items()},
        **{f"{name}_minmax": _clamping(formula) for name, formula in binary.items()},
        **{f"cast_{to}": partial(_cast, to) for to in SHORT_NAMES},
        **{f"affine{c}_{to}": partial(_affine, to) for c in ("", "c") for to in SHORT_NAMES},
        **dict.fromkeys(["scale", "scalec"], _scale),
        **vocabulary.formulas(),
        "exponent_i64": lambda dtype, n: np.minimum(n, 2**63 - 2 + n % 2).astype(np.int64),
    }


_FORMULAS = _formulas()


def _evaluate(formula: Formula, dtype: DType, first: Array, *others: Array | Number) -> Any:
    operands = [
        exact(x)
        if isinstance(x, np.ndarray)
        else np.full(len(first), x, object if isinstance(x, int) else np.float64)
        for x in (first, *others)
    ]
    return formula(dtype, *operands)


def _roll(x: Array, row: int, shift: int) -> Array:
    return np.roll(x.reshape(-1, row), shift, axis=1).ravel()


def find_reference(op: str, dtype: DType) -> Reference | None:
    if op == "roll":
        return _roll
    return partial(_evaluate, _FORMULAS[op], dtype) if op in _FORMULAS else None
