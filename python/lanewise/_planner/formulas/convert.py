"""cast and affine."""

from __future__ import annotations

import math

from lanewise._core import Reading
from lanewise._dtypes import Type
from lanewise._planner import steps
from lanewise._planner.formulas.lost_digits import corrections
from lanewise._planner.formulas.no_data import is_skipped
from lanewise._planner.primitives import clamped, isnan, logical_or
from lanewise._planner.promotion import own_type, scaled_in
from lanewise._planner.steps import Clamp, Kernels, bounds, literal, read, select
from lanewise._planner.values import Argument, Value, is_constant

# By the result's type. The float64 kernels serve every type that float32 does not hold.
_KERNEL_RESULTS = [Type.U8, Type.I8, Type.U16, Type.I16, Type.F16, Type.BF16, Type.F32, Type.F64]
_TRUNC = Kernels("trunc")
_WITH_ARRAYS = {type: Kernels(f"affine_{type.short_name}") for type in _KERNEL_RESULTS}
_WITH_CONSTANTS = {type: Kernels(f"affinec_{type.short_name}") for type in _KERNEL_RESULTS}


def cast(type: Type, x: Argument, nan: Argument | None = None) -> Value:
    value = steps.cast(x, own_type(x))
    result = steps.cast(value, type)
    if nan is None or not value.type.is_float:
        return result
    return select(isnan(value), read(nan, type, Reading.EXACTLY), result)


def astype(type: Type, x: Argument) -> Value:
    """As NumPy converts: floats are truncated, and integers wrap."""
    value = steps.cast(x, own_type(x))
    if value.type.is_float and type.is_integer:
        # NumPy leaves the values outside the type to the CPU, which goes through a wider one.
        wide = Type.I32 if type.size <= 2 else Type.I64 if type is Type.U32 else type
        value = steps.cast(_TRUNC(value), wide)
    elif type is Type.BF16:  # ml_dtypes rounds twice
        value = steps.cast(value, Type.F32)
    return steps.convert(value, type)


def affine(
    type: Type,
    x: Argument,
    scale: Argument,
    bias: Argument,
    clamp: Clamp | None = None,
    skip: Argument | None = None,
    nan: Argument | None = None,
) -> Value:
    value = steps.cast(x, own_type(x))
    working = scaled_in(value.type, type)
    correct = corrections(type, working, x, scale, bias)
    # An integer result stays within its clamp only if the bounds are whole before it is rounded.
    limits = bounds(clamp, working) if type.is_float else bounds(clamp, type, Reading.INWARD_BOUND)
    has_wide_bounds = clamp is not None and type.is_integer and type.size == 8
    if not (correct or skip or nan or has_wide_bounds):
        limits = [steps.cast(limit, working) for limit in limits]
        return _in_one_kernel(type, working, value, scale, bias, limits)

    real = _in_one_kernel(working, working, value, scale, bias, bounds(None, working))
    real, result = correct(real) if correct else (real, real)
    result = result if type.is_float else steps.cast(result, type)
    result = steps.cast(clamped(result, constants=limits) if clamp else result, type)
    missing = isnan(real)
    if skip and (skipped := is_skipped(value, skip)):
        missing = logical_or(missing, skipped)
    default = literal(math.nan if type.is_float else 0, type)
    return select(missing, read(nan, type, Reading.EXACTLY) if nan else default, result)


def _in_one_kernel(
    type: Type, working: Type, x: Value, scale: Value, bias: Value, limits: list[Value]
) -> Value:
    """With casts around it, if there is none for these types."""
    taken, made = max(x.type, Type.U8), type
    if made not in _WITH_ARRAYS or not _WITH_ARRAYS[made].has(taken):
        taken, made = working, working
    x = steps.cast(x, taken)
    scale, bias = steps.cast(scale, working), steps.cast(bias, working)
    if is_constant(scale) and is_constant(bias):
        result = _WITH_CONSTANTS[made](x, constants=[scale, bias, *limits])
    else:
        by_rows = [(_WITH_CONSTANTS[made], 1, 2)]
        result = _WITH_ARRAYS[made](x, scale, bias, constants=limits, row_forms=by_rows)
    return steps.cast(result, type)
