"""Arithmetic with a fused clamp, and the minimum and maximum of many arrays."""

from collections.abc import Iterable
from typing import SupportsFloat

from lanewise._core import Arithmetic, Clip, Extremum
from lanewise._native import native
from lanewise._types import Array, Clamp


@native(Arithmetic, "add")
def add(a: Array, b: Array, /, *, clamp: Clamp = None, out: Array | None = None) -> Array:
    """Return ``a + b``, clamped in the same pass if asked.

    Parameters
    ----------
    a, b : array_like
        Floats or integers. They broadcast and promote as in NumPy.
    clamp : (lo, hi), optional
        Scalars, or None for no bound: the result is ``minimum(maximum(a + b, lo), hi)``. Integers
        wrap without a clamp; with one, the exact result is clamped and nothing wraps.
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


@native(Arithmetic, "sub")
def subtract(a: Array, b: Array, /, *, clamp: Clamp = None, out: Array | None = None) -> Array:
    """Return ``a - b``. The parameters are those of `add`.

    Examples
    --------
    >>> lw.subtract(100, np.uint8([10, 200]), clamp=(None, None))
    array([90,  0], dtype=uint8)
    """


@native(Arithmetic, "mul")
def multiply(a: Array, b: Array, /, *, clamp: Clamp = None, out: Array | None = None) -> Array:
    """Return ``a * b``. The parameters are those of `add`.

    Examples
    --------
    >>> lw.multiply(np.int16([100, 20000]), 2, clamp=(-32767, 32767))
    array([  200, 32767], dtype=int16)
    """


@native(Arithmetic, "div")
def divide(a: Array, b: Array, /, *, clamp: Clamp = None, out: Array | None = None) -> Array:
    """Return ``a / b``, in float64 for integers. The parameters are those of `add`.

    Examples
    --------
    >>> lw.divide(1, np.float32([0, 2, 8]), clamp=(None, 10))
    array([10.   ,  0.5  ,  0.125], dtype=float32)
    """


@native(Arithmetic, "min")
def minimum(a: Array, b: Array, /, *, clamp: Clamp = None, out: Array | None = None) -> Array:
    """Return the lesser of `a` and `b`: NaN if either is, and -0 rather than +0.

    The parameters are those of `add`; bool is allowed too.

    Examples
    --------
    >>> lw.minimum([1.0, np.nan, 0.0], -0.0)
    array([-0., nan, -0.])
    """


@native(Arithmetic, "max")
def maximum(a: Array, b: Array, /, *, clamp: Clamp = None, out: Array | None = None) -> Array:
    """Return the greater of `a` and `b`: NaN if either is, and +0 rather than -0.

    The parameters are those of `add`; bool is allowed too.

    Examples
    --------
    >>> lw.maximum([1, 5, 9], 4, clamp=(None, 6))
    array([4, 5, 6])
    """


@native(Arithmetic, "sqrdiff")
def squared_difference(
    a: Array, b: Array, /, *, clamp: Clamp = None, out: Array | None = None
) -> Array:
    """Return ``(a - b) * (a - b)`` in the result's dtype. The parameters are those of `add`.

    Examples
    --------
    >>> lw.squared_difference(np.uint8([0, 12, 200]), 10, clamp=(None, None))
    array([100,   4, 255], dtype=uint8)
    """


@native(Clip)
def clip(x: Array, lo: Array | None, hi: Array | None, /, *, out: Array | None = None) -> Array:
    """Return ``minimum(maximum(x, lo), hi)``: NaN survives, and crossed bounds give `hi`.

    Parameters
    ----------
    x, lo, hi : array_like
        They broadcast and promote together. A bound may be None, or a Python scalar beyond the
        dtype's range on the side where it limits nothing.
    out : array, optional
        As in `add`.

    Examples
    --------
    >>> lw.clip(np.uint8([3, 250]), -5, 200)
    array([  3, 200], dtype=uint8)
    """


@native(Extremum, "min")
def min_n(
    arrays: Iterable[Array],
    /,
    *,
    skip: SupportsFloat | None = None,
    clamp: Clamp = None,
    out: Array | None = None,
) -> Array:
    """Return the elementwise minimum of any number of arrays, reading each of them once.

    Parameters
    ----------
    arrays : iterable of array_like
        One or more arrays or scalars. They broadcast and promote together.
    skip : scalar, optional
        Elements equal to it, in their own array's dtype, are ignored; ``np.nan`` ignores NaNs.
        Where every element is ignored the result is `skip`, unclamped.
    clamp, out : optional
        As in `add`.

    Examples
    --------
    >>> lw.min_n([[5, -9999, -9999], [3, 7, -9999], [4, 8, -9999]], skip=-9999)
    array([    3,     7, -9999])
    """


@native(Extremum, "max")
def max_n(
    arrays: Iterable[Array],
    /,
    *,
    skip: SupportsFloat | None = None,
    clamp: Clamp = None,
    out: Array | None = None,
) -> Array:
    """Return the elementwise maximum of any number of arrays. The parameters are those of `min_n`.

    Examples
    --------
    >>> lw.max_n([[1.0, np.nan], [2.0, 0.5], 0.75], skip=np.nan)
    array([2.  , 0.75])
    """
