"""Time calls as programs make them, each case in a fresh process: python -m bench.programs."""

import argparse
import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor

from tabulate import tabulate

from bench.programs.cases import FAMILIES, KI
from bench.programs.timing import measure

GOAL = 1.15


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-k", default="", help="only the families whose name contains this")
    parser.add_argument("--seconds", type=float, default=0.5, help="for each way of each case")
    args = parser.parse_args()
    families = [family for family in FAMILIES if args.k in family]
    if not families:
        parser.error(f"no family's name contains {args.k!r}; there are: {'; '.join(FAMILIES)}")
    if not args.seconds > 0:
        parser.error(f"--seconds is {args.seconds}, expected more than 0")

    rows = []
    for family in families:
        for size in FAMILIES[family][1]:
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
                first, second = fresh.submit(measure, family, size, args.seconds).result()
            ratio = first / second
            verdict = "missed" if ratio > GOAL else ""
            rows.append([family, f"{size // KI} Ki", first * 1e6, second * 1e6, ratio, verdict])
    headers = ["first / second", "float32", "first, µs", "second, µs", "ratio", f"goal of {GOAL}"]
    print(tabulate(rows, headers, "github", floatfmt=["", "", ".1f", ".1f", ".2f"]))
    return 0


if __name__ == "__main__":
    sys.exit(main())
