"""Generated kernels of many steps, and how steps are shared out among them."""

import numpy as np
import pytest
from lanewise._core import KERNEL_TABLES, MAX_GENERATED_ARRAYS, GeneratedKernel
from lanewise._dtypes import Type
from lanewise._jit import generate
from lanewise._jit.loops import module
from lanewise._jit.machine_code import assembly
from lanewise._jit.schedule import Run, most_live
from lanewise._jit.targets import CannotGenerateError
from lanewise.testing.buffers import GuardedBuffer
from lanewise.testing.values import ordinary, special
from support.arrays import assert_same, pick
from support.plans import (
    TARGETS,
    Builder,
    callables,
    cheap_kernels,
    dtype_of,
    library_calls,
    packed,
    parts_of,
    run_by_hand,
    run_parts,
)

BEST = next(iter(TARGETS.values()))
SCALAR = 0
HAND_WRITTEN = [
    kernel
    for op in ("exp", "atan2", "sincos", "floor_divide")
    for type in Type
    if (kernel := KERNEL_TABLES[op].find(type))
]


def random_plan(rng, kernels, length):
    """No step looks at the sign or the payload of a NaN that another has made."""
    builder = Builder()
    for k in range(rng.integers(1, 5)):
        builder.input(pick(rng, list(Type)), is_constant=k > 0 and rng.random() < 0.2)
    kernels = [x for x in kernels if x.op not in ("signbit", "copysign")]
    ops = {x.op: [] for x in kernels}
    for kernel in kernels:
        ops[kernel.op].append(kernel)
    names = list(ops)
    while len(builder.steps) < length:
        readable = {}
        for value, type in enumerate(builder.types):
            views = {type} if type.is_float else {type, type.unsigned}
            views |= {Type.BOOL} if type is Type.U8 else {Type.F32} if type is Type.U32 else set()
            for view in views:
                readable.setdefault(view, []).append(value)
        choices = HAND_WRITTEN if rng.random() < 0.1 else ops[pick(rng, names)]
        if choices := [x for x in choices if readable.keys() >= set(x.input_types)]:
            kernel = pick(rng, choices)
            builder.step(kernel, *(pick(rng, readable[x][-4:]) for x in kernel.input_types))
    unread = [value for _, value in builder.plan().results]
    others = [x for step in builder.steps for x in step[2] if rng.random() < 0.1]
    return builder, builder.plan(*{*unread, *others})


def operands(rng, builder, size):
    draw = pick(rng, [ordinary, special])
    constants = [draw(rng, 1, dtype_of(type))[0] for type in builder.constant_types]
    values = {
        value: np.full(size, constants[index]) if index >= 0 else draw(rng, size, dtype_of(type))
        for value, (type, index) in enumerate(builder.inputs)
    }
    return values, constants


def test_random_plans(target, rng, rounds):
    kernels = cheap_kernels(target)
    for _ in rounds(15):
        builder, plan = random_plan(rng, kernels, pick(rng, [2, 3, 5, 8, 15, 40]))
        expected, constants = operands(rng, builder, rng.integers(1, 600))
        actual = dict(expected)
        run_parts(parts_of(plan, target), target, actual, constants)
        for step in plan.steps:
            run_by_hand(step, expected, constants)
        listing = [(kernel.op, inputs, outputs) for kernel, inputs, outputs, _, _ in plan.steps]
        for type, value in plan.results:
            assert_same(actual[value].view(dtype_of(type)), expected[value], listing)


def test_no_kernel_calls_a_library(target, rng, rounds):
    kernels = cheap_kernels(target)
    parts = [x for _ in rounds(2) for x in parts_of(random_plan(rng, kernels, 30)[1], target)]
    runs = [part for part in parts if isinstance(part, Run)]
    assert library_calls(runs, assembly(module(runs, target), target)) == 0


def updates(*types):
    """For each type, two steps from one array to another, and a comparison that reads both."""
    builder = Builder()
    inputs = [builder.input(type) for type in types]
    results = [builder.step("mulc", builder.step("addc", x)) for x in inputs]
    return builder, builder.plan(*results, builder.step("lt", inputs[0], results[0]))


