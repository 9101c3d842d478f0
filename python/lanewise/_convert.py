"""Changes of dtype, with or without a change of scale."""

from numpy.typing import DTypeLike

from lanewise._core import Affine, Cast
from lanewise._native import native
from lanewise._types import Array, Clamp


@native(Cast)
def cast(x: Array, dtype: DTypeLike, /, *, out: Array | None = None) -> Array:
    """Convert to a float or an integer dtype, with one rounding to nearest even.

    Integers saturate, and NaN becomes 0. `out` is as in `add`.

    Examples
    --------
    >>> lw.cast(np.float32([-3, 2.5, 3.5, 300, np.nan]), np.uint8)
    array([  0,   2,   4, 255,   0], dtype=uint8)
    """


@native(Affine)
def affine(
    x: Array,
    scale: Array,
    bias: Array,
    /,
    *,
    clamp: Clamp = None,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
) -> Array:
    """Return ``cast(clip(x * scale + bias, *clamp), dtype)``, in one pass.

    The multiply-add is fused. It is in float64 if `x` or the result is float64 or an integer of 32
    bits or more, else in float32; `scale`, `bias` and the bounds are converted to that type.

    Parameters
    ----------
    x, scale, bias : array_like
        They broadcast together, so per-channel constants work on any axis.
    clamp : (lo, hi), optional
        Scalars, or None for no bound.
    dtype : dtype, optional
        The result's. By default that of `out`, else that of `x` if it is a float, else the type of
        the multiply-add. `x` and the result may not both be 64-bit integers.
    out : array, optional
        As in `add`. It may be a transposed view, to change the layout in the same pass.

    Examples
    --------
    >>> lw.affine(np.uint8([[0, 128, 255]]), [1, 0.5, 2], -1)
    array([[ -1.,  63., 509.]], dtype=float32)
    >>> lw.affine(np.int16([100, 30000]), 1.5, 0, dtype=np.int16)
    array([  150, 32767], dtype=int16)
    """
