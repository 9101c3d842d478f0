"""Arithmetic with a fused clamp, and the minimum and maximum of many arrays."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from lanewise._core import Side
from lanewise._functions import reductions
from lanewise._functions.annotations import Array, Clamp, DType, Result
from lanewise._functions.declare import elementwise
from lanewise._operation import Kind
from lanewise._planner.formulas import arithmetic
from lanewise._planner.formulas.extrema import Extremum
from lanewise._planner.promotion import (
    any_type,
    numbers,
    quotient,
)


@elementwise(any_type, arithmetic.add_or_either)
def add(
    a: Array,
    b: Array,
    /,
    *,
    clamp: Clamp = None,
    dtype: DType = None,
    where: Array = True,
    out: Array = None,
) -> Result:
    """Return ``a + b``, clamped in the same pass if asked.

    Parameters
    ----------
    a, b : array_like
        They broadcast and promote as in NumPy. Two bools give their `logical_or`.
    clamp : (lo, hi), optional
        Scalars, or None for no bound: the result is ``minimum(maximum(a + b, lo), hi)``. Integers
        wrap without a clamp; with one, the exact result is clamped and nothing wraps.
    dtype : dtype, optional
        The dtype to compute in, and so the result's. The operands are converted to it first.
    where : array_like of bool, optional
        Where it is False, `out` keeps what it holds. It needs `out`.
    out : array, optional
        Receives the result. It has exactly the result's shape and dtype, and may overlap `a` and
        `b` in any way.

    Examples
    --------
    >>> lw.add(np.float32([1, 2, 3]), 0.5, clamp=(2, 3))
    array([2. , 2.5, 3. ], dtype=float32)
    >>> lw.add(np.uint8([10, 100]), -30, clamp=(0, 255))
    array([ 0, 70], dtype=uint8)
    """


@elementwise(numbers, arithmetic.subtract)
def subtract(
    a: Array,
    b: Array,
    /,
    *,
    clamp: Clamp = None,
    dtype: DType = None,
    where: Array = True,
    out: Array = None,
) -> Result:
    """Return ``a - b``. The parameters are those of `add`.

    Examples
    --------
    >>> lw.subtract(100, np.uint8([10, 200]), clamp=(None, None))
    array([90,  0], dtype=uint8)
    """


@elementwise(any_type, arithmetic.multiply_or_both)
def multiply(
    a: Array,
    b: Array,
    /,
    *,
    clamp: Clamp = None,
    dtype: DType = None,
    where: Array = True,
    out: Array = None,
) -> Result:
    """Return ``a * b``, or the `logical_and` of two bools. The parameters are those of `add`.

    Examples
    --------
    >>> lw.multiply(np.int16([100, 20000]), 2, clamp=(-32767, 32767))
    array([  200, 32767], dtype=int16)
    """


@elementwise(quotient, arithmetic.divide, aliases=("true_divide",))
def divide(
    a: Array,
    b: Array,
    /,
    *,
    clamp: Clamp = None,
    dtype: DType = None,
    where: Array = True,
    out: Array = None,
) -> Result:
    """Return ``a / b``, in float64 for integers. The parameters are those of `add`.

    Examples
    --------
    >>> lw.divide(1, np.float32([0, 2, 8]), clamp=(None, 10))
    array([10.   ,  0.5  ,  0.125], dtype=float32)
    """


true_divide = divide


@elementwise(any_type, arithmetic.minimum)
def minimum(
    a: Array,
    b: Array,
    /,
    *,
    clamp: Clamp = None,
    dtype: DType = None,
    where: Array = True,
    out: Array = None,
) -> Result:
    """Return the lesser of `a` and `b`: NaN if either is, and -0 rather than +0.

    The parameters are those of `add`; bool is allowed too.

    Examples
    --------
    >>> lw.minimum([1.0, np.nan, 0.0], -0.0)
    array([-0., nan, -0.])
    """


@elementwise(any_type, arithmetic.maximum)
def maximum(
    a: Array,
    b: Array,
    /,
    *,
    clamp: Clamp = None,
    dtype: DType = None,
    where: Array = True,
    out: Array = None,
) -> Result:
    """Return the greater of `a` and `b`: NaN if either is, and +0 rather than -0.

    The parameters are those of `add`; bool is allowed too.

    Examples
    --------
    >>> lw.maximum([1, 5, 9], 4, clamp=(None, 6))
    array([4, 5, 6])
    """


@elementwise(numbers, arithmetic.squared_difference)
def squared_difference(
    a: Array,
    b: Array,
    /,
    *,
    clamp: Clamp = None,
    dtype: DType = None,
    where: Array = True,
    out: Array = None,
) -> Result:
    """Return ``(a - b) * (a - b)`` in the result's dtype. The parameters are those of `add`.

    Examples
    --------
    >>> lw.squared_difference(np.uint8([0, 12, 200]), 10, clamp=(None, None))
    array([100,   4, 255], dtype=uint8)
    """


@elementwise(
    any_type, arithmetic.clip, synonyms={"min": "lo", "max": "hi", "a_min": "lo", "a_max": "hi"}
)
def clip(
    x: Array,
    lo: Array = None,
    hi: Array = None,
    /,
    *,
    min: Array = None,
    max: Array = None,
    a_min: Array = None,
    a_max: Array = None,
    dtype: DType = None,
    where: Array = True,
    out: Array = None,
) -> Result:
    """Return ``minimum(maximum(x, lo), hi)``: NaN survives, and crossed bounds give `hi`.

    Parameters
    ----------
    x, lo, hi : array_like
        They broadcast and promote together. A bound may be None, or a Python scalar beyond the
        dtype's range on the side where it limits nothing.
    min, max, a_min, a_max : array_like, optional
        NumPy's names for the bounds.
    dtype, where, out : optional
        As in `add`.

    Examples
    --------
    >>> lw.clip(np.uint8([3, 250]), -5, 200)
    array([  3, 200], dtype=uint8)
    """


@elementwise(any_type, Extremum("min", Side.ABOVE), kind=Kind.FOLD, along_axis=reductions.min)
def min_n(
    arrays: Iterable[Array],
    /,
    *,
    skip: Any = None,
    clamp: Clamp = None,
    out: Array = None,
) -> Result:
    """Return the elementwise minimum of any number of arrays, reading each of them once.

    Parameters
    ----------
    arrays : iterable of array_like
        One or more arrays or scalars. They broadcast and promote together. A generator is
        consumed as it goes: each item is read before the next is asked for.
    skip : scalar, optional
        Elements equal to it, in their own array's dtype, are ignored; ``np.nan`` ignores NaNs.
        ``np.ma.masked`` and ``pd.NA`` ignore what is masked or missing.
        Where every element is ignored the result is `skip`, unclamped.
    clamp, out : optional
        As in `add`.

    Examples
    --------
    >>> lw.min_n([[5, -9999, -9999], [3, 7, -9999], [4, 8, -9999]], skip=-9999)
    array([    3,     7, -9999])
    """


@elementwise(any_type, Extremum("max", Side.BELOW), kind=Kind.FOLD, along_axis=reductions.max)
def max_n(
    arrays: Iterable[Array],
    /,
    *,
    skip: Any = None,
    clamp: Clamp = None,
    out: Array = None,
) -> Result:
    """Return the elementwise maximum of any number of arrays. The parameters are those of `min_n`.

    Examples
    --------
    >>> lw.max_n([[1.0, np.nan], [2.0, 0.5], 0.75], skip=np.nan)
    array([2.  , 0.75])
    """
