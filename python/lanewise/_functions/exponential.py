"""Exponentials, logarithms, powers and the special functions."""

from __future__ import annotations

from lanewise._functions.annotations import Array, DType, OutPair, Pair, Result
from lanewise._functions.declare import elementwise
from lanewise._planner.formulas.math import Exact, Math
from lanewise._planner.promotion import (
    float_and_integer,
    floats,
)


@elementwise(floats, Math("exp"))
def exp(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return ``e ** x``.

    Examples
    --------
    >>> lw.exp([0.0, 1.0])
    array([1.        , 2.71828183])
    """


@elementwise(floats, Math("exp2"), peers=("scipy.special.exp2",))
def exp2(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return ``2 ** x``.

    Examples
    --------
    >>> lw.exp2([-1.0, 10.0])
    array([5.000e-01, 1.024e+03])
    """


@elementwise(floats, Math("exp10"), peers=("scipy.special.exp10",))
def exp10(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return ``10 ** x``.

    Examples
    --------
    >>> lw.exp10([0.0, 3.0])
    array([   1., 1000.])
    """


@elementwise(floats, Math("expm1"), peers=("scipy.special.expm1",))
def expm1(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return ``exp(x) - 1``, accurately near 0.

    Examples
    --------
    >>> lw.expm1([1e-20])
    array([1.e-20])
    """


@elementwise(floats, Math("log"))
def log(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return the natural logarithm.

    Examples
    --------
    >>> lw.log([0.0, 1.0, 2.0])
    array([      -inf, 0.        , 0.69314718])
    """


@elementwise(floats, Math("log2"))
def log2(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return the logarithm to base 2.

    Examples
    --------
    >>> lw.log2([0.5, 1024.0])
    array([-1., 10.])
    """


@elementwise(floats, Math("log10"))
def log10(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return the logarithm to base 10.

    Examples
    --------
    >>> lw.log10([1.0, 1000.0])
    array([0., 3.])
    """


@elementwise(floats, Math("log1p"), peers=("scipy.special.log1p",))
def log1p(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return ``log(1 + x)``, accurately near 0.

    Examples
    --------
    >>> lw.log1p([1e-20])
    array([1.e-20])
    """


@elementwise(floats, Math("sinh"))
def sinh(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return the hyperbolic sine.

    Examples
    --------
    >>> lw.sinh([0.0, 1.0])
    array([0.        , 1.17520119])
    """


@elementwise(floats, Math("cosh"))
def cosh(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return the hyperbolic cosine.

    Examples
    --------
    >>> lw.cosh([0.0, 1.0])
    array([1.        , 1.54308063])
    """


@elementwise(floats, Math("tanh"))
def tanh(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return the hyperbolic tangent.

    Examples
    --------
    >>> lw.tanh([0.0, 1.0, np.inf])
    array([0.        , 0.76159416, 1.        ])
    """


@elementwise(floats, Math("asinh"), aliases=("arcsinh",))
def asinh(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return the inverse hyperbolic sine.

    Examples
    --------
    >>> lw.asinh([0.0, 1.0])
    array([0.        , 0.88137359])
    """


arcsinh = asinh


@elementwise(floats, Math("acosh"), aliases=("arccosh",))
def acosh(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return the inverse hyperbolic cosine; NaN below 1.

    Examples
    --------
    >>> lw.acosh([1.0, 2.0])
    array([0.       , 1.3169579])
    """


arccosh = acosh


@elementwise(floats, Math("atanh"), aliases=("arctanh",))
def atanh(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return the inverse hyperbolic tangent; NaN outside [-1, 1].

    Examples
    --------
    >>> lw.atanh([0.5, 1.0])
    array([0.54930614,        inf])
    """


arctanh = atanh


@elementwise(floats, Math("pow"))
def pow(
    x: Array, y: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return ``x ** y``; NaN for a negative `x`, unless `y` is whole.

    Examples
    --------
    >>> lw.pow([-2.0, 9.0], [3.0, 0.5])
    array([-8.,  3.])
    """


@elementwise(floats, Math("powr"))
def powr(
    x: Array, y: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return ``exp(y * log(x))``: NaN for x < 0, (0, 0), (inf, 0), (1, inf) and any NaN.

    Examples
    --------
    >>> lw.powr([9.0, -2.0], 2.0)
    array([81., nan])
    """


@elementwise(float_and_integer, Math("pown"))
def pown(
    x: Array, n: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return ``x ** n`` for integers `n`; 1 for n = 0, whatever `x` is.

    Examples
    --------
    >>> lw.pown(-2.0, [-1, 0, 3])
    array([-0.5,  1. , -8. ])
    """


@elementwise(float_and_integer, Math("rootn"))
def rootn(
    x: Array, n: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return ``x ** (1 / n)`` for integers `n`; NaN for n = 0, and for x < 0 with even `n`.

    Examples
    --------
    >>> lw.rootn([-32.0, 81.0], [5, 4])
    array([-2.,  3.])
    """


@elementwise(floats, Exact("sqrt"))
def sqrt(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return the square root, correctly rounded.

    Examples
    --------
    >>> lw.sqrt([4.0, -1.0])
    array([ 2., nan])
    """


@elementwise(floats, Math("rsqrt"))
def rsqrt(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return ``1 / sqrt(x)``.

    Examples
    --------
    >>> lw.rsqrt([4.0, 0.0])
    array([0.5, inf])
    """


@elementwise(floats, Math("cbrt"), peers=("scipy.special.cbrt",))
def cbrt(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return the cube root, with the sign of `x`.

    Examples
    --------
    >>> lw.cbrt([-8.0, 27.0])
    array([-2.,  3.])
    """


@elementwise(floats, Math("hypot"))
def hypot(
    x: Array, y: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return ``sqrt(x * x + y * y)``, with no overflow or underflow on the way.

    Examples
    --------
    >>> lw.hypot([3.0, 5.0], [4.0, 12.0])
    array([ 5., 13.])
    """


@elementwise(floats, Math("erf"), peers=("scipy.special.erf",))
def erf(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return the error function.

    Examples
    --------
    >>> lw.erf([0.0, 1.0])
    array([0.        , 0.84270079])
    """


@elementwise(floats, Math("erfc"), peers=("scipy.special.erfc",))
def erfc(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return ``1 - erf(x)``, accurately for large `x`; within 4 ULP in float64.

    Examples
    --------
    >>> lw.erfc([10.0])
    array([2.08848758e-45])
    """


@elementwise(floats, Math("tgamma"), peers=("scipy.special.gamma",))
def tgamma(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return the gamma function; within 4 ULP in float64.

    Examples
    --------
    >>> lw.tgamma([0.5, 5.0])
    array([ 1.77245385, 24.        ])
    """


@elementwise(floats, Math("lgamma"), peers=("scipy.special.gammaln",))
def lgamma(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return ``log(abs(tgamma(x)))``; in float64 within 4 ULP, of at least 1 for x < 0.

    Examples
    --------
    >>> lw.lgamma([1.0, 10.0])
    array([ 0.        , 12.80182748])
    """


@elementwise(floats, Math("lgamma_r"), nout=2)
def lgamma_r(x: Array, /, *, dtype: DType = None, where: Array = True, out: OutPair = None) -> Pair:
    """Return ``lgamma(x)`` and the int32 sign of ``tgamma(x)``, which is 0 at the poles.

    Examples
    --------
    >>> lw.lgamma_r([-0.5, 0.0])
    (array([1.26551212,        inf]), array([-1,  0], dtype=int32))
    """
