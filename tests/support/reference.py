"""The contract, spelled out slowly with NumPy, Python's integers and fractions."""

import math
from fractions import Fraction

import ml_dtypes
import numpy as np
from lanewise.testing.numbers import converted, exact
from lanewise.testing.references import maximum, minimum
from support.arrays import BFLOAT16


def result_type(*operands):
    """NumPy's promotion, with bfloat16 in the place of float16 unless the two meet."""
    dtypes = [x.dtype.newbyteorder("=") for x in operands if hasattr(x, "dtype")]
    weak = [x for x in operands if not hasattr(x, "dtype")]
    promoted = np.result_type(*(np.float16 if d == BFLOAT16 else d for d in dtypes), *weak)
    if promoted == np.float16 and BFLOAT16 in dtypes:
        return np.dtype(np.float32) if np.float16 in dtypes else BFLOAT16
    return promoted


OPERATIONS = {
    "add": np.add,
    "subtract": np.subtract,
    "multiply": np.multiply,
    "divide": np.divide,
    "minimum": minimum,
    "maximum": maximum,
    "squared_difference": lambda a, b: np.multiply(np.subtract(a, b), np.subtract(a, b)),
}


def clamped(x, clamp):
    for bound, limit in zip(clamp or (), (maximum, minimum), strict=False):
        if bound is not None:
            x = limit(x, np.array(bound, x.dtype))
    return x


@np.errstate(all="ignore")
def arithmetic(name, a, b, clamp=None):
    dtype = result_type(a, b)
    # ml_dtypes would convert a bool's byte, whatever it is.
    a, b = (x.view(np.uint8) != 0 if getattr(x, "dtype", None) == np.bool else x for x in (a, b))
    if name == "divide" and dtype.kind in "bui":
        dtype = np.dtype(np.float64)
    if clamp is None or dtype.kind not in "ui":
        return clamped(OPERATIONS[name](*(np.asarray(x).astype(dtype) for x in (a, b))), clamp)
    unwrapped = OPERATIONS[name](*(np.asarray(x).astype(object)[np.newaxis] for x in (a, b)))
    info = np.iinfo(dtype)
    return np.clip(clamped(unwrapped, clamp), info.min, info.max).astype(dtype)[0, ...]


def rounded(value, dtype):
    """A Python number or fraction as the nearest value of the dtype, in one step."""
    if dtype.kind in "ui":
        info = np.iinfo(dtype)
        return 0 if value != value else round(max(info.min, min(value, info.max)))
    if (isinstance(value, float) and not math.isfinite(value)) or value == 0:
        return float(value)
    info, size = ml_dtypes.finfo(dtype), abs(Fraction(value))
    exponent = size.numerator.bit_length() - size.denominator.bit_length()
    exponent -= size < Fraction(2) ** exponent
    spacing = Fraction(2) ** (max(exponent, info.minexp) - info.nmant)
    size = round(size / spacing) * spacing
    return (1 if value > 0 else -1) * (math.inf if size > float(info.max) else float(size))


@np.errstate(all="ignore")
def cast(x, dtype):
    return converted(exact(x.ravel()), np.dtype(dtype).newbyteorder("=")).reshape(x.shape)


@np.errstate(all="ignore")
def fma(x, y, z):
    """For arrays of one float dtype."""
    x, y, z = np.broadcast_arrays(x, y, z)
    results = []
    for a, b, c in zip(*(operand.ravel().tolist() for operand in (x, y, z)), strict=True):
        if a == 0 or b == 0 or not (math.isfinite(a) and math.isfinite(b)):
            results.append(a * b + c)
        elif math.isfinite(c):
            results.append(rounded(Fraction(a) * Fraction(b) + Fraction(c), x.dtype))
        else:
            results.append(c)
    return np.array(results, x.dtype).reshape(x.shape)
