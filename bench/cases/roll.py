"""roll: any axes, short and long rows, items of 1 to 16 bytes."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from math import prod
from typing import Any

import numpy as np

from bench.case import HUGE, Case, Mi, family, values

CASES = [
    ((1000,), 137, None, "float64"),
    ((100_003,), -7, 0, "int16"),
    ((Mi,), 12_345, None, "float32"),
    ((32 * Mi,), 12_345, None, "float32"),
    ((64, 64), (3, 5), (0, 1), "float32"),
    ((256, 256), (17, -40), (0, 1), "float32"),
    ((1000, 1000), 1, 0, "float64"),
    ((1000, 1000), -1, 1, "uint8"),
    ((2048, 2048), (1024, 1024), (0, 1), "complex64"),
    ((300, 301), (150, 150), (0, 1), "complex128"),
    ((100_000, 3), 1, 1, "float32"),
    ((480, 640, 3), 1, 2, "uint8"),
    ((200_000, 2), 1, 1, "int16"),
    ((50_000, 7), -2, 1, "float64"),
    ((20_000, 25), 4, 1, "float32"),
    ((8, 56, 56, 96), (-3, -3), (1, 2), "float16"),
    ((100, 100, 100), (1, -1, 1), (0, 1, 2), "float32"),
]


def data(shape: tuple[int, ...], dtype: str, into: bool) -> dict[str, Any]:
    variables = {"x": values(shape, dtype)} | ({"out": values(shape, dtype)} if into else {})
    # Numba has no float16, but a roll only moves bytes.
    bits = "uint16" if dtype == "float16" else dtype
    return variables | {f"{name}_": x.reshape(-1).view(bits) for name, x in variables.items()}


def roll_loop(shape: tuple[int, ...], shifts: dict[int, int]) -> str:
    """Numba's roll of a flattened array, with the shape compiled in: two copies for each row.

    Unsigned indices spare the test for negative ones, which would stop the vectoriser.
    """
    last = max(shifts)
    length = prod(shape[last:])
    cut = shifts[last] % shape[last] * prod(shape[last + 1 :])
    lines, source, target = ["def f(x, out):"], "0", "0"
    for axis, n in enumerate(shape[:last]):
        lines.append(" " * (axis + 1) + f"for i{axis} in {'range' if axis else 'prange'}({n}):")
        index = f"np.int64(i{axis})"
        moved = f"({index} + {-shifts[axis] % n}) % {n}" if axis in shifts else index
        source, target = f"({source}) * {n} + {moved}", f"({target}) * {n} + {index}"
    body = [f"source, target = ({source}) * {length}, ({target}) * {length}"]
    for count, to, start in [(cut, 0, length - cut), (length - cut, cut, 0)]:
        body += [
            f"for k in {'range' if last else 'prange'}({count}):",
            f" out[np.uint64(target + {to}) + np.uint64(k)]"
            f" = x[np.uint64(source + {start}) + np.uint64(k)]",
        ]
    return "\n".join(lines + [" " * (last + 1) + line for line in body])


def block_copies(copy: str, shifts: dict[int, int], result: str) -> str:
    """An expression that rolls `x` by copying slices, with `copy` formatted for each pair."""
    halves = [
        [(f"{s}:", f":{-s}"), (f":{s}", f"{-s}:")] if (s := shifts.get(axis)) else [(":", ":")]
        for axis in range(max(shifts) + 1)
    ]
    blocks = [map(", ".join, zip(*block, strict=True)) for block in product(*halves)]
    copies = [copy.format(f"y[{to}]", f"x[{start}]") for to, start in blocks]
    return f"(y := {result}, {', '.join(copies)})[0]"


def cases() -> Iterator[Case]:
    # Moving bytes, no peer is slow on 16-bit floats, so they share a family with the others.
    for (shape, shift, axis, dtype), into in product(CASES, (False, True)):
        axes, amounts = np.atleast_1d(axis or 0).tolist(), np.atleast_1d(shift).tolist()
        shifts = dict(zip(axes, amounts, strict=True))
        copies = block_copies("np.copyto({}, {})", shifts, "out" if into else "np.empty_like(x)")
        call = "f(x_, out_) or out" if into else "f(x_, y := np.empty_like(x_)) or y"
        label = f"{shape} {dtype} on axis {axis}"
        yield Case(family("roll", into), label, partial(data, shape, dtype, into), {
            "lanewise": f"lw.roll(x, {shift}, {axis}{', out=out' * into})",
            # No peer's roll takes out=.
            "numpy": [copies] if into else [copies, f"np.roll(x, {shift}, {axis})"],
            "torch": block_copies("{}.copy_({})", shifts, "out")
            if into else f"torch.roll(x, {shift}, {() if axis is None else axis})",
            "jax": None if into else f"jnp.roll(x, {shift}, {axis})",
            "numba": f"{roll_loop(shape, shifts)}\n{call}{'.view(x.dtype)' * (dtype == 'float16')}",
            "copy": "2 * x.nbytes" if prod(shape) >= 4 * Mi else None,
        }, huge=prod(shape) >= HUGE)  # fmt: skip
