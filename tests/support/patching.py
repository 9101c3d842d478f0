"""Comparing a call under the patch with the same call without it."""

import lanewise as lw
import numpy as np


def with_flags(function, *arguments, **options):
    """The result, and the floating-point errors that NumPy reports."""
    errors = set()
    with np.errstate(all="call", call=lambda error, _: errors.add(error)):
        return function(*arguments, **options), errors


def both_ways(function, *arguments):
    """`with_flags`, without and with the patch."""
    plain = with_flags(function, *arguments)
    with lw.patch_numpy():
        return plain, with_flags(function, *arguments)


def bits(x):
    """All NaNs count as one."""
    x = np.asarray(x)
    return np.where(np.isnan(x), np.nan, x).astype(x.dtype).view(f"u{x.itemsize}")


def assert_same_bits(actual, expected, message=""):
    np.testing.assert_array_equal(bits(actual), bits(expected), str(message), strict=True)
