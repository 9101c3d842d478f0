"""Faster math with about three correct digits: float32 only, and within 8192 ULP.

Unlike the rest of lanewise, the bits may differ between CPUs.
"""

from lanewise._core import Math
from lanewise._native import native
from lanewise._types import Array


@native(Math, "approx_cos")
def cos(x: Array, /, *, out: Array | None = None) -> Array:
    """Return `lanewise.cos` to 8192 ULP, for magnitudes up to 2 ** 16.

    Examples
    --------
    >>> f"{lw.approx.cos(np.float32([3]))[0]:.2g}"
    '-0.99'
    """


@native(Math, "approx_sin")
def sin(x: Array, /, *, out: Array | None = None) -> Array:
    """Return `lanewise.sin` to 8192 ULP, for magnitudes up to 2 ** 16.

    Examples
    --------
    >>> f"{lw.approx.sin(np.float32([3]))[0]:.2g}"
    '0.14'
    """


@native(Math, "approx_tan")
def tan(x: Array, /, *, out: Array | None = None) -> Array:
    """Return `lanewise.tan` to 8192 ULP, for magnitudes up to 2 ** 16.

    Examples
    --------
    >>> f"{lw.approx.tan(np.float32([3]))[0]:.2g}"
    '-0.14'
    """


@native(Math, "approx_exp")
def exp(x: Array, /, *, out: Array | None = None) -> Array:
    """Return `lanewise.exp` to 8192 ULP.

    Examples
    --------
    >>> f"{lw.approx.exp(np.float32([3]))[0]:.2g}"
    '20'
    """


@native(Math, "approx_exp2")
def exp2(x: Array, /, *, out: Array | None = None) -> Array:
    """Return `lanewise.exp2` to 8192 ULP.

    Examples
    --------
    >>> f"{lw.approx.exp2(np.float32([3]))[0]:.2g}"
    '8'
    """


@native(Math, "approx_exp10")
def exp10(x: Array, /, *, out: Array | None = None) -> Array:
    """Return `lanewise.exp10` to 8192 ULP.

    Examples
    --------
    >>> f"{lw.approx.exp10(np.float32([3]))[0]:.2g}"
    '1e+03'
    """


@native(Math, "approx_log")
def log(x: Array, /, *, out: Array | None = None) -> Array:
    """Return `lanewise.log` to 8192 ULP.

    Examples
    --------
    >>> f"{lw.approx.log(np.float32([3]))[0]:.2g}"
    '1.1'
    """


@native(Math, "approx_log2")
def log2(x: Array, /, *, out: Array | None = None) -> Array:
    """Return `lanewise.log2` to 8192 ULP.

    Examples
    --------
    >>> f"{lw.approx.log2(np.float32([3]))[0]:.2g}"
    '1.6'
    """


@native(Math, "approx_log10")
def log10(x: Array, /, *, out: Array | None = None) -> Array:
    """Return `lanewise.log10` to 8192 ULP.

    Examples
    --------
    >>> f"{lw.approx.log10(np.float32([3]))[0]:.2g}"
    '0.48'
    """


@native(Math, "approx_powr")
def powr(x: Array, y: Array, /, *, out: Array | None = None) -> Array:
    """Return `lanewise.powr` to 8192 ULP.

    Examples
    --------
    >>> f"{lw.approx.powr(np.float32([3]), 2)[0]:.2g}"
    '9'
    """


@native(Math, "approx_divide")
def divide(x: Array, y: Array, /, *, out: Array | None = None) -> Array:
    """Return ``x / y`` to 8192 ULP.

    Examples
    --------
    >>> f"{lw.approx.divide(np.float32([3]), 2)[0]:.2g}"
    '1.5'
    """


@native(Math, "approx_recip")
def recip(x: Array, /, *, out: Array | None = None) -> Array:
    """Return ``1 / x`` to 8192 ULP.

    Examples
    --------
    >>> f"{lw.approx.recip(np.float32([3]))[0]:.2g}"
    '0.33'
    """


@native(Math, "approx_sqrt")
def sqrt(x: Array, /, *, out: Array | None = None) -> Array:
    """Return `lanewise.sqrt` to 8192 ULP.

    Examples
    --------
    >>> f"{lw.approx.sqrt(np.float32([3]))[0]:.2g}"
    '1.7'
    """


@native(Math, "approx_rsqrt")
def rsqrt(x: Array, /, *, out: Array | None = None) -> Array:
    """Return `lanewise.rsqrt` to 8192 ULP.

    Examples
    --------
    >>> f"{lw.approx.rsqrt(np.float32([3]))[0]:.2g}"
    '0.58'
    """
