"""Activations, selection, remainder and roll_each on one thread, each peer in its best idiom."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from lanewise.cli.workloads import Shape, Workload, evaluate, workloads

from bench.case import FLOATS, HALVES, Case, Ki, Mi, count, family, with_out

SIZES = [16 * Ki, Mi]
# log1p(exp(-|a|)), which does not overflow.
TAIL = "np.log1p(np.exp(np.negative(t := np.abs(a, OUT), out=t), out=t), out=t)"
DENOMINATOR = "np.add(np.exp(t := np.negative(a, OUT), out=t), 1, out=t)"
GELU_LINEAR = (2 / np.pi) ** 0.5
GELU_CUBIC = 0.044715 * GELU_LINEAR
CUBIC = f"(t := np.square(a, OUT)).__imul__({GELU_CUBIC}).__iadd__({GELU_LINEAR})"
# Ways besides a library's own function of the same name. OUT is where out= goes.
FORMULAS: dict[str, dict[str, list[str]]] = {
    "sigmoid": {"numpy": [f"np.divide(1, {DENOMINATOR}, out=t)"]},
    "log_sigmoid": {"numpy": [f"np.subtract(np.minimum(a, 0), {TAIL}, out=t)"]},
    "softplus": {"numpy": [f"np.add(np.maximum(a, 0), {TAIL}, out=t)", "np.logaddexp(a, 0, OUT)"]},
    "silu": {
        "numpy": [f"np.divide(a, {DENOMINATOR}, out=t)"],
        "scipy": ["special.expit(a, OUT).__imul__(a)"],
    },
    "gelu": {"scipy": ["special.ndtr(a, OUT).__imul__(a)"]},
    "gelu_tanh": {
        "numpy": [f"np.tanh({CUBIC}.__imul__(a), out=t).__iadd__(1).__imul__(a).__imul__(0.5)"]
    },
    "ndtr": {},
    "logit": {"numpy": ["np.log(np.divide(a, t := np.subtract(1, a, OUT), out=t), out=t)"]},
    "logaddexp": {},
    "logaddexp2": {},
    "where": {"torch": ["torch.where(c, a, b, OUT)"]},
    "remainder": {"torch": ["torch.remainder(a, b, OUT)"]},
}
FAMILIES = {"where": "where on a random mask", "remainder": "float remainder"}
ROLLED = [(64, 64), (1000, 1000), (100_000, 8), (20_000, 50), (16, 65_536)]


def data(workload: Workload, shape: Shape, into: bool) -> dict[str, Any]:
    operands = workload.operands(shape)
    return operands | ({"out": evaluate(workload.lanewise, operands)[0]} if into else {})


def code(name: str, workload: Workload, into: bool) -> dict[str, list[str]]:
    calls = {"lanewise": workload.lanewise, **workload.peers}
    ways = {contender: [with_out(call) if into else call] for contender, call in calls.items()}
    for contender, formulas in FORMULAS[name].items():
        own = [formula.replace(", OUT", ", out=out" * into) for formula in formulas]
        ways[contender] = ways.get(contender, []) + own
    if name == "where" and into:  # NumPy's takes no out=.
        ways["numpy"] = ["np.copyto(out, np.where(c, a, b)) or out"]
    return ways


def cases() -> Iterator[Case]:
    for name, dtype in product(FORMULAS, FLOATS):
        (workload,) = workloads(name, np.dtype(dtype))
        # The peers' formulas cancel, and round at each step.
        tolerance = (4 if dtype in HALVES else 32) * float(np.spacing(np.dtype(dtype).type(1)))
        for n, into in product(SIZES, (False, True)):
            yield Case(
                family(FAMILIES.get(name, "activations"), into, dtype),
                f"{name}, {count(n)} {dtype}",
                partial(data, workload, (n,), into),
                code(name, workload, into),
                tolerance=tolerance,
                threads=1,
                seconds=0.02,
            )
    for shape, dtype in product(ROLLED, ("uint8", "float32", "float64")):
        (workload,) = workloads("roll_each", np.dtype(dtype))
        calls = {"lanewise": workload.lanewise, **workload.peers}
        make = partial(data, workload, shape, False)
        yield Case("roll_each, new", f"{shape} {dtype}", make, calls, threads=1)
