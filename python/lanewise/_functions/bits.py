"""Logic, and operations on the bits of integers."""

from __future__ import annotations

from functools import partial

from lanewise._functions.annotations import Array, DType, Result
from lanewise._functions.declare import elementwise
from lanewise._planner import primitives
from lanewise._planner.formulas import bits
from lanewise._planner.promotion import (
    comparing,
    counting_bits,
    integers,
    integers_or_bools,
    testing_truth,
)


@elementwise(testing_truth, partial(bits.logical, primitives.logical_and))
def logical_and(
    a: Array, b: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return whether both `a` and `b` are true. Anything but 0 is true, NaN included.

    Examples
    --------
    >>> lw.logical_and([0, 0, 2, 2], [0.0, 0.5, 0.0, 0.5])
    array([False, False, False,  True])
    """


@elementwise(testing_truth, partial(bits.logical, primitives.logical_or))
def logical_or(
    a: Array, b: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return whether `a` or `b` is true. Anything but 0 is true, NaN included.

    Examples
    --------
    >>> lw.logical_or([0, 0, 2, 2], [0.0, 0.5, 0.0, 0.5])
    array([False,  True,  True,  True])
    """


@elementwise(testing_truth, partial(bits.logical, primitives.logical_xor))
def logical_xor(
    a: Array, b: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return whether just one of `a` and `b` is true. Anything but 0 is true, NaN included.

    Examples
    --------
    >>> lw.logical_xor([0, 0, 2, 2], [0.0, 0.5, 0.0, 0.5])
    array([False,  True,  True, False])
    """


@elementwise(comparing, bits.logical_not)
def logical_not(
    x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return whether `x` is 0 or False.

    Examples
    --------
    >>> lw.logical_not([0.0, 2.0, np.nan])
    array([ True, False, False])
    """


@elementwise(
    integers_or_bools, partial(bits.bitwise, primitives.logical_and, primitives.bitwise_and)
)
def bitwise_and(
    a: Array, b: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return ``a & b``, for integers or bools.

    Examples
    --------
    >>> lw.bitwise_and(np.uint8([12, 255]), 10)
    array([ 8, 10], dtype=uint8)
    """


@elementwise(integers_or_bools, partial(bits.bitwise, primitives.logical_or, primitives.bitwise_or))
def bitwise_or(
    a: Array, b: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return ``a | b``, for integers or bools.

    Examples
    --------
    >>> lw.bitwise_or(np.uint8([12, 255]), 10)
    array([ 14, 255], dtype=uint8)
    """


@elementwise(
    integers_or_bools, partial(bits.bitwise, primitives.logical_xor, primitives.bitwise_xor)
)
def bitwise_xor(
    a: Array, b: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return ``a ^ b``, for integers or bools.

    Examples
    --------
    >>> lw.bitwise_xor(np.uint8([12, 255]), 10)
    array([  6, 245], dtype=uint8)
    """


@elementwise(integers_or_bools, bits.invert, aliases=("bitwise_not", "bitwise_invert"))
def invert(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return ``~x``: an integer with every bit flipped, or the opposite of a bool.

    Examples
    --------
    >>> lw.invert(np.uint8([0, 12]))
    array([255, 243], dtype=uint8)
    """


bitwise_not = bitwise_invert = invert


@elementwise(integers, bits.left_shift, aliases=("bitwise_left_shift",))
def left_shift(
    x: Array, count: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return ``x << count``. A count that is negative, or not below the width, gives 0.

    Examples
    --------
    >>> lw.left_shift(np.uint8(3), np.uint8([1, 7, 8]))
    array([  6, 128,   0], dtype=uint8)
    """


bitwise_left_shift = left_shift


@elementwise(integers, bits.right_shift, aliases=("bitwise_right_shift",))
def right_shift(
    x: Array, count: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return ``x >> count``. A count that is negative, or not below the width, gives 0 or -1.

    Examples
    --------
    >>> lw.right_shift(np.int8([100, -100, -100]), np.int8([2, 2, 8]))
    array([ 25, -25,  -1], dtype=int8)
    """


bitwise_right_shift = right_shift


@elementwise(counting_bits, bits.count)
def bitwise_count(
    x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return how many bits are set in the magnitude of the integer `x`, as uint8.

    Examples
    --------
    >>> lw.bitwise_count([7, -7, 1024])
    array([3, 3, 1], dtype=uint8)
    """
