"""The functions of the conformance table on one thread, in cache, into out=."""

from collections.abc import Iterator
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np
from lanewise.cli.workloads import Workload, evaluate, every_workload, sample
from lanewise.conformance import Row

from bench.case import FLOATS, HALVES, Case, Ki, with_out
from bench.cases.vocabulary import GELU_CUBIC, GELU_LINEAR

SIZE = 16 * Ki
# Intel builds it for x86-64 only.
MKL = import_module("mkl_umath") if find_spec("mkl_umath") else None
# Numba takes NumPy's name for a function. These have none, or need more than a formula.
LOOPS = {
    "erf": "math.erf(a)",
    "erfc": "math.erfc(a)",
    "exp10": "ten**a",
    "lgamma": "math.lgamma(a)",
    "rsqrt": "one / np.sqrt(a)",
    "tgamma": "math.gamma(a)",
    "gelu": "half * a * math.erfc(-a * root_half)",
    "gelu_tanh": "half * a * (one + np.tanh(a * (linear + cubic * a * a)))",
    "log_sigmoid": "min(a, zero) - np.log1p(np.exp(-abs(a)))",
    "logit": "np.log(a / (one - a))",
    "ndtr": "half * math.erfc(-a * root_half)",
    "sigmoid": "one / (one + np.exp(-a))",
    "silu": "a / (one + np.exp(-a))",
    "softplus": "max(a, zero) + np.log1p(np.exp(-abs(a)))",
    "frexp": """def f(a, first, second):
    for i in range(len(a)):
        first[i], second[i] = math.frexp(a[i])
f(a, first, second) or (first, second)""",
    "modf": """def f(a, first, second):
    for i in range(len(a)):
        second[i] = whole = np.trunc(a[i])
        first[i] = np.copysign(a[i] - whole, a[i])
f(a, first, second) or (first, second)""",
}
# PyTorch's formulas for these cancel, in the result's own dtype, and lose so many epsilons.
CANCELLING = {"logit": 1, "ndtr": 1, "gelu": 16}
CONSTANTS = {"zero": 0.0, "half": 0.5, "one": 1.0, "ten": 10.0, "root_half": 0.5**0.5}
CONSTANTS |= {"linear": GELU_LINEAR, "cubic": GELU_CUBIC}


def data(workload: Workload, row: Row, inputs: str) -> dict[str, Any]:
    operands = sample(row, (SIZE,), wide=inputs == "wide")
    if inputs == "1% NaN":
        operands["a"][np.random.default_rng(0).random(SIZE) < 0.01] = np.nan
    results = [np.empty(SIZE, y.dtype) for y in evaluate(workload.lanewise, sample(row, (1,)))]
    names = ["out"] if len(results) == 1 else ["first", "second"]
    return operands | dict(zip(names, results, strict=True)) | CONSTANTS


def code(workload: Workload, row: Row) -> dict[str, str | None]:
    out = "out" if len(row.results) == 1 else "(first, second)"
    calls = {"lanewise": workload.lanewise}
    if row.name.startswith("approx."):
        twin = workload.lanewise.replace("approx.", "").replace("recip(", "divide(1, ")
        calls["accurate twin"] = twin
    else:
        calls |= workload.peers
    found: dict[str, str | None] = {name: with_out(call, out) for name, call in calls.items()}
    if row.format.dtype.name not in HALVES and "accurate twin" not in calls:
        found["numba"] = LOOPS.get(row.name, calls.get("numpy"))
        numpy_name = calls.get("numpy", "").removeprefix("np.").partition("(")[0]
        if row.transcendental and hasattr(MKL, numpy_name):
            found["mkl_umath"] = str(found["numpy"]).replace("np.", "mkl_umath.")
    return found


def cases() -> Iterator[Case]:
    found = [(d, w, w.row) for d in FLOATS for w in every_workload(np.dtype(d)) if w.row]
    for dtype, workload, row in found:
        kind = "transcendental" if row.transcendental else "other math"
        families = {"typical": f"{dtype} {kind}"}
        if row.name.startswith("approx."):
            families = {"typical": "lw.approx"}
        elif row.transcendental and workload.peers and dtype not in HALVES:
            families |= {inputs: f"{dtype} {kind}, {inputs}" for inputs in ("wide", "1% NaN")}
        for inputs, family in families.items():
            yield Case(
                family,
                row.name,
                partial(data, workload, row, inputs),
                code(workload, row),
                tolerance=max(1e-6, row.format.epsilon * CANCELLING.get(row.name, 0)),
                rounding=1e-3 if family == "lw.approx" else None,
                threads=1,
                seconds=0.02,
            )
