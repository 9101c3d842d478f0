"""Plain arithmetic on transposed, stepped, cropped, broadcast and mixed-dtype operands."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from bench.case import Case, family, values

Operand = tuple[tuple[int, ...], str, str]  # shape, dtype, and the view that is taken of it


def layouts(h: int, w: int) -> Iterator[tuple[str, Operand, Operand]]:
    def same(dtype: str) -> Operand:
        return (h, w), dtype, ""

    yield "one transposed", same("float32"), ((w, h), "float32", ".T")
    yield "one transposed", same("float64"), ((w, h), "float64", ".T")
    yield "one transposed", same("uint8"), ((w, h), "uint8", ".T")
    yield (
        "planes and pixels",
        ((h, w, 3), "float32", ""),
        ((3, h, w), "float32", ".transpose(1, 2, 0)"),
    )
    yield "every other column", same("float32"), ((h, 2 * w), "float32", "[:, ::2]")
    yield "every seventh column", same("float64"), ((h, 7 * w), "float64", "[:, ::7]")
    yield "two channels of three", *(((h, w, 3), "uint8", f"[..., {k}]") for k in (0, 2))
    yield "reversed", same("float32"), ((h, w), "float32", "[::-1, ::-1]")
    yield "cropped", *(((h + 2, w + 2), "float32", part) for part in ("[1:-1, 2:]", "[2:, :-2]"))
    yield "three channels of four", ((h, w, 3), "float32", ""), ((h, w, 4), "float32", "[..., :3]")
    yield "a row", same("float32"), ((w,), "float32", "")
    yield "a column", same("float32"), ((h, 1), "float32", "")
    yield "a column and a row", ((h, 1), "float64", ""), ((w,), "float64", "")
    yield "three constants", ((h, w, 3), "float32", ""), ((3,), "float32", "")
    yield "one value a pixel", ((h, w, 3), "float32", ""), ((h, w, 1), "float32", "")
    yield "mixed", same("float32"), same("uint8")
    yield "mixed", same("float64"), same("float32")
    yield "mixed", same("int16"), same("int32")


def data(a: Operand, b: Operand, views: str, into: bool) -> dict[str, Any]:
    variables = {"a": values(*a[:2]), "b": values(*b[:2], seed=1)}
    if into:
        exec(views, {}, viewed := dict(variables))
        variables["out"] = np.add(viewed["a"], viewed["b"], order="C")
    return variables


def cases() -> Iterator[Case]:
    for h, w in [(120, 150), (1024, 1224)]:
        for (name, a, b), into in product(layouts(h, w), (False, True)):
            dtypes, out = " + ".join(dict.fromkeys([a[1], b[1]])), ", out=out" * into
            code = {
                "lanewise": f"lw.add(a, b{out})",
                "numpy": f"np.add(a, b{out})",
                "torch": None if name == "reversed" else f"torch.add(a, b{out})",
                "jax": None if into else "a + b",
                "numexpr": f"ne.evaluate('a + b'{out})" if "int" not in dtypes else None,
                "numba": "a + b",
            }
            label, views = f"{name}, {h} x {w} {dtypes}", f"a = a{a[2]}; b = b{b[2]}"
            yield Case(
                family("layouts", into), label, partial(data, a, b, views, into), code, views
            )
