"""Running a kernel on guarded copies of its operands, and judging what it leaves behind."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from lanewise.conformance.formats import Array, Arrays
from lanewise.testing.accuracy import accuracy_fault
from lanewise.testing.buffers import GuardedBuffer
from lanewise.testing.numbers import is_float
from lanewise.testing.rows import RowKernel
from lanewise.testing.subject import Subject

# The byte of a buffer at which an array of so many bytes starts.
Placement: TypeAlias = Callable[[GuardedBuffer, int], int]


class Aliasing(NamedTuple):
    """The inputs that are the very array of one of the outputs."""

    inputs: tuple[int, ...] = ()
    output: int = 0


class Case(NamedTuple):
    """Operands and their results. A batch is the first so many elements of each."""

    inputs: Arrays
    constants: tuple[Any, ...]
    expected: Arrays
    sizes: Sequence[int]


class Runner:
    """Runs the batches of one kernel. Arrays are listed as the inputs and then the outputs."""

    def __init__(self, subject: Subject, placement: Placement, rng: np.random.Generator) -> None:
        self._subject = subject
        self._placement = placement
        self._rng = rng
        self._buffers: list[GuardedBuffer] = []
        self._capacity = -1

    def first_fault(self, case: Case, aliasing: Aliasing) -> str | None:
        if fault := self._fault_in_bits(case, aliasing):
            return fault
        # The kernel has just given exactly the expected results.
        kernel, row = self._subject.kernel, self._subject.row
        if isinstance(kernel, RowKernel):
            length, order = case.constants
            return kernel.fault(case.inputs[0], length, order, case.expected)
        return None if row is None else accuracy_fault(row, case.inputs, case.expected)

    def _fault_in_bits(self, case: Case, aliasing: Aliasing) -> str | None:
        count, kernel = len(case.inputs), self._subject.kernel
        right = [*case.inputs, *case.expected]
        self._reserve(right)
        final = [x.tobytes() for x in right]
        # The complement of a result is never right, and that of a NaN is no NaN.
        initial = final[:count] + [(~np.frombuffer(y, np.uint8)).tobytes() for y in final[count:]]
        shared = count + aliasing.output
        if aliasing.inputs:
            initial[shared] = initial[aliasing.inputs[0]]
        separate = [
            (k, self._buffers[k], x.dtype, x.itemsize)
            for k, x in enumerate(right)
            if k not in aliasing.inputs
        ]

        arrays = list(right)
        for size in case.sizes:
            for k, buffer, dtype, width in separate:
                data = initial[k][: size * width]
                arrays[k] = buffer.place(data, dtype, self._placement(buffer, len(data)))
            for k in aliasing.inputs:
                same = right[k].dtype == right[shared].dtype
                arrays[k] = arrays[shared] if same else arrays[shared].view(right[k].dtype)
            out = arrays[count] if len(case.expected) == 1 else tuple(arrays[count:])
            kernel(*arrays[:count], *case.constants, out=out)
            for k, buffer, _, width in separate:
                if not buffer.holds(final[k][: size * width]):
                    fault = self._explain(case, k, arrays[k])
                    if fault:
                        return f"{fault}; batch size {size}"
        return None

    def _reserve(self, arrays: list[Array]) -> None:
        needed = max(x.nbytes for x in arrays)
        if needed > self._capacity:
            self._buffers = [GuardedBuffer(needed, self._rng) for _ in arrays]
            self._capacity = needed

    def _explain(self, case: Case, k: int, actual: Array) -> str | None:
        """What is wrong with an array whose bytes differ; None if only NaNs' bits do."""
        output = k - len(case.inputs)
        name = f"input {k}" if output < 0 else f"output {output}"
        if stray := self._buffers[k].stray_write():
            return f"wrote {stray} of {name}"
        expected = (case.inputs[k] if output < 0 else case.expected[output])[: len(actual)]
        differs = _bits(actual) != _bits(expected)
        if output >= 0 and is_float(actual.dtype) and self._subject.op != "make_nan":
            differs &= ~(np.isnan(actual) & np.isnan(expected))
        if not differs.any():
            return None
        index = int(differs.argmax())
        inputs = [x[index].item() for x in case.inputs if len(x) == len(case.expected[0])]
        return (
            f"{name} has {_shown(actual, index)} at index {index}, "
            f"expected {_shown(expected, index)}; inputs {inputs}, constants {list(case.constants)}"
        )


def _bits(x: Array) -> Array:
    return x.view(f"u{x.itemsize}")


def _shown(x: Array, index: int) -> str:
    return f"{x[index].item()} (0x{_bits(x)[index]:0{2 * x.itemsize}x})"
