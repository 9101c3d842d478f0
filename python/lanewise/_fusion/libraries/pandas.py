"""Series and frames of plain dtypes and the same labels, where pandas computes as NumPy does."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from lanewise._fusion.libraries.adapters import COMPARISONS, OPERATOR_OF, UFUNC_OF, Method
from lanewise._interop.bound import BoundCall
from lanewise._interop.libraries import is_scalar
from lanewise._interop.pandas import frames

NAME = "pandas"
TYPES = (pd.Series, pd.DataFrame)
KEEPS_OPERANDS = False

_AS_METHODS: dict[Any, Method] = {
    np.clip: Method("clip"),
    np.round: Method("round"),
    np.around: Method("round"),
}
_BITWISE = (operator.and_, operator.or_, operator.xor, operator.invert)


@dataclass(slots=True)
class State:
    axes: list[Any]
    name: Any
    blocks: list[Any]  # a frame's have a row for each column
    places: list[Any]  # the columns that each of a frame's blocks holds
    extras: Any  # None, or an object that has its attrs and flags

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(len, self.axes))

    @property
    def ndim(self) -> int:
        return len(self.axes)

    @property
    def dtype(self) -> Any:
        return self.blocks[0].dtype if self.ndim == 1 else None


def arrays(real: Any) -> list[Any]:
    return [block.values for block in real._mgr.blocks if isinstance(block.values, np.ndarray)]


def state_of(real: Any, lazy: Callable[[Any], Any]) -> State | None:
    own = real._mgr.blocks
    if not own or not all(_is_real(block.values) for block in own):
        return None
    blocks = [lazy(block.values) for block in own]
    if any(block is None for block in blocks):
        return None
    has_extras = real.attrs or not real.flags.allows_duplicate_labels
    extras = real.iloc[:0] if has_extras else None
    axes = [axis.view() for axis in real.axes]  # an index's name may change
    if real.ndim == 1:
        return State(axes, real.name, blocks, [], extras)
    return State(axes, None, blocks, [block.mgr_locs.as_array for block in own], extras)


def type_of(state: State) -> type:
    cls: type = TYPES[state.ndim - 1]
    return cls


def description(state: State) -> Any:
    return state


def as_array(state: State) -> Any:
    return state.blocks[0] if state.ndim == 1 else None


def finished(state: State, computed: Callable[[Any], Any], log: Any) -> Any:
    blocks, axes = [*map(computed, state.blocks)], [axis.view() for axis in state.axes]
    if state.ndim == 1:
        result = pd.Series(blocks[0], axes[0], name=state.name, copy=False)
    else:
        result = frames.from_blocks(axes, blocks, state.places)
    if state.extras is not None:
        result.attrs = state.extras.attrs
        result.flags.allows_duplicate_labels = state.extras.flags.allows_duplicate_labels
    return result


def record(function: Any, operands: list[Any], keywords: dict[str, Any]) -> State | None:
    labelled = [x for x in operands if type(x) is State]
    first, function = labelled[0], _AS_METHODS.get(function, function)
    if not all(_agree(first, x) for x in labelled[1:]):
        return None
    if isinstance(function, Method):
        compute = _METHODS.get(function.name) if operands[0] is first else None
        name = first.name
    else:
        compute = _operation(function, first, operands)
        name = first.name if len({x.name for x in labelled}) == 1 else None
    if compute is None or State in map(type, keywords.values()):
        return None
    blocks = [
        compute(*[x.blocks[k] if type(x) is State else x for x in operands], **keywords)
        for k in range(len(first.blocks))
    ]
    if any(
        block is None or block.shape != own.shape
        for block, own in zip(blocks, first.blocks, strict=True)
    ):
        return None
    extras = None
    if any(x.extras is not None for x in labelled):  # each version hands them on in its own way
        extras = function(*map(_without_rows, operands), **keywords)
    return State(first.axes, name, blocks, first.places, extras)


def _agree(a: State, b: State) -> bool:
    return (
        (a.ndim, len(a.places)) == (b.ndim, len(b.places))
        and all(x.is_(y) or x.identical(y) for x, y in zip(a.axes, b.axes, strict=True))
        and all(map(np.array_equal, a.places, b.places))
    )


def _without_rows(x: Any) -> Any:
    if type(x) is not State:
        return np.empty(0, x.dtype) if isinstance(x, np.ndarray) else x
    empty = replace(x, axes=[x.axes[0][:0], *x.axes[1:]])
    return finished(empty, lambda block: np.empty((*block.shape[:-1], 0), block.dtype), None)


def _is_real(x: Any) -> bool:
    return isinstance(x, np.ndarray) and x.dtype.kind in "biuf" and x.dtype.isnative


def _is_number(x: Any) -> bool:
    return isinstance(x, int | float | np.integer | np.floating) and not isinstance(x, bool)


def _operation(function: Any, first: State, operands: list[Any]) -> Callable[..., Any] | None:
    for x in operands:
        is_column = _is_real(x) and first.ndim == 1 and x.shape == first.shape
        if not (type(x) is State or is_column or _is_number(x) or isinstance(x, bool | np.bool)):
            return None
    if isinstance(function, BoundCall):
        return function
    function = OPERATOR_OF.get(function, function)  # as pandas has it
    if function in UFUNC_OF:
        return lambda *blocks: _operate(function, *blocks)
    # A ufunc of two operands gets a frame as one array, of one dtype.
    is_by_block = isinstance(function, np.ufunc) and 1 in (function.nin, len(first.blocks))
    return function if is_by_block else None


def _operate(function: Any, *operands: Any) -> Any:
    """None where pandas differs from NumPy: in bools, shifts and integers divided by zero."""
    if function in COMPARISONS:
        return function(*operands)
    kinds = {_kind(x) for x in operands}
    if function in _BITWISE:
        is_plain = all(isinstance(x, np.ndarray) or type(x) in (bool, int) for x in operands)
        return function(*operands) if is_plain and kinds in ({"b"}, {"i"}) else None
    if kinds == {"b"} or function in (operator.lshift, operator.rshift):
        return None
    may_be_zero = not is_scalar(operands[-1]) or not operands[-1]
    if function in (operator.floordiv, operator.mod) and may_be_zero:
        return None
    return function(*[x.item() if isinstance(x, np.number) else x for x in operands])


def _kind(x: Any) -> str:
    kind: str = (x.dtype if hasattr(x, "dtype") else np.dtype(type(x))).kind
    return "i" if kind == "u" else kind


def _astype(x: Any, dtype: Any) -> Any:
    dtype = pd.api.types.pandas_dtype(dtype)
    kinds = "bf" if x.dtype.kind == "f" else "biuf"  # NaN cannot become an integer
    return x.astype(dtype) if isinstance(dtype, np.dtype) and dtype.kind in kinds else None


def _clip(x: Any, lower: Any = -math.inf, upper: Any = math.inf) -> Any:
    lower, upper = -math.inf if lower is None else lower, math.inf if upper is None else upper
    if not (_holds(x, lower) and _holds(x, upper) and is_scalar(lower) and is_scalar(upper)):
        return None
    return np.where(x < lower, lower, np.where(x > upper, upper, x)) if lower <= upper else None


def _where(x: Any, cond: Any, other: Any = math.nan) -> Any:
    is_mask = _is_real(cond) and cond.dtype == bool and cond.shape == x.shape
    return np.where(cond, x, other) if is_mask and _holds(x, other) else None


def _holds(x: Any, other: Any) -> bool:
    """Whether pandas puts the other into the array without looking for a wider dtype."""
    is_like = _is_real(other) and (other.dtype, other.shape) == (x.dtype, x.shape)
    is_exact = _is_number(other) and (other != other or x.dtype.type(other).item() == other)
    return x.dtype.char in "fd" and (is_like or is_exact)


def _is_missing(x: Any) -> Any:
    return x != x


def _is_present(x: Any) -> Any:
    return x == x


_METHODS: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "astype": _astype,
    "clip": _clip,
    "fillna": lambda x, value: _where(x, x == x, value) if is_scalar(value) else None,
    "isna": _is_missing,
    "isnull": _is_missing,
    "notna": _is_present,
    "notnull": _is_present,
    "round": lambda x, decimals=0: np.round(x, decimals) if x.dtype.kind == "f" else None,
    "where": _where,
}
