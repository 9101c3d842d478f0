"""Race lanewise against its peers, and print the tables: python -m bench [GROUP ...]."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from bench import report

HERE = Path(__file__).parent
GROUPS = sorted(path.stem for path in HERE.glob("cases/[a-z]*.py"))
HELD_TO_AVX2 = {
    "LANEWISE_VARIANT": "avx2",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
}


def measure(group: str, results: Path, selection: str, avx2: bool) -> int:
    """Each group gets a process of its own, clear of the others' threads and heaps."""
    variables = {"BENCH_GROUP": group}
    if group == "math":
        variables["MKL_NUM_THREADS"] = "1"  # mkl_umath has no call for it
    if avx2:
        variables |= HELD_TO_AVX2
        selection = f"({selection or 'test'}) and (lanewise] or numpy or scipy or torch)"
    return subprocess.call(
        [
            *(sys.executable, "-m", "pytest", HERE / "test_cases.py", "-q", "--tb=short"),
            *(
                "-k",
                selection,
                "--benchmark-quiet",
                "-p",
                "no:cacheprovider",
                f"--benchmark-json={results}",
            ),
        ],
        env=os.environ | variables,
        stdout=sys.stderr,
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"of {', '.join(GROUPS)}; all by default")
    parser.add_argument("-k", default="", help="a pytest expression that selects cases or peers")
    parser.add_argument("--avx2", action="store_true", help="NumPy, PyTorch and lanewise on AVX2")
    parser.add_argument("--passes", type=int, default=1, help="take the best of so many")
    parser.add_argument("--results", type=Path, default=Path(".benchmarks"), help="their folder")
    parser.add_argument("--saved", action="store_true", help="report the last results again")
    parser.add_argument("--plot", type=Path, help="also draw the speed-ups into this file")
    args = parser.parse_args()
    if unknown := set(args.groups) - set(GROUPS):
        parser.error(f"no group {', '.join(unknown)}; there are {', '.join(GROUPS)}")

    args.results.mkdir(exist_ok=True)
    runs = [
        (group, args.results / f"{group}{'-avx2' * args.avx2}.{turn}.json")
        for turn in range(args.passes)
        for group in args.groups or GROUPS
    ]
    failed = [not args.saved and measure(*run, args.k, args.avx2) for run in runs]
    families = report.load([path for _, path in runs])
    for family, races in families.items():
        print(f"## {family}\n\n{report.cases_table(races)}\n")
    print(f"## losses\n\n{report.losses_table(families)}\n")
    print(f"## summary\n\n{report.summary_table(families)}")
    if args.plot:
        report.plot(families, args.plot)
    return any(failed)


if __name__ == "__main__":
    sys.exit(main())
