"""roll: any axes, short and long rows, items of 1 to 16 bytes."""

from collections.abc import Iterator
from functools import partial
from math import prod
from typing import Any

from bench.case import Case, Mi, values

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
    x = values(shape, dtype)
    return {"x": x} | ({"out": x.copy()} if into else {})


def cases() -> Iterator[Case]:
    for shape, shift, axis, dtype in CASES:
        label = f"{shape} {dtype} on axis {axis}"
        yield Case("roll", label, partial(data, shape, dtype, False), {
            "lanewise": f"lw.roll(x, {shift}, {axis})",
            "numpy": f"np.roll(x, {shift}, {axis})",
            "torch": f"torch.roll(x, {shift}, {() if axis is None else axis})",
            "jax": f"jnp.roll(x, {shift}, {axis})",
            "copy": "2 * x.nbytes" if prod(shape) >= 4 * Mi else None,
        })  # fmt: skip
        # No peer's roll takes out=.
        if prod(shape) >= 4 * Mi:
            yield Case("roll", f"{label}, out=", partial(data, shape, dtype, True), {
                "lanewise": f"lw.roll(x, {shift}, {axis}, out=out)",
                "copy": "2 * x.nbytes",
            })  # fmt: skip
