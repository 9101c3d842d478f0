"""Exponentials, logarithms, powers and the special functions."""

from lanewise._core import Math
from lanewise._native import native
from lanewise._types import Array, Pair


@native(Math, "exp")
def exp(x: Array, /, *, out: Array | None = None) -> Array:
    """Return ``e ** x``.

    Examples
    --------
    >>> lw.exp([0.0, 1.0])
    array([1.        , 2.71828183])
    """


@native(Math, "exp2")
def exp2(x: Array, /, *, out: Array | None = None) -> Array:
    """Return ``2 ** x``.

    Examples
    --------
    >>> lw.exp2([-1.0, 10.0])
    array([5.000e-01, 1.024e+03])
    """


@native(Math, "exp10")
def exp10(x: Array, /, *, out: Array | None = None) -> Array:
    """Return ``10 ** x``.

    Examples
    --------
    >>> lw.exp10([0.0, 3.0])
    array([   1., 1000.])
    """


@native(Math, "expm1")
def expm1(x: Array, /, *, out: Array | None = None) -> Array:
    """Return ``exp(x) - 1``, accurately near 0.

    Examples
    --------
    >>> lw.expm1([1e-20])
    array([1.e-20])
    """


@native(Math, "log")
def log(x: Array, /, *, out: Array | None = None) -> Array:
    """Return the natural logarithm.

    Examples
    --------
    >>> lw.log([0.0, 1.0, 2.0])
    array([      -inf, 0.        , 0.69314718])
    """


@native(Math, "log2")
def log2(x: Array, /, *, out: Array | None = None) -> Array:
    """Return the logarithm to base 2.

    Examples
    --------
    >>> lw.log2([0.5, 1024.0])
    array([-1., 10.])
    """


@native(Math, "log10")
def log10(x: Array, /, *, out: Array | None = None) -> Array:
    """Return the logarithm to base 10.

    Examples
    --------
    >>> lw.log10([1.0, 1000.0])
    array([0., 3.])
    """


@native(Math, "log1p")
def log1p(x: Array, /, *, out: Array | None = None) -> Array:
    """Return ``log(1 + x)``, accurately near 0.

    Examples
    --------
    >>> lw.log1p([1e-20])
    array([1.e-20])
    """


@native(Math, "sinh")
def sinh(x: Array, /, *, out: Array | None = None) -> Array:
    """Return the hyperbolic sine.

    Examples
    --------
    >>> lw.sinh([0.0, 1.0])
    array([0.        , 1.17520119])
    """


@native(Math, "cosh")
def cosh(x: Array, /, *, out: Array | None = None) -> Array:
    """Return the hyperbolic cosine.

    Examples
    --------
    >>> lw.cosh([0.0, 1.0])
    array([1.        , 1.54308063])
    """


@native(Math, "tanh")
def tanh(x: Array, /, *, out: Array | None = None) -> Array:
    """Return the hyperbolic tangent.

    Examples
    --------
    >>> lw.tanh([0.0, 1.0, np.inf])
    array([0.        , 0.76159416, 1.        ])
    """


@native(Math, "asinh")
def asinh(x: Array, /, *, out: Array | None = None) -> Array:
    """Return the inverse hyperbolic sine.

    Examples
    --------
    >>> lw.asinh([0.0, 1.0])
    array([0.        , 0.88137359])
    """


@native(Math, "acosh")
def acosh(x: Array, /, *, out: Array | None = None) -> Array:
    """Return the inverse hyperbolic cosine; NaN below 1.

    Examples
    --------
    >>> lw.acosh([1.0, 2.0])
    array([0.       , 1.3169579])
    """


@native(Math, "atanh")
def atanh(x: Array, /, *, out: Array | None = None) -> Array:
    """Return the inverse hyperbolic tangent; NaN outside [-1, 1].

    Examples
    --------
    >>> lw.atanh([0.5, 1.0])
    array([0.54930614,        inf])
    """


