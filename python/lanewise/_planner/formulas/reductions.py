"""The values that a reduction's kernels take, where those are not the array's own."""

from lanewise._dtypes import Type
from lanewise._planner.formulas.no_data import is_skipped
from lanewise._planner.primitives import logical_and, logical_not, logical_or
from lanewise._planner.steps import cast
from lanewise._planner.values import Argument, Value


def converted(type: Type, x: Argument, skip: Argument | None = None) -> Value:
    """`skip` comes with a conversion to bool, and what it names becomes False."""
    skipped = is_skipped(cast(x, x.type), skip) if skip else None
    return logical_and(cast(x, type), logical_not(skipped)) if skipped else cast(x, type)


def true_or_skipped(type: Type, x: Argument, skip: Argument | None = None) -> Value:
    skipped = is_skipped(cast(x, x.type), skip) if skip else None
    return logical_or(cast(x, type), skipped) if skipped else cast(x, type)
