"""Generated kernels: each does the work of several cheap steps, with the same bits.

Importing this needs llvmlite, the `jit` extra.
"""

from __future__ import annotations

from typing import Any

from lanewise._core import BUILT_VARIANTS, GeneratedKernel, Plan
from lanewise._jit.loops import compile_runs
from lanewise._jit.machine_code import ARCHITECTURE, Code
from lanewise._jit.operations import is_cheap
from lanewise._jit.schedule import Run, schedule
from lanewise._jit.targets import CannotGenerateError, Target

__all__ = ["generate"]

# A CPU does about this many steps on a vector in the time that it takes to move one.
_STEPS_PER_MOVE = 4


def generate(plan: Plan, variant: int) -> Plan:
    """A plan with the same inputs, results and constants, in fewer steps."""
    return generate_for(plan, Target.of(BUILT_VARIANTS[variant], ARCHITECTURE))


def generate_for(plan: Plan, target: Target) -> Plan:
    parts = list(schedule(plan, lambda kernel: is_cheap(kernel.op, kernel.type, target)))
    runs = [part for part in parts if isinstance(part, Run)]
    if not runs:
        raise CannotGenerateError("no two steps can share a kernel")
    code = compile_runs(runs, target)
    generated = (_step(run, code, f"kernel{k}") for k, run in enumerate(runs))
    steps = [next(generated) if isinstance(part, Run) else tuple(part) for part in parts]
    return Plan(plan.inputs, steps, plan.results, plan.constant_count)


def _step(run: Run, code: Code, name: str) -> tuple[Any, ...]:
    inputs, outputs = (tuple(map(run.types.__getitem__, x)) for x in (run.inputs, run.outputs))
    cost = len(run.steps) * run.widest // _STEPS_PER_MOVE
    kernel = GeneratedKernel(code.address(name), inputs, outputs, cost, code)
    return kernel, tuple(run.inputs), tuple(run.outputs), 0, ()
