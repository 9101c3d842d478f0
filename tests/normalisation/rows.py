"""The five functions, and rows that are hard for them."""

import lanewise as lw
import ml_dtypes
import numpy as np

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
