"""Tables and a plot of the measurements that pytest-benchmark saved."""

import json
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean

from tabulate import tabulate

# Shown, but not counted as peers.
BESIDE = ("copy", "mkl_umath")
# Peers that need a loop written and compiled, or an operator set up, for each case.
COMPILED = ("numba", "numba-parallel", "xnnpack")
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
    def rival(self) -> str | None:
        peers = self.times.keys() - {"lanewise", *BESIDE}
        return min(peers, key=self.times.__getitem__, default=None)

    @property
    def speedup(self) -> float:
        assert self.rival
        return self.ratio(self.rival)


Families = dict[str, list[Race]]


def load(paths: list[Path]) -> Families:
    races: dict[str, dict[str, Race]] = defaultdict(dict)
    for path in paths:
        for measured in json.loads(path.read_text())["benchmarks"]:
            info = measured["extra_info"]
            race = races[info["family"]].setdefault(
                info["case"], Race(info["case"], info["elements"])
            )
            seconds = measured["stats"]["min"] / info["calls"]
            race.times[info["contender"]] = min(seconds, race.times.get(info["contender"], seconds))
    return {family: list(by_name.values()) for family, by_name in races.items()}


def contested(families: Families) -> Families:
    with_peers = {name: [race for race in races if race.rival] for name, races in families.items()}
    return {name: races for name, races in with_peers.items() if races}


def markdown(rows: list[dict[str, str]]) -> str:
    return str(tabulate(rows, "keys", "github", disable_numparse=True))


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}".rstrip(".")


def cases_table(races: list[Race]) -> str:
    rows = []
    for race in races:
        row = {"case": race.name, "lanewise, µs": figure(race.times["lanewise"] * 1e6)}
        if race.rival:
            row |= {"fastest peer": race.rival, "speed-up": f"{race.speedup:.2f}"}
        others = [name for name in ("numpy", *BESIDE) if name in race.times]
        rows.append(row | {f"vs {name}": f"{race.ratio(name):.2f}" for name in others})
    return markdown(rows)


def mean_speedup(races: list[Race], counts: Callable[[str], bool]) -> str:
    """The geometric mean, over the fastest of the peers that count in each case."""
    ratios = [
        min(map(race.ratio, peers))
        for race in races
        if (peers := list(filter(counts, race.times.keys() - {"lanewise", *BESIDE})))
    ]
    return f"{geometric_mean(ratios):.2f}" if ratios else ""


def summary_table(families: Families) -> str:
    rows = [
        {
            "family": family,
            "cases": str(len(races)),
            "vs fastest peer": mean_speedup(races, lambda peer: True),
            "worst case": f"{min(race.speedup for race in races):.2f}",
            "vs fastest array library": mean_speedup(races, lambda peer: peer not in COMPILED),
            "vs NumPy": mean_speedup(races, lambda peer: peer == "numpy"),
        }
        for family, races in contested(families).items()
    ]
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
