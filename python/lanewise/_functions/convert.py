"""Changes of dtype, with or without a change of scale."""

from __future__ import annotations

from numpy.typing import DTypeLike

from lanewise._functions.annotations import Array, Clamp, DType, Result, Scalar
from lanewise._functions.declare import elementwise
from lanewise._planner.formulas import convert
from lanewise._planner.promotion import (
    chosen_number,
    scaled,
)


@elementwise(chosen_number, convert.cast)
def cast(
    x: Array, /, dtype: DTypeLike, *, nan: Scalar = None, where: Array = True, out: Array = None
) -> Result:
    """Convert to a float or an integer dtype, with one rounding to nearest even.

    Integers saturate. NaN becomes `nan` if that is given, and else 0 in an integer dtype. `where`
    and `out` are as in `add`.

    Examples
    --------
    >>> lw.cast(np.float32([-3, 2.5, 3.5, 300, np.nan]), np.uint8)
    array([  0,   2,   4, 255,   0], dtype=uint8)
    """


@elementwise(scaled, convert.affine, dtype_from_out=True)
def affine(
    x: Array,
    scale: Array,
    bias: Array,
    /,
    *,
    clamp: Clamp = None,
    skip: Scalar = None,
    nan: Scalar = None,
    dtype: DType = None,
    where: Array = True,
    out: Array = None,
) -> Result:
    """Return ``cast(clip(x * scale + bias, *clamp), dtype)``, in one pass.

    The product and the sum are each rounded, as in NumPy; `fma` rounds once. They are in float64 if
    `x` or the result is float64 or an integer of 32 bits or more, else in float32.

    Parameters
    ----------
    x, scale, bias : array_like
        They broadcast together, so per-channel constants work on any axis.
    clamp : (lo, hi), optional
        Scalars, or None for no bound. An integer result never lies outside them.
    skip : scalar, optional
        Elements of `x` that equal it count as NaN.
    nan : scalar, optional
        What NaN becomes, unclamped.
    dtype : dtype, optional
        The result's. By default that of `out`, else that of `x` if it is a float, else the type of
        the arithmetic. `x` and the result may not both be 64-bit integers.
    where, out : optional
        As in `add`. `out` may be a transposed view, to change the layout in the same pass.

    Examples
    --------
    >>> lw.affine(np.uint8([[0, 128, 255]]), [1, 0.5, 2], -1)
    array([[ -1.,  63., 509.]], dtype=float32)
    >>> lw.affine(np.int16([100, 30000]), 1.5, 0, dtype=np.int16)
    array([  150, 32767], dtype=int16)
    """
