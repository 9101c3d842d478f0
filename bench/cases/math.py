"""The math functions on one thread, in cache: a case for each row of the conformance table."""

from collections.abc import Iterator
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np
from lanewise.conformance import Row, rows

from bench.case import FLOATS, Case, Ki

SIZE = 16 * Ki
PREFIXES = {"numpy": "np", "scipy.special": "special", "torch": "torch"}
# Intel builds it for x86-64 only.
MKL = import_module("mkl_umath") if find_spec("mkl_umath") else None


def data(row: Row, inputs: str) -> dict[str, Any]:
    operands = row.sample(SIZE, wide=inputs == "wide")
    if inputs == "1% NaN":
        operands[0][np.random.default_rng(0).random(SIZE) < 0.01] = np.nan
    variables = dict(zip("xyz", operands, strict=False)) | {"dtype": row.format.dtype}
    result = {"f": row.format.dtype, "n": row.format.dtype, "i": np.int32}.get(row.results)
    return variables | ({"out": np.empty(SIZE, result)} if result else {})


def code(row: Row) -> dict[str, str]:
    arguments = ", ".join("xyz"[: row.inputs]) + (", out=out" if len(row.results) == 1 else "")
    found = {"lanewise": f"lw.{row.name}({arguments}{', dtype=dtype' * (row.results == 'n')})"}
    if row.name.startswith("approx."):
        twin = row.name.removeprefix("approx.")
        call = "divide(1, " if twin == "recip" else f"{twin}("
        return found | {"accurate twin": f"lw.{call}{arguments})"}
    for path in row.peers.split():
        module, _, name = path.rpartition(".")
        found[module.partition(".")[0]] = f"{PREFIXES[module]}.{name}({arguments})"
        is_wide = row.format.dtype.itemsize > 2
        if module == "numpy" and is_wide and row.transcendental and hasattr(MKL, name):
            found["mkl_umath"] = f"mkl_umath.{name}({arguments})"
    return found


def cases() -> Iterator[Case]:
    for dtype in FLOATS:
        for row in rows(dtype):
            kind = "transcendental" if row.transcendental else "other math"
            families = {"typical": f"{dtype} {kind}"}
            if row.name.startswith("approx."):
                families = {"typical": "lw.approx"}
            elif row.transcendental and row.peers and row.format.dtype.itemsize > 2:
                families |= {inputs: f"{dtype} {kind}, {inputs}" for inputs in ("wide", "1% NaN")}
            for inputs, family in families.items():
                yield Case(
                    family,
                    row.name,
                    partial(data, row, inputs),
                    code(row),
                    tolerance=1e-6,
                    rounding=1e-3 if family == "lw.approx" else None,
                    threads=1,
                    seconds=0.02,
                )
