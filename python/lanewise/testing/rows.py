"""Kernels that work on whole rows: the reductions, softmax and the norms."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import cache, partial
from typing import Any, Literal, TypeAlias

import numpy as np

import lanewise as lw
from lanewise._core import Function
from lanewise._operation import Kind
from lanewise.conformance.formats import Array, Arrays
from lanewise.testing.buffers import GUARD_BYTES
from lanewise.testing.numbers import DType
from lanewise.testing.row_references import row_fault

# How the rows lie in memory: "C" has each one contiguous, and "F" has them as columns.
Order: TypeAlias = Literal["C", "F"]


@cache
def row_functions() -> dict[str, Any]:
    kinds = Kind.REDUCTION, Kind.NORMALISATION
    functions = (item for item in vars(lw).values() if isinstance(item, Function))
    return {item.operation.name: item for item in functions if item.operation.kind in kinds}


def _along_last_axis(kernel: Callable[..., Any]) -> Callable[..., Any]:
    has_axis = isinstance(kernel, Function) and "axis" in kernel.parameters
    return partial(kernel, axis=-1) if has_axis else kernel


class RowKernel:
    """A function of rows, called as a kernel is: on flat arrays, with two constants."""

    def __init__(self, function: Callable[..., Any], op: str, dtype: DType) -> None:
        self._function, self._op = function, op
        model = _along_last_axis(row_functions()[op])(np.ones((1, 1), dtype))
        models = model if isinstance(model, tuple) else (model,)
        self.outputs: tuple[DType, ...] = tuple(y.dtype for y in models)
        self.keeps_shape: bool = models[0].ndim == 2

    def __call__(self, x: Array, length: int, order: Order, out: Array | Arrays) -> None:
        rows = x.reshape((-1, length), order=order)
        shape = rows.shape if self.keeps_shape else len(rows)
        flat = out if isinstance(out, tuple) else (out,)
        results = tuple(y.reshape(shape, order=order) for y in flat)
        _along_last_axis(self._function)(rows, out=results if len(results) > 1 else results[0])

    def own_results(self, x: Array, length: int, order: Order) -> Arrays:
        """The bits to expect: the function's own, and for lanewise's those of `scalar`."""
        size = len(x) if self.keeps_shape else len(x) // length
        # A stray write must do no harm here, so that the guarded run can report it.
        out = tuple(
            np.zeros(size + 2 * GUARD_BYTES, dtype)[GUARD_BYTES:-GUARD_BYTES]
            for dtype in self.outputs
        )
        with lw.use_variant("scalar") if isinstance(self._function, Function) else nullcontext():
            self(x.copy(), length, order, out)
        return out

    def fault(self, x: Array, length: int, order: Order, results: Arrays) -> str | None:
        """The first row whose results miss the op's definition."""
        rows = x.reshape((-1, length), order=order)
        found = np.hstack([y.reshape((len(rows), -1), order=order) for y in results])
        for row, result in zip(rows, found, strict=True):
            if fault := row_fault(self._op, row, np.ascontiguousarray(result)):
                return f"{fault}; row {row.tolist()}"
        return None
