"""Race lanewise against its peers, and print the tables: python -m bench [GROUP ...]."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from bench import report

HERE = Path(__file__).parent
GROUPS = sorted(path.stem for path in HERE.glob("cases/[a-z]*.py"))
HEADLINE = ["small", "clamped", "extrema", "roll", "layouts", "convert", "math"]
EXAMPLES = """examples:
  python -m bench headline          the README's figures
  python -m bench formulas -k evi   one formula
  python -m bench --check           do the cases run and agree? It also fills the peers' caches
  python -m bench headline --only lanewise --lanewise ../old/python --results .benchmarks/old
  python -m bench headline --only lanewise --compare .benchmarks/old
"""
HELD_TO_AVX2 = {
    "LANEWISE_VARIANT": "avx2",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
}
# The contenders that those variables hold.
AVX2_CONTENDERS = "lanewise] or thread] or numpy] or scipy] or torch]"


def measure(group: str, results: Path, args: argparse.Namespace, jit: bool = True) -> int:
    """Each group gets a process of its own, clear of the others' threads and heaps."""
    variables = {
        "BENCH_GROUP": group,
        "BENCH_ONLY": args.only.replace(",", " "),
        "BENCH_LANEWISE": str(args.lanewise or ""),
        "BENCH_CHECK": "1" * args.check,
        "BENCH_HUGE": "1" * args.huge,
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    }
    if group == "math":
        variables["MKL_NUM_THREADS"] = "1"  # mkl_umath has no call for it
    if not jit:
        variables |= {"BENCH_NO_JIT": "1", "LANEWISE_JIT": "0"}
    selection = args.k
    if args.avx2:
        variables |= HELD_TO_AVX2
        selection = f"({selection or 'test'}) and ({AVX2_CONTENDERS})"
    status = subprocess.call(
        [
            *(sys.executable, "-m", "pytest", HERE / "test_cases.py", "-k", selection),
            *("-q", "--tb=short", "--capture=no", "--benchmark-quiet", "-p", "benchmark"),
            *("-p", "no:cacheprovider", "-p", "no:logging", "-p", "no:warnings"),
            *([] if args.check else [f"--benchmark-json={results}"]),
        ],
        env=os.environ | variables,
        stdout=sys.stderr,
    )
    nothing_selected = 5
    return 0 if status == nothing_selected else status


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=EXAMPLES, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("groups", nargs="*", help=f"of {', '.join(GROUPS)}, or headline; all by default")
    add("-k", default="", help="a pytest expression that selects cases or peers")
    add("--only", default="", metavar="A,B", help="time these contenders alone, such as lanewise")
    add("--lanewise", type=Path, metavar="DIR", help="time the built lanewise package in DIR")
    add("--check", action="store_true", help="compare the results, but for huge cases; no timing")
    add("--huge", action="store_true", help="check the huge cases too")
    add("--avx2", action="store_true", help="NumPy, PyTorch and lanewise on AVX2")
    add("--passes", type=int, default=1, help="take the best of so many")
    add(
        "--results", type=Path, metavar="DIR", help=".benchmarks, or for part of a group, its part/"
    )
    add("--saved", action="store_true", help="report the last results again")
    add("--compare", type=Path, metavar="DIR", help="report lanewise's speed against a saved run")
    add("--plot", type=Path, help="also draw the speed-ups into this file")
    args = parser.parse_args()
    named = [HEADLINE if group == "headline" else [group] for group in args.groups]
    args.groups = list(dict.fromkeys(group for groups in named for group in groups)) or GROUPS
    if unknown := set(args.groups) - set(GROUPS):
        parser.error(f"no group {', '.join(unknown)}; there are {', '.join(GROUPS)}")
    if args.lanewise and not (args.lanewise / "lanewise").is_dir():
        parser.error(f"--lanewise is {args.lanewise}, which has no folder lanewise")
    if args.compare and not any(args.compare.glob("*.json")):
        parser.error(f"--compare is {args.compare}, which has no saved results")
    is_partial = args.k or args.only or args.lanewise
    args.results = args.results or Path(".benchmarks/part" if is_partial else ".benchmarks")
    return args


def main() -> int:
    args = parse_arguments()
    stems = {group: group + "-avx2" * args.avx2 for group in args.groups}

    def saved(folder: Path) -> list[Path]:
        return [path for stem in stems.values() for path in sorted(folder.glob(f"{stem}.*.json"))]

    failed = []
    if not args.saved:
        if not args.check:
            args.results.mkdir(parents=True, exist_ok=True)
            for path in saved(args.results):
                path.unlink()
        for turn in range(args.passes):
            for group, stem in stems.items():
                failed.append(measure(group, args.results / f"{stem}.{turn}.json", args))
                if group == "formulas":
                    path = args.results / f"{stem}.{turn}-no-jit.json"
                    failed.append(measure(group, path, args, jit=False))
    if args.check:
        return any(failed)

    families = report.load(saved(args.results))
    if not families:
        sys.exit(f"there are no results in {args.results}")
    if args.compare:
        print(report.comparison_table(families, report.load(saved(args.compare))))
        return any(failed)
    for family, races in families.items():
        print(f"## {family}\n\n{report.cases_table(races)}\n")
    if report.contested(families):
        print(f"## losses\n\n{report.losses_table(families)}\n")
        print(f"## summary\n\n{report.summary_table(families)}")
    if args.plot:
        report.plot(families, args.plot)
    return any(failed)


if __name__ == "__main__":
    sys.exit(main())
