"""round and nan_to_num."""

from __future__ import annotations

import math

from lanewise._core import Reading
from lanewise._dtypes import Type
from lanewise._planner.primitives import divide, multiply
from lanewise._planner.steps import Kernels, cast, convert, literal, read
from lanewise._planner.values import Argument, Value

_RINT, _NAN_TO_NUM = Kernels("rint"), Kernels("nan_to_num")
_LARGEST = {
    Type.F16: float.fromhex("0x1.ffcp15"),
    Type.BF16: float.fromhex("0x1.fep127"),
    Type.F32: float.fromhex("0x1.fffffep127"),
    Type.F64: float.fromhex("0x1.fffffffffffffp1023"),
}
_INFINITE_DECIMALS = 309


def to_decimals(type: Type, x: Argument, decimals: int | str = 0) -> Value:
    """In the steps that NumPy takes, since each of them rounds."""
    if not isinstance(decimals, int):
        raise TypeError(f"decimals is {decimals!r}, expected an integer")
    value = convert(x, type)
    if type.is_float:
        return _scaled_rint(value, decimals) if decimals else _RINT(value)
    if decimals >= 0:
        return value
    rounded = _scaled_rint(cast(value, Type.F64), decimals)
    return convert(cast(rounded, type if type.size == 8 else Type.I64), type)


def _scaled_rint(x: Value, decimals: int) -> Value:
    # Beyond 10^22, NumPy's repeated product is not the nearest float.
    power_of_ten = math.prod([10.0] * min(abs(decimals), _INFINITE_DECIMALS))
    factor = cast(literal(power_of_ten, Type.F64), x.type)
    there, back = (multiply, divide) if decimals > 0 else (divide, multiply)
    return back(_RINT(there(x, factor)), factor)


def nan_to_num(
    type: Type,
    x: Argument,
    nan: Argument | None = None,
    posinf: Argument | None = None,
    neginf: Argument | None = None,
) -> Value:
    if not type.is_float:
        return convert(x, type)
    replacements = [
        read(given, type, Reading.OPERAND) if given else literal(default, type)
        for given, default in [(nan, 0), (posinf, _LARGEST[type]), (neginf, -_LARGEST[type])]
    ]
    return _NAN_TO_NUM(cast(x, type), constants=replacements)
