"""Math functions whose results are exact or correctly rounded."""

from __future__ import annotations

from lanewise._functions.annotations import Array, DType, OutPair, Pair, Result, Scalar
from lanewise._functions.declare import elementwise
from lanewise._planner.formulas import arithmetic, rounding
from lanewise._planner.formulas.math import Exact, FloatsOr
from lanewise._planner.formulas.signs import unchanged
from lanewise._planner.promotion import (
    any_type,
    bools_as_float16,
    chosen_float,
    float_and_integer,
    floats,
)


@elementwise(any_type, FloatsOr("ceil", unchanged))
def ceil(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return `x` rounded up. Integers and bools stay as they are.

    Examples
    --------
    >>> lw.ceil([-0.5, 1.2])
    array([-0.,  2.])
    """


@elementwise(any_type, FloatsOr("floor", unchanged))
def floor(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return `x` rounded down. Integers and bools stay as they are.

    Examples
    --------
    >>> lw.floor([-0.5, 1.2])
    array([-1.,  1.])
    """


@elementwise(any_type, FloatsOr("trunc", unchanged))
def trunc(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return `x` rounded towards zero. Integers and bools stay as they are.

    Examples
    --------
    >>> lw.trunc([-1.7, 1.7])
    array([-1.,  1.])
    """


@elementwise(floats, Exact("rint"))
def rint(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return `x` rounded to nearest, with ties to even.

    Examples
    --------
    >>> lw.rint([0.5, 1.5, 2.5])
    array([0., 2., 2.])
    """


@elementwise(bools_as_float16, rounding.to_decimals, literals=("decimals",))
def round(
    x: Array, /, decimals: int = 0, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return `x` rounded to so many decimals, with ties to even.

    Parameters
    ----------
    x : array_like
        Integers stay integers.
    decimals : int, optional
        If negative, `x` is rounded to tens, hundreds and so on. The result has the bits of
        NumPy's, which is ``rint(x * 10**decimals) / 10**decimals``.
    dtype, where, out : optional
        As in `add`.

    Examples
    --------
    >>> lw.round([1.234, 2.5], 1)
    array([1.2, 2.5])
    >>> lw.round([149, 250], -2)
    array([100, 200])
    """


@elementwise(floats, Exact("round_away"))
def round_away(
    x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return `x` rounded to nearest, with ties away from zero.

    Examples
    --------
    >>> lw.round_away([-0.5, 1.5, 2.5])
    array([-1.,  2.,  3.])
    """


@elementwise(floats, Exact("fract"), nout=2)
def fract(x: Array, /, *, dtype: DType = None, where: Array = True, out: OutPair = None) -> Pair:
    """Return ``(x - floor(x), floor(x))``, with the fraction kept below 1.

    Examples
    --------
    >>> lw.fract([-1.25, 2.5])
    (array([0.75, 0.5 ]), array([-2.,  2.]))
    """


@elementwise(floats, Exact("modf"), nout=2)
def modf(x: Array, /, *, dtype: DType = None, where: Array = True, out: OutPair = None) -> Pair:
    """Return the fraction and the whole part, both with the sign of `x`.

    Examples
    --------
    >>> lw.modf([-1.25, 2.5])
    (array([-0.25,  0.5 ]), array([-1.,  2.]))
    """


@elementwise(floats, Exact("remainder_ieee"))
def remainder_ieee(
    x: Array, y: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return ``x - rint(x / y) * y``, exactly.

    Examples
    --------
    >>> lw.remainder_ieee([7.0, 5.0], 4.0)
    array([-1.,  1.])
    """


@elementwise(floats, Exact("remquo"), nout=2)
def remquo(
    x: Array, y: Array, /, *, dtype: DType = None, where: Array = True, out: OutPair = None
) -> Pair:
    """Return `remainder_ieee`, and the quotient's low 7 bits as int32 with the sign of x / y.

    Examples
    --------
    >>> lw.remquo([7.0, -5.0], 4.0)
    (array([-1., -1.]), array([ 2, -1], dtype=int32))
    """


@elementwise(floats, Exact("fabs"))
def fabs(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return the magnitude.

    Examples
    --------
    >>> lw.fabs([-2.0, -0.0])
    array([2., 0.])
    """


@elementwise(floats, Exact("copysign"))
def copysign(
    x: Array, y: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return the magnitude of `x` with the sign of `y`.

    Examples
    --------
    >>> lw.copysign(2.0, [-0.0, 1.0])
    array([-2.,  2.])
    """


@elementwise(floats, Exact("fdim"))
def fdim(
    x: Array, y: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return ``x - y`` where that is positive, else +0.

    Examples
    --------
    >>> lw.fdim([1.0, 5.0], 3.0)
    array([0., 2.])
    """


@elementwise(floats, Exact("fma"))
def fma(
    x: Array, y: Array, z: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return ``x * y + z``, rounded once.

    Examples
    --------
    >>> lw.fma([0.1], 10.0, -1.0)
    array([5.55111512e-17])
    """


@elementwise(any_type, FloatsOr("fmin", arithmetic.minimum))
def fmin(
    x: Array, y: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return the lesser, ignoring one NaN; -0 is below +0.

    Examples
    --------
    >>> lw.fmin([1.0, np.nan], 2.0)
    array([1., 2.])
    """


@elementwise(any_type, FloatsOr("fmax", arithmetic.maximum))
def fmax(
    x: Array, y: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return the greater, ignoring one NaN; +0 is above -0.

    Examples
    --------
    >>> lw.fmax([3.0, np.nan], 2.0)
    array([3., 2.])
    """


@elementwise(floats, Exact("minmag"))
def minmag(
    x: Array, y: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return the one of lesser magnitude; on a tie or a NaN, `fmin`.

    Examples
    --------
    >>> lw.minmag([-3.0, -1.0], 2.0)
    array([ 2., -1.])
    """


@elementwise(floats, Exact("maxmag"))
def maxmag(
    x: Array, y: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return the one of greater magnitude; on a tie or a NaN, `fmax`.

    Examples
    --------
    >>> lw.maxmag([-3.0, -1.0], 2.0)
    array([-3.,  2.])
    """


@elementwise(floats, Exact("frexp"), nout=2)
def frexp(x: Array, /, *, dtype: DType = None, where: Array = True, out: OutPair = None) -> Pair:
    """Return a mantissa of magnitude in [0.5, 1), and the int32 power of 2 that makes it `x`.

    Examples
    --------
    >>> lw.frexp([8.0, -3.0])
    (array([ 0.5 , -0.75]), array([4, 2], dtype=int32))
    """


@elementwise(float_and_integer, Exact("ldexp"))
def ldexp(
    x: Array, n: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return ``x * 2 ** n`` for integers `n`, rounded once.

    Examples
    --------
    >>> lw.ldexp(1.5, [-1, 4])
    array([ 0.75, 24.  ])
    """


@elementwise(floats, Exact("logb"))
def logb(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return ``floor(log2(abs(x)))``, exactly.

    Examples
    --------
    >>> lw.logb([0.75, 8.0])
    array([-1.,  3.])
    """


@elementwise(floats, Exact("ilogb"))
def ilogb(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return `logb` as int32: the least int32 for 0, the greatest for infinities and NaN.

    Examples
    --------
    >>> lw.ilogb([0.75, 8.0])
    array([-1,  3], dtype=int32)
    """


@elementwise(floats, Exact("nextafter"))
def nextafter(
    x: Array, y: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return the next float after `x` in the direction of `y`.

    Examples
    --------
    >>> lw.nextafter([0.0], 1.0)
    array([5.e-324])
    """


@elementwise(chosen_float, Exact("make_nan"))
def make_nan(
    code: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return quiet NaNs with the unsigned `code` in their payload; `dtype` is float32 if None.

    Examples
    --------
    >>> hex(lw.make_nan(np.uint32(5)).view(np.uint32))
    '0x7fc00005'
    """


@elementwise(any_type, rounding.nan_to_num)
def nan_to_num(
    x: Array,
    /,
    *,
    nan: Scalar = 0.0,
    posinf: Scalar = None,
    neginf: Scalar = None,
    dtype: DType = None,
    where: Array = True,
    out: Array = None,
) -> Result:
    """Return `x` with numbers in place of NaN and the infinities.

    Parameters
    ----------
    x : array_like
        Integers and bools are copied.
    nan, posinf, neginf : scalar, optional
        What replaces NaN, inf and -inf. By default, 0 and the dtype's largest and lowest numbers.
    dtype, where, out : optional
        As in `add`. ``out=x`` does what NumPy's ``copy=False`` does.

    Examples
    --------
    >>> lw.nan_to_num([1.0, np.nan, np.inf], posinf=99)
    array([ 1.,  0., 99.])
    """
