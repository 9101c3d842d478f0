"""Fit the math kernels' coefficients: python -m tools.fit [--check] [FAMILY ...].

Each module in families/ has a `declarations()` that yields the C of csrc/math/fitted/FAMILY.h.
Its `thresholds(ctype)`, if any, names the inputs at which those constants make a kernel change its
method. The conformance harness reads them from kernel_thresholds.py, which every run writes too.
"""

import argparse
import importlib
import subprocess
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

from .minimax import DIGITS

HERE = Path(__file__).parent
HEADERS = HERE.parents[1] / "csrc" / "math" / "fitted"
THRESHOLDS = HERE.parents[1] / "python" / "lanewise" / "conformance" / "kernel_thresholds.py"
FAMILIES = sorted(path.stem for path in HERE.glob("families/[a-z]*.py"))


def load(family: str) -> ModuleType:
    return importlib.import_module(f".families.{family}", __package__)


def header(family: str) -> str:
    opening = f"// The output of `python -m tools.fit {family}`.\n#pragma once"
    return subprocess.check_output(
        ["clang-format", f"--assume-filename={HEADERS / family}.h"],
        input="\n\n".join([opening, *load(family).declarations()]) + "\n",
        text=True,
    )


def threshold_lines() -> Iterator[str]:
    yield '"""Where the kernels change their method. The output of `python -m tools.fit`."""'
    yield "\n# fmt: off"
    modules = [module for module in map(load, FAMILIES) if hasattr(module, "thresholds")]
    for ctype in DIGITS:
        yield f"{ctype.upper()}: dict[str, list[float]] = {{"
        for module in modules:
            for name, values in module.thresholds(ctype).items():
                numbers = ", ".join(map(repr, sorted({abs(float(value)) for value in values})))
                yield textwrap.fill(
                    f'"{name}": [{numbers}],',
                    100,
                    initial_indent=" " * 4,
                    subsequent_indent=" " * 8,
                )
        yield "}"


def outputs(families: list[str]) -> Iterator[tuple[Path, str]]:
    for family in families:
        yield HEADERS / f"{family}.h", header(family)
    yield THRESHOLDS, "\n".join(threshold_lines()) + "\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("families", nargs="*", help="all by default")
    parser.add_argument("--check", action="store_true", help="compare instead of writing")
    args = parser.parse_args()
    HEADERS.mkdir(parents=True, exist_ok=True)
    is_stale = False
    for path, text in outputs(args.families or FAMILIES):
        if not args.check:
            path.write_text(text)
        elif path.read_text() != text:
            is_stale = True
            print(f"{path} is not what the fit gives", file=sys.stderr)
    return is_stale


if __name__ == "__main__":
    sys.exit(main())
