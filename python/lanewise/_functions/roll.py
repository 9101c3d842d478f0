"""Circular shifts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import SupportsIndex

from lanewise._functions.annotations import DIM_IS_AXIS, Array, Dim, Result
from lanewise._functions.declare import declare
from lanewise._operation import Kind
from lanewise._roll import Roll, RollEach


@declare(Roll, kind=Kind.SHIFT, synonyms=DIM_IS_AXIS)
def roll(
    x: Array,
    shift: SupportsIndex | Sequence[SupportsIndex],
    axis: SupportsIndex | Sequence[SupportsIndex] | None = None,
    *,
    dim: Dim = None,
    out: Array = None,
) -> Result:
    """Shift the elements along any number of axes, in one pass. Those that leave come back in.

    Parameters
    ----------
    x : array_like
        Of any dtype that holds no references: strings, dates and records too.
    shift : int or sequence of ints
        Of any size; a positive one moves elements to higher indices. A bare integer applies to
        every axis named, and a sequence needs one axis for each shift.
    axis : int or sequence of ints, optional
        The shifts of a repeated axis add up. By default the flattened array is rolled, and its
        shape restored.
    dim : optional
        Another name of `axis`. On xarray's objects, either may name dimensions.
    out : array, optional
        As in `add`. ``out=x`` rolls in place, with scratch memory that does not grow with `x`.

    Examples
    --------
    >>> x = np.arange(6).reshape(2, 3)
    >>> lw.roll(x, 1)
    array([[5, 0, 1],
           [2, 3, 4]])
    >>> lw.roll(x, (1, -1), axis=(0, 1), out=x)
    array([[4, 5, 3],
           [1, 2, 0]])
    """


@declare(RollEach, kind=Kind.SHIFT, synonyms=DIM_IS_AXIS)
def roll_each(
    x: Array, shifts: Array, axis: SupportsIndex = -1, *, dim: Dim = None, out: Array = None
) -> Result:
    """Roll each line along an axis by a shift of its own.

    Parameters
    ----------
    x : array_like
        Of any dtype that `roll` takes.
    shifts : array_like of ints
        Of any size or sign. It broadcasts to the shape of `x` without `axis`.
    axis : int, optional
        The axis that the lines run along; by default the last.
    dim, out : optional
        As in `roll`.

    Examples
    --------
    >>> x = np.arange(6).reshape(2, 3)
    >>> lw.roll_each(x, [1, -1])
    array([[2, 0, 1],
           [4, 5, 3]])
    >>> lw.roll_each(x, [0, 1, 0], axis=0)
    array([[0, 4, 2],
           [3, 1, 5]])
    """
