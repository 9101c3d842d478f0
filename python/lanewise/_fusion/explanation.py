"""The text of `explain`."""

from collections.abc import Iterator
from itertools import count, groupby
from typing import Any

from lanewise._core import GeneratedKernel, Plan
from lanewise._fuse import Formula


def _counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def _kernels(plan: Plan) -> str:
    names = ["generated" if isinstance(x, GeneratedKernel) else x.op for x, *_ in plan.steps]
    runs = [(name, len(list(run))) for name, run in groupby(names)]
    return ", ".join(name if length == 1 else f"{name} x {length}" for name, length in runs)


def _pass_lines(
    formula: Formula,
    shape: tuple[int, ...],
    reads: int,
    stores: int,
    looks_up: bool = False,
    taker: str | None = None,
) -> Iterator[str]:
    """`taker` is the function that gets the values, if they are not stored."""
    made = len(formula.steps.results) - stores
    written = [f"makes {made}"] * (made > 0) + [f"updates {stores}"] * (stores > 0)
    outcome = f"feeds {taker}" if taker else " and ".join(written)
    yield f"over {shape}: reads {_counted(reads, 'array')}, {outcome}"
    yield f"  {_counted(len(formula.steps.steps), 'step')}: {_kernels(formula.steps)}"
    if looks_up:
        yield "  no code was generated: the steps fill a table of the 256 possible results"
        return
    formula.generate()
    if formula.refusal:
        yield f"  no code was generated: {formula.refusal}"
    else:
        yield f"  with generated code: {_kernels(formula.plan)}"


def explanation(name: str, log: list[Any]) -> str:
    """The log has a tuple for each pass, and a string for each call that was not fused."""
    lines, numbers = [], count(1)
    for entry in log:
        if isinstance(entry, str):
            lines.append(f"left to NumPy, or called alone: {entry}")
        else:
            heading, *details = _pass_lines(*entry)
            lines += [f"pass {next(numbers)} {heading}", *details]
    calls = sum(isinstance(entry, str) for entry in log)
    passes = _counted(len(log) - calls, "pass", "passes")
    return "\n".join([f"{name}: {passes}, {_counted(calls, 'call')} not fused", *lines])
