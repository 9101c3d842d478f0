"""Functions that scale each row of an array by what the whole row holds."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import SupportsFloat, SupportsIndex, TypeAlias

from lanewise._core import Normalisation
from lanewise._dtypes import Type
from lanewise._functions.annotations import DIM_IS_AXIS, Array, Dim, Result
from lanewise._functions.declare import declare
from lanewise._operation import Kind
from lanewise._planner.promotion import float_holding, promote

Axes: TypeAlias = SupportsIndex | tuple[SupportsIndex, ...] | None


def _result_type(types: Sequence[Type]) -> Type:
    return promote(map(float_holding, types))


_normalisation = partial(
    declare, partial(Normalisation, promote=_result_type), kind=Kind.NORMALISATION
)


@_normalisation(peers=("scipy.special.softmax",), synonyms=DIM_IS_AXIS)
def softmax(x: Array, axis: Axes, *, dim: Dim = None, out: Array = None) -> Result:
    """Return ``exp(x) / sum(exp(x))``, within 4 ULP and with no overflow on the way.

    An element of -inf gives 0. A row that has a NaN or +inf, or only -inf, gives NaN.

    Parameters
    ----------
    x : array_like
    axis : int, tuple of ints or None
        The axes to sum over; None is all of them.
    dim : optional
        As in `sum`.
    out : array, optional
        As in `add`.

    Examples
    --------
    >>> lw.softmax([[0, 0, -np.inf], [1000, 1000, 1000]], axis=-1)
    array([[0.5       , 0.5       , 0.        ],
           [0.33333333, 0.33333333, 0.33333333]])
    """


@_normalisation(peers=("scipy.special.log_softmax",), synonyms=DIM_IS_AXIS)
def log_softmax(x: Array, axis: Axes, *, dim: Dim = None, out: Array = None) -> Result:
    """Return ``x - logsumexp(x)``, within 4 ULP even for an element that dominates its row.

    The parameters are those of `softmax`.

    Examples
    --------
    >>> lw.log_softmax([0.0, -40.0], axis=0)
    array([-4.24835426e-18, -4.00000000e+01])
    """


@_normalisation(peers=("scipy.special.logsumexp",), synonyms=DIM_IS_AXIS)
def logsumexp(
    x: Array, axis: Axes = None, *, keepdims: bool = False, dim: Dim = None, out: Array = None
) -> Result:
    """Return ``log(sum(exp(x)))``, with no overflow or underflow on the way.

    The error is within 4 ULP of the result or of the greatest element, whichever is larger in size.

    Parameters
    ----------
    x : array_like
    axis : int or tuple of ints, optional
        The axes to sum over; by default all of them. An empty sum gives -inf.
    keepdims : bool, optional
        Whether those axes stay, with a length of 1.
    dim : optional
        As in `sum`.
    out : array, optional
        As in `add`.

    Examples
    --------
    >>> lw.logsumexp([[1000.0, 1000.0], [0.0, -np.inf]], axis=1)
    array([1000.69314718,    0.        ])
    """


@_normalisation()
def layer_norm(
    x: Array,
    weight: Array = None,
    bias: Array = None,
    *,
    eps: SupportsFloat = 1e-5,
    out: Array = None,
) -> Result:
    """Return ``(x - mean(x)) / sqrt(var(x) + eps) * weight + bias``, along the last axis.

    The error is within 4 ULP of the result, the weight or the bias, whichever is largest in size.

    Parameters
    ----------
    x : array_like
    weight, bias : array_like, optional
        One value for each element of a row, or a single one. By default 1 and 0.
    eps : float, optional
        Finite and not negative.
    out : array, optional
        As in `add`.

    Examples
    --------
    >>> lw.layer_norm(np.float32([[1, 3], [1e7, 1e7 + 1]]), bias=10, eps=0)
    array([[ 9., 11.],
           [ 9., 11.]], dtype=float32)
    """


@_normalisation()
def rms_norm(
    x: Array, weight: Array = None, *, eps: SupportsFloat = 1e-6, out: Array = None
) -> Result:
    """Return ``x / sqrt(mean(x**2) + eps) * weight``, along the last axis.

    The parameters and the error are those of `layer_norm`.

    Examples
    --------
    >>> lw.rms_norm([1.0, -7.0], weight=[10, 1], eps=0)
    array([ 2. , -1.4])
    """
