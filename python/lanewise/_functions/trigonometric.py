"""Trigonometric functions and their inverses."""

from __future__ import annotations

from lanewise._functions.annotations import Array, DType, OutPair, Pair, Result
from lanewise._functions.declare import elementwise
from lanewise._planner.formulas.math import Math
from lanewise._planner.promotion import (
    floats,
)


@elementwise(floats, Math("acos"), aliases=("arccos",))
def acos(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return the arc cosine, in [0, pi].

    Examples
    --------
    >>> lw.acos([1.0, 0.0])
    array([0.        , 1.57079633])
    """


arccos = acos


@elementwise(floats, Math("acospi"))
def acospi(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return ``acos(x) / pi``.

    Examples
    --------
    >>> lw.acospi([1.0, 0.0, -1.0])
    array([0. , 0.5, 1. ])
    """


@elementwise(floats, Math("asin"), aliases=("arcsin",))
def asin(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return the arc sine, in [-pi/2, pi/2].

    Examples
    --------
    >>> lw.asin([0.0, 1.0])
    array([0.        , 1.57079633])
    """


arcsin = asin


@elementwise(floats, Math("asinpi"))
def asinpi(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return ``asin(x) / pi``.

    Examples
    --------
    >>> lw.asinpi([0.0, 1.0])
    array([0. , 0.5])
    """


@elementwise(floats, Math("atan"), aliases=("arctan",))
def atan(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return the arc tangent, in [-pi/2, pi/2].

    Examples
    --------
    >>> lw.atan([0.0, 1.0])
    array([0.        , 0.78539816])
    """


arctan = atan


@elementwise(floats, Math("atanpi"))
def atanpi(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return ``atan(x) / pi``.

    Examples
    --------
    >>> lw.atanpi([1.0, np.inf])
    array([0.25, 0.5 ])
    """


@elementwise(floats, Math("atan2"), aliases=("arctan2",))
def atan2(
    y: Array, x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return the angle of the point (x, y), in [-pi, pi].

    Examples
    --------
    >>> lw.atan2([1.0, 0.0], -1.0)
    array([2.35619449, 3.14159265])
    """


arctan2 = atan2


@elementwise(floats, Math("atan2pi"))
def atan2pi(
    y: Array, x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return ``atan2(y, x) / pi``.

    Examples
    --------
    >>> lw.atan2pi([1.0, 0.0], -1.0)
    array([0.75, 1.  ])
    """


@elementwise(floats, Math("sin"))
def sin(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return the sine of an angle in radians, however large.

    Examples
    --------
    >>> lw.sin([0.0, 1e22])
    array([ 0.        , -0.85220085])
    """


@elementwise(floats, Math("cos"))
def cos(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return the cosine of an angle in radians, however large.

    Examples
    --------
    >>> lw.cos([0.0, 1.0])
    array([1.        , 0.54030231])
    """


@elementwise(floats, Math("tan"))
def tan(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return the tangent of an angle in radians, however large.

    Examples
    --------
    >>> lw.tan([0.0, 1.0])
    array([0.        , 1.55740772])
    """


@elementwise(floats, Math("sincos"), nout=2)
def sincos(x: Array, /, *, dtype: DType = None, where: Array = True, out: OutPair = None) -> Pair:
    """Return ``(sin(x), cos(x))``, with the same bits, in less time.

    Examples
    --------
    >>> lw.sincos([0.0, 1.0])
    (array([0.        , 0.84147098]), array([1.        , 0.54030231]))
    """


@elementwise(floats, Math("sinpi"))
def sinpi(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return ``sin(pi * x)``; at an integer, a zero with the sign of `x`.

    Examples
    --------
    >>> lw.sinpi([0.5, 1.0, -1.0])
    array([ 1.,  0., -0.])
    """


@elementwise(floats, Math("cospi"))
def cospi(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return ``cos(pi * x)``; halfway between integers, +0.

    Examples
    --------
    >>> lw.cospi([0.0, 0.5, 1.0])
    array([ 1.,  0., -1.])
    """


@elementwise(floats, Math("tanpi"))
def tanpi(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return ``tan(pi * x)``; at n + 0.5, +inf for even n and -inf for odd n.

    Examples
    --------
    >>> lw.tanpi([0.25, 0.5, 1.5])
    array([  1.,  inf, -inf])
    """


@elementwise(floats, Math("deg2rad"), aliases=("radians",))
def deg2rad(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return an angle of `x` degrees in radians.

    Examples
    --------
    >>> lw.deg2rad([90.0, 180.0])
    array([1.57079633, 3.14159265])
    """


radians = deg2rad


@elementwise(floats, Math("rad2deg"), aliases=("degrees",))
def rad2deg(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return an angle of `x` radians in degrees.

    Examples
    --------
    >>> lw.rad2deg([np.pi / 2, np.pi])
    array([ 90., 180.])
    """


degrees = rad2deg
