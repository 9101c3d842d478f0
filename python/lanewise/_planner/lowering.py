"""Running an operation's formula on a call's types, and listing its steps for the core."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

from lanewise._core import CallPlan, Form, Plan
from lanewise._dtypes import Type
from lanewise._operation import Operation
from lanewise._planner import steps
from lanewise._planner.promotion import refusal
from lanewise._planner.values import (
    Argument,
    Constant,
    Converted,
    RangesNeeded,
    Result,
    Step,
    Value,
    origin,
)

# An argument's name, type and form, whether it is an option, and its range or 0.
Description: TypeAlias = tuple[str, Type, int, bool, int]


def lower(
    operation: Operation,
    variant: int,
    described: list[Description],
    dtype: Type | None,
    literals: tuple[tuple[str, int | str], ...] | None,
) -> CallPlan:
    operands: list[Argument | None] = []
    options: dict[str, Any] = dict(literals or ())
    for index, (name, type, form, is_option, known_range) in enumerate(described):
        argument = Argument(type, index, name, Form(form), known_range) if form else None
        if not is_option:
            operands.append(argument)
        elif name == "clamp":
            options[name] = (*options.get(name, ()), argument)
        else:
            options[name] = argument
    try:
        results = _results(operation, operands, dtype, options, len(described))
    except RangesNeeded as needed:
        return CallPlan(None, [argument.index for argument in needed.arguments], [])
    return _assembled(results, variant)


def _results(
    operation: Operation,
    operands: list[Argument | None],
    dtype: Type | None,
    options: dict[str, Any],
    argument_count: int,
) -> Sequence[Value]:
    assert operation.rule is not None
    assert operation.formula is not None
    where = options.get("where") if operation.can_fault else options.pop("where", None)
    if where is not None and where.type is not Type.BOOL:
        raise refusal([where], where.type, "bool")
    type = operation.rule([x for x in operands if x is not None], dtype)
    made = operation.formula(type, *operands, **options)
    results: Sequence[Value] = [made] if operation.nout == 1 else made
    if where is None:
        return results
    # The core passes what the outputs hold after the other arguments.
    return [
        steps.select(where, result, Argument(result.type, argument_count + k, "out", Form.ARRAY))
        for k, result in enumerate(results)
    ]


def _needed_steps(results: Sequence[Value]) -> list[Step]:
    found: set[Step] = set()
    pending = list(results)
    while pending:
        value = origin(pending.pop())
        if isinstance(value, Result) and value.step not in found:
            found.add(value.step)
            pending += value.step.inputs
    return sorted(found, key=lambda step: step.serial)


def _key(value: Value) -> Any:
    """Equal for values that are the same array."""
    value = origin(value)
    if isinstance(value, Converted):
        return value.argument, value.type
    return (value.step, value.index) if isinstance(value, Result) else value


def _assembled(wanted: Sequence[Value], variant: int) -> CallPlan:
    results: list[Value] = []
    for value in wanted:
        is_fresh = isinstance(origin(value), Result) and _key(value) not in map(_key, results)
        results.append(value if is_fresh else steps.copy(value))
    needed = _needed_steps(results)

    constants: list[tuple[Any, ...]] = []

    def add_constant(value: Value) -> int:
        constant = origin(value)
        assert isinstance(constant, Constant)
        index = constant.argument.index if constant.argument else -1
        reading = constant.read_as, constant.type, constant.reading, constant.side, constant.detail
        constants.append((index, constant.name, *reading))
        return len(constants) - 1

    numbers: dict[Any, int] = {}
    inputs, sources = [], []
    for value in (origin(x) for step in needed for x in step.inputs):
        if not isinstance(value, Result) and _key(value) not in numbers:
            numbers[_key(value)] = len(numbers)
            array = value.argument if isinstance(value, Converted) else value
            sources.append(array.index if isinstance(array, Argument) else -1)
            inputs.append((value.type, -1 if isinstance(array, Argument) else add_constant(value)))

    listed = []
    for step in needed:
        kernel = step.table.find(step.type, variant)
        assert kernel is not None
        read = tuple(numbers[_key(x)] for x in step.inputs)
        made = tuple(
            numbers.setdefault((step, k), len(numbers)) for k in range(len(kernel.output_types))
        )
        forms = tuple((table.find(step.type, variant), *which) for table, *which in step.row_forms)
        listed.append((kernel, read, made, len(constants), forms))
        for constant in step.constants:
            add_constant(constant)

    outputs = [(value.type, numbers[_key(value)]) for value in results]
    return CallPlan(Plan(inputs, listed, outputs, len(constants)), sources, constants)
