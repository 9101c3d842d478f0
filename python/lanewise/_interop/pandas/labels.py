"""The outer join of any number of operands' labels."""

from typing import Any

import numpy as np
import pandas as pd
from pandas.api.extensions import take

from lanewise._interop.errors import check_out_shape
from lanewise._interop.pandas.columns import values_of


def agree(labelled: list[Any]) -> bool:
    """Whether all have the same labels on the same axes, which is the usual case."""
    for x in labelled[1:]:
        first = labelled[0]
        if x is not first and not (
            x.ndim == first.ndim
            and x.index.equals(first.index)
            and (x.ndim == 1 or x.columns.equals(first.columns))
        ):
            return False
    return True


def aligned(operands: list[Any]) -> list[Any]:
    """Beside a frame, the labels of a Series go with the columns."""
    series = {k: 0 for k, x in enumerate(operands) if isinstance(x, pd.Series)}
    frames = [k for k, x in enumerate(operands) if isinstance(x, pd.DataFrame)]
    if not frames:
        return _joined(operands, series)
    columns = dict(sorted((series | dict.fromkeys(frames, 1)).items()))
    return _joined(_joined(operands, columns), dict.fromkeys(frames, 0))


def check_labels(out: Any, result: Any) -> None:
    check_out_shape(out.shape, result.shape)
    for own, wanted in zip(out.axes, result.axes, strict=True):
        if not own.equals(wanted):
            raise ValueError(f"out has the labels {own}, expected {wanted}")


def _joined(operands: list[Any], axes: dict[int, int]) -> list[Any]:
    """Along one axis of each operand. Duplicates pair up as they do in `align`."""
    labels = [operands[k].columns if axis else operands[k].index for k, axis in axes.items()]
    joined, steps, differs = labels[0], [(None, None)], False
    for own in labels[1:]:
        left = right = None
        if not joined.equals(own):
            joined, left, right = joined.join(own, how="outer", return_indexers=True)
            differs = True
        steps.append((left, right))
    if not differs:
        return operands

    # From the last join back to the first, so that each operand is moved only once.
    operands, positions = list(operands), None
    for (k, axis), (left, right) in zip(reversed(axes.items()), reversed(steps), strict=True):
        operands[k] = _taken(operands[k], axis, _composed(right, positions), joined)
        positions = _composed(left, positions)
    return operands


def _composed(inner: Any, outer: Any) -> Any:
    """Of two lists of positions, in which -1 is a missing label. None leaves all in place."""
    if inner is None or outer is None:
        return outer if inner is None else inner
    return np.append(inner, -1)[outer]


def _taken(x: Any, axis: int, positions: Any, labels: Any) -> Any:
    if positions is None:
        return x.set_axis(labels, axis=axis)
    if x.ndim == 2:
        taken = x.set_axis(range(x.shape[axis]), axis=axis).reindex(positions, axis=axis)
        # Bools cannot hold NaN, so they would become objects.
        was_bool = x.dtypes.to_numpy() == np.dtype(bool)
        for k in np.flatnonzero(was_bool) if axis == 0 and (positions < 0).any() else ():
            taken.isetitem(k, taken.iloc[:, k].astype("boolean"))
        return taken.set_axis(labels, axis=axis)
    values = values_of(x)
    if values.dtype == bool and (positions < 0).any():
        values = pd.array(values, "boolean")
    return x._constructor(take(values, positions, allow_fill=True), labels, name=x.name, copy=False)
