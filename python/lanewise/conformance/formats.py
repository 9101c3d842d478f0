"""The four floating-point formats."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from lanewise._dtypes import parse_dtype

Array = NDArray[Any]
Arrays = tuple[Array, ...]

# Significant bits, and the power of two that overflows.
_LAYOUTS = {"float16": (11, 16), "bfloat16": (8, 128), "float32": (24, 128), "float64": (53, 1024)}
DTYPES = tuple(_LAYOUTS)


@dataclass(frozen=True)
class Format:
    """A binary floating-point format. Its finite values lie below 2**max_exp."""

    dtype: np.dtype[Any]
    precision: int
    max_exp: int

    @staticmethod
    def of(dtype: DTypeLike) -> "Format":
        name = parse_dtype(dtype).name
        if name not in _LAYOUTS:
            raise TypeError(f"dtype is {name}; expected one of {', '.join(DTYPES)}")
        return Format(parse_dtype(name), *_LAYOUTS[name])

    @cached_property
    def name(self) -> str:
        return self.dtype.name

    @cached_property
    def unsigned(self) -> np.dtype[Any]:
        return np.dtype(f"u{self.dtype.itemsize}")

    @property
    def width(self) -> int:
        return 8 * self.dtype.itemsize

    @property
    def min_exp(self) -> int:
        """The smallest normal number is 2**min_exp."""
        return 2 - self.max_exp

    @property
    def least_exp(self) -> int:
        """The smallest subnormal number is 2**least_exp."""
        return self.min_exp - self.precision + 1

    @property
    def epsilon(self) -> float:
        return 2.0 ** (1 - self.precision)

    @property
    def largest(self) -> float:
        return (2 - self.epsilon) * 2.0 ** (self.max_exp - 1)

    @property
    def quiet_bit(self) -> int:
        return 1 << (self.precision - 2)

    def narrow(self, values: ArrayLike) -> Array:
        with np.errstate(all="ignore"):
            return np.asarray(values).astype(self.dtype)

    def nudge(self, values: ArrayLike, steps: ArrayLike) -> Array:
        """Narrow the values, then move each by so many representable numbers away from zero."""
        sign_bit = 1 << (self.width - 1)
        infinity = sign_bit - 2 * self.quiet_bit
        bits = self.narrow(values).view(self.unsigned)
        magnitude = np.minimum(bits & (sign_bit - 1), infinity).astype(np.int64)
        moved = np.clip(magnitude + np.asarray(steps), 0, infinity).astype(self.unsigned)
        result: Array = (moved | (bits & sign_bit)).view(self.dtype)
        return result


def widen(values: Array) -> Array:
    """Floats as float64, which holds all four formats exactly. Integers stay as they are."""
    return values if values.dtype.kind in "iu" else values.astype(np.float64)
