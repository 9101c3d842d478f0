"""The conversions of csrc/kernels/cast.c: one rounding to nearest even, and saturation."""

from __future__ import annotations

from lanewise._dtypes import Type
from lanewise._jit.vectors import Vector, greater, lesser, select, to_whole

HALVES = (Type.F16, Type.BF16)
DIGITS = {Type.F32: 24, Type.F64: 53}


def convert(x: Vector, type: Type) -> Vector:
    """`x` is not a 16-bit float; see `widened`."""
    if x.type is type:
        return x
    if type is Type.BOOL:
        return x.differs(0)
    if type.is_integer:
        return _nearest_integer(x, type) if x.type.is_float else _saturated(x, type)
    if not x.type.is_float:
        x = _from_integer(x, type)
    if type in HALVES:
        # Thirteen bits are two more than float16 has, and exact in float32 even for bfloat16.
        if x.type is Type.F64:
            x = _round_to_odd(x.bits, 53 - 13).view(Type.F64).to("fptrunc", Type.F32)
        return _to_float16(x) if type is Type.F16 else _to_bfloat16(x)
    return x if x.type is type else x.to("fpext" if type is Type.F64 else "fptrunc", type)


def widened(x: Vector) -> Vector:
    """A 16-bit float as float32, in which it is computed. Anything else as it is."""
    if x.type is Type.BF16:
        return (x.bits.wrapped(Type.U32) << 16).view(Type.F32)
    if x.type is not Type.F16:
        return x
    block, halves = x.block, f"<{x.block.lanes} x half>"
    block.target.require("f16c")
    half = block.write(f"bitcast {x} to {halves}")
    return block.vector(Type.F32, f"fpext {halves} {half} to {block.spelling(Type.F32)}")


def _to_float16(x: Vector) -> Vector:
    block, halves = x.block, f"<{x.block.lanes} x half>"
    block.target.require("f16c")
    half = block.write(f"fptrunc {x} to {halves}")
    return block.vector(Type.F16, f"bitcast {halves} {half} to {block.spelling(Type.F16)}")


def _to_bfloat16(x: Vector) -> Vector:
    """A NaN is made quiet, lest cutting its payload short leave an infinity."""
    bits = x.bits
    rounded = select(x.is_nan(), bits | 0x400000, bits + 0x7FFF + (bits >> 16 & 1))
    return (rounded >> 16).wrapped(Type.U16).view(Type.BF16)


def _round_to_odd(bits: Vector, dropped: int) -> Vector:
    """Rounding this to at least two bits fewer gives what rounding the original would have."""
    low = (1 << dropped) - 1
    return (bits | ((bits & low) + low)) & ~low


def _from_integer(x: Vector, wanted: Type) -> Vector:
    """A float32 or float64 that rounds to `wanted` as the integer does."""
    if x.type.size < 4:
        return x.wrapped(Type.I32).to("sitofp", Type.F64 if wanted is Type.F64 else Type.F32)
    if x.type.size == 8 and wanted is not Type.F64:
        x = select(abs(x).bits >= 1 << 53, _round_to_odd(x, 11), x)
    is_direct = x.type.size == 4 and wanted is Type.F32
    return x.to("sitofp" if x.type.is_signed else "uitofp", Type.F32 if is_direct else Type.F64)


def _saturated(x: Vector, type: Type) -> Vector:
    if type.lowest > x.type.lowest:
        x = greater(x, type.lowest)
    if type.highest < x.type.highest:
        x = lesser(x, type.highest)
    return x.wrapped(type)


def _nearest_integer(x: Vector, type: Type) -> Vector:
    """NaN gives 0."""
    if type.is_signed:
        x = select(x.is_nan(), 0, x)
    if type.size < x.type.size:
        # Added to this, a small number is rounded, and lands in the low bits of the sum.
        rounder = 1.5 * 2.0 ** (DIGITS[x.type] - 1)
        within = lesser(greater(x + rounder, rounder + type.lowest), rounder + type.highest)
        return within.bits.wrapped(type)
    x = greater(x, type.lowest)
    whole = to_whole("rint", x).to("fptosi" if type.is_signed else "fptoui", type)
    return select(x >= type.highest + 1, type.highest, whole)
