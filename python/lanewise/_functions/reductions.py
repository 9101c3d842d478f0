"""Sums, means, spreads and extremes along axes."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from typing import Any, SupportsFloat, SupportsIndex, TypeAlias

from lanewise import _core, _interop
from lanewise._dtypes import Type
from lanewise._functions.annotations import DIM_IS_AXIS, Array, Dim, DType, OutPair, Scalar
from lanewise._functions.declare import Decorator, declare
from lanewise._operation import Kind, Operation
from lanewise._planner.formulas.reductions import converted, true_or_skipped
from lanewise._planner.lowering import lower
from lanewise._reduce import Reduction

Axes: TypeAlias = SupportsIndex | tuple[SupportsIndex, ...] | None
Axis: TypeAlias = SupportsIndex | None
# An array, or a NumPy scalar if no axis is left.
Reduced: TypeAlias = Any


def _convert(x: Array, /, dtype: DType, skip: Scalar = None, *, out: Array = None) -> None: ...


@cache
def _conversion(formula: Callable[..., Any]) -> _core.Elementwise:
    operation = Operation("convert", rule=lambda _, dtype: dtype or Type.F64, formula=formula)
    return _core.Elementwise(_convert, operation, _interop, partial(lower, operation))


def compiler(
    statistic: str, formula: Callable[..., Any] = converted, **flags: Any
) -> Callable[..., Reduction]:
    return partial(Reduction, statistic=statistic, conversion=_conversion(formula), **flags)


def _reduction(statistic: str, **fields: Any) -> Decorator:
    return declare(compiler(statistic), kind=Kind.REDUCTION, synonyms=DIM_IS_AXIS, **fields)


def _without_nan(statistic: str) -> Decorator:
    return declare(compiler(statistic, skips_nan=True), kind=Kind.REDUCTION, synonyms=DIM_IS_AXIS)


def _of_truth(statistic: str, formula: Callable[..., Any] = converted) -> Decorator:
    return declare(
        compiler(statistic, formula, tests_truth=True), kind=Kind.REDUCTION, synonyms=DIM_IS_AXIS
    )


@_reduction("sum")
def sum(
    x: Array,
    axis: Axes = None,
    *,
    dtype: DType = None,
    keepdims: bool = False,
    skip: Scalar = None,
    dim: Dim = None,
    out: Array = None,
) -> Reduced:
    """Return the exact sum, rounded once. Order, layout and threads make no difference to it.

    Parameters
    ----------
    x : array_like
        Floats, integers or bools.
    axis : int or tuple of ints, optional
        The axes to sum along; by default all.
    dtype : dtype, optional
        Of the result. By default that of floats, and for the others NumPy's: 64 bits, which wrap.
        The elements are not converted to it first.
    keepdims : bool, optional
        Whether the summed axes stay, with a length of 1.
    skip : scalar, optional
        Elements equal to it are ignored; ``np.nan`` ignores NaNs. Where every element is ignored
        the result is `skip`.
    dim : optional
        Another name of `axis`. On xarray's objects, either may name dimensions.
    out : array, optional
        Of the result's shape and dtype. It may overlap `x`.

    Examples
    --------
    >>> lw.sum([1e100, 1.0, -1e100])
    np.float64(1.0)
    >>> lw.sum([[1, -9999], [2, -9999]], axis=0, skip=-9999)
    array([    3, -9999])
    """


@_reduction("mean")
def mean(
    x: Array,
    axis: Axes = None,
    *,
    dtype: DType = None,
    keepdims: bool = False,
    skip: Scalar = None,
    dim: Dim = None,
    out: Array = None,
) -> Reduced:
    """Return the exact mean, rounded once. Nothing overflows on the way.

    The parameters are those of `sum`. The mean of integers or bools is by default a float64.

    Examples
    --------
    >>> lw.mean([1e308, 1e308, 1e308, 1e308])
    np.float64(1e+308)
    """


@_reduction("var")
def var(
    x: Array,
    axis: Axes = None,
    *,
    ddof: SupportsFloat = 0,
    dtype: DType = None,
    keepdims: bool = False,
    skip: Scalar = None,
    dim: Dim = None,
    out: Array = None,
) -> Reduced:
    """Return the variance, within 4 ULP. That of equal values is exactly 0.

    Parameters
    ----------
    ddof : number, optional
        The sum of the squared deviations is divided by the number of elements less this.
    x, axis, dtype, keepdims, skip, dim, out
        As in `mean`.

    Examples
    --------
    >>> lw.var([1e9 + 1, 1e9 + 2, 1e9 + 3], ddof=1)
    np.float64(1.0)
    """


@_reduction("std")
def std(
    x: Array,
    axis: Axes = None,
    *,
    ddof: SupportsFloat = 0,
    dtype: DType = None,
    keepdims: bool = False,
    skip: Scalar = None,
    dim: Dim = None,
    out: Array = None,
) -> Reduced:
    """Return the standard deviation, within 4 ULP. The parameters are those of `var`.

    Examples
    --------
    >>> lw.std([[1, 5], [2, 2]], axis=1)
    array([2., 0.])
    """


@_reduction("min", peers=("numpy.amin",))
def min(
    x: Array,
    axis: Axes = None,
    *,
    keepdims: bool = False,
    skip: Scalar = None,
    dim: Dim = None,
    out: Array = None,
) -> Reduced:
    """Return the least element. NaN propagates, and -0 is below +0.

    The parameters are those of `sum`. An axis with no elements is an error.

    Examples
    --------
    >>> lw.min([[5, 0, 7], [3, 9, 4]], axis=1, skip=0)
    array([5, 3])
    """


@_reduction("max", peers=("numpy.amax",))
def max(
    x: Array,
    axis: Axes = None,
    *,
    keepdims: bool = False,
    skip: Scalar = None,
    dim: Dim = None,
    out: Array = None,
) -> Reduced:
    """Return the greatest element. The parameters are those of `min`.

    Examples
    --------
    >>> lw.max([2, 3, np.nan])
    np.float64(nan)
    """


@_reduction("minmax", nout=2)
def minmax(
    x: Array,
    axis: Axes = None,
    *,
    keepdims: bool = False,
    skip: Scalar = None,
    dim: Dim = None,
    out: OutPair = None,
) -> tuple[Reduced, Reduced]:
    """Return the least and the greatest element, from one reading of the memory.

    The parameters are those of `min`, but `out` is a pair.

    Examples
    --------
    >>> lw.minmax([[5, 0, 7], [3, 9, 4]], axis=1)
    (array([0, 3]), array([7, 9]))
    """


@_reduction("argmin")
def argmin(
    x: Array,
    axis: Axis = None,
    *,
    keepdims: bool = False,
    skip: Scalar = None,
    dim: Dim = None,
    out: Array = None,
) -> Reduced:
    """Return the index of the first least element, or of the first NaN.

    The parameters are those of `min`, but there is one axis, or else the index is that in the
    flattened array. It is an error if every element along the axis is skipped.

    Examples
    --------
    >>> lw.argmin([[5, 0, 0], [3, 9, 4]], axis=1)
    array([1, 0])
    """


@_reduction("argmax")
def argmax(
    x: Array,
    axis: Axis = None,
    *,
    keepdims: bool = False,
    skip: Scalar = None,
    dim: Dim = None,
    out: Array = None,
) -> Reduced:
    """Return the index of the first greatest element, or of the first NaN. See `argmin`.

    Examples
    --------
    >>> lw.argmax([2, 3, np.nan])
    np.int64(2)
    """


@_of_truth("max")
def any(
    x: Array,
    axis: Axes = None,
    *,
    keepdims: bool = False,
    skip: Scalar = None,
    dim: Dim = None,
    out: Array = None,
) -> Reduced:
    """Return whether any element that is not skipped is non-zero. See `sum` for the parameters.

    Examples
    --------
    >>> lw.any([[0, 0], [0, 2]], axis=1)
    array([False,  True])
    """


@_of_truth("min", true_or_skipped)
def all(
    x: Array,
    axis: Axes = None,
    *,
    keepdims: bool = False,
    skip: Scalar = None,
    dim: Dim = None,
    out: Array = None,
) -> Reduced:
    """Return whether all elements that are not skipped are non-zero. See `sum` for the parameters.

    Examples
    --------
    >>> lw.all([[1, 3], [0, 2]], axis=1)
    array([ True, False])
    """


@_of_truth("sum")
def count_nonzero(
    x: Array,
    axis: Axes = None,
    *,
    keepdims: bool = False,
    skip: Scalar = None,
    dim: Dim = None,
    out: Array = None,
) -> Reduced:
    """Count the elements that are neither zero nor skipped. See `sum` for the parameters.

    Examples
    --------
    >>> lw.count_nonzero([0, 4, np.nan, 2], skip=np.nan)
    np.int64(2)
    """


@_without_nan("sum")
def nansum(
    x: Array,
    axis: Axes = None,
    *,
    dtype: DType = None,
    keepdims: bool = False,
    dim: Dim = None,
    out: Array = None,
) -> Reduced:
    """Return the `sum` of the elements that are not NaN. The sum of none is 0.

    Examples
    --------
    >>> lw.nansum([1, np.nan, 3])
    np.float64(4.0)
    """


@_without_nan("mean")
def nanmean(
    x: Array,
    axis: Axes = None,
    *,
    dtype: DType = None,
    keepdims: bool = False,
    dim: Dim = None,
    out: Array = None,
) -> Reduced:
    """Return the `mean` of the elements that are not NaN. That of none is NaN, with a warning.

    Examples
    --------
    >>> lw.nanmean([1, np.nan, 3])
    np.float64(2.0)
    """


@_without_nan("var")
def nanvar(
    x: Array,
    axis: Axes = None,
    *,
    ddof: SupportsFloat = 0,
    dtype: DType = None,
    keepdims: bool = False,
    dim: Dim = None,
    out: Array = None,
) -> Reduced:
    """Return the `var` of the elements that are not NaN. That of too few is NaN, with a warning.

    Examples
    --------
    >>> lw.nanvar([1, np.nan, 3])
    np.float64(1.0)
    """


@_without_nan("std")
def nanstd(
    x: Array,
    axis: Axes = None,
    *,
    ddof: SupportsFloat = 0,
    dtype: DType = None,
    keepdims: bool = False,
    dim: Dim = None,
    out: Array = None,
) -> Reduced:
    """Return the `std` of the elements that are not NaN. That of too few is NaN, with a warning.

    Examples
    --------
    >>> lw.nanstd([1, np.nan, 3])
    np.float64(1.0)
    """


@_without_nan("min")
def nanmin(
    x: Array, axis: Axes = None, *, keepdims: bool = False, dim: Dim = None, out: Array = None
) -> Reduced:
    """Return the `min` of the elements that are not NaN. That of none is NaN, with a warning.

    Examples
    --------
    >>> lw.nanmin([1, np.nan, 3])
    np.float64(1.0)
    """


@_without_nan("max")
def nanmax(
    x: Array, axis: Axes = None, *, keepdims: bool = False, dim: Dim = None, out: Array = None
) -> Reduced:
    """Return the `max` of the elements that are not NaN. That of none is NaN, with a warning.

    Examples
    --------
    >>> lw.nanmax([1, np.nan, 3])
    np.float64(3.0)
    """


@_without_nan("argmin")
def nanargmin(
    x: Array, axis: Axis = None, *, keepdims: bool = False, dim: Dim = None, out: Array = None
) -> Reduced:
    """Return the `argmin` of the elements that are not NaN. It is an error if there are none.

    Examples
    --------
    >>> lw.nanargmin([1, np.nan, 3])
    np.int64(0)
    """


@_without_nan("argmax")
def nanargmax(
    x: Array, axis: Axis = None, *, keepdims: bool = False, dim: Dim = None, out: Array = None
) -> Reduced:
    """Return the `argmax` of the elements that are not NaN. It is an error if there are none.

    Examples
    --------
    >>> lw.nanargmax([1, np.nan, 3])
    np.int64(2)
    """
