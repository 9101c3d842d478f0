"""The tester: which operands a kernel gets, and where they lie."""

import math
import operator
import secrets
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import Any, Self, SupportsFloat, SupportsIndex

import numpy as np
from numpy.typing import DTypeLike

from lanewise.conformance.formats import Array
from lanewise.testing import values
from lanewise.testing.batches import Aliasing, Case, Placement, Runner
from lanewise.testing.numbers import DType, Number, exact, is_float, limits
from lanewise.testing.references import Reference
from lanewise.testing.row_references import NORMALISATIONS
from lanewise.testing.rows import Order, RowKernel
from lanewise.testing.subject import Subject, describe, has_clamp

_CACHE_LINE = 64
_MOST_ROWS = 70  # more than a vector has lanes


class KernelTester:
    """Checks a micro-kernel on random operands, between guard bytes, against a reference.

    Exact operations must match bit for bit, and math functions must meet lanewise's bounds.
    Each setting returns the tester, so that they chain; `test` then runs a kernel.

    Examples
    --------
    >>> from lanewise.testing import KernelTester
    >>> for kernel in lw.kernels("addc_minmax", "float32"):
    ...     KernelTester().batch_size(kernel.batch_tile + 1).inplace().qmin(128).test(kernel)
    """

    def __init__(self) -> None:
        self._sizes: list[int] | None = None
        self._inplace: tuple[int, ...] | None = None
        self._qmin: int | None = None
        self._qmax: int | None = None
        self._iterations = 15
        self._seed: int | None = None
        self._constants: tuple[SupportsFloat, ...] | None = None
        self._draw = values.ordinary
        self._position = "aligned"

    def batch_size(self, n: SupportsIndex | Iterable[SupportsIndex]) -> Self:
        """Set the number of elements, or several numbers; for a function of rows, those in a row.

        Several sizes share each iteration's operands and reference, which is far quicker than a
        test for each. The default is a few sizes around the kernel's batch tile.
        """
        self._sizes = [_whole("batch size", size, 1) for size in (n if np.iterable(n) else [n])]
        if not self._sizes:
            raise ValueError(f"batch size is {n!r}, expected at least one size")
        return self

    def inplace(self, *operands: int) -> Self:
        """Make the output the same array as these inputs: 0, 1, or both.

        With no argument, each way that the kernel allows is tested in turn.
        """
        self._inplace = tuple(sorted({_whole("operand", k, 0) for k in operands}))
        return self

    def qmin(self, q: SupportsIndex) -> Self:
        """Raise the clamp's lower bound by q / 255 of the unclamped results' range."""
        self._qmin = _whole("qmin", q, 0, 255)
        return self

    def qmax(self, q: SupportsIndex) -> Self:
        """Lower the clamp's upper bound by (255 - q) / 255 of the unclamped results' range."""
        self._qmax = _whole("qmax", q, 0, 255)
        return self

    def iterations(self, n: SupportsIndex) -> Self:
        """Set how many times new operands are drawn. The default is 15."""
        self._iterations = _whole("iterations", n, 1)
        return self

    def seed(self, seed: SupportsIndex) -> Self:
        """Fix the operands, as to repeat a failure. By default each test has a new seed."""
        self._seed = _whole("seed", seed, 0)
        return self

    def constants(self, *numbers: SupportsFloat) -> Self:
        """Give all of the kernel's constants, bounds included, instead of drawing them."""
        self._constants = numbers
        return self

    def special_values(self) -> Self:
        """Mix in zeros, infinities, NaNs, subnormals, the ends of ranges and ties of rounding.

        The bounds are drawn in the same way, and may cross, unless `qmin` or `qmax` is set.
        """
        self._draw = values.special
        return self

    def misaligned(self) -> Self:
        """Start each array 1 to 63 bytes into a cache line, whatever its elements' size."""
        self._position = "misaligned"
        return self

    def page_end(self) -> Self:
        """End each array at an unreadable page. A read past the end then kills the process."""
        self._position = "page end"
        return self

    def page_start(self) -> Self:
        """Start each array after an unreadable page. A read before it then kills the process."""
        self._position = "page start"
        return self

    def test(
        self,
        kernel: Callable[..., Any],
        *,
        op: str | None = None,
        dtype: DTypeLike | None = None,
        reference: Reference | None = None,
    ) -> None:
        """Run ``kernel(*inputs, *constants, out=y)``, and raise AssertionError at its first fault.

        Parameters
        ----------
        kernel : callable
            One of `lanewise.kernels`, an object with the same attributes, or a plain callable.
            Or a function of rows, such as `lanewise.sum`, which runs in the variant in use.
        op, dtype : optional
            What a plain callable computes, as in `lanewise.kernels`.
        reference : callable, optional
            ``reference(*inputs, *constants)`` returns the right result, to be matched bit for bit.
            The default is the op's formula, or a math function's conformance reference.
        """
        subject = describe(kernel, op, dtype, reference)
        seed = secrets.randbits(32) if self._seed is None else self._seed
        rng = np.random.default_rng(seed)
        runner = Runner(subject, self._placement(rng), rng)
        for aliasing in self._aliasings(subject):
            with np.errstate(all="ignore"):
                for case in self._cases(subject, aliasing, rng):
                    if fault := runner.first_fault(case, aliasing):
                        shared = f", in place of inputs {list(aliasing.inputs)}"
                        layout = self._position + (shared if aliasing.inputs else "")
                        raise AssertionError(f"{subject.name}: {fault}, {layout}, seed {seed}")

    def _placement(self, rng: np.random.Generator) -> Placement:
        placements: dict[str, Placement] = {
            "aligned": lambda buffer, size: buffer.middle,
            "misaligned": lambda buffer, size: (
                buffer.middle + 1 + int(rng.random() * (_CACHE_LINE - 1))
            ),
            "page end": lambda buffer, size: buffer.end - size,
            "page start": lambda buffer, size: buffer.begin,
        }
        return placements[self._position]

    def _aliasings(self, subject: Subject) -> list[Aliasing]:
        if self._inplace is None:
            return [Aliasing()]
        found = []
        kernel = subject.kernel
        is_apart = not kernel.keeps_shape if isinstance(kernel, RowKernel) else subject.op == "roll"
        for output, dtype in enumerate(() if is_apart else subject.outputs):
            able = [k for k, x in enumerate(subject.inputs) if x.itemsize == dtype.itemsize]
            together = tuple(k for k in able if subject.inputs[k] == subject.inputs[able[0]])
            ways = [self._inplace] if self._inplace else {*((k,) for k in able), together} - {()}
            found += [Aliasing(way, output) for way in sorted(ways) if set(way) <= set(able)]
        if self._inplace and not found:
            raise ValueError(
                f"operands are {list(self._inplace)}, expected inputs that {subject.name} "
                "can overwrite"
            )
        return found or [Aliasing()]

    def _cases(
        self, subject: Subject, aliasing: Aliasing, rng: np.random.Generator
    ) -> Iterator[Case]:
        tile = subject.batch_tile
        sizes = self._sizes or sorted({1, tile - 1, tile, tile + 1, 4 * tile - 1} - {0})
        for iteration in range(self._iterations):
            if subject.op == "roll":
                yield from (self._rolled_rows(subject, row, rng) for row in sizes)
            elif isinstance(subject.kernel, RowKernel):
                order: Order = "F" if iteration % 2 else "C"
                yield from (self._rows(subject, length, order, rng) for length in sizes)
            else:
                yield self._elements(subject, sizes, aliasing, rng, iteration)

    def _rows(self, subject: Subject, length: int, order: Order, rng: np.random.Generator) -> Case:
        count = round(_MOST_ROWS ** rng.random())
        x = self._draw(rng, count * length, subject.inputs[0])
        rows = x.reshape((count, length), order=order)
        if subject.op in NORMALISATIONS:  # their bounds are for finite values
            x[~np.isfinite(x)] = 0
        elif subject.op.startswith("nan") and is_float(x.dtype):
            x[rng.random(len(x)) < 0.2] = np.nan
            rows[np.isnan(rows).all(axis=1)] = 1
        return Case((x,), (length, order), subject.reference(x, length, order), [len(x)])

    def _rolled_rows(self, subject: Subject, row: int, rng: np.random.Generator) -> Case:
        """Any number of rows up to four batch tiles' worth, and any shift."""
        if self._constants is not None:
            raise ValueError("roll's constants are given, expected its row from batch_size alone")
        size = row * int(rng.integers(1, 4 * subject.batch_tile // row + 4))
        x, shift = rng.integers(256, size=size, dtype=np.uint8), int(rng.integers(row))
        return Case((x,), (row, shift), subject.expected(x, row, shift), [size])

    def _elements(
        self,
        subject: Subject,
        sizes: list[int],
        aliasing: Aliasing,
        rng: np.random.Generator,
        iteration: int,
    ) -> Case:
        constants = self._drawn_constants(subject, rng)
        inputs = self._drawn_inputs(subject, max(sizes), rng)
        # Chance alone would hardly ever give the value that these kernels look for.
        if subject.op.endswith("_skip"):
            for x in inputs:
                x[rng.random(len(x)) < 0.6] = constants[0]
        for k in aliasing.inputs[1:]:
            inputs[k] = inputs[aliasing.inputs[0]].view(subject.inputs[k])

        has_q = self._qmin is not None or self._qmax is not None
        has_bounds = self._constants is not None or self._draw is values.special
        if has_clamp(subject.op) and (has_q or not has_bounds):
            dtype = subject.constants[-1]
            unclamped = subject.expected(*inputs, *constants[:-2], *limits(dtype))[0]
            results = np.unique(exact(unclamped[np.isfinite(unclamped)])).tolist()
            # A clamp hides the results that it changes, so by default every other one changes none.
            if has_q or iteration % 2:
                constants[-2:] = self._bounds(results, dtype)
            else:
                constants[-2:] = _inner_bounds(results, dtype) or sorted(constants[-2:])
        return Case(tuple(inputs), tuple(constants), subject.expected(*inputs, *constants), sizes)

    def _drawn_inputs(self, subject: Subject, count: int, rng: np.random.Generator) -> list[Array]:
        inputs = [self._draw(rng, count, dtype) for dtype in subject.inputs]
        if subject.row is not None:  # chance alone would often miss a math function's domain
            is_typical = rng.random(count) < (0.5 if self._draw is values.ordinary else 0.1)
            for x, typical in zip(inputs, subject.row.sample(count, seed=rng), strict=True):
                np.copyto(x, typical, where=is_typical)
        return inputs

    def _drawn_constants(self, subject: Subject, rng: np.random.Generator) -> list[Number]:
        if self._constants is None:
            return [self._draw(rng, 1, dtype).item() for dtype in subject.constants]
        if len(self._constants) != len(subject.constants):
            raise ValueError(
                f"constants has {len(self._constants)} numbers, expected "
                f"{len(subject.constants)} for {subject.name}"
            )
        return list(map(_held, self._constants, subject.constants))

    def _bounds(self, results: list[Number], dtype: DType) -> list[Number]:
        """The shares qmin and qmax of the range of the distinct, sorted results."""
        if len(results) < 2:
            return list(limits(dtype))
        least, most = Fraction(results[0]), Fraction(results[-1])
        shares = self._qmin or 0, 255 if self._qmax is None else self._qmax
        bounds = [least + (most - least) * q / 255 for q in shares]
        return [_held(float(bound) if is_float(dtype) else round(bound), dtype) for bound in bounds]


def _inner_bounds(results: list[Number], dtype: DType) -> list[Number] | None:
    """Bounds that change the lowest and the highest quarter of the distinct, sorted results."""
    cut = max(1, len(results) // 4)
    return [_held(results[k], dtype) for k in (cut, -1 - cut)] if len(results) > 2 else None


def _held(number: SupportsFloat, dtype: DType) -> Number:
    held: Number = np.array(number, dtype).item()
    return held


def _whole(name: str, given: Any, least: int, most: float = math.inf) -> int:
    if isinstance(given, bool) or not hasattr(given, "__index__"):
        raise TypeError(f"{name} is {given!r}, expected a whole number")
    if not least <= operator.index(given) <= most:
        expected = f"at least {least}" if most == math.inf else f"{least} to {most}"
        raise ValueError(f"{name} is {given}, expected {expected}")
    return operator.index(given)
