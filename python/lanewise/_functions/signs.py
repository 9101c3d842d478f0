"""Functions of a number's sign and size."""

from __future__ import annotations

from lanewise._functions.annotations import Array, DType, Result
from lanewise._functions.complex_magnitude import complex_magnitude
from lanewise._functions.declare import elementwise
from lanewise._planner.formulas import signs
from lanewise._planner.formulas.math import Exact
from lanewise._planner.promotion import any_type, bools_as_int8, numbers, smallest_float


@elementwise(any_type, signs.absolute, on_complex=complex_magnitude, aliases=("abs",))
def absolute(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return the magnitude. That of the lowest signed integer wraps to itself.

    Of a complex number it is the `hypot` of its parts.

    Examples
    --------
    >>> lw.absolute(np.int8([-5, 5, -128]))
    array([   5,    5, -128], dtype=int8)
    >>> lw.abs(np.complex64([3 + 4j]))
    array([5.], dtype=float32)
    """


abs = absolute


@elementwise(numbers, signs.negative)
def negative(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return ``-x``. Integers wrap.

    Examples
    --------
    >>> lw.negative([1.5, 0.0])
    array([-1.5, -0. ])
    """


@elementwise(any_type, signs.unchanged)
def positive(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return ``+x``, which is a copy.

    Examples
    --------
    >>> lw.positive([1.5, -2.0])
    array([ 1.5, -2. ])
    """


@elementwise(bools_as_int8, signs.unchanged, aliases=("conj",))
def conjugate(
    x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return the conjugate of the real `x`, which is a copy.

    Examples
    --------
    >>> lw.conjugate([1.5, -2.0])
    array([ 1.5, -2. ])
    """


conj = conjugate


@elementwise(numbers, signs.sign)
def sign(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return -1, 0 or 1 in the dtype of `x`, and NaN for NaN.

    Examples
    --------
    >>> lw.sign([-3.0, -0.0, 0.5, np.nan])
    array([-1.,  0.,  1., nan])
    """


@elementwise(bools_as_int8, signs.square)
def square(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return ``x * x``. Integers wrap.

    Examples
    --------
    >>> lw.square([-3, 12])
    array([  9, 144])
    """


@elementwise(smallest_float, Exact("heaviside"))
def heaviside(
    x: Array, at_zero: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return 0 where `x` is negative, 1 where it is positive, `at_zero` at 0, and NaN for NaN.

    Examples
    --------
    >>> lw.heaviside([-2.0, 0.0, 3.0], 0.5)
    array([0. , 0.5, 1. ])
    """
