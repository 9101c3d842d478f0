"""`lanewise conform`: measure the error of math functions and judge it."""

import argparse
import json
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from lanewise.cli.options import check_plot, words
from lanewise.cli.output import print_table, progress
from lanewise.conformance import MissingFunctionError, Report, Row, check, plot_errors, rows
from lanewise.conformance.formats import DTYPES, Array, Arrays
from lanewise.conformance.report import to_hex
from lanewise.conformance.row import PROFILES, Function
from lanewise.conformance.table import canonical_name, find_row
from lanewise.conformance.targets import evaluate, find_target


def word(text: str) -> str:
    return text.strip().lower()


def count(text: str) -> int:
    """A whole number, written as 1000000, 1_000_000, 1,000,000 or 1e6."""
    text = text.replace(",", "")
    if not float(text).is_integer():
        raise ValueError(text)
    return int(text) if text.strip().isdigit() else int(float(text))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="functions, such as exp or approx.exp (all)")
    add("--dtype", default="float32", help=f"any of {','.join(DTYPES)}, or all (float32)")
    add("--target", default="lanewise", help="lanewise, numpy, scipy, torch or module:function")
    add("--profile", type=word, choices=PROFILES, default="lanewise", help="whose bounds to use")
    add("--slack", type=float, default=1, metavar="N", help="multiply the bounds by N")
    add("--delta", type=float, metavar="D", help="allow a relative error of D instead")
    add(
        "--exhaustive",
        action="store_true",
        help="all 2^32 inputs; where there are more, 1e8 samples (1e6 in float64)",
    )
    add("--samples", type=count, metavar="N", help="random inputs for each function (1e5)")
    add("--seed", type=count, default=0, metavar="N", help="of the random inputs (0)")
    add("--variant", type=word, help="of lanewise's kernels (the best for this CPU)")
    add("--json", action="store_true", help="print JSON instead of a table")
    add("--plot", type=Path, metavar="FILE", help="save a plot of error against input")


def _select(args: argparse.Namespace) -> list[Row]:
    given = words("NAME", args.names) if args.names else []
    names = list(dict.fromkeys(map(canonical_name, given)))
    dtypes = words("--dtype", [args.dtype], DTYPES)
    if ":" in args.target and len(names) != 1:
        raise ValueError(f"name the one function that {args.target} computes, such as exp")
    available = [row for dtype in dtypes for row in rows(dtype)]
    if not names:
        return available
    selected = []
    for name in names:
        # If none of the dtypes has the function, find_row says why.
        selected += [row for row in available if row.name == name] or [find_row(name, dtypes[0])]
    return selected


@contextmanager
def _as_usage_error(context: str) -> Iterator[None]:
    """The exit statuses 0 and 1 are verdicts, so the user's code must not end the command."""
    try:
        yield
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        description = "".join(traceback.format_exception_only(error))
        raise ValueError(f"{context}: {description}") from error


def _users_function(target: str, row: Row) -> Function:
    with _as_usage_error(f"cannot load {target}"):
        function = find_target(target, row)

    def guarded(*operands: Array) -> Arrays:
        with _as_usage_error(f"{target} failed"):
            return evaluate(function, row, operands)

    guarded.__name__ = target
    return guarded


def _progress_line(label: str) -> Callable[[int, int], None]:
    percents = progress(range(100), label)
    shown = -1

    def advance(done: int, total: int) -> None:
        nonlocal shown
        while shown < 100 * done // total:
            shown = next(percents, 100)

    return advance


def _print_reports(reports: list[Report]) -> None:
    print_table(
        ["function", "dtype", "inputs", "max ULP", "worst input", "in hex", "bound", "verdict"],
        (
            [
                report.name,
                report.dtype,
                f"all {report.inputs:,}" if report.exhaustive else f"{report.inputs:,}",
                report.max_ulp_text,
                ", ".join(map(repr, report.worst_input)),
                ", ".join(map(to_hex, report.worst_input)),
                report.bound,
                "pass" if report.passed else "FAIL",
            ]
            for report in reports
        ),
    )
    failed = [report for report in reports if not report.passed]
    for report in failed:
        print(f"\n{report}")
    print(f"\n{len(reports) - len(failed)} passed, {len(failed)} failed")


def run(args: argparse.Namespace) -> int:
    selected = _select(args)
    for row in selected:
        row.bound_for(args.profile)  # What can be refused is refused before a long run.
    if args.plot:
        check_plot(args.plot)
    if ":" in args.target:
        sys.path.insert(0, "")  # As `python -m lanewise` does, find modules in the current folder.

    reports, skipped = [], []
    options = ("profile", "slack", "delta", "exhaustive", "samples", "seed", "variant")
    for row in selected:
        try:
            report = check(
                row.name,
                _users_function(args.target.strip(), row) if ":" in args.target else args.target,
                dtype=row.format.dtype,
                trace=args.plot is not None,
                progress=_progress_line(f"{row.name} {row.format.name}"),
                **{option: getattr(args, option) for option in options},
            )
        except MissingFunctionError as error:
            if word(args.target) == "lanewise":
                raise
            skipped.append({"function": row.name, "dtype": row.format.name, "reason": str(error)})
        else:
            reports.append(report)
    if not reports:
        raise ValueError("; ".join(entry["reason"] for entry in skipped))

    if args.json:
        results = [report.as_dict() for report in reports]
        print(json.dumps({"results": results, "skipped": skipped}, indent=2))
    else:
        _print_reports(reports)
        if skipped:
            names = dict.fromkeys(entry["function"] for entry in skipped)
            print(f"skipped, since {args.target} lacks them: {', '.join(names)}")
    if args.plot:
        plot_errors(reports, args.plot)
    return 0 if all(reports) else 1
