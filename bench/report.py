"""Tables and a plot of the measurements that pytest-benchmark saved."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean

from tabulate import tabulate

# Shown, but not counted as peers.
BESIDE = ("copy", "mkl_umath")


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


def summary_table(families: Families) -> str:
    rows = []
    for family, races in families.items():
        contested = [race for race in races if race.rival]
        if not contested:
            continue
        worst = min(contested, key=lambda race: race.speedup)
        with_numpy = [race.ratio("numpy") for race in races if "numpy" in race.times]
        rows.append({
            "family": family,
            "cases": str(len(contested)),
            "vs fastest peer": f"{geometric_mean(race.speedup for race in contested):.2f}",
            "vs NumPy": f"{geometric_mean(with_numpy):.1f}" if with_numpy else "",
            "worst case": f"{worst.speedup:.2f} ({worst.name}; {worst.rival})",
        })  # fmt: skip
    return markdown(rows)


def plot(families: Families, path: Path) -> None:
    """One dot for each case: its speed-up over its fastest peer."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 1 + 0.36 * len(families)), layout="constrained")
    axes = figure.subplots()
    for row, races in enumerate(families.values()):
        speedups = [race.speedup for race in races if race.rival]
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
