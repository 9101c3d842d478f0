"""Consuming the iterable of min_n or max_n as it goes.

Types promote all together, and `skip` is compared before they do. So only items of one type are
folded into each other, and a last call on what is left gives what a list of them all would.
"""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from operator import eq
from typing import Any, NamedTuple

import numpy as np

_MOST_NUMBERS = 1000
# The digits of float16, bfloat16, float32 and float64, and the exponent of their least value.
_FLOAT_FORMATS = [(11, -24), (8, -133), (24, -149), (53, -1074)]


class _Item(NamedTuple):
    place: int  # in the iterable
    value: Any


def folded(function: Callable[..., Any], values: Iterable[Any], options: dict[str, Any]) -> Any:
    """`function(list(values), **options)`, but each value is read before the next is asked for."""
    fold = _Fold(function, options["skip"])
    for value in values:
        fold.add(value)
        del value  # The iterable may be about to close the file that it is a view of.
    left = sorted([*fold.best.values(), *fold.numbers], key=lambda item: item.place)
    return fold.call(left, **options)


class _Fold:
    def __init__(self, function: Callable[..., Any], skip: Any) -> None:
        self.function, self.skip = function, skip
        self.count = 0
        self.best: dict[object, _Item] = {}
        self.numbers: list[_Item] = []
        self.shapes: set[tuple[int, ...]] = set()

    def call(self, items: Sequence[_Item], **options: Any) -> Any:
        """Errors name the items by their places in the iterable."""

        def renamed(name: re.Match[str]) -> str:
            return f"arrays[{items[int(name[1])].place}]"

        try:
            return self.function([item.value for item in items], **options)
        except (TypeError, ValueError, OverflowError) as error:
            if error.args and isinstance(error.args[0], str):
                error.args = (re.sub(r"^arrays\[(\d+)\]", renamed, error.args[0]), *error.args[1:])
            raise

    def add(self, value: Any) -> None:
        item = _Item(self.count, np.asarray(value) if type(value) is np.memmap else value)
        self.count += 1
        if isinstance(value, int | float) and not isinstance(value, np.generic):
            self.numbers.append(item)
            if len(self.numbers) > _MOST_NUMBERS:
                self.numbers = _deciding(self.numbers, self.skip)
            return
        is_borrowed = type(item.value) is np.ndarray
        if not is_borrowed:
            item = self._copied(item)
        if type(item.value) is np.ndarray:
            self._check_shape(item)
        type_ = _type_of(item.value)
        if type_ in self.best:
            self._join(type_, item)
        else:
            self.best[type_] = self._copied(item) if is_borrowed else item

    def _copied(self, item: _Item) -> _Item:
        return _Item(item.place, self.call([item]))

    def _check_shape(self, item: _Item) -> None:
        """Against the arrays of every dtype, while the item can still be named."""
        if item.value.shape not in self.shapes:
            arrays = [other for other in self.best.values() if type(other.value) is np.ndarray]
            if arrays:
                self.call([*arrays, item])
            self.shapes.add(item.value.shape)

    def _join(self, type_: object, item: _Item) -> None:
        best = self.best[type_]
        in_place = type(best.value) is np.ndarray and best.value.shape == item.value.shape
        out = best.value if in_place else None
        try:
            joined = self.call([best, item], skip=self.skip, out=out)
        except OverflowError:  # This dtype cannot hold `skip`, so no element equals it.
            if _dtype_of(item.value) is None:  # But a table's other columns may.
                self.best[item.place] = item
                return
            joined = self.call([best, item], out=out)
        self.best[type_] = _Item(best.place, joined)


def _dtype_of(value: Any) -> Any:
    """Arrow calls it a type. The class is asked, since a table's columns are attributes too."""
    names = [name for name in ("dtype", "type") if hasattr(type(value), name)]
    return getattr(value, names[0]) if names else None


def _type_of(value: Any) -> object:
    dtype = _dtype_of(value)
    return type(value), repr(getattr(value, "dtypes", None)) if dtype is None else dtype


def _deciding(numbers: list[_Item], skip: Any) -> list[_Item]:
    """The least and the greatest of those that are alike, whatever the result's dtype will be."""
    if np.ndim(skip) == 0:
        skip = np.asarray(skip).item()
    skipped = _as_each_type(skip) if isinstance(skip, int | float) else None
    groups: dict[object, list[_Item]] = {}
    for item in numbers:
        x = item.value
        is_skipped = skipped and tuple(map(eq, _as_each_type(x), skipped))
        groups.setdefault((type(x), x != x, is_skipped), []).append(item)
    return [end(group, key=_order) for group in groups.values() for end in (min, max)]


def _order(item: _Item) -> tuple[float, float]:
    return item.value, 0 if item.value else math.copysign(1, item.value)


def _as_each_type(x: float) -> list[float]:
    """As an integer type holds it, and as each float type does."""
    if not abs(x) < 2**1023:
        return [x] * (1 + len(_FLOAT_FORMATS))
    exponent = math.frexp(x)[1]
    units = [max(exponent - digits, least) for digits, least in _FLOAT_FORMATS]
    return [x, *(math.ldexp(round(math.ldexp(x, -unit)), unit) for unit in units)]
