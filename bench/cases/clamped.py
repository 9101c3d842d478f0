"""Arithmetic with a clamp, against the array libraries and against compiled loops."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from bench.case import FLOATS, INTEGERS, Case, Ki, Mi, count, values

SIZES = [1000, 4 * Ki, 64 * Ki, 300_007, Mi, 5_000_011, 32 * Mi]
# The operations take turns, each with a constant and with an array.
OPERATIONS = [
    ("add", "+", True),
    ("multiply", "*", False),
    ("subtract", "-", True),
    ("add", "+", False),
    ("multiply", "*", True),
    ("divide", "/", False),
]
LARGE = 32 * Mi


def data(n: int, dtype: str, constant: bool, into: bool) -> dict[str, Any]:
    a = values(n, dtype)
    b = (1.5 if "float" in dtype else 3) if constant else values(n, dtype, 1)
    lo, hi = (0.0, 6.0) if "float" in dtype else (10, 120)
    variables = {"a": a, "b": b, "lo": lo, "hi": hi}
    # Numba and numexpr would widen float32 to match Python's floats.
    typed = {
        f"{name}_": a.dtype.type(x) if type(x) is float else x for name, x in variables.items()
    }
    return variables | typed | ({"out": a.copy()} if into else {})


def float_cases(n: int, dtype: str, name: str, symbol: str, constant: bool) -> Iterator[Case]:
    label = f"{name} {'a constant' if constant else 'an array'}, {count(n)} {dtype}"
    moved = f"a.nbytes * {2 if constant else 3}" if n >= LARGE else None
    wide = dtype in ("float32", "float64")
    formula = f"a {symbol} b_"
    yield Case("clamped arithmetic", label, partial(data, n, dtype, constant, False), {
        "lanewise": f"lw.{name}(a, b, clamp=(lo, hi))",
        "numpy": [
            f"(t := np.{name}(a, b_)).clip(lo_, hi_, out=t)",
            f"np.minimum(np.maximum(t := np.{name}(a, b_), lo_, out=t), hi_, out=t)",
        ][: 1 if n > Mi else 2],
        "torch": f"torch.{name}(a, b).clamp_(lo, hi)",
        "jax": f"jnp.clip(a {symbol} b, lo, hi)",
        "numexpr": f"ne.evaluate('minimum(maximum({formula}, lo_), hi_)')" if wide else None,
        "copy": moved if constant else None,
    })  # fmt: skip
    if dtype != "bfloat16":
        loop = f"min(max({formula}, lo_), hi_)" if wide else None
        yield Case("clamped, into out=", label, partial(data, n, dtype, constant, True), {
            "lanewise": f"lw.{name}(a, b, clamp=(lo, hi), out=out)",
            "numba": loop,
            "numba-parallel": loop,
            "xnnpack": name if dtype == "float32" or (not wide and symbol in "+*") else None,
            "copy": moved,
        })  # fmt: skip


def cases() -> Iterator[Case]:
    for offset, dtype in enumerate(FLOATS):
        for turn, n in enumerate(SIZES, offset + 4):
            yield from float_cases(n, dtype, *OPERATIONS[turn % len(OPERATIONS)])
    for turn, dtype in enumerate(INTEGERS):
        for n in (4 * Ki, 1_000_003):
            name, symbol, constant = OPERATIONS[turn % 5]
            wider = {"8": "int16", "6": "int32"}.get(dtype[-1], "int64")
            label = f"{name} {'a constant' if constant else 'an array'}, {count(n)} {dtype}"
            loop = f"min(max(np.{wider}(np.{wider}(a) {symbol} np.{wider}(b)), lo), hi)"
            widened = f"(t := np.{name}(a, b, dtype='{wider}'))"
            yield Case("clamped integers", label, partial(data, n, dtype, constant, False), {
                "lanewise": f"lw.{name}(a, b, clamp=(lo, hi))",
                "numpy": f"{widened}.clip(lo, hi, out=t).astype(a.dtype, copy=False)",
                "jax": f"jnp.clip(a.astype('{wider}') {symbol} b, lo, hi).astype(a.dtype)",
                "numba": loop,
                "numba-parallel": loop,
            })  # fmt: skip
