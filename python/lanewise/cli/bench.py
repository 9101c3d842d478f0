"""`lanewise bench`: time public functions beside NumPy, or SciPy where NumPy lacks them."""

import argparse
import json
import math
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from difflib import get_close_matches
from importlib.util import find_spec
from itertools import product
from pathlib import Path
from timeit import Timer
from typing import Any

import numpy as np

import lanewise as lw
from lanewise._dispatch import variant_index
from lanewise._dtypes import SHORT_NAMES, parse_dtype
from lanewise._extras import require
from lanewise._system import machine_memory
from lanewise.cli import info, options, workloads
from lanewise.cli.output import print_table, progress
from lanewise.cli.workloads import Workload, evaluate, namespace

DEFAULT_NAMES = "add multiply min_n roll affine exp"
DEFAULT_SIZES = "64 1Ki 4Ki 64Ki 1Mi"
ROUNDS = 25
SECONDS_PER_RUN = 0.0005
SECONDS_PER_CASE = 1
# Eight float64 inputs, two results and the copies that are made to compare them.
PEAK_BYTES_PER_ELEMENT = 128
PEER_NAMES = {"numpy": "NumPy", "scipy": "SciPy"}


@dataclass(frozen=True)
class Result:
    """Times are per element. The `numpy_` figures are the peer's, and None if there is none."""

    function: str
    call: str
    dtype: str
    size: int
    variant: str
    ns: float
    gb_per_s: float
    peer: str | None
    numpy_form: str | None
    numpy_ns: float | None
    speedup: float | None
    agrees: bool | None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    def add_list(name: str, summary: str) -> None:
        spellings = f"--{name}", f"--{name}s"
        parser.add_argument(*spellings, nargs="+", action="extend", metavar="X", help=summary)

    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help=f"public functions, or all ({DEFAULT_NAMES})")
    add_list("op", "the same as NAME")
    add_list("dtype", "such as float32, bf16 or uint8, or all (float32)")
    add_list("size", f"elements, such as 4096, 4k, 64Ki or 1e6 ({DEFAULT_SIZES})")
    add_list("variant", "of the kernels, or all (the one in use)")
    add("--threads", type=int, metavar="N", help="the most that lanewise may use (as in info)")
    add("--json", action="store_true", help="print JSON instead of a table")
    add("--plot", type=Path, metavar="FILE", help="save a plot of time against size")


def _functions(texts: list[str]) -> list[str]:
    known = list(workloads.functions())
    names = options.words("NAME", texts or [DEFAULT_NAMES], known)
    for name in names:
        if name not in known:
            close = [other for other in known if other.startswith(name)]
            hint = " or ".join((close or get_close_matches(name, known))[:3])
            raise ValueError(
                f"there is no function {name!r}" + (f"; did you mean {hint}?" if hint else "")
            )
    return workloads.own_names(names)


def _dtypes(texts: list[str]) -> list[np.dtype[Any]]:
    every = [name for name in SHORT_NAMES if name != "bf16" or find_spec("ml_dtypes")]
    every.append("bool")
    # Here u8 counts bits, as in the kernels' names.
    names = [SHORT_NAMES.get(word, word) for word in options.words("--dtype", texts, every)]
    return list(dict.fromkeys(map(parse_dtype, names)))


def _sizes(texts: list[str]) -> list[int]:
    sizes = options.sizes("--size", texts)
    most = machine_memory() // PEAK_BYTES_PER_ELEMENT
    if sizes[-1] > most:
        raise MemoryError(f"--size has {sizes[-1]:,}, but this machine has memory for {most:,}")
    return sizes


def _shape(size: int) -> tuple[int, int]:
    """As near to a square as the size allows, so that there are two axes to roll."""
    rows = next(n for n in range(math.isqrt(size), 0, -1) if size % n == 0)
    return rows, size // rows


def best_times(timers: Sequence[Timer]) -> list[float]:
    """The least seconds per call over many short runs, taken in turns so that noise hits all."""
    first = [min(timer.repeat(2, 1)) for timer in timers]
    calls = [math.ceil(SECONDS_PER_RUN / max(seconds, 1e-7)) for seconds in first]
    rounds = min(ROUNDS, math.ceil(SECONDS_PER_CASE / max(sum(first), 1e-7)))
    runs = [[t.timeit(n) / n for t, n in zip(timers, calls, strict=True)] for _ in range(rounds)]
    return [min(times) for times in zip(*runs, strict=True)]


