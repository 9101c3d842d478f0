"""Tables and a plot of the measurements that pytest-benchmark saved."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean

from tabulate import tabulate

from bench.case import NO_JIT, ONE_THREAD

# Shown, but not counted as peers.
BESIDE = ("copy", "mkl_umath")
# Peers that need a loop written and compiled, or an operator set up, for each case.
COMPILED = ("numba", "numba-parallel", "xnnpack")
WITHOUT_JIT = "formulas without llvmlite, against numexpr and NumPy"
LOSS = 0.95


@dataclass
class Race:
    """Each contender's best time for one call, in seconds."""

    name: str
    elements: int
    times: dict[str, float] = field(default_factory=dict)

    def ratio(self, contender: str) -> float:
        return self.times[contender] / self.times["lanewise"]

    @property
    def peers(self) -> set[str]:
        return self.times.keys() - {"lanewise", ONE_THREAD, NO_JIT, *BESIDE}

    @property
    def rival(self) -> str | None:
        if "lanewise" not in self.times:
            return None
        return min(self.peers, key=self.times.__getitem__, default=None)

    @property
    def over_libraries(self) -> float | None:
        return min(map(self.ratio, self.peers - set(COMPILED)), default=None)

    @property
    def over_numpy(self) -> float | None:
        """With both on one thread."""
        if {"numpy", ONE_THREAD} <= self.times.keys():
            return self.times["numpy"] / self.times[ONE_THREAD]
        return None

    @property
    def speedup(self) -> float:
        assert self.rival
        return self.ratio(self.rival)


Families = dict[str, list[Race]]


def load(paths: list[Path]) -> Families:
    races: dict[str, dict[str, Race]] = defaultdict(dict)
    for path in paths:
        # A run that selected nothing leaves an empty file.
        for measured in json.loads(path.read_text() or "{}").get("benchmarks", []):
            info = measured["extra_info"]
            race = races[info["family"]].setdefault(
                info["case"], Race(info["case"], info["elements"])
            )
            seconds = measured["stats"]["min"] / info["calls"]
            names = [info["contender"]]
            if names == ["lanewise"] and info.get("threads") == 1:
                names.append(ONE_THREAD)
            for name in names:
                race.times[name] = min(seconds, race.times.get(name, seconds))
    families = {family: list(by_name.values()) for family, by_name in races.items()}
    without = [
        without_jit(race) for group in families.values() for race in group if NO_JIT in race.times
    ]
    return families | ({WITHOUT_JIT: without} if without else {})


def without_jit(race: Race) -> Race:
    """lanewise's steps alone, against the peers that compile nothing either."""
    peers = {name: time for name, time in race.times.items() if name in ("numexpr", "numpy")}
    return Race(race.name, race.elements, {"lanewise": race.times[NO_JIT], **peers})


def contested(families: Families) -> Families:
    """The races that have a peer. Where NumPy runs only some of a family, the rest stand apart."""
    found: Families = {}
    for name, races in families.items():
        with_numpy = [race for race in races if race.rival and "numpy" in race.times]
        without = [race for race in races if race.rival and "numpy" not in race.times]
        found[name] = with_numpy or without
        found[f"{name}, not in NumPy"] = without if with_numpy else []
    return {name: races for name, races in found.items() if races}


def markdown(rows: list[dict[str, str]]) -> str:
    return str(tabulate(rows, "keys", "github", disable_numparse=True))


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}".rstrip(".")


def case_row(race: Race) -> Iterator[tuple[str, str]]:
    yield "case", race.name
    for name in ["lanewise"] if "lanewise" in race.times else race.times:
        yield f"{name}, µs", figure(race.times[name] * 1e6)
    if race.rival:
        yield "fastest peer", race.rival
        yield "speed-up", f"{race.speedup:.2f}"
    if race.over_numpy:
        yield "vs NumPy, one thread", f"{race.over_numpy:.2f}"
    for name in BESIDE:
        if {name, "lanewise"} <= race.times.keys():
            yield f"vs {name}", f"{race.ratio(name):.2f}"


def cases_table(races: list[Race]) -> str:
    return markdown([dict(case_row(race)) for race in races])


def spread(ratios: list[float]) -> str:
    """The geometric mean, then the worst and the best case."""
    return f"{figure(geometric_mean(ratios))} ({figure(min(ratios))} to {figure(max(ratios))})"


def summary_table(families: Families) -> str:
    """A cell covers every case of its row, or is empty."""
    columns: dict[str, Callable[[Race], float | None]] = {
        "vs fastest peer": lambda race: race.speedup,
        "vs fastest array library": lambda race: race.over_libraries,
        "vs NumPy, one thread": lambda race: race.over_numpy,
    }
    rows = []
    for family, races in contested(families).items():
        row = {"family": family, "cases": str(len(races))}
        for heading, ratio in columns.items():
            ratios = list(filter(None, map(ratio, races)))
            row[heading] = spread(ratios) if len(ratios) == len(races) else ""
        rows.append(row)
    return markdown(rows)


def comparison_table(families: Families, earlier: Families) -> str:
    """How many times as fast lanewise is as in the earlier run, on the cases that both have."""
    rows = []
    for family, races in families.items():
        before = {race.name: race.times.get("lanewise") for race in earlier.get(family, [])}
        ratios = {
            race.name: seconds / race.times["lanewise"]
            for race in races
            if (seconds := before.get(race.name)) and "lanewise" in race.times
        }
        row = {"family": family, "cases in both": f"{len(ratios)} of {len(races)}"}
        if ratios:
            row["speed-up"] = spread(list(ratios.values()))
            row["worst case"] = min(ratios, key=ratios.__getitem__)
        rows.append(row)
    return markdown(rows)


def losses_table(families: Families) -> str:
    rows = [
        {"family": family, "case": race.name, "to": str(race.rival), "at": f"{race.speedup:.2f}"}
        for family, races in contested(families).items()
        for race in sorted(races, key=lambda race: race.speedup)
        if race.speedup < LOSS
    ]
    return markdown(rows)


def plot(families: Families, path: Path) -> None:
    """One dot for each case: its speed-up over its fastest peer."""
    from matplotlib.figure import Figure

    families = contested(families)
    figure = Figure(figsize=(9, 1 + 0.36 * len(families)), layout="constrained")
    axes = figure.subplots()
    for row, races in enumerate(families.values()):
        speedups = [race.speedup for race in races]
        colours = ["tab:blue" if speedup >= 1 else "tab:red" for speedup in speedups]
        axes.scatter(speedups, [row] * len(speedups), c=colours, alpha=0.45, linewidths=0)
        axes.scatter(geometric_mean(speedups), row, c="black", marker="|", s=260)
    axes.axvline(1, color="grey")
    axes.axvline(2, color="grey", linestyle=":")
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:g}x")
    axes.set_yticks(range(len(families)), list(families))
    axes.invert_yaxis()
    axes.set_xlabel("speed-up over the fastest peer (dots: cases; bar: geometric mean)")
    figure.savefig(path, dpi=100)
