"""Faster math with about three correct digits: float32 only, and within 8192 ULP.

Unlike the rest of lanewise, the bits may differ between CPUs.
"""

from __future__ import annotations

from lanewise._functions.annotations import Array, DType, Result
from lanewise._functions.declare import elementwise
from lanewise._planner.formulas.math import Math
from lanewise._planner.promotion import (
    only_float32,
)


@elementwise(only_float32, Math("approx_cos"))
def cos(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return `lanewise.cos` to 8192 ULP, for magnitudes up to 2 ** 16.

    Examples
    --------
    >>> f"{lw.approx.cos(np.float32([3]))[0]:.2g}"
    '-0.99'
    """


@elementwise(only_float32, Math("approx_sin"))
def sin(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return `lanewise.sin` to 8192 ULP, for magnitudes up to 2 ** 16.

    Examples
    --------
    >>> f"{lw.approx.sin(np.float32([3]))[0]:.2g}"
    '0.14'
    """


@elementwise(only_float32, Math("approx_tan"))
def tan(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return `lanewise.tan` to 8192 ULP, for magnitudes up to 2 ** 16.

    Examples
    --------
    >>> f"{lw.approx.tan(np.float32([3]))[0]:.2g}"
    '-0.14'
    """


@elementwise(only_float32, Math("approx_exp"))
def exp(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return `lanewise.exp` to 8192 ULP.

    Examples
    --------
    >>> f"{lw.approx.exp(np.float32([3]))[0]:.2g}"
    '20'
    """


@elementwise(only_float32, Math("approx_exp2"))
def exp2(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return `lanewise.exp2` to 8192 ULP.

    Examples
    --------
    >>> f"{lw.approx.exp2(np.float32([3]))[0]:.2g}"
    '8'
    """


@elementwise(only_float32, Math("approx_exp10"))
def exp10(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return `lanewise.exp10` to 8192 ULP.

    Examples
    --------
    >>> f"{lw.approx.exp10(np.float32([3]))[0]:.2g}"
    '1e+03'
    """


@elementwise(only_float32, Math("approx_log"))
def log(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return `lanewise.log` to 8192 ULP.

    Examples
    --------
    >>> f"{lw.approx.log(np.float32([3]))[0]:.2g}"
    '1.1'
    """


@elementwise(only_float32, Math("approx_log2"))
def log2(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return `lanewise.log2` to 8192 ULP.

    Examples
    --------
    >>> f"{lw.approx.log2(np.float32([3]))[0]:.2g}"
    '1.6'
    """


@elementwise(only_float32, Math("approx_log10"))
def log10(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return `lanewise.log10` to 8192 ULP.

    Examples
    --------
    >>> f"{lw.approx.log10(np.float32([3]))[0]:.2g}"
    '0.48'
    """


@elementwise(only_float32, Math("approx_powr"))
def powr(
    x: Array, y: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return `lanewise.powr` to 8192 ULP.

    Examples
    --------
    >>> f"{lw.approx.powr(np.float32([3]), 2)[0]:.2g}"
    '9'
    """


@elementwise(only_float32, Math("approx_divide"))
def divide(
    x: Array, y: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None
) -> Result:
    """Return ``x / y`` to 8192 ULP.

    Examples
    --------
    >>> f"{lw.approx.divide(np.float32([3]), 2)[0]:.2g}"
    '1.5'
    """


@elementwise(only_float32, Math("approx_recip"))
def recip(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return ``1 / x`` to 8192 ULP.

    Examples
    --------
    >>> f"{lw.approx.recip(np.float32([3]))[0]:.2g}"
    '0.33'
    """


@elementwise(only_float32, Math("approx_sqrt"))
def sqrt(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return `lanewise.sqrt` to 8192 ULP.

    Examples
    --------
    >>> f"{lw.approx.sqrt(np.float32([3]))[0]:.2g}"
    '1.7'
    """


@elementwise(only_float32, Math("approx_rsqrt"))
def rsqrt(x: Array, /, *, dtype: DType = None, where: Array = True, out: Array = None) -> Result:
    """Return `lanewise.rsqrt` to 8192 ULP.

    Examples
    --------
    >>> f"{lw.approx.rsqrt(np.float32([3]))[0]:.2g}"
    '0.58'
    """
