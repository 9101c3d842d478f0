"""Whole quotients, remainders and powers."""

from __future__ import annotations

from lanewise._functions.annotations import Array, DType, OutPair, Pair, Result
from lanewise._functions.declare import elementwise
from lanewise._planner.formulas import division
from lanewise._planner.formulas.division import Division
from lanewise._planner.formulas.math import Math
from lanewise._planner.promotion import bools_as_int8, only_float64


@elementwise(bools_as_int8, Division("floor_divide"), can_fault=True)
def floor_divide(
    x: Array, y: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return ``x // y``: the quotient, rounded down.

    Parameters
    ----------
    x, y : array_like
        They broadcast and promote as in NumPy. An integer divided by 0 gives 0, and the lowest
        one divided by -1 gives itself. Both warn or raise, as `numpy.errstate` says.
    dtype, where, out : optional
        As in `add`.

    Examples
    --------
    >>> lw.floor_divide([7, -7], 2)
    array([ 3, -4])
    """


@elementwise(bools_as_int8, Division("remainder"), can_fault=True, aliases=("mod",))
def remainder(
    x: Array, y: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return ``x % y``, which has the sign of `y`. The parameters are those of `floor_divide`.

    Examples
    --------
    >>> lw.remainder([370.0, -10.0], 360)
    array([ 10., 350.])
    """


mod = remainder


@elementwise(bools_as_int8, Division("divmod"), can_fault=True, nout=2)
def divmod(
    x: Array, y: Array, /, *, dtype: DType = None, where: Array = True, out: OutPair = None
) -> Pair:
    """Return ``(x // y, x % y)``. The parameters are those of `floor_divide`.

    Examples
    --------
    >>> lw.divmod([135, -1], 60)
    (array([ 2, -1]), array([15, 59]))
    """


@elementwise(bools_as_int8, Division("fmod"), can_fault=True)
def fmod(
    x: Array, y: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return ``x - trunc(x / y) * y``, exactly. The parameters are those of `floor_divide`.

    Examples
    --------
    >>> lw.fmod([7.0, -7.0], 4.0)
    array([ 3., -3.])
    """


@elementwise(bools_as_int8, division.reciprocal, can_fault=True)
def reciprocal(
    x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return ``1 / x``. An integer's is rounded towards zero; that of 0 is 0, with a warning.

    Examples
    --------
    >>> lw.reciprocal([4.0, -0.0])
    array([0.25, -inf])
    """


@elementwise(bools_as_int8, division.power, can_fault=True, is_approximate=True)
def power(
    x: Array, y: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return ``x ** y``. Unlike in `pow`, integers stay integers.

    Parameters
    ----------
    x, y : array_like
        They broadcast and promote as in NumPy. Integer results wrap, and a negative integer
        exponent of an integer is a ValueError. Floats give `pow`; but as in NumPy, a single
        exponent of 2, 0.5 or -1 gives `square`, `sqrt` or `reciprocal`.
    dtype, where, out : optional
        As in `add`.

    Examples
    --------
    >>> lw.power([2, 3, -10], 3)
    array([    8,    27, -1000])
    """


@elementwise(only_float64, Math("pow"))
def float_power(
    x: Array, y: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return `pow` of `x` and `y` in float64, whatever their dtypes.

    Examples
    --------
    >>> lw.float_power(np.int8([2, 4]), -1)
    array([0.5 , 0.25])
    """
