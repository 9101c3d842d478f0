"""A benchmark case: some data, and each contender's way to the same result."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import prod
from typing import Any

import ml_dtypes  # noqa: F401  (registers the name "bfloat16")
import numpy as np

Ki, Mi = 1 << 10, 1 << 20
FLOATS = ["float16", "bfloat16", "float32", "float64"]
INTEGERS = [f"{kind}{bits}" for bits in (8, 16, 32, 64) for kind in ("uint", "int")]
HALVES = ("float16", "bfloat16")
HUGE = 8 * Mi
# lanewise held to one thread, as NumPy is.
ONE_THREAD = "lanewise, one thread"
# lanewise without generated code. It runs in a process of its own.
NO_JIT = "lanewise, no llvmlite"
# Longer arrays repeat this many random values.
PERIOD = 1_000_003


@dataclass(frozen=True)
class Case:
    family: str
    name: str
    # Makes the variables. An array named `out` receives the result.
    data: Callable[[], dict[str, Any]]
    # Each contender's code, as bench/peers describes it; of several ways, the fastest counts.
    # Numba's also runs as "numba-parallel", unless that is given or `threads` is 1.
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
    # The least time for which lanewise runs before it is timed.
    warm_up: float = 0.0
    # Whether `--check` leaves it out, for its size.
    huge: bool = False

    def entries(self) -> list[tuple[str, str]]:
        """Each contender with each piece of its code, lanewise first."""
        contenders = dict(self.code)
        if self.threads != 1:
            if contenders.get("numpy"):
                contenders[ONE_THREAD] = contenders["lanewise"]
            contenders.setdefault("numba-parallel", contenders.get("numba"))
        return [
            (contender, code)
            for contender, ways in contenders.items()
            for code in ([ways] if isinstance(ways, str) else ways or [])
        ]


def family(work: str, into: bool, *dtypes: str) -> str:
    """Keeps apart what one mean would blur: peers emulate 16-bit floats, and allocating costs."""
    halves = ", 16-bit floats" if set(dtypes) & set(HALVES) else ""
    return f"{work}{halves}, {'out=' if into else 'new'}"


def with_out(call: str, out: str = "out") -> str:
    # The functions behind torch.nn.functional take out=.
    call = call.replace("nn.functional.", "_C._nn.").replace("logsigmoid", "log_sigmoid")
    return f"{call[:-1]}, out={out})"


@lru_cache(maxsize=8)
def _random(size: int, dtype: str, seed: int) -> np.ndarray:
    random = np.random.default_rng(seed)
    if "float" in dtype:
        return (random.random(size, np.float32) * 16 - 8).astype(dtype, copy=False)
    return random.integers(1, 101, size, np.uint8).astype(dtype, copy=False)


def repeated(values: np.ndarray, shape: int | tuple[int, ...]) -> np.ndarray:
    """A new array, filled with as many repeats of the values as fit."""
    result = np.empty(shape, values.dtype)
    for start in range(0, result.size, values.size):
        part = result.reshape(-1)[start : start + values.size]
        part[...] = values[: part.size]
    return result


def values(shape: int | tuple[int, ...], dtype: str, seed: int = 0) -> np.ndarray:
    """Floats in [-8, 8), or integers from 1 to 100."""
    size = shape if isinstance(shape, int) else prod(shape)
    return repeated(_random(min(size, PERIOD), dtype, seed), shape)


def count(n: int) -> str:
    return f"{n // Mi} Mi" if n % Mi == 0 else f"{n // Ki} Ki" if n % Ki == 0 else f"{n:,}"
