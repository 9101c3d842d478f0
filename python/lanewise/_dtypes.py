"""The kernels' element types, and the names of dtypes as people type them."""

from __future__ import annotations

from enum import IntEnum
from typing import TYPE_CHECKING, Any

import numpy as np

from lanewise._extras import require

if TYPE_CHECKING:
    from numpy.typing import DTypeLike


class Type(IntEnum):
    """An element type. The numbers are those of csrc/runtime/kernel.h."""

    BOOL = 1
    U8 = 2
    I8 = 3
    U16 = 4
    I16 = 5
    U32 = 6
    I32 = 7
    U64 = 8
    I64 = 9
    F16 = 10
    BF16 = 11
    F32 = 12
    F64 = 13

    def __init__(self, number: int) -> None:
        self.short_name = self._name_.lower()  # as in the kernels' names, where the digits are bits
        kind = self.short_name.rstrip("0123456789")
        self.bits = int(self.short_name[len(kind) :] or 8)
        self.size = self.bits // 8
        self.is_float = kind in ("f", "bf")
        self.is_integer = kind in ("u", "i")
        self.is_signed = kind == "i"
        # Of an integer type or bool.
        self.highest = 1 if kind == "bool" else (1 << (self.bits - self.is_signed)) - 1
        self.lowest = -self.highest - 1 if self.is_signed else 0
        prefix = {"u": "uint", "i": "int", "f": "float", "bf": "bfloat"}.get(kind)
        self.dtype_name = f"{prefix}{self.bits}" if prefix else "bool"

    def __str__(self) -> str:
        return self.dtype_name

    def __format__(self, spec: str) -> str:
        return format(self.dtype_name, spec)

    @staticmethod
    def named(dtype_name: str) -> Type:
        return _BY_NAME[dtype_name]

    @staticmethod
    def integer(size: int, *, signed: bool) -> Type:
        return Type[f"{'I' if signed else 'U'}{8 * size}"]

    @property
    def unsigned(self) -> Type:
        return Type.integer(self.size, signed=False)


_BY_NAME = {type.dtype_name: type for type in Type}
SHORT_NAMES = {type.short_name: type.dtype_name for type in Type if type is not Type.BOOL}
# To NumPy, "u8" and "i8" are eight bytes, and they mean that here too.
_OTHER_NAMES = {short: name for short, name in SHORT_NAMES.items() if short not in ("u8", "i8")}
_OTHER_NAMES |= {f"s{type.bits}": type.dtype_name for type in Type if type.is_signed}


class UnknownDTypeError(TypeError, ValueError):
    """NumPy calls it a TypeError; to a command line it is a bad value."""


def parse_dtype(spec: DTypeLike | None) -> np.dtype[Any]:
    """The dtype for whatever NumPy takes, and for names such as "Float32", "f32" and "bf16"."""
    name: Any = spec
    if isinstance(spec, str):
        # Case matters in NumPy's codes, such as "B" and "U16".
        is_code = len(spec.strip()) < 3 or (spec.strip()[0] in "SUV" and spec.strip()[1:].isdigit())
        name = spec.strip() if is_code else spec.strip().lower()
        name = _OTHER_NAMES.get(name, name)
        if name == "bfloat16":
            name = require("ml_dtypes", "bfloat16").bfloat16
    try:
        if spec is not None:
            dtype: np.dtype[Any] = np.dtype(name)
            return dtype
    except (TypeError, ValueError, SyntaxError):
        pass
    raise UnknownDTypeError(
        f"dtype is {spec!r}, an unknown dtype; expected one of {', '.join(_BY_NAME)}"
    )


def wrong_out_dtype(given: object, expected: object) -> str:
    return (
        f"out has dtype {given}, expected {expected}; to store a result in another dtype, "
        "use lanewise.cast or lanewise.affine"
    )
