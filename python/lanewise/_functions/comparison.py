"""Comparisons, tests of each element, and selection."""

from __future__ import annotations

from functools import partial

from lanewise._functions.annotations import Array, DType, Result
from lanewise._functions.declare import elementwise
from lanewise._planner.formulas import comparison
from lanewise._planner.formulas.comparison import FloatTest
from lanewise._planner.promotion import comparing, selecting


@elementwise(comparing, partial(comparison.compare, "eq"))
def equal(
    a: Array, b: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return ``a == b``.

    Parameters
    ----------
    a, b : array_like
        They broadcast and promote as in NumPy. Integers compare exactly: int64 with uint64, and
        an array with a Python integer that its dtype cannot hold.
    dtype : dtype, optional
        The result's, which can only be bool.
    where, out : optional
        As in `add`.

    Examples
    --------
    >>> lw.equal([1.0, np.nan, -0.0], [1.0, np.nan, 0.0])
    array([ True, False,  True])
    """


@elementwise(comparing, partial(comparison.compare, "ne"))
def not_equal(
    a: Array, b: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return ``a != b``. The parameters are those of `equal`.

    Examples
    --------
    >>> lw.not_equal([1.0, np.nan], [1.0, np.nan])
    array([False,  True])
    """


@elementwise(comparing, partial(comparison.compare, "lt"))
def less(
    a: Array, b: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return ``a < b``. The parameters are those of `equal`.

    Examples
    --------
    >>> lw.less(np.int64([-1, 2**62 + 1]), np.uint64(2**62))
    array([ True, False])
    """


@elementwise(comparing, partial(comparison.compare, "le"))
def less_equal(
    a: Array, b: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return ``a <= b``. The parameters are those of `equal`.

    Examples
    --------
    >>> lw.less_equal([1, 2, 3], 2)
    array([ True,  True, False])
    """


@elementwise(comparing, partial(comparison.compare, "gt"))
def greater(
    a: Array, b: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return ``a > b``. The parameters are those of `equal`.

    Examples
    --------
    >>> lw.greater(np.uint8([0, 255]), -1)
    array([ True,  True])
    """


@elementwise(comparing, partial(comparison.compare, "ge"))
def greater_equal(
    a: Array, b: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return ``a >= b``. The parameters are those of `equal`.

    Examples
    --------
    >>> lw.greater_equal([1.0, 2.0, np.nan], 2)
    array([False,  True, False])
    """


@elementwise(comparing, FloatTest("isnan", of_integers=False))
def isnan(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return whether `x` is NaN.

    Examples
    --------
    >>> lw.isnan([1.0, np.inf, np.nan])
    array([False, False,  True])
    """


@elementwise(comparing, FloatTest("isinf", of_integers=False))
def isinf(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return whether `x` is an infinity of either sign.

    Examples
    --------
    >>> lw.isinf([1.0, -np.inf, np.nan])
    array([False,  True, False])
    """


@elementwise(comparing, FloatTest("isfinite", of_integers=True))
def isfinite(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return whether `x` is neither infinite nor NaN.

    Examples
    --------
    >>> lw.isfinite([1.0, np.inf, np.nan])
    array([ True, False, False])
    """


@elementwise(comparing, comparison.signbit)
def signbit(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return whether the sign bit is set, as it is in -0.

    Examples
    --------
    >>> lw.signbit([-2.0, -0.0, 0.0])
    array([ True,  True, False])
    """


@elementwise(selecting, comparison.where)
def where(
    condition: Array,
    x: Array,
    y: Array,
    /,
    *,
    dtype: DType = None,
    where: Array = True,
    out: Array = None,
) -> Result:
    """Return `x` where `condition` is true, and `y` elsewhere. No element costs a branch.

    Parameters
    ----------
    condition : array_like
        Anything but 0 is true.
    x, y : array_like
        They promote with each other, and all three broadcast.
    dtype, where, out : optional
        As in `add`.

    Examples
    --------
    >>> lw.where([True, False, True], np.float32([1, 2, 3]), np.nan)
    array([ 1., nan,  3.], dtype=float32)
    """
