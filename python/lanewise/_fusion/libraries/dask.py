"""Dask arrays. Operations are noted, and become one task for each chunk, which is fused itself."""

from __future__ import annotations

import math
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field
from typing import Any

import dask.array as da
import numpy as np

from lanewise import _core, _fuse
from lanewise._fusion.fused import FusedFunction
from lanewise._fusion.libraries.adapters import Method
from lanewise._interop.bound import BoundCall
from lanewise._interop.deferred import Slot, frozen
from lanewise._interop.libraries import is_scalar

NAME = "Dask"
TYPES = (da.Array,)
KEEPS_OPERANDS = False


@dataclass(slots=True, eq=False)
class State:
    """`array` is what Dask itself makes of the operation, and so knows the dtype and the chunks."""

    array: Any
    function: Any = None
    operands: list[Any] = field(default_factory=list)
    keywords: dict[str, Any] = field(default_factory=dict)


class Task:
    """Each step has a function, operands, keywords and the values that it is the last to use.

    A `Slot` counts through the chunks, and then through the steps' results.
    """

    def __init__(self, steps: list[tuple[Any, list[Any], dict[str, Any], list[int]]]) -> None:
        self.steps = steps

    def __call__(self, *chunks: Any) -> Any:
        # Dask already runs a task on every core, so a task takes no more threads.
        was_serial = _core.set_serial(True)
        try:
            return _run_fused(self, *[np.asarray(x) if is_scalar(x) else x for x in chunks])
        finally:
            _core.set_serial(was_serial)


def _run(task: Task, *chunks: Any) -> Any:
    values = list(chunks)
    for function, operands, keywords, done in task.steps:
        values.append(
            function(*[values[x.place] if type(x) is Slot else x for x in operands], **keywords)
        )
        for place in done:
            values[place] = None
    return values[-1]


_run_fused = FusedFunction(_run)


def arrays(real: Any) -> list[Any]:
    return []


def state_of(real: Any, lazy: Callable[[Any], Any]) -> State:
    return State(copy(real))  # an assignment changes the object itself


def type_of(state: State) -> type:
    return type(state.array)


def description(state: State) -> Any:
    return state.array


def as_array(state: State) -> None:
    return None


def record(function: Any, operands: list[Any], keywords: dict[str, Any]) -> State | None:
    if function is np.select or (function is np.where and len(operands) != 3):
        return None
    if not all(is_scalar(x) or function == Method("astype") for x in keywords.values()):
        return None
    function = frozen(function) if isinstance(function, BoundCall) else function
    operands = [
        State(da.from_array(np.array(x), chunks=-1)) if isinstance(x, np.ndarray) else x
        for x in operands
    ]
    array = function(*[x.array if type(x) is State else x for x in operands], **keywords)
    if type(array) not in TYPES or array.dtype.kind not in "biuf":
        return None
    return State(array, function, operands, keywords)


def finished(state: State, computed: Any, log: list[Any] | None) -> Any:
    task, inputs = _task(state)
    axes = tuple(range(state.array.ndim))
    indexed = [item for x in inputs for item in (x, axes[len(axes) - x.ndim :])]
    result = da.blockwise(task, axes, *indexed, meta=state.array._meta, token="lanewise.fuse")
    if not math.isnan(result.size) and result.chunks != state.array.chunks:
        result = result.rechunk(state.array.chunks, method="tasks")
    if log is not None:
        log += _explained(task, inputs, math.prod(result.numblocks))
    # What is still pending reads this, and does not compute it again.
    state.array, state.function, state.operands = copy(result), None, []
    return result


def _task(result: State) -> tuple[Task, list[Any]]:
    inputs: dict[str, Any] = {}
    ordered: dict[State, None] = {}  # operands come first
    waiting = [(result, False)]
    while waiting:
        state, is_ready = waiting.pop()
        if state.function is None:
            inputs.setdefault(state.array.name, state.array)
        elif is_ready:
            ordered[state] = None
        elif state not in ordered:
            waiting.append((state, True))
            waiting += [(x, False) for x in reversed(state.operands) if type(x) is State]
    places = {key: place for place, key in enumerate([*inputs, *ordered])}

    def slot(x: Any) -> Any:
        return Slot(places[x.array.name if x.function is None else x]) if type(x) is State else x

    steps, used_later = [], set[int]()
    for state in reversed(ordered):
        operands = [*map(slot, state.operands)]
        done = {x.place for x in operands if type(x) is Slot} - used_later
        used_later |= done
        steps.append((state.function, operands, state.keywords, sorted(done)))
    return Task(steps[::-1]), list(inputs.values())


def _explained(task: Task, inputs: list[Any], count: int) -> list[Any]:
    """The log of a run on small samples."""
    log: list[Any] = []
    samples = [np.ones((2,) * min(x.ndim, 1), x.dtype) for x in inputs]
    _fuse.call_traced(_run, (task, *samples), {}, log)
    where = f"each Dask chunk ({count} in all, one task for each)"
    return [x if isinstance(x, str) else (x[0], where, *x[2:]) for x in log]
