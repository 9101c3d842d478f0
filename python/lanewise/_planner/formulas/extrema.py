"""min_n and max_n: the inputs are folded into a tile, as many at a time as a kernel takes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import islice

from lanewise._core import MAX_KERNEL_INPUTS, Reading, Side
from lanewise._dtypes import Type
from lanewise._planner.formulas.arithmetic import allowed_outside, from_ordered, ordered
from lanewise._planner.formulas.no_data import is_skipped
from lanewise._planner.primitives import clamped, logical_and
from lanewise._planner.steps import Clamp, Kernels, bounds, cast, end_of_range, read, select
from lanewise._planner.values import Argument, Value


class Extremum:
    """`ignored` is the end of the range that changes no result."""

    def __init__(self, name: str, ignored: Side) -> None:
        counts = range(2, MAX_KERNEL_INPUTS + 1)
        self.plain = {n: Kernels(name if n == 2 else f"{name}{n}") for n in counts}
        self.skipping = {n: Kernels(f"{name}{n}_skip") for n in counts}
        self.ignored = ignored

    def __call__(
        self,
        type: Type,
        *operands: Argument,
        skip: Argument | None = None,
        clamp: Clamp | None = None,
    ) -> Value:
        if skip is None:
            outside = allowed_outside(operands, type, self.ignored)
            best = self._fold(ordered(cast(x, type, outside)) for x in operands)
            return from_ordered(_clamped(best, clamp, type), type)

        no_data = ordered(read(skip, type, Reading.EXACTLY))
        # Any number may be the only input that is kept, so none may lie outside the type.
        alike = [x for x in operands if x.is_number or x.type is type]
        others = [x for x in operands if not x.is_number and x.type is not type]
        parts: list[Value] = list(others)
        if alike:
            values = (cast(cast(x, type), no_data.type) for x in alike)
            parts.insert(0, self._fold(values, [no_data]))
        if not others and clamp is None:
            return from_ordered(parts[0], type)
        best, is_empty = self._fold_types(parts, skip, no_data.type)
        best = _clamped(best, clamp, type)
        # The selection stays where nothing can be skipped, so that `skip` is always checked.
        return from_ordered(select(is_empty, no_data, best), type)

    def _fold(self, values: Iterable[Value], skip: Sequence[Value] = ()) -> Value:
        """With `skip`, the result is that only where every input is, so it can be one again."""
        kernels, rest = self.skipping if skip else self.plain, iter(values)
        best = next(rest)
        group = list(islice(rest, MAX_KERNEL_INPUTS - 1)) or [best]
        while group:
            best = kernels[len(group) + 1](best, *group, constants=skip)
            group = list(islice(rest, MAX_KERNEL_INPUTS - 1))
        return best

    def _fold_types(self, parts: list[Value], skip: Argument, type: Type) -> tuple[Value, Value]:
        """The best of values of any types, and where all of them are skipped."""
        best = is_empty = None
        for part in parts:
            skipped = is_skipped(part, skip) or end_of_range(Type.BOOL, Side.BELOW)
            kept = select(skipped, end_of_range(type, self.ignored), cast(part, type))
            best = self._fold([best, kept]) if best else kept
            is_empty = logical_and(is_empty, skipped) if is_empty else skipped
        assert best is not None
        assert is_empty is not None
        return best, is_empty


def _clamped(value: Value, clamp: Clamp | None, type: Type) -> Value:
    if clamp is None:
        return value
    return clamped(value, constants=list(map(ordered, bounds(clamp, type))))
