"""Each kernel's IR against the hand-written kernel."""

import re
from itertools import groupby

import numpy as np
import pytest
from lanewise._dtypes import Type
from lanewise._jit.loops import module
from lanewise._jit.machine_code import ARCHITECTURE, assembly
from lanewise._jit.operations import FORMULAS
from lanewise._jit.schedule import Run, Step
from lanewise._jit.targets import Target
from lanewise.testing.values import special
from support.arrays import assert_same
from support.plans import (
    RUNNABLE,
    TARGETS,
    Builder,
    callables,
    cheap_kernels,
    dtype_of,
    library_calls,
    packed,
    run_by_hand,
)

BATCH = 40


def side_by_side(kernels):
    """One run of all the kernels, which share their inputs, and the builder that made it."""
    builder = Builder()
    wanted = {place for kernel in kernels for place in enumerate(kernel.input_types)}
    inputs = {place: builder.input(place[1]) for place in sorted(wanted)}
    for kernel in kernels:
        builder.step(kernel, *(inputs[place] for place in enumerate(kernel.input_types)))
    steps = [Step(*step) for step in builder.steps]
    return Run(steps, list(inputs.values()), [x for s in steps for x in s.outputs], {}), builder


def batches(target, type):
    """Of kernels whose vectors have the same length."""

    def widest(kernel):
        return side_by_side([kernel])[0].widest

    kernels = sorted((x for x in cheap_kernels(target) if x.type is type), key=widest)
    alike = [list(group) for _, group in groupby(kernels, widest)]
    return [side_by_side(x[k : k + BATCH]) for x in alike for k in range(0, len(x), BATCH)]


def cases():
    for variant in RUNNABLE:
        for type in sorted({kernel.type for kernel in cheap_kernels(TARGETS[variant])}):
            yield pytest.param(TARGETS[variant], type, id=f"{variant}-{type}")


@pytest.mark.parametrize(("target", "type"), list(cases()))
def test_same_bits_as_the_hand_written_kernels(target, type, rng, rounds):
    runs, builders = zip(*batches(target, type), strict=True)
    for run, builder, kernel in zip(runs, builders, callables(runs, target), strict=True):
        pools = {
            x: special(rng, 4000, dtype_of(x)) for x in {*builder.types, *builder.constant_types}
        }
        for size in [4000 - 1, *(rng.integers(1, 200) for _ in rounds(12))]:
            values = {x: rng.choice(pools[builder.types[x]], size) for x in run.inputs}
            constants = [pools[x][rng.integers(4000)] for x in builder.constant_types]
            made = {x: np.empty(size, dtype_of(run.types[x])) for x in run.outputs}
            kernel([*values.values(), *made.values()], packed(constants))
            for step in run.steps:
                run_by_hand(step, values, constants)
                own = constants[step.first_constant :][: len(step.kernel.constant_types)]
                for x in step.outputs:
                    assert_same(made[x], values[x], f"{step.kernel.op} with {own}")


def test_every_formula_serves_a_kernel():
    best = Target.of("avx2" if ARCHITECTURE == "x86_64" else "neon", ARCHITECTURE)
    assert {kernel.op for kernel in cheap_kernels(best)} == FORMULAS.keys()


@pytest.mark.skipif(ARCHITECTURE != "x86_64", reason="avx512 is a variant of x86-64")
def test_avx512_compiles_to_whole_registers_and_masks():
    target = Target.of("avx512", ARCHITECTURE)
    runs = [run for type in Type for run, _ in batches(target, type)]
    text = assembly(module(runs, target), target)
    assert re.search(r"vaddps.*%zmm", text)
    assert re.search(r"vmovdqu8\s+%zmm.*\{%k", text)
    assert library_calls(runs, text) == 0
