"""What the tester knows about a kernel, whether it is lanewise's or a plain callable."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from lanewise._core import Kernel
from lanewise._dtypes import parse_dtype
from lanewise._kernels import kernels
from lanewise.conformance.formats import Array, Arrays
from lanewise.testing.numbers import DType
from lanewise.testing.references import Reference, find_reference

DEFAULT_TILE = 64


@dataclass(frozen=True)
class Subject:
    kernel: Callable[..., Any]
    reference: Reference
    name: str
    op: str
    inputs: tuple[DType, ...]
    constants: tuple[DType, ...]
    outputs: tuple[DType, ...]
    batch_tile: int

    def expected(self, *operands: Any) -> Arrays:
        results = tuple(map(np.asarray, _as_tuple(self.reference(*operands))))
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
def _scalar_kernels() -> dict[tuple[str, DType], Kernel]:
    return {(kernel.op, kernel.dtype): kernel for kernel in kernels(variant="scalar")}


def _without_tail(kernel: Callable[..., Any], tile: int, *inputs: Array) -> Array:
    """An approximate kernel's bits are its own, so its main loop is the reference for the rest."""
    count = len(inputs[0])
    padded = [np.resize(x, (count // tile + 2) * tile) for x in inputs]
    out = np.zeros_like(padded[0])
    kernel(*padded, out=out)
    return out[:count]


def _operand_count(reference: Reference) -> int:
    if isinstance(reference, np.ufunc):
        return reference.nin
    parameters = inspect.signature(reference).parameters.values()
    return sum(p.default is p.empty and p.kind <= p.POSITIONAL_OR_KEYWORD for p in parameters)


def describe(
    kernel: Callable[..., Any], op: str | None, dtype: DTypeLike | None, reference: Reference | None
) -> Subject:
    """What the kernel does not say of itself comes from lanewise's of that op and dtype."""
    if not callable(kernel):
        raise TypeError(f"kernel is of type {type(kernel).__name__}, expected one callable")
    op = str(getattr(kernel, "op", "") if op is None else op).strip().lower()
    dtype = getattr(kernel, "dtype", None) if dtype is None else dtype
    if dtype is None or not (op or reference):
        raise TypeError("kernel does not describe itself, expected dtype= and op= or reference=")
    dtype = parse_dtype(dtype)
    twin = _scalar_kernels().get((op, dtype))
    tile = getattr(kernel, "batch_tile", DEFAULT_TILE)

    if reference is None:
        if twin is None:
            raise ValueError(
                f"lanewise.kernels() has no {op!r} for {dtype}, expected one of its ops "
                "or a reference="
            )
        is_approximate = op.startswith("approx_")
        fallback = partial(_without_tail, kernel, tile) if is_approximate else twin
        reference = find_reference(op, dtype) or fallback

    model: Any = kernel if hasattr(kernel, "inputs") else twin
    if model is None:
        bounds = 2 * has_clamp(op)
        types = [(dtype,) * (_operand_count(reference) - bounds), (dtype,) * bounds, (dtype,)]
    else:
        listed = model.inputs, model.constants, model.outputs
        types = [tuple(map(parse_dtype, group)) for group in listed]
    inputs, constants, outputs = types
    if not inputs:
        raise TypeError("reference names no arrays, expected one parameter for each input")
    for used in chain(*types):
        if ("cast_u8", used) not in _scalar_kernels():  # every dtype has its casts
            raise TypeError(f"dtype is {used}, expected one that lanewise has kernels for")
    name = getattr(kernel, "name", None) or getattr(kernel, "__name__", repr(kernel))
    return Subject(kernel, reference, str(name), op, inputs, constants, outputs, tile)
