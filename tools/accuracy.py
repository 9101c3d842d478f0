"""Rewrite the tables of docs/accuracy.md: python -m tools.accuracy.

The speeds are those that `python -m bench math` saved. The errors are saved outputs of
`lanewise conform --json`, and any that are missing are measured first.
"""

import argparse
import json
import math
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lanewise.cli.output import progress
from lanewise.conformance import Row, rows
from lanewise.conformance.judge import REASONS, TOO_FAR
from lanewise.conformance.row import EXACT, ROUNDED

from bench.report import Race, figure, load, markdown

PAGE = Path(__file__).parents[1] / "docs" / "accuracy.md"
MARKER = "<!-- tools/accuracy.py writes the rest of this page. -->"
DTYPES = ("float32", "float64", "float16", "bfloat16")
PEERS = {"numpy": "NumPy", "torch": "PyTorch"}
NAMES = PEERS | {"scipy": "SciPy"}

Result = dict[str, Any]
Results = dict[tuple[str, str, str], Result]  # by target, function and dtype
Races = dict[tuple[str, str], Race]  # by function and dtype


def runs() -> Iterator[tuple[str, list[str]]]:
    """A file name and the arguments of each run. Ours go one by one, so that they can resume."""
    for dtype in DTYPES:
        for row in rows(dtype):
            yield f"{row.name}-{dtype}", [row.name, "--dtype", dtype, "--exhaustive"]
        names = [row.name for row in rows(dtype) if not is_approximate(row)]
        samples = "1e5" if dtype == "float64" else "1e6"
        for peer in PEERS:
            options = ["--dtype", dtype, "--target", peer, "--samples", samples]
            yield f"{peer}-{dtype}", [*names, *options]


def measure_errors(folder: Path) -> Results:
    folder.mkdir(exist_ok=True)
    results = {}
    for name, arguments in progress(list(runs()), "errors"):
        path = folder / f"{name}.json"
        if not path.exists():
            command = [sys.executable, "-m", "lanewise", "conform", *arguments, "--json"]
            finished = subprocess.run(command, capture_output=True, text=True)
            if not finished.stdout:  # Its status is no guide: the peers miss our bounds.
                sys.exit(finished.stderr)
            path.write_text(finished.stdout)
        for result in json.loads(path.read_text())["results"]:
            if result["target"] == "lanewise" and not result["passed"]:
                sys.exit(f"lanewise failed: see {path}")
            results[result["target"], result["function"], result["dtype"]] = result
    return results


def load_races(paths: list[Path]) -> Races:
    """Those on the typical ranges."""
    families = load(paths)
    races = {(race.name, "float32"): race for race in families["lw.approx"]}
    for dtype in DTYPES:
        for kind in ("transcendental", "other math"):
            races |= {(race.name, dtype): race for race in families[f"{dtype} {kind}"]}
    return races


def is_approximate(row: Row) -> bool:
    return row.name.startswith("approx.")


def is_rounded(row: Row) -> bool:
    return row.bound_for("lanewise") in (EXACT, ROUNDED)


def ulps(error: float) -> str:
    """Rounded up, so that it is still a bound."""
    if error < 100:
        return f"{math.ceil(error * 1000) / 1000:.3f}"
    return str(math.ceil(error)) if error < 10**5 else f"{error:.0e}".replace("+0", "+")


def own_error(result: Result) -> dict[str, str]:
    return {"ULP": ulps(result["max_ulp"]), "at": f"`{', '.join(result['worst_input'])}`"}


def peer_error(result: Result | None) -> str:
    if result is None:
        return ""
    misses_specials = result["failures"].keys() - {REASONS[TOO_FAR]}
    return ulps(result["max_ulp"]) + ("†" if misses_specials else "")


def nanoseconds(race: Race, contender: str) -> str:
    return figure(race.times[contender] / race.elements * 1e9) if contender in race.times else ""


def speedup(race: Race) -> str:
    return f"{race.over_libraries:.1f}x" if race.over_libraries else ""


def accurate_table(dtype: str, results: Results, races: Races) -> str:
    lines = []
    for row in rows(dtype):
        if is_approximate(row) or is_rounded(row):
            continue
        race = races[row.name, dtype]
        line = {"function": row.name} | own_error(results["lanewise", row.name, dtype])
        for peer, label in PEERS.items():
            line[f"{label} ULP"] = peer_error(results.get((peer, row.name, dtype)))
        line["ns"] = nanoseconds(race, "lanewise")
        for contender, label in (NAMES | {"mkl_umath": "mkl_umath"}).items():
            line[f"{label} ns"] = nanoseconds(race, contender)
        lines.append(line | {"speed-up": speedup(race)})
    filled = [column for column in lines[0] if any(line[column] for line in lines)]
    return markdown([{column: line[column] for column in filled} for line in lines])


def rounded_table(results: Results, races: Races) -> str:
    def cell(name: str, dtype: str) -> str:
        race = races[name, dtype]
        times = [nanoseconds(race, "lanewise")]
        if not race.over_libraries:
            return times[0]
        for peer in PEERS:
            result = results.get((peer, name, dtype))
            times.append(
                (nanoseconds(race, peer) or "-") + "†" * bool(result and result["failures"])
            )
        return f"{' / '.join(times)} ({speedup(race)})"

    names = [row.name for row in rows() if is_rounded(row)]
    return markdown(
        [{"function": name} | {dtype: cell(name, dtype) for dtype in DTYPES} for name in names]
    )


def approximate_table(results: Results, races: Races) -> str:
    lines = []
    for row in filter(is_approximate, rows()):
        race = races[row.name, "float32"]
        speed = {
            "ns": nanoseconds(race, "lanewise"),
            "accurate twin ns": nanoseconds(race, "accurate twin"),
            "speed-up": speedup(race),
        }
        error = own_error(results["lanewise", row.name, "float32"])
        lines.append({"function": row.name} | error | speed)
    return markdown(lines)


def sections(results: Results, races: Races) -> Iterator[str]:
    for dtype in DTYPES:
        yield f"## {dtype}"
        yield accurate_table(dtype, results, races)
    yield "## Exact and correctly rounded functions"
    yield (
        "Every result of lanewise was the right one. A cell has the ns of lanewise / NumPy / "
        "PyTorch, and the speed-up.\nHere † marks a peer with any result that differs from the "
        "[rules](math.md#special-values), if only in the sign of a zero."
    )
    yield rounded_table(results, races)
    yield "## lw.approx"
    yield "The speed-up is over the accurate twin. The errors vary with the CPU and the variant."
    yield approximate_table(results, races)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--results", type=Path, default=Path(".benchmarks"), help="their folder")
    folder = parser.parse_args().results
    passes = sorted(folder.glob("math.*.json"))
    if not passes:
        parser.error(f"there is no math.*.json in {folder}; run `python -m bench math` first")
    races, results = load_races(passes), measure_errors(folder / "errors")
    opening = PAGE.read_text().partition(MARKER)[0]
    PAGE.write_text(opening + "\n\n".join([MARKER, *sections(results, races)]) + "\n")


if __name__ == "__main__":
    main()