@pytest.mark.parametrize(
    "types",
    [[Type.U8], [Type.I16], [Type.F32], [Type.F64], [Type.U8, Type.U16, Type.F32, Type.F64] * 3],
    ids=lambda types: "-".join(dict.fromkeys(map(str, types))),
)
def test_every_length_stays_within_its_arrays(target, types, rng):
    builder, plan = updates(*types)
    (run,) = parts_of(plan, target)
    (kernel,) = callables([run], target)
    # Long arrays begin at various places in a cache line, if they end at the guard page.
    sizes = [*range(1, 3 + 5 * max(1, target.vector_bytes // run.widest)), *range(4100, 4164, 7)]
    longest = max(sizes)
    expected, constants = operands(rng, builder, longest)
    for step in plan.steps:
        run_by_hand(step, expected, constants)
    buffers = {value: GuardedBuffer(8 * longest, rng) for value in run.inputs + run.outputs}
    source_of = {result: value for value, (_, result) in enumerate(plan.results[:-1])}

    for size in sizes:
        for at_end, in_place in [(True, False), (False, True)]:
            at_end ^= rng.random() < 0.25
            arrays = {}
            for value, buffer in buffers.items():
                data = (expected[value] if value in run.inputs else expected[value][::-1])[:size]
                start = buffer.end - data.nbytes if at_end else buffer.begin + size % 2
                arrays[value] = buffer.place(data.tobytes(), data.dtype, start)
            if in_place:
                arrays |= {result: arrays[value] for result, value in source_of.items()}
            kernel(list(arrays.values()), packed(constants))
            assert [x.stray_write() for x in buffers.values()] == [None] * len(buffers)
            for value in run.outputs if in_place else arrays:
                assert_same(arrays[value], expected[value][:size], size)


def test_an_output_may_be_an_input_that_a_later_step_reads(target, rng):
    builder = Builder()
    x, y = builder.input(Type.F32), builder.input(Type.F32)
    first, second = builder.step("add", x, x), builder.step("mul", y, y)
    (run,) = parts_of(builder.plan(), target)
    a, b = rng.random((2, 77), np.float32)
    arrays = {x: a.copy(), y: b.copy()}
    arrays |= {first: arrays[y], second: arrays[x]}
    callables([run], target)[0]([arrays[value] for value in run.inputs + run.outputs], None)
    assert_same(arrays[first], a + a)
    assert_same(arrays[second], b * b)


def outline(plan):
    """The name of each hand-written step, and the inputs and outputs of each generated one."""
    return [
        (len(inputs), len(outputs)) if isinstance(kernel, GeneratedKernel) else kernel.op
        for kernel, inputs, outputs, _, _ in generate(plan, SCALAR).steps
    ]


def test_cheap_steps_gather_before_and_after_the_math_functions():
    builder = Builder()
    x, y = builder.input(Type.F32), builder.input(Type.F32)
    terms = [builder.step("mulc", builder.step(f, builder.step("mulc", x))) for f in ("exp", "sin")]
    builder.step("add", builder.step("add", *terms), builder.step("mul", y, y))
    assert outline(builder.plan()) == [(1, 2), "exp", "sin", (3, 1)]


def test_values_are_combined_before_they_are_passed_on():
    builder = Builder()
    x = builder.input(Type.F32)
    a, b, c = (builder.step("mulc", x) for _ in range(3))
    waves = builder.step("sin", builder.step("max3", a, b, c))
    builder.step(
        "mul", builder.step("addc", waves), builder.step("add", builder.step("add", a, b), c)
    )
    assert outline(builder.plan()) == [(1, 2), "sin", (2, 1)]


def test_a_lone_step_stays_hand_written():
    builder = Builder()
    waves = builder.step("sin", builder.step("mulc", builder.input(Type.F32)))
    with pytest.raises(CannotGenerateError, match="no two steps can share a kernel"):
        generate(builder.plan(), SCALAR)
    builder.step("addc", builder.step("mulc", waves))
    assert outline(builder.plan()) == ["mulc", "sin", (1, 1)]


def test_terms_are_added_as_they_are_made():
    builder = Builder()
    x = builder.input(Type.F32)
    total, *terms = (builder.step("mulc", x) for _ in range(30))
    for term in terms:
        total = builder.step("add", total, term)
    (run,) = parts_of(builder.plan(), BEST)
    assert most_live(run.steps) == 3


def test_a_kernel_has_no_more_arrays_than_the_executor_takes(rng):
    builder = Builder()
    total, *others = (builder.input(Type.I32) for _ in range(150))
    for x in others:
        total = builder.step("add", total, x)
    assert [sum(x) <= MAX_GENERATED_ARRAYS for x in outline(builder.plan())] == [True] * 3
    values, _ = operands(rng, builder, 50)
    expected = np.sum(list(values.values()), axis=0, dtype=np.int32)
    run_parts(parts_of(builder.plan(), BEST), BEST, values, [])
    assert_same(values[total], expected)


def test_a_long_series_keeps_few_values_and_short_kernels():
    builder = Builder()
    total = x = builder.input(Type.F32)
    for _ in range(2000):
        total = builder.step("add", total, builder.step("sin", builder.step("mulc", x)))
    for _ in range(4000):
        total = builder.step("addc", total)
    parts = parts_of(builder.plan(), BEST)
    assert most_live(parts) < 40
    assert max(len(part.steps) for part in parts if isinstance(part, Run)) < 300
