"""The five functions' definitions in MPFR, their errors in ULP, and rows that are hard for them."""

import gmpy2
import lanewise as lw
import ml_dtypes
import numpy as np
from gmpy2 import mpfr

SOFTMAXES = [lw.softmax, lw.log_softmax, lw.logsumexp]
NORMS = [lw.layer_norm, lw.rms_norm]
FUNCTIONS = SOFTMAXES + NORMS
# Around a vector, a group, a block and a span, and where short rows are turned into columns.
LENGTHS = [1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 24, 25, 32, 33, 64, 65, 100, 255, 257, 513, 1100]
LONG_LENGTHS = [4096, 4097, 8193, 17_000, 33_001]


def name_of(function):
    return function.__name__


def on_last_axis(function, x, **options):
    return function(x, **options) if function in NORMS else function(x, -1, **options)


def numbers(array):
    return [mpfr(value) for value in np.asarray(array, np.float64).ravel().tolist()]


def _softmaxes(function, x):
    peak = max(x)
    rest = [gmpy2.exp(value - peak) for value in x]
    powers = rest.copy()
    del rest[x.index(peak)]
    if function is lw.softmax:
        total = 1 + gmpy2.fsum(rest)
        return [power / total for power in powers], [0] * len(x)
    logarithm = gmpy2.log1p(gmpy2.fsum(rest))
    if function is lw.logsumexp:
        return [peak + logarithm], [abs(peak)]
    return [(value - peak) - logarithm for value in x], [0] * len(x)


def _norms(function, x, weight=1, bias=0, eps=None):
    eps = {lw.layer_norm: 1e-5, lw.rms_norm: 1e-6}[function] if eps is None else eps
    mean = gmpy2.fsum(x) / len(x) if function is lw.layer_norm else 0
    slope = gmpy2.rec_sqrt(gmpy2.fsum([(value - mean) ** 2 for value in x]) / len(x) + eps)
    weight, bias = (numbers(np.broadcast_to(factor, len(x))) for factor in (weight, bias))
    results = [(value - mean) * slope * w + b for value, w, b in zip(x, weight, bias, strict=True)]
    return results, [max(abs(w), abs(b)) for w, b in zip(weight, bias, strict=True)]


def worst_error(function, row, results, **options):
    """In ULP of the exact value, or of the size that the function's bound names."""
    info = ml_dtypes.finfo(results.dtype)
    worst = 0.0
    with gmpy2.context(precision=192):
        define = _norms if function in NORMS else _softmaxes
        exact, sizes = define(function, numbers(row), **options)
        overflow, tiny = mpfr(2) ** info.maxexp, mpfr(float(info.tiny))
        for ours, value, size in zip(numbers(results), exact, sizes, strict=True):
            if gmpy2.is_nan(ours) or gmpy2.is_nan(value):
                worst = worst if gmpy2.is_nan(ours) == gmpy2.is_nan(value) else np.inf
                continue
            ours, value = (max(-overflow, min(x, overflow)) for x in (ours, value))
            exponent = gmpy2.get_exp(max(abs(value), size, tiny)) - 1 - info.nmant
            worst = max(worst, float(abs(ours - value) / gmpy2.exp2(exponent)))
    return worst


def hard_rows(rng, length, dtype):
    """One row of each kind. All are finite, but for some -inf in the last."""
    info = ml_dtypes.finfo(dtype)
    largest, least = float(info.max), float(info.smallest_subnormal)
    depth = -np.log(least)  # below the peak, where softmax underflows
    normal, uniform = rng.standard_normal(length), rng.uniform(-1, 1, length)
    one = np.arange(length) == rng.integers(length)
    offset = rng.choice([-1, 1]) * 2 ** rng.uniform(0, min(info.maxexp - 1, info.nmant + 3))
    anywhere = rng.choice([-1, 1]) * 2 ** rng.uniform(np.log2(least), info.maxexp - 1)
    lower = -rng.uniform(0, 1.1) * depth
    rows = [
        normal,
        normal * 10,
        uniform * depth,
        normal + offset,
        uniform * 3 + rng.choice([-2048, -512, 512, 2048]),
        uniform * anywhere,
        anywhere * (1 + float(info.eps) * rng.integers(3, size=length)),
        anywhere * (1 + float(info.eps) * one),
        anywhere * (1 + uniform * 2 ** -rng.uniform(0, info.nmant)) / 2,
        np.full(length, anywhere),
        uniform * largest,
        np.rint(uniform * 2 ** rng.uniform(0, info.nmant)) * least,
        np.sign(uniform) * 2 ** rng.uniform(np.log2(least), info.maxexp - 1, length),
        np.where(one, 0, lower + uniform),
        np.where(one, -np.exp(lower) * length / 2, lower),  # logsumexp is about minus the peak
        np.where(one, 1000, normal),
        np.rint(normal),
        np.where((uniform < 0) & ~one, -np.inf, normal),
    ]
    return np.array(rows).astype(dtype)
