"""The activations of neural networks, and their relatives in statistics."""

from __future__ import annotations

from typing import Literal

from lanewise._functions.annotations import Array, DType, Result
from lanewise._functions.declare import elementwise
from lanewise._planner.formulas.gelu import Gelu
from lanewise._planner.formulas.math import Math
from lanewise._planner.promotion import floats


@elementwise(floats, Math("sigmoid"), peers=("scipy.special.expit",))
def sigmoid(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return ``1 / (1 + exp(-x))``, the logistic function.

    Examples
    --------
    >>> lw.sigmoid([-np.inf, 0.0, 2.0])
    array([0.        , 0.5       , 0.88079708])
    """


@elementwise(floats, Math("log_sigmoid"), peers=("scipy.special.log_expit",))
def log_sigmoid(
    x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return ``log(sigmoid(x))``, accurately in both tails.

    Examples
    --------
    >>> lw.log_sigmoid([-1000.0, 40.0])
    array([-1.00000000e+03, -4.24835426e-18])
    """


@elementwise(floats, Math("softplus"))
def softplus(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return ``log(1 + exp(x))``, with no overflow on the way.

    Examples
    --------
    >>> lw.softplus([0.0, 100.0])
    array([  0.69314718, 100.        ])
    """


@elementwise(floats, Math("silu"))
def silu(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return ``x * sigmoid(x)``, which is also called swish.

    Examples
    --------
    >>> lw.silu([-np.inf, 1.0])
    array([-0.        ,  0.73105858])
    """


@elementwise(floats, Gelu(), literals=("approximate",))
def gelu(
    x: Array,
    /,
    approximate: Literal["none", "tanh"] = "none",
    *,
    dtype: DType = None,
    where: Array = True,
    out: Array = None,
) -> Result:
    """Return ``x * ndtr(x)``, the Gaussian error linear unit.

    Parameters
    ----------
    approximate : {"none", "tanh"}
        "tanh" gives `gelu_tanh` instead, as in PyTorch.

    Examples
    --------
    >>> lw.gelu([-1.0, 1.0])
    array([-0.15865525,  0.84134475])
    """


@elementwise(floats, Math("gelu_tanh"))
def gelu_tanh(
    x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return ``x / 2 * (1 + tanh(sqrt(2 / pi) * (x + 0.044715 * x**3)))``.

    It is the same as ``gelu(x, approximate="tanh")``.

    Examples
    --------
    >>> lw.gelu_tanh([-1.0, 1.0])
    array([-0.15880801,  0.84119199])
    """


@elementwise(floats, Math("ndtr"), peers=("scipy.special.ndtr",))
def ndtr(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return the probability that a standard normal variable is below `x`.

    Examples
    --------
    >>> lw.ndtr([-10.0, 0.0])
    array([7.61985302e-24, 5.00000000e-01])
    """


@elementwise(floats, Math("logit"), peers=("scipy.special.logit",))
def logit(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return ``log(x / (1 - x))``, the inverse of `sigmoid`. It is NaN outside [0, 1].

    Examples
    --------
    >>> lw.logit([0.0, 0.5, 0.75])
    array([      -inf, 0.        , 1.09861229])
    """


@elementwise(floats, Math("logaddexp"))
def logaddexp(
    x: Array, y: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return ``log(exp(x) + exp(y))``, with no overflow or underflow on the way.

    Examples
    --------
    >>> lw.logaddexp([0.0, 1000.0], 1000.0)
    array([1000.        , 1000.69314718])
    """


@elementwise(floats, Math("logaddexp2"))
def logaddexp2(
    x: Array, y: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return ``log2(2**x + 2**y)``, with no overflow or underflow on the way.

    Examples
    --------
    >>> lw.logaddexp2([3.0, -np.inf], 3.0)
    array([4., 3.])
    """
