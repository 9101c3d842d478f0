"""A benchmark case: some data, and each contender's way to the same result."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import ml_dtypes  # noqa: F401  (registers the name "bfloat16")
import numpy as np

Ki, Mi = 1 << 10, 1 << 20
FLOATS = ["float16", "bfloat16", "float32", "float64"]
INTEGERS = [f"{kind}{bits}" for bits in (8, 16, 32, 64) for kind in ("uint", "int")]


@dataclass(frozen=True)
class Case:
    family: str
    name: str
    # Makes the variables. An array named `out` receives the result.
    data: Callable[[], dict[str, Any]]
    # Each contender's code, as bench/peers describes it; of several ways, the fastest counts.
    code: Mapping[str, str | Sequence[str] | None]
    # Statements that make views of the data. They are not timed, except that JAX fuses them.
    views: str = ""
    # The absolute and the relative difference allowed between results; None is a few roundings.
    tolerance: float = 0.0
    rounding: float | None = None
    # 1 holds every contender to one thread; None leaves each its default.
    threads: int | None = None
    # The most time to spend on one contender, unless a few calls take longer.
    seconds: float = 0.04

    def entries(self) -> list[tuple[str, str]]:
        """Each contender with each piece of its code, lanewise first."""
        return [
            (contender, code)
            for contender, ways in self.code.items()
            for code in ([ways] if isinstance(ways, str) else ways or [])
        ]


def values(shape: int | tuple[int, ...], dtype: str, seed: int = 0) -> np.ndarray:
    """Floats in [-8, 8), or integers from 1 to 100."""
    random = np.random.default_rng(seed)
    if "float" in dtype:
        return (random.random(shape, np.float32) * 16 - 8).astype(dtype, copy=False)
    return random.integers(1, 101, shape, np.uint8).astype(dtype, copy=False)


def count(n: int) -> str:
    return f"{n // Mi} Mi" if n % Mi == 0 else f"{n // Ki} Ki" if n % Ki == 0 else f"{n:,}"
