"""Measure the error of math functions, lanewise's or anybody's, against independent references."""

from lanewise.conformance.audit import check
from lanewise.conformance.plot import plot_errors
from lanewise.conformance.report import Failure, Report
from lanewise.conformance.row import Bound, Row
from lanewise.conformance.table import find_row, rows
from lanewise.conformance.targets import MissingFunctionError
from lanewise.conformance.ulp import ulp_error

__all__ = [
    "Bound",
    "Failure",
    "MissingFunctionError",
    "Report",
    "Row",
    "check",
    "find_row",
    "plot_errors",
    "rows",
    "ulp_error",
]
