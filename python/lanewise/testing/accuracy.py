"""Holding a math kernel's results to its row of the conformance table."""

import math
from dataclasses import replace
from functools import cache
from importlib.util import find_spec

from lanewise.conformance import Report, Row, rows
from lanewise.conformance.formats import DTYPES, Arrays
from lanewise.conformance.inputs import split
from lanewise.conformance.judge import DOUBT, Judge
from lanewise.testing.numbers import DType


@cache
def _rows_by_op(dtype: DType) -> dict[str, Row]:
    return {row.name.replace(".", "_"): row for row in rows(dtype)}


def find_math_row(op: str, dtype: DType) -> Row | None:
    return _rows_by_op(dtype).get(op) if dtype.name in DTYPES else None


@cache
def _has_mpfr() -> bool:
    return find_spec("gmpy2") is not None


def accuracy_fault(row: Row, inputs: Arrays, results: Arrays) -> str | None:
    """The first result that misses lanewise's bound for the function, if one does."""
    bound = allowed = row.bound_for("lanewise")
    if row.format.name != "float64" and not _has_mpfr():
        # The float64 reference settles all but the closest calls, which get the benefit of doubt.
        row = replace(row, mpfr=None)
        allowed = replace(bound, limit=bound.limit + DOUBT) if bound.limit >= 1 else bound
    # No error can be the worst so far, so the judge spends no time on measuring that one exactly.
    report = Report(
        row.name, row.format.name, "", None, "lanewise", allowed, 0, False, max_ulp=math.inf
    )
    judge = Judge(row, report, trace=False)
    for operands, block in zip(split(inputs), split(results), strict=True):
        judge.add(operands, block, row.references(operands))
    return None if report.passed else f"{report.examples[0]}; bound {bound}"
