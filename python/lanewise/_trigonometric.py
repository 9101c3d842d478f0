"""Trigonometric functions and their inverses."""

from lanewise._core import Math
from lanewise._native import native
from lanewise._types import Array, Pair


@native(Math, "acos")
def acos(x: Array, /, *, out: Array | None = None) -> Array:
    """Return the arc cosine, in [0, pi].

    Examples
    --------
    >>> lw.acos([1.0, 0.0])
    array([0.        , 1.57079633])
    """


@native(Math, "acospi")
def acospi(x: Array, /, *, out: Array | None = None) -> Array:
    """Return ``acos(x) / pi``.

    Examples
    --------
    >>> lw.acospi([1.0, 0.0, -1.0])
    array([0. , 0.5, 1. ])
    """


@native(Math, "asin")
def asin(x: Array, /, *, out: Array | None = None) -> Array:
    """Return the arc sine, in [-pi/2, pi/2].

    Examples
    --------
    >>> lw.asin([0.0, 1.0])
    array([0.        , 1.57079633])
    """


@native(Math, "asinpi")
def asinpi(x: Array, /, *, out: Array | None = None) -> Array:
    """Return ``asin(x) / pi``.

    Examples
    --------
    >>> lw.asinpi([0.0, 1.0])
    array([0. , 0.5])
    """


@native(Math, "atan")
def atan(x: Array, /, *, out: Array | None = None) -> Array:
    """Return the arc tangent, in [-pi/2, pi/2].

    Examples
    --------
    >>> lw.atan([0.0, 1.0])
    array([0.        , 0.78539816])
    """


@native(Math, "atanpi")
def atanpi(x: Array, /, *, out: Array | None = None) -> Array:
    """Return ``atan(x) / pi``.

    Examples
    --------
    >>> lw.atanpi([1.0, np.inf])
    array([0.25, 0.5 ])
    """


@native(Math, "atan2")
def atan2(y: Array, x: Array, /, *, out: Array | None = None) -> Array:
    """Return the angle of the point (x, y), in [-pi, pi].

    Examples
    --------
    >>> lw.atan2([1.0, 0.0], -1.0)
    array([2.35619449, 3.14159265])
    """


@native(Math, "atan2pi")
def atan2pi(y: Array, x: Array, /, *, out: Array | None = None) -> Array:
    """Return ``atan2(y, x) / pi``.

    Examples
    --------
    >>> lw.atan2pi([1.0, 0.0], -1.0)
    array([0.75, 1.  ])
    """


@native(Math, "sin")
def sin(x: Array, /, *, out: Array | None = None) -> Array:
    """Return the sine of an angle in radians, however large.

    Examples
    --------
    >>> lw.sin([0.0, 1e22])
    array([ 0.        , -0.85220085])
    """


@native(Math, "cos")
def cos(x: Array, /, *, out: Array | None = None) -> Array:
    """Return the cosine of an angle in radians, however large.

    Examples
    --------
    >>> lw.cos([0.0, 1.0])
    array([1.        , 0.54030231])
    """


@native(Math, "tan")
def tan(x: Array, /, *, out: Array | None = None) -> Array:
    """Return the tangent of an angle in radians, however large.

    Examples
    --------
    >>> lw.tan([0.0, 1.0])
    array([0.        , 1.55740772])
    """


@native(Math, "sincos")
def sincos(x: Array, /, *, out: Pair | None = None) -> Pair:
    """Return ``(sin(x), cos(x))``, with the same bits, in less time.

    Examples
    --------
    >>> lw.sincos([0.0, 1.0])
    (array([0.        , 0.84147098]), array([1.        , 0.54030231]))
    """


@native(Math, "sinpi")
def sinpi(x: Array, /, *, out: Array | None = None) -> Array:
    """Return ``sin(pi * x)``; at an integer, a zero with the sign of `x`.

    Examples
    --------
    >>> lw.sinpi([0.5, 1.0, -1.0])
    array([ 1.,  0., -0.])
    """


@native(Math, "cospi")
def cospi(x: Array, /, *, out: Array | None = None) -> Array:
    """Return ``cos(pi * x)``; halfway between integers, +0.

    Examples
    --------
    >>> lw.cospi([0.0, 0.5, 1.0])
    array([ 1.,  0., -1.])
    """


@native(Math, "tanpi")
def tanpi(x: Array, /, *, out: Array | None = None) -> Array:
    """Return ``tan(pi * x)``; at n + 0.5, +inf for even n and -inf for odd n.

    Examples
    --------
    >>> lw.tanpi([0.25, 0.5, 1.5])
    array([  1.,  inf, -inf])
    """