@native(Math, "pow")
def pow(x: Array, y: Array, /, *, out: Array | None = None) -> Array:
    """Return ``x ** y``; NaN for a negative `x`, unless `y` is whole.

    Examples
    --------
    >>> lw.pow([-2.0, 9.0], [3.0, 0.5])
    array([-8.,  3.])
    """


@native(Math, "powr")
def powr(x: Array, y: Array, /, *, out: Array | None = None) -> Array:
    """Return ``exp(y * log(x))``: NaN for x < 0, (0, 0), (inf, 0), (1, inf) and any NaN.

    Examples
    --------
    >>> lw.powr([9.0, -2.0], 2.0)
    array([81., nan])
    """


@native(Math, "pown")
def pown(x: Array, n: Array, /, *, out: Array | None = None) -> Array:
    """Return ``x ** n`` for integers `n`; 1 for n = 0, whatever `x` is.

    Examples
    --------
    >>> lw.pown(-2.0, [-1, 0, 3])
    array([-0.5,  1. , -8. ])
    """


@native(Math, "rootn")
def rootn(x: Array, n: Array, /, *, out: Array | None = None) -> Array:
    """Return ``x ** (1 / n)`` for integers `n`; NaN for n = 0, and for x < 0 with even `n`.

    Examples
    --------
    >>> lw.rootn([-32.0, 81.0], [5, 4])
    array([-2.,  3.])
    """


@native(Math, "sqrt")
def sqrt(x: Array, /, *, out: Array | None = None) -> Array:
    """Return the square root, correctly rounded.

    Examples
    --------
    >>> lw.sqrt([4.0, -1.0])
    array([ 2., nan])
    """


@native(Math, "rsqrt")
def rsqrt(x: Array, /, *, out: Array | None = None) -> Array:
    """Return ``1 / sqrt(x)``.

    Examples
    --------
    >>> lw.rsqrt([4.0, 0.0])
    array([0.5, inf])
    """


@native(Math, "cbrt")
def cbrt(x: Array, /, *, out: Array | None = None) -> Array:
    """Return the cube root, with the sign of `x`.

    Examples
    --------
    >>> lw.cbrt([-8.0, 27.0])
    array([-2.,  3.])
    """


@native(Math, "hypot")
def hypot(x: Array, y: Array, /, *, out: Array | None = None) -> Array:
    """Return ``sqrt(x * x + y * y)``, with no overflow or underflow on the way.

    Examples
    --------
    >>> lw.hypot([3.0, 5.0], [4.0, 12.0])
    array([ 5., 13.])
    """


@native(Math, "erf")
def erf(x: Array, /, *, out: Array | None = None) -> Array:
    """Return the error function.

    Examples
    --------
    >>> lw.erf([0.0, 1.0])
    array([0.        , 0.84270079])
    """


@native(Math, "erfc")
def erfc(x: Array, /, *, out: Array | None = None) -> Array:
    """Return ``1 - erf(x)``, accurately for large `x`; within 4 ULP in float64.

    Examples
    --------
    >>> lw.erfc([10.0])
    array([2.08848758e-45])
    """


@native(Math, "tgamma")
def tgamma(x: Array, /, *, out: Array | None = None) -> Array:
    """Return the gamma function; within 4 ULP in float64.

    Examples
    --------
    >>> lw.tgamma([0.5, 5.0])
    array([ 1.77245385, 24.        ])
    """


@native(Math, "lgamma")
def lgamma(x: Array, /, *, out: Array | None = None) -> Array:
    """Return ``log(abs(tgamma(x)))``; in float64 within 4 ULP, of at least 1 for x < 0.

    Examples
    --------
    >>> lw.lgamma([1.0, 10.0])
    array([ 0.        , 12.80182748])
    """


@native(Math, "lgamma_r")
def lgamma_r(x: Array, /, *, out: Pair | None = None) -> Pair:
    """Return ``lgamma(x)`` and the int32 sign of ``tgamma(x)``, which is 0 at the poles.

    Examples
    --------
    >>> lw.lgamma_r([-0.5, 0.0])
    (array([1.26551212,        inf]), array([-1,  0], dtype=int32))
    """