def _measure(name: str, work: Workload, dtype: np.dtype[Any], size: int) -> Result:
    operands, theirs = work.operands(_shape(size)), work.peers[work.rival] if work.rival else None
    ours = evaluate(work.lanewise, operands)
    inputs = [x for key, x in operands.items() if key in set(workloads.ARRAY_NAMES) and x.ndim]
    moved = sum(x.nbytes for x in [*inputs, *ours])
    agrees = all(map(work.agrees, ours, evaluate(theirs, operands))) if theirs else None
    del ours
    timers = [
        Timer(form, globals=namespace(form, operands)) for form in (work.lanewise, theirs) if form
    ]
    ns, *others = (1e9 * seconds / size for seconds in best_times(timers))
    numpy_ns = others[0] if others else None
    return Result(
        *(name, work.label, dtype.name, size, lw.get_variant()),
        ns=ns,
        gb_per_s=moved / size / ns,
        peer=work.rival and PEER_NAMES[work.rival],
        numpy_form=theirs,
        numpy_ns=numpy_ns,
        speedup=numpy_ns and numpy_ns / ns,
        agrees=agrees,
    )


def _grouped(results: list[Result]) -> dict[tuple[str, str], list[Result]]:
    groups: dict[tuple[str, str], list[Result]] = {}
    for result in results:
        groups.setdefault((result.call, result.dtype), []).append(result)
    return groups


def _print_results(results: list[Result]) -> None:
    print_table(
        [
            "call",
            "dtype",
            "size",
            "variant",
            "ns/element",
            "GB/s",
            "peer",
            "ns/element",
            "speed-up",
        ],
        (
            [
                *(r.call, r.dtype, options.show_size(r.size), r.variant),
                *(f"{r.ns:.3f}", f"{r.gb_per_s:.1f}"),
                *((r.peer, f"{r.numpy_ns:.3f}", f"{r.speedup:.2f}x") if r.peer else "---"),
            ]
            for group in _grouped(results).values()
            for r in group
        ),
    )
    threads = f"lanewise's threads: {lw.get_num_threads()}; the peer's: 1"
    print(f"\nEach call makes a new result. {threads}.")


def _plot(results: list[Result], path: Path) -> None:
    groups = _grouped(results)
    columns = math.ceil(math.sqrt(len(groups)))
    lines = math.ceil(len(groups) / columns)
    figure = require("matplotlib.figure", "plot").Figure(
        figsize=(4.5 * columns, 3.2 * lines), layout="constrained"
    )
    for position, ((call, dtype), group) in enumerate(groups.items(), 1):
        axes = figure.add_subplot(lines, columns, position, xscale="log", yscale="log")
        for variant in dict.fromkeys(r.variant for r in group):
            own = [r for r in group if r.variant == variant]
            sizes = [r.size for r in own]
            axes.plot(sizes, [r.ns for r in own], "o-", label=variant)
        if own[0].peer:
            axes.plot(sizes, [r.numpy_ns for r in own], "s--", color="gray", label=own[0].peer)
        axes.set(title=f"{call}, {dtype}", xlabel="elements", ylabel="ns per element")
        axes.grid(alpha=0.3)
        axes.legend()
    figure.savefig(path)


def run(args: argparse.Namespace) -> int:
    names = _functions(args.names + (args.op or []))
    dtypes, sizes = _dtypes(args.dtype or ["float32"]), _sizes(args.size or [DEFAULT_SIZES])
    variants = options.words("--variant", args.variant or [lw.get_variant()], lw.variants())
    for variant in variants:
        variant_index(variant, "--variant")
    if args.threads is not None:
        if args.threads < 1:
            raise ValueError(f"--threads is {args.threads}, expected at least 1")
        lw.set_num_threads(args.threads)
    if args.plot:
        options.check_plot(args.plot)
    calls, skipped = [], []
    for name, dtype in product(names, dtypes):
        try:
            calls += [(name, workload, dtype) for workload in workloads.workloads(name, dtype)]
        except (TypeError, ValueError) as error:
            skipped.append(f"{name} in {dtype}: {error}")
    if not calls:
        raise ValueError(f"cannot time {skipped[0]}")

    results = []
    cases = list(product(calls, sizes, variants))
    for (name, workload, dtype), size, variant in progress(cases, "timing"):
        with lw.use_variant(variant), np.errstate(all="ignore"):
            results.append(_measure(name, workload, dtype, size))

    if args.json:
        report = {"info": info.describe(), "results": list(map(asdict, results))}
        print(json.dumps({**report, "skipped": skipped}, indent=2))
    else:
        _print_results(results)
        for reason in skipped:
            print(f"Skipped {reason}")
    if args.plot:
        _plot(results, args.plot)
    wrong = dict.fromkeys(f"{r.call} in {r.dtype}" for r in results if r.agrees is False)
    if wrong:
        print(f"lanewise: results differ from the peer's: {'; '.join(wrong)}", file=sys.stderr)
    return 1 if wrong else 0
