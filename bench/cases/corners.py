"""The search for slow corners: every workload of `lanewise bench` in every dtype, size and layout.

The peer is NumPy, or SciPy where NumPy lacks the function, so lanewise has one thread too.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import product
from typing import Any

import numpy as np
from lanewise.cli.workloads import ARRAY_NAMES, Operands, Shape, Workload, every_workload

from bench.case import FLOATS, HALVES, INTEGERS, Case

SHAPES = {"tiny": (3, 5), "middling": (53, 71), "large": (613, 419)}
DTYPES = ["bool", *INTEGERS, *FLOATS, "complex128"]


def strided(x: np.ndarray, position: int) -> np.ndarray:
    steps = [np.s_[::-1, ::2], np.s_[:, 1::2], np.s_[:, ::-2]][position % 3]
    view = np.empty((len(x), 2 * x.shape[1]), x.dtype)[steps]
    view[...] = x
    return view


def broadcast(x: np.ndarray, position: int) -> np.ndarray:
    """The first operand keeps its shape; the others are columns and rows by turns."""
    if position == 0:
        return np.broadcast_to(x[0].copy(), x.shape)
    return x[:, :1].copy() if position % 2 else x[0].copy()


LAYOUTS = {"contiguous": lambda x, position: x, "strided": strided, "broadcast": broadcast}


@lru_cache(maxsize=1)
def drawn(operands: Callable[[Shape], Operands], shape: Shape) -> Operands:
    return operands(shape)


def data(workload: Workload, shape: Shape, layout: str) -> dict[str, Any]:
    operands = drawn(workload.operands, shape)
    return operands | {
        name: LAYOUTS[layout](operands[name], position)
        for position, name in enumerate(ARRAY_NAMES)
        if isinstance(operands.get(name), np.ndarray)
    }


def cases() -> Iterator[Case]:
    found = [(dtype, workload) for dtype in DTYPES for workload in every_workload(np.dtype(dtype))]
    for (dtype, workload), size, layout in product(found, SHAPES, LAYOUTS):
        # With no peer, the time alone is reported.
        peer = {workload.rival: workload.peers[workload.rival]} if workload.rival else {}
        yield Case(
            f"{size}, {layout}{', 16-bit floats' * (dtype in HALVES)}",
            f"{workload.label}, {dtype}",
            partial(data, workload, SHAPES[size], layout),
            {"lanewise": workload.lanewise, **peer},
            # For equal float32 values, NumPy's standard deviation is not 0.
            tolerance=1e-3 if "std(" in workload.label else 1e-6,
            rounding=2e-3 if "approx" in workload.label else None,
            threads=1,
            seconds=0.001,
        )
