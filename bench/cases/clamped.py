"""Arithmetic with a clamp, against the array libraries and against compiled loops."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

from bench.case import FLOATS, HALVES, HUGE, INTEGERS, Case, Ki, Mi, count, family, values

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


def data(n: int, dtype: str, constant: bool, into: bool) -> dict[str, Any]:
    a = values(n, dtype)
    b = (1.5 if "float" in dtype else 3) if constant else values(n, dtype, 1)
    lo, hi = (0.0, 6.0) if "float" in dtype else (10, 120)
    variables = {"a": a, "b": b, "lo": lo, "hi": hi}
    # numexpr would widen float32 to match Python's floats.
    typed = {
        f"{name}_": a.dtype.type(x) if type(x) is float else x for name, x in variables.items()
    }
    return variables | typed | ({"out": a.copy()} if into else {})


def label(n: int, dtype: str, name: str, constant: bool) -> str:
    return f"{name} {'a constant' if constant else 'an array'}, {count(n)} {dtype}"


def float_case(n: int, dtype: str, into: bool, name: str, symbol: str, constant: bool) -> Case:
    out, wide = ", out=out" * into, dtype not in HALVES
    in_xnnpack = dtype == "float32" or (dtype == "float16" and symbol in "+*")
    make = partial(data, n, dtype, constant, into)
    return Case(family("clamped floats", into, dtype), label(n, dtype, name, constant), make, {
        "lanewise": f"lw.{name}(a, b, clamp=(lo, hi){out})",
        "numpy": [
            f"(t := np.{name}(a, b_{out})).clip(lo_, hi_, out=t)",
            f"np.minimum(np.maximum(t := np.{name}(a, b_{out}), lo_, out=t), hi_, out=t)",
        ][: 1 if n > Mi else 2],
        "torch": f"torch.{name}(a, b{out}).clamp_(lo, hi)",
        "jax": None if into else f"jnp.clip(a {symbol} b, lo, hi)",
        "numexpr": f"ne.evaluate('minimum(maximum(a {symbol} b_, lo_), hi_)'{out})"
        if wide else None,
        "numba": f"min(max(a {symbol} b, lo), hi)" if wide else None,
        "xnnpack": name if into and in_xnnpack else None,
        "copy": f"a.nbytes * {2 if constant else 3}" if n >= HUGE and (into or constant) else None,
    }, huge=n >= HUGE)  # fmt: skip


def integer_case(n: int, dtype: str, into: bool, name: str, symbol: str, constant: bool) -> Case:
    wider = {"8": "int16", "6": "int32"}.get(dtype[-1], "int64")
    clamped = f"(t := np.{name}(a, b, dtype='{wider}')).clip(lo, hi, out=t)"
    exact = f"np.{wider}(np.{wider}(a) {symbol} np.{wider}(b))"
    make = partial(data, n, dtype, constant, into)
    return Case(family("clamped integers", into), label(n, dtype, name, constant), make, {
        "lanewise": f"lw.{name}(a, b, clamp=(lo, hi){', out=out' * into})",
        "numpy": f"np.copyto(out, {clamped}, 'unsafe') or out"
        if into else f"{clamped}.astype(a.dtype, copy=False)",
        "jax": None
        if into else f"jnp.clip(a.astype('{wider}') {symbol} b, lo, hi).astype(a.dtype)",
        "numba": f"min(max({exact}, np.{wider}(lo)), np.{wider}(hi))",
    })  # fmt: skip


def cases() -> Iterator[Case]:
    for offset, dtype in enumerate(FLOATS):
        for (turn, n), into in product(enumerate(SIZES, offset + 4), (False, True)):
            yield float_case(n, dtype, into, *OPERATIONS[turn % len(OPERATIONS)])
    for turn, dtype in enumerate(INTEGERS):
        for n, into in product((4 * Ki, 1_000_003), (False, True)):
            yield integer_case(n, dtype, into, *OPERATIONS[turn % 5])
