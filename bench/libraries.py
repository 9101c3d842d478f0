"""Put `lanewise.fuse` on other libraries' functions as they are: python -m bench.libraries."""

import sys
from collections.abc import Callable, Iterator
from statistics import geometric_mean
from timeit import Timer
from typing import Any

import lanewise as lw
import numpy as np
from scipy import constants, special, stats
from scipy.signal import _waveforms as waveforms
from skimage import color, exposure, util
from sklearn.neural_network import _base as activations
from tabulate import tabulate

ROUNDS = 7


def calls() -> Iterator[tuple[Callable[..., Any], tuple[Any, ...]]]:
    random = np.random.default_rng(0)
    image, x = random.random((400, 500, 3), np.float32), random.uniform(0.05, 0.95, 500_000)
    for name in ("rgb2hsv", "hsv2rgb", "rgb2xyz", "xyz2rgb", "xyz2lab", "rgb2gray", "rgb2hed"):
        yield getattr(color, name), (image,)
    yield color.xyz2luv, (image,)
    yield color.deltaE_cie76, (image, image[::-1])
    yield color.deltaE_ciede2000, (image * 50, image[::-1] * 50)
    yield exposure.adjust_gamma, (image, 2.2)
    yield exposure.adjust_log, (image,)
    yield exposure.adjust_sigmoid, (image,)
    yield exposure.rescale_intensity, (image, (0.1, 0.9))
    yield util.invert, (image,)
    # The public densities convert their arguments first, and then call these.
    for distribution in (stats.norm, stats.cauchy, stats.laplace, stats.gumbel_r, stats.moyal):
        yield distribution._pdf, (x,)
    yield stats.lognorm._logpdf, (x, 0.5)
    yield stats.weibull_min._pdf, (x, 1.5)
    yield stats.norm.pdf, (x,)
    yield special.logsumexp, (x,)
    yield special.softmax, (x,)
    yield waveforms.chirp, (x, 1, 1, 50)
    yield waveforms.gausspulse, (x, 5)
    yield constants.convert_temperature, (x, "C", "F")
    yield activations.inplace_tanh_derivative, (x, x.copy())
    yield np.sinc, (x,)
    yield np.polynomial.chebyshev.chebval, (x, [1, 2, 3, 4, 5, 6])


def outcome(function: Callable[..., Any], arguments: tuple[Any, ...]) -> list[Any]:
    copies = [x.copy() if isinstance(x, np.ndarray) else x for x in arguments]
    return [x for x in (function(*copies), *copies) if isinstance(x, np.ndarray | np.generic)]


def agree(ours: list[Any], theirs: list[Any]) -> bool:
    """But for the last digits of the math functions."""
    return len(ours) == len(theirs) and all(
        type(a) is type(b) and a.dtype == b.dtype and np.allclose(a, b, 1e-3, 1e-4, equal_nan=True)
        for a, b in zip(ours, theirs, strict=True)
    )


def main() -> int:
    rows = []
    for plain, arguments in calls():
        fused = lw.fuse(plain)
        agrees = agree(outcome(fused, arguments), outcome(plain, arguments))
        fused.explain(*arguments)  # generates the code
        timers = [Timer(lambda f=f, given=arguments: f(*given)) for f in (plain, fused)]
        rounds = [[timer.timeit(1) for timer in timers] for _ in range(ROUNDS)]
        before, after = np.min(rounds, axis=0)
        owner = getattr(getattr(plain, "__self__", None), "name", plain.__module__.split(".")[0])
        rows.append((f"{owner}: {plain.__name__}", before * 1e3, before / after, agrees))
    print(tabulate(rows, ["function", "plain, ms", "speed-up", "agrees"], "github", floatfmt=".2f"))
    speedups = [row[2] for row in rows]
    print(f"\ngeometric mean {geometric_mean(speedups):.2f}, worst {min(speedups):.2f}")
    return not all(row[3] for row in rows)


if __name__ == "__main__":
    sys.exit(main())
