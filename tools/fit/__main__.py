"""Fit the math kernels' coefficients: python -m tools.fit [--check] [FAMILY ...].

Each module in families/ has a `declarations()` that yields the C of csrc/math/fitted/FAMILY.h.
"""

import argparse
import importlib
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
HEADERS = HERE.parents[1] / "csrc" / "math" / "fitted"


def header(family: str) -> str:
    module = importlib.import_module(f".families.{family}", __package__)
    opening = f"// The output of `python -m tools.fit {family}`.\n#pragma once"
    return subprocess.check_output(
        ["clang-format", f"--assume-filename={HEADERS / family}.h"],
        input="\n\n".join([opening, *module.declarations()]) + "\n",
        text=True,
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("families", nargs="*", help="all by default")
    parser.add_argument("--check", action="store_true", help="compare instead of writing")
    args = parser.parse_args()
    HEADERS.mkdir(parents=True, exist_ok=True)
    stale = []
    for family in args.families or sorted(path.stem for path in HERE.glob("families/[a-z]*.py")):
        path = HEADERS / f"{family}.h"
        if not args.check:
            path.write_text(header(family))
        elif path.read_text() != header(family):
            stale.append(family)
            print(f"{path} is not what the fit gives", file=sys.stderr)
    return bool(stale)


if __name__ == "__main__":
    sys.exit(main())
