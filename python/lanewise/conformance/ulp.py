"""Errors in units in the last place."""

from collections.abc import Sequence
from functools import cache
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lanewise._extras import require
from lanewise.conformance.formats import Array, Format, widen

MPFR_BITS = 96
_FAR = 1 << 14  # An exponent beyond the range of every format.


@cache
def mpfr_context() -> Any:
    """Truncation keeps a value in its binade, and the inexact flag then says "a little more"."""
    gmpy2 = require("gmpy2", "conform")
    return gmpy2.context(precision=MPFR_BITS, round=gmpy2.RoundToZero)


class Exact(NamedTuple):
    """The values (high + low) * 2**exponent, where 0.5 <= |high + low| < 1 if finite and not 0."""

    high: Array
    low: Array
    exponent: Array

    @staticmethod
    def from_floats(values: Array) -> "Exact":
        mantissa, exponent = np.frexp(values)
        high = mantissa.astype(np.float64)
        return Exact(high, (mantissa - high).astype(np.float64), exponent)

    @staticmethod
    def from_mpfr(values: Sequence[Any]) -> "Exact":
        """Split results that `mpfr_context` computed."""
        context = mpfr_context()
        exponents, mantissas = zip(*map(context.frexp, values), strict=True)
        highs = list(map(float, mantissas))
        high = np.array(highs)
        low = np.array(list(map(float, map(context.sub, mantissas, highs))))
        exponent = np.array(exponents).clip(-_FAR, _FAR).astype(np.int32)
        inexact = np.array(list(map(attrgetter("rc"), values))) != 0
        low += np.copysign(2.0 ** -(MPFR_BITS + 1), high) * inexact
        underflowed = inexact & (high == 0)
        high[underflowed] = np.copysign(0.75, high[underflowed])
        exponent[underflowed] = -_FAR
        return Exact(high, low, exponent)


class Measurement(NamedTuple):
    error: Array  # In ULP; infinite where a NaN or an exact infinity is not matched.
    rounded: Array  # The correctly rounded result, as float64.
    magnitude: Array  # Of the exact value, in ULP.


def _add_sticky(large: Array, small: Array) -> Array:
    """A sum that a tiny term still moves, so that 1 - 1e-300 compares below 1."""
    total: Array = large + small
    absorbed = (total == large) & (small != 0)
    total[absorbed] = np.nextafter(total[absorbed], np.copysign(np.inf, small[absorbed]))
    return total


def _ulp_exponent(exact: Exact, fmt: Format) -> Array:
    is_power_of_two = (np.abs(exact.high) == 0.5) & (exact.low == 0)
    binade = np.where(exact.high == 0, -_FAR, exact.exponent - is_power_of_two)
    return np.asarray(binade.clip(fmt.min_exp + 1, fmt.max_exp) - fmt.precision)


def measure(actual: Array, exact: Exact, fmt: Format, least: Array | None = None) -> Measurement:
    """Compare float64 copies of results with exact values.

    Given `least`, the error is in ULPs of max(least, |exact|).
    """
    unit = _ulp_exponent(exact, fmt)

    # From here on, values count ULPs. The limits keep far-off ones finite and visible beside 1.
    shift = (exact.exponent - unit).clip(-50, 900)
    high, low = np.ldexp(exact.high, shift), np.ldexp(exact.low, shift)
    overflow = np.ldexp(1.0, fmt.max_exp - unit)

    nearest = np.rint(high)
    excess = _add_sticky(high - nearest, low)
    nearest += np.sign(excess) * (np.abs(excess) > 0.5)
    nearest[np.abs(nearest) >= overflow] = np.inf
    is_finite = np.isfinite(exact.high)
    rounded = np.where(is_finite, np.copysign(np.ldexp(nearest, unit), high), exact.high)

    result = np.ldexp(actual, -unit).clip(-overflow, overflow)
    error = np.minimum(np.abs(_add_sticky(result - high, -low)), np.finfo(np.float64).max)
    if least is not None:
        error = np.ldexp(error, np.minimum(unit - _ulp_exponent(Exact.from_floats(least), fmt), 0))
    error[~is_finite | np.isnan(actual)] = np.inf
    matches = (actual == rounded) | (np.isnan(actual) & np.isnan(rounded))
    error[matches & ~(np.abs(high) < overflow)] = 0
    return Measurement(error, rounded, np.abs(high))


def ulp_error(actual: ArrayLike, reference: ArrayLike) -> Any:
    """Return |actual - reference| in units of the spacing of `actual`'s dtype at `reference`.

    Parameters
    ----------
    actual : array_like
        Results in float16, bfloat16, float32 or float64.
    reference : array_like
        The exact values, unrounded: wider floats, integers, `fractions.Fraction` or `gmpy2.mpfr`.
        The two arguments broadcast.

    Returns
    -------
    float64 array or scalar
        At a power of two the smaller spacing counts; for subnormals and zero, the smallest
        subnormal. An infinite result for a finite reference counts as the power of two after
        the largest finite number, and has no error if the reference is beyond that too.
        A NaN or an infinite reference gives 0 if matched and inf if not.

    Examples
    --------
    >>> float(ulp_error(np.float32(1.5), 1.5 + 2.0**-25))
    0.25
    """
    results, references = np.asarray(actual), np.asarray(reference)
    if results.dtype.kind not in "fV":
        raise TypeError(f"actual has dtype {results.dtype}; expected floating-point results")
    if reference is None or references.dtype.kind not in "fViuO":
        raise TypeError(f"reference is {reference!r}; expected real numbers")
    fmt = Format.of(results.dtype)
    results, references = np.broadcast_arrays(results, references)
    with np.errstate(all="ignore"):
        error = measure(widen(results.ravel()), _to_exact(references.ravel()), fmt).error
    return error.reshape(results.shape)[()]


def _to_exact(values: Array) -> Exact:
    # On Windows and Apple's Arm machines, longdouble is only float64.
    exact_below = 2.0 ** (np.finfo(np.longdouble).nmant + 1)
    if values.dtype.kind in "iu" and (abs(values.astype(np.longdouble)) >= exact_below).any():
        values = values.astype(object)
    if values.dtype == object and values.size:
        mpfr = require("gmpy2", "conform").mpfr
        return Exact.from_mpfr([mpfr(value, MPFR_BITS, mpfr_context()) for value in values])
    return Exact.from_floats(values.astype(np.longdouble))
