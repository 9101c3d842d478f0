"""The search for slow corners: every function, dtype, size and layout, beside NumPy alone."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from lanewise.conformance import Row, rows

from bench.case import FLOATS, INTEGERS, Case, values

SHAPES = {"tiny": (3, 5), "middling": (53, 71), "large": (613, 419)}
# Each makes views of a, b and c, which have twice the columns that the result has.
LAYOUTS = {
    "contiguous": "a, b, c = (v.ravel()[: v.size // 2].reshape(len(v), -1) for v in (a, b, c))",
    "strided": "a, b, c = a[::-1, ::2], b[:, 1::2], c[:, ::-2]",
    "broadcast": "a = np.broadcast_to(a[0, ::2].copy(), a[:, ::2].shape);"
    "b, c = b[:, :1].copy(), c[0, ::2].copy()",
}
NUMERIC = INTEGERS + FLOATS
# lanewise's code, NumPy's, and the dtypes.
CORE = {
    **{
        name: (f"lw.{name}(a, b)", f"np.{name}(a, b)", NUMERIC)
        for name in ("add", "subtract", "multiply", "divide")
    },
    "minimum": ("lw.minimum(a, b)", "np.minimum(a, b)", [*NUMERIC, "bool"]),
    "maximum": ("lw.maximum(a, b)", "np.maximum(a, b)", [*NUMERIC, "bool"]),
    "squared_difference": ("lw.squared_difference(a, b)", "np.square(t := a - b, out=t)", NUMERIC),
    "clip": ("lw.clip(a, 2, 50)", "a.clip(2, 50)", NUMERIC),
    "clip to arrays": ("lw.clip(a, b, c)", "a.clip(b, c)", NUMERIC),
    "min_n": ("lw.min_n((a, b, c))", "np.minimum(t := np.minimum(a, b), c, out=t)", NUMERIC),
    "max_n": ("lw.max_n((a, b, c))", "np.maximum(t := np.maximum(a, b), c, out=t)", NUMERIC),
    "roll": ("lw.roll(a, (1, 2), (0, 1))", "np.roll(a, (1, 2), (0, 1))", [*NUMERIC, "complex128"]),
    "affine": ("lw.affine(a, b, 2, dtype=f8)", "np.multiply(a, b, dtype=f8).__iadd__(2)", NUMERIC),
    "cast to float32": ("lw.cast(a, f4)", "a.astype(f4)", NUMERIC),
    "cast to float64": ("lw.cast(a, f8)", "a.astype(f8)", NUMERIC),
    "cast to int16": ("lw.cast(a, i2)", "a.astype(i2)", INTEGERS),
}  # fmt: skip

Maker = Callable[[tuple[int, int]], list[np.ndarray]]


def core_operands(dtype: str, shape: tuple[int, int]) -> list[np.ndarray]:
    return [values(shape, dtype, seed) for seed in range(3)]


def math_operands(row: Row, shape: tuple[int, int]) -> list[np.ndarray]:
    return [x.reshape(shape) for x in row.sample(shape[0] * shape[1]) * 3][:3]


def data(make: Maker, shape: tuple[int, int], layout: str) -> dict[str, Any]:
    variables = dict(zip("abc", make((shape[0], 2 * shape[1])), strict=True))
    exec(LAYOUTS[layout], {"np": np}, variables)
    return variables | {name: np.dtype(name) for name in ("f4", "f8", "i2")}


def functions() -> Iterator[tuple[str, Maker, dict[str, str]]]:
    for name, (ours, theirs, dtypes) in CORE.items():
        for dtype in dtypes:
            yield (
                f"{name}, {dtype}",
                partial(core_operands, dtype),
                {"lanewise": ours, "numpy": theirs},
            )
    for dtype in FLOATS:
        for row in rows(dtype):
            arguments = ", ".join("abc"[: row.inputs])
            code = {"lanewise": f"lw.{row.name}({arguments})"}
            # Where NumPy has nothing like it, the time alone is reported.
            if row.peer("numpy"):
                code["numpy"] = f"np.{row.peer('numpy').__name__}({arguments})"
            yield f"{row.name}, {dtype}", partial(math_operands, row), code


def cases() -> Iterator[Case]:
    for (name, make, code), size, layout in product(functions(), SHAPES, LAYOUTS):
        yield Case(
            f"{size}, {layout}",
            name,
            partial(data, make, SHAPES[size], layout),
            code,
            tolerance=1e-6,
            rounding=2e-3 if "approx" in name else None,
            seconds=0.002,
        )
