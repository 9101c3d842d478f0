"""Activations, selection, remainder and roll_each on one thread, each peer in its best idiom."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from lanewise.cli.workloads import Shape, Workload, evaluate, workloads

from bench.case import FLOATS, HALVES, Case, Ki, Mi, count, family

SIZES = [16 * Ki, Mi]
# log1p(exp(-|a|)), which does not overflow.
TAIL = "np.log1p(np.exp(np.negative(t := np.abs(a, OUT), out=t), out=t), out=t)"
DENOMINATOR = "np.add(np.exp(t := np.negative(a, OUT), out=t), 1, out=t)"
CUBIC = (
    "np.multiply(t := np.square(a, OUT), 0.035677408136300125, out=t).__iadd__(0.7978845608028654)"
)
# Ways besides a library's own function of the same name. OUT is where out= goes.
FORMULAS: dict[str, dict[str, list[str]]] = {
    "sigmoid": {"numpy": [f"np.divide(1, {DENOMINATOR}, out=t)"]},
    "log_sigmoid": {
        "numpy": [f"np.subtract(np.minimum(a, 0), {TAIL}, out=t)"],
        "torch": ["torch._C._nn.log_sigmoid(a, OUT)"],
    },
    "softplus": {
        "numpy": [f"np.add(np.maximum(a, 0), {TAIL}, out=t)", "np.logaddexp(a, 0, OUT)"],
        "torch": ["torch._C._nn.softplus(a, OUT)"],
    },
    "silu": {
        "numpy": [f"np.divide(a, {DENOMINATOR}, out=t)"],
        "scipy": ["special.expit(a, OUT).__imul__(a)"],
        "torch": ["torch._C._nn.silu(a, OUT)"],
    },
    "gelu": {
        "scipy": ["special.ndtr(a, OUT).__imul__(a)"],
        "torch": ["torch._C._nn.gelu(a, OUT)"],
    },
    "gelu_tanh": {
        "numpy": [f"np.tanh({CUBIC}.__imul__(a), out=t).__iadd__(1).__imul__(a).__imul__(0.5)"],
        "torch": ["torch._C._nn.gelu(a, approximate='tanh', OUT)"],
    },
    "ndtr": {"torch": ["torch.special.ndtr(a, OUT)"]},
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
    ways = {contender: [f"{call[:-1]}, OUT)"] for contender, call in calls.items()}
    for contender, formulas in FORMULAS[name].items():
        ways[contender] = list(dict.fromkeys([*ways.get(contender, []), *formulas]))
    if name == "where":  # NumPy's takes no out=.
        ways["numpy"] = ["np.copyto(out, np.where(c, a, b)) or out" if into else calls["numpy"]]
    out = ", out=out" * into
    return {contender: [way.replace(", OUT", out) for way in ways[contender]] for contender in ways}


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
