"""Consuming the iterable of min_n or max_n as it goes."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

_MOST_NUMBERS = 1000


def condensed(function: Callable[..., Any], items: Iterable[Any], skip: Any) -> list[Any]:
    """A few arrays and numbers for which `function` gives what it would for all the items.

    Each item is read before the next is asked for. Types promote all together, and `skip` is
    compared before they do, so only items of one type are folded into each other.
    """
    best: dict[object, Any] = {}
    numbers: list[float] = []
    for index, item in enumerate(items):
        if type(item) in (bool, int, float):
            numbers.append(item)
            if len(numbers) > _MOST_NUMBERS:
                numbers = _deciding(numbers, skip)
            continue
        try:
            _fold_in(function, best, item, skip)
        except (TypeError, ValueError) as error:
            # The item was the last of one or two.
            for name in ("arrays[1]", "arrays[0]"):
                if error.args and isinstance(error.args[0], str) and name in error.args[0]:
                    error.args = (error.args[0].replace(name, f"arrays[{index}]"),)
                    break
            raise
    return [*best.values(), *numbers]


def _group_of(item: Any) -> object:
    dtype = getattr(item, "dtype", None)
    return type(item), dtype.name if isinstance(dtype, np.dtype) else str(dtype)


def _fold_in(function: Callable[..., Any], best: dict[object, Any], item: Any, skip: Any) -> None:
    if type(item) in (np.ndarray, np.memmap) and item.ndim:
        item = np.asarray(item)
        group: object = item.dtype.type
        if group not in best:
            item = function([item])
    else:
        item = function([item])  # a copy, and of a type that results have
        group = item.dtype.type if type(item) is np.ndarray else _group_of(item)
    if group not in best:
        if type(item) is np.ndarray:  # Shapes that do not broadcast are refused at once.
            for other in best.values():
                _check_shape(item, other)
        best[group] = item
        return
    so_far = best[group]
    out = so_far if type(so_far) is np.ndarray and so_far.shape == item.shape else None
    try:
        best[group] = function([so_far, item], skip=skip, out=out)
    except OverflowError:  # Then no element of this dtype equals it.
        if not hasattr(item, "dtype"):
            raise
        best[group] = function([so_far, item], out=out)


def _check_shape(item: np.ndarray[Any, Any], other: Any) -> None:
    if type(other) is np.ndarray:
        pairs = zip(reversed(item.shape), reversed(other.shape), strict=False)
        if any(a != b and 1 not in (a, b) for a, b in pairs):
            raise ValueError(
                f"arrays[0] has shape {item.shape}, expected one that broadcasts with {other.shape}"
            )


def _deciding(numbers: list[float], skip: Any) -> list[float]:
    """Of each Python type: the least, the greatest, a NaN and one that is skipped."""
    groups: dict[object, list[float]] = {}
    for number in numbers:
        is_skipped = isinstance(skip, int | float | np.number) and number == skip
        groups.setdefault((type(number), number != number, is_skipped), []).append(number)
    # -0 is below +0.
    ordered = (sorted(group, key=lambda x: (x, repr(x) != "-0.0")) for group in groups.values())
    return [end for group in ordered for end in (group[0], group[-1])]
