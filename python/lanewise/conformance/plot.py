"""Plots of error against input."""

import math
from collections.abc import Sequence
from os import PathLike

import numpy as np

from lanewise._extras import require
from lanewise.conformance.report import Report


def plot_errors(reports: Sequence[Report], path: str | PathLike[str]) -> None:
    """Save a panel for each report, which `check` must have made with `trace=True`.

    Examples
    --------
    >>> from lanewise.conformance import check
    >>> plot_errors([check("exp", samples=1000, trace=True)], "exp.png")
    """
    if not reports:
        raise ValueError("there are no reports to plot")
    columns = math.ceil(math.sqrt(len(reports)))
    lines = math.ceil(len(reports) / columns)
    figure = require("matplotlib.figure", "plot").Figure(
        figsize=(6 * columns, 3.5 * lines), layout="constrained"
    )
    for position, report in enumerate(reports, 1):
        if report.trace is None:
            raise ValueError(f"the report on {report.name} was made without trace=True")
        x, error = report.trace
        axes = figure.add_subplot(lines, columns, position)
        for label, side in (("x > 0", x > 0), ("x < 0", x < 0)):
            axes.plot(np.log2(np.abs(x[side])), error[side], ".", markersize=2, label=label)
        if not report.bound.relative and math.isfinite(report.bound.limit):
            axes.axhline(report.bound.limit, color="black", linewidth=0.8, label="bound")
        if report.max_ulp > 16:
            axes.set_yscale("symlog", linthresh=1)
        axes.set_ylim(bottom=0)
        axes.set_title(f"{report.target} {report.name}, {report.dtype}: {report.max_ulp:.4g} ULP")
        axes.set(xlabel="log2 |x|, for the first operand x", ylabel="largest error, ULP")
        axes.legend(loc="upper left", markerscale=4)
    figure.savefig(path)
