"""What the tester knows about a kernel, whether it is lanewise's or a plain callable."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from lanewise._core import Function
from lanewise._dispatch import variants
from lanewise._dtypes import parse_dtype
from lanewise._kernels import kernels
from lanewise._raw import RawKernel
from lanewise.conformance import Row
from lanewise.conformance.formats import Array, Arrays
from lanewise.testing.accuracy import find_math_row
from lanewise.testing.buffers import GUARD_BYTES
from lanewise.testing.numbers import DType
from lanewise.testing.references import Reference, find_reference
from lanewise.testing.rows import RowKernel, row_functions

DEFAULT_TILE = 64


@dataclass(frozen=True)
class Subject:
    """`reference` gives the bits to expect. If there is a `row`, they must meet its bound too."""

    kernel: Callable[..., Any]
    reference: Reference
    row: Row | None
    name: str
    op: str
    inputs: tuple[DType, ...]
    constants: tuple[DType, ...]
    outputs: tuple[DType, ...]
    batch_tile: int

    def expected(self, *operands: Any) -> Arrays:
        # The reference may write to its operands, or return memory that the kernel writes to.
        copies = [x.copy() if isinstance(x, np.ndarray) else x for x in operands]
        results = tuple(map(np.array, _as_tuple(self.reference(*copies))))
        given = [(y.dtype, y.shape) for y in results]
        wanted = [(dtype, operands[0].shape) for dtype in self.outputs]
        if given != wanted:
            raise TypeError(f"reference returned the dtypes and shapes {given}, expected {wanted}")
        return results


def has_clamp(op: str) -> bool:
    """Whether the last two constants are bounds."""
    return op.endswith("_minmax") or op.startswith("affine") or op == "clamp"


def _as_tuple(results: Any) -> tuple[Any, ...]:
    return results if isinstance(results, tuple) else (results,)


@cache
def _scalar_kernels() -> dict[tuple[str, DType], RawKernel]:
    return {(kernel.op, kernel.dtype): kernel for kernel in kernels(variant="scalar")}


def _without_tail(
    kernel: Callable[..., Any], tile: int, outputs: tuple[DType, ...], *inputs: Array
) -> Arrays:
    """Where a kernel's bits are its own, its main loop is the reference for the rest."""
    count = len(inputs[0])
    length = (count // tile + 2) * tile

    def with_margins(x: Array) -> Array:
        """A stray write must do no harm here, so that the guarded run can report it."""
        return np.resize(x, length + 2 * GUARD_BYTES)[GUARD_BYTES:-GUARD_BYTES]

    padded = [with_margins(np.roll(x, GUARD_BYTES)) for x in inputs]
    out = tuple(with_margins(np.zeros(1, dtype)) for dtype in outputs)
    kernel(*padded, out=out if len(out) > 1 else out[0])
    return tuple(y[:count] for y in out)


def _signature(row: Row) -> list[tuple[DType, ...]]:
    fmt, int32 = row.format, np.dtype(np.int32)
    kinds = {"float": fmt.dtype, "integer": int32, "code": fmt.unsigned}
    outputs = tuple(int32 if kind == "i" else fmt.dtype for kind in row.results)
    return [tuple(kinds[span.kind] for span in row.typical), (), outputs]


def _operand_count(reference: Reference) -> int:
    if isinstance(reference, np.ufunc):
        return reference.nin
    parameters = inspect.signature(reference).parameters.values()
    return sum(p.default is p.empty and p.kind <= p.POSITIONAL_OR_KEYWORD for p in parameters)


def _takes_rows(kernel: Callable[..., Any]) -> bool:
    if isinstance(kernel, Function | np.ufunc) or hasattr(kernel, "inputs"):
        return kernel in row_functions().values()
    parameters = inspect.signature(kernel).parameters.values()
    return [p.kind <= p.POSITIONAL_OR_KEYWORD for p in parameters if p.name != "out"] == [True]


def describe(
    kernel: Callable[..., Any], op: str | None, dtype: DTypeLike | None, reference: Reference | None
) -> Subject:
    """What the kernel does not say of itself comes from lanewise's of that op and dtype."""
    if not callable(kernel):
        raise TypeError(f"kernel is of type {type(kernel).__name__}, expected one callable")
    name = str(getattr(kernel, "name", None) or getattr(kernel, "__name__", repr(kernel)))
    own_op = kernel.operation.name if isinstance(kernel, Function) else getattr(kernel, "op", "")
    op = str(own_op if op is None else op).strip().lower()
    dtype = getattr(kernel, "dtype", None) if dtype is None else dtype
    if dtype is None or not (op or reference):
        raise TypeError("kernel does not describe itself, expected dtype= and op= or reference=")
    dtype = parse_dtype(dtype)
    twin = _scalar_kernels().get((op, dtype))
    tile = getattr(kernel, "batch_tile", DEFAULT_TILE)
    # "min" and "max" are also the kernels of two arrays.
    if reference is None and op in row_functions() and (twin is None or _takes_rows(kernel)):
        rows = RowKernel(kernel, op, dtype)
        return Subject(rows, rows.own_results, None, name, op, (dtype,), (), rows.outputs, tile)

    if reference is None and twin is not None:
        reference = find_reference(op, dtype)
    row = find_math_row(op, dtype) if reference is None else None
    if reference is None and row is None:
        raise ValueError(
            f"lanewise has no {op!r} for {dtype} to compare with, expected one of the ops of "
            "lanewise.kernels() or a reference="
        )

    model: Any = kernel if hasattr(kernel, "inputs") else twin
    if model is not None:
        listed = model.inputs, model.constants, model.outputs
        types = [tuple(map(parse_dtype, group)) for group in listed]
    elif row is not None:
        types = _signature(row)
    elif reference is not None:
        bounds = 2 * has_clamp(op)
        types = [(dtype,) * (_operand_count(reference) - bounds), (dtype,) * bounds, (dtype,)]
    inputs, constants, outputs = types
    if not inputs:
        raise TypeError("reference names no arrays, expected one parameter for each input")
    for used in chain(*types):
        if ("cast_u8", used) not in _scalar_kernels():  # every dtype has its casts
            raise TypeError(f"dtype is {used}, expected one that lanewise has kernels for")
    if reference is None:
        is_variant = getattr(kernel, "variant", None) in variants()
        if is_variant and twin is not None and not op.startswith("approx_"):
            reference = twin
        else:
            reference = partial(_without_tail, kernel, tile, outputs)
    return Subject(kernel, reference, row, name, op, inputs, constants, outputs, tile)
