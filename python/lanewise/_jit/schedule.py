"""Which steps share a generated kernel, and in what order. All of it takes linear time."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from lanewise._core import MAX_GENERATED_ARRAYS, Kernel, Plan
from lanewise._dtypes import Type

# Steps move only within a window. Its length bounds the time to compile one kernel, and its number
# of hand-written steps bounds the values that wait in buffers.
_WINDOW_STEPS = 256
_WINDOW_HAND_WRITTEN = 24


class Step(NamedTuple):
    """As a plan lists it."""

    kernel: Kernel
    inputs: tuple[int, ...]
    outputs: tuple[int, ...]
    first_constant: int
    row_forms: tuple[Any, ...]


@dataclass(frozen=True)
class Run:
    """The steps of one generated kernel, and the values that it reads and writes as arrays."""

    steps: list[Step]
    inputs: list[int]
    outputs: list[int]
    constant_of: dict[int, int]  # of the plan's inputs that are a constant in every lane

    @cached_property
    def types(self) -> dict[int, Type]:
        """Of each value, one of the types that it is read or written as."""
        types: dict[int, Type] = {}
        for kernel, inputs, outputs, _, _ in self.steps:
            types.update(zip(inputs, kernel.input_types, strict=True))
            types.update(zip(outputs, kernel.output_types, strict=True))
        return types

    @property
    def constant_count(self) -> int:
        """How many of the plan's constants it takes to include those that are read."""
        ends = [step.first_constant + len(step.kernel.constant_types) for step in self.steps]
        return max(ends + [self.constant_of.get(value, -1) + 1 for value in self.types])

    @cached_property
    def widest(self) -> int:
        """The largest element that is computed with. For 16-bit floats that is float32."""
        return max(max(type.size, 4 * type.is_float) for type in self.types.values())


def schedule(plan: Plan, is_cheap: Callable[[Kernel], bool]) -> Iterator[Step | Run]:
    steps = [Step(*step) for step in plan.steps]
    cheap = {step.outputs for step in steps if is_cheap(step.kernel)}
    constant_of = {value: index for value, (_, index) in enumerate(plan.inputs) if index >= 0}
    # A result counts as one more read, which never comes.
    unread = Counter(value for step in steps for value in step.inputs)
    unread.update(value for _, value in plan.results)
    for window in _windows(steps, cheap):
        for stage in _stages(window, cheap, unread):
            if stage[0].outputs in cheap:
                order = min(stage, _depth_first(stage), key=most_live)
                for run in _runs(order, unread, constant_of):
                    yield from [run] if len(run.steps) > 1 and run.outputs else run.steps
            else:
                unread.subtract(value for step in stage for value in step.inputs)
                yield from stage


def _windows(steps: list[Step], cheap: set[tuple[int, ...]]) -> Iterator[list[Step]]:
    window: list[Step] = []
    hand_written = 0
    for step in steps:
        hand_written += step.outputs not in cheap
        if len(window) == _WINDOW_STEPS or hand_written > _WINDOW_HAND_WRITTEN:
            yield window
            window, hand_written = [], 0
        window.append(step)
    yield window


def _stages(
    steps: list[Step], cheap: set[tuple[int, ...]], unread: Counter[int]
) -> list[list[Step]]:
    """Hand-written and cheap steps in turns, as few as there can be.

    Stages are counted from the end, and the cheap ones are odd. Each step is put as late as it can
    be. A cheap one then moves back to the stage of a value that it alone reads, since passing on
    its own result is no worse.
    """
    latest = []
    needed_by: dict[int, int] = defaultdict(int)
    for step in reversed(steps):
        stage = max(needed_by[value] for value in step.outputs)
        stage += stage % 2 != (step.outputs in cheap)
        latest.append(stage)
        for value in step.inputs:
            needed_by[value] = max(needed_by[value], stage)

    made_in: dict[int, int] = {}
    reads_at_home: Counter[int] = Counter()
    for step, stage in zip(steps, reversed(latest), strict=True):
        reads_at_home.update(value for value in step.inputs if made_in.get(value) == stage)
        made_in |= dict.fromkeys(step.outputs, stage)

    stages = defaultdict(list)
    for step, stage in zip(steps, reversed(latest), strict=True):
        made = [value for value in step.inputs if value in made_in]
        earliest = min((made_in[value] for value in made), default=stage)
        if stage % 2 and earliest % 2 and earliest > stage:
            at_home = [value for value in made if made_in[value] == earliest]
            if any(unread[x] - reads_at_home[x] == at_home.count(x) for x in at_home):
                stage = earliest
                reads_at_home.update(at_home)
                made_in |= dict.fromkeys(step.outputs, stage)
                for value in step.outputs:
                    reads_at_home[value] = 0
        stages[stage].append(step)
    return [stages[stage] for stage in sorted(stages, reverse=True)]


def _depth_first(steps: list[Step]) -> list[Step]:
    """Each final result in turn, with what it needs just before it, the longest chain first."""
    maker = {value: step for step in steps for value in step.outputs}
    depth: dict[int, int] = defaultdict(int)
    for step in steps:
        depth |= dict.fromkeys(step.outputs, 1 + max(depth[value] for value in step.inputs))
    read = {value for step in steps for value in step.inputs}
    pending = [step for step in reversed(steps) if read.isdisjoint(step.outputs)]
    order = []
    while pending:
        step = pending[-1]
        missing = [value for value in step.inputs if value in maker]
        if missing:
            pending.append(maker[max(missing, key=depth.__getitem__)])
        else:
            order.append(pending.pop())
            for value in step.outputs:
                del maker[value]
    return order


def most_live(steps: Sequence[Step | Run]) -> int:
    """How many values wait for a later step at once."""
    reads = Counter(value for step in steps for value in step.inputs)
    live: set[int] = set()
    most = 0
    for step in steps:
        reads.subtract(step.inputs)
        live.update(step.inputs, step.outputs)
        live.difference_update(x for x in (*step.inputs, *step.outputs) if not reads[x])
        most = max(most, len(live))
    return most


def _runs(steps: list[Step], unread: Counter[int], constant_of: dict[int, int]) -> Iterator[Run]:
    """Cut where a kernel would have too many arrays, and count the steps' reads as done."""
    taken: list[Step] = []
    inputs: dict[int, None] = {}
    outputs: dict[int, None] = {}
    for step in steps:
        if len(inputs) + len(outputs) + len(step.inputs + step.outputs) > MAX_GENERATED_ARRAYS:
            yield Run(taken, list(inputs), list(outputs), constant_of)
            taken, inputs, outputs = [], {}, {}
        taken.append(step)
        for value in step.inputs:
            unread[value] -= 1
            if value not in outputs and value not in constant_of:
                inputs[value] = None
            elif not unread[value]:
                outputs.pop(value, None)
        outputs |= {value: None for value in step.outputs if unread[value]}
    yield Run(taken, list(inputs), list(outputs), constant_of)
