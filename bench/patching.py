"""Time other libraries' routines with and without the patch: python -m bench.patching."""

import argparse
import multiprocessing
import os
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from importlib import import_module
from importlib.util import find_spec
from statistics import geometric_mean, median
from time import sleep
from timeit import Timer
from typing import Any

import lanewise as lw
import numpy as np
from tabulate import tabulate

ROUNDS, SECONDS = 2, 0.15
# The idle threads of BLAS and OpenMP spin for a while, and would slow the next process.
PAUSE = 0.1
# NumPy renamed its groups of features in 2.4.
AVX512 = (
    "X86_V4 AVX512_ICL AVX512_SPR"
    if np.lib.NumpyVersion(np.__version__) >= "2.4.0"
    else "AVX512F AVX512CD AVX512_SKX AVX512_CLX AVX512_CNL AVX512_ICL"
)
SMALL_CALLS = """np.exp(0.7) np.log(0.7) np.sin(0.7) np.sin(0.0) np.tanh(0.7) np.sqrt(0.7)
    np.hypot(0.3,0.4) np.exp(one) np.log(one32) np.exp(one16) np.add(one,one) np.power(one,2.4)
    np.arctan2(one,one) special.erf(0.7) special.expit(0.7) special.gammaln(0.7) special.gamma(0.7)
    np.exp(hundred)"""


def routines() -> dict[str, Callable[[], Any]]:
    import pandas as pd
    from scipy import signal, special, stats
    from skimage import color, exposure
    from sklearn.metrics import pairwise

    random = np.random.default_rng(0)
    image = random.integers(256, size=(600, 800, 3), dtype=np.uint8)
    lab = color.rgb2lab(image[:300])
    other_lab, floats = lab[::-1].copy(), image / np.float32(255)
    x, points = random.standard_normal(1_000_000), random.standard_normal((1000, 16))
    scores, times = x.reshape(1000, 1000), np.linspace(0, 1, len(x))
    prices = pd.DataFrame(100 * np.exp(np.cumsum(x.reshape(-1, 100) / 100, axis=0)))
    return {
        "skimage rgb2lab": lambda: color.rgb2lab(image),
        "skimage deltaE_ciede2000": lambda: color.deltaE_ciede2000(lab, other_lab),
        "skimage adjust_gamma, float32": lambda: exposure.adjust_gamma(floats, 2.2),
        "sklearn rbf_kernel": lambda: pairwise.rbf_kernel(points),
        "scipy norm.cdf": lambda: stats.norm.cdf(x),
        "scipy gamma.pdf": lambda: stats.gamma.pdf(times, 2.5),
        "scipy logsumexp": lambda: special.logsumexp(scores, axis=1),
        "scipy softmax": lambda: special.softmax(scores, axis=1),
        "scipy chirp": lambda: signal.chirp(times, 1, 1, 50, "logarithmic"),
        "pandas log returns": lambda: np.log(prices / prices.shift(1)),
    }


_routines: dict[str, Callable[[], Any]] = {}
_patches = ExitStack()


def prepare(way: str) -> list[str]:
    """Each way has a process of its own, since one would leave the heap in a state for the next."""
    if way == "lanewise":
        _patches.enter_context(lw.patch_numpy())
    elif way == "mkl_umath":
        _patches.enter_context(import_module("mkl_umath").mkl_umath())
    _routines.update(routines())
    return list(_routines)


def sample_of(name: str) -> Any:
    return np.asarray(_routines[name]()).ravel()[::101]


def times_of(name: str) -> list[float]:
    timer, times = Timer(_routines[name]), []
    while sum(times) < SECONDS or len(times) < 3:
        times.append(timer.timeit(1))
    sleep(PAUSE)
    return times[1:]


def race_routines() -> bool:
    ways = ["NumPy", "lanewise", *["mkl_umath"] * bool(find_spec("mkl_umath"))]
    rows, agree = [], True
    with ExitStack() as stack:
        spawn = multiprocessing.get_context("spawn")
        processes = [stack.enter_context(ProcessPoolExecutor(1, spawn)) for _ in ways]
        started = [
            process.submit(prepare, way) for process, way in zip(processes, ways, strict=True)
        ]
        names, *_ = [each.result() for each in started]
        for name in names:
            theirs, ours, *_ = [process.submit(sample_of, name).result() for process in processes]
            agree &= np.allclose(ours, theirs, 1e-5, 1e-9, equal_nan=True)
            times: list[list[float]] = [[] for _ in ways]
            for _ in range(ROUNDS):
                for own, process in zip(times, processes, strict=True):
                    own += process.submit(times_of, name).result()
            plain, *others = map(median, times)
            rows.append([name, plain * 1e3, *(plain / time for time in others)])
    means = map(geometric_mean, list(zip(*rows, strict=True))[2:])
    rows.append(["geometric mean", None, *means])
    print(tabulate(rows, ["routine", "NumPy, ms", *ways[1:]], "github", floatfmt=".2f"))
    return agree


def race_small_calls() -> None:
    names = {"np": np, "special": import_module("scipy.special"), "hundred": np.full(100, 0.7)}
    names |= {"one": np.float64([0.7]), "one32": np.float32([0.7]), "one16": np.float16([0.7])}
    rows = []
    for call in SMALL_CALLS.split():
        timer, plain, patched = Timer(call, globals=names), [], []
        for _ in range(30):
            plain.append(timer.timeit(1000))
            with lw.patch_numpy():
                patched.append(timer.timeit(1000))
        rows.append([call, min(plain) * 1e6, min(patched) * 1e6, min(patched) / min(plain)])
    headers = ["call", "NumPy, ns", "patched, ns", "ratio"]
    print(tabulate(rows, headers, "github", floatfmt=["", ".0f", ".0f", ".2f"]))


def main() -> int | str:
    parser = argparse.ArgumentParser(description=__doc__)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--avx2", action="store_true", help="hold every library to AVX2")
    choice.add_argument("--small", action="store_true", help="time calls on scalars instead")
    args = parser.parse_args()
    if args.small:
        race_small_calls()
        return 0
    os.environ.setdefault("KMP_BLOCKTIME", "50")  # milliseconds, and so within the pause
    if args.avx2:
        os.environ["NPY_DISABLE_CPU_FEATURES"] = AVX512
        os.environ["LANEWISE_VARIANT"] = "avx2"
        os.environ["MKL_ENABLE_INSTRUCTIONS"] = "AVX2"
    return 0 if race_routines() else "a patched routine's results are not NumPy's"


if __name__ == "__main__":
    sys.exit(main())
