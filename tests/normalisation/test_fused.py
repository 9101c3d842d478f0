"""Inside a fused function they take their formula's tiles, and give the bits of plain calls."""

import tracemalloc

import lanewise as lw
import numpy as np
import pytest
from support.arrays import assert_same, describe, pick, relaid


def attention(x, y, row):
    scores = x * 0.125 + row
    return lw.softmax(scores, -1)


def residual(x, y, row):
    return lw.layer_norm(x + y, row, row * 2, eps=1e-3)


def rolled(x, y, row):
    return lw.log_softmax(np.roll(x, (1, 2), (0, -1)) - y, 0)


def of_all(x, y, row):
    return lw.logsumexp(np.where(x > y, x, -np.inf))


def of_bools(x, y, row):
    return lw.rms_norm(x > y) + 1


def used_again(x, y, row):
    total = x + y
    return lw.logsumexp(total, -1, keepdims=True) - total


def after_an_update(x, y, row):
    x *= 2
    row += 1
    return lw.rms_norm(x - y, row)


def into_an_input(x, y, row):
    earlier = x + 1
    lw.softmax(x * y, -1, out=x)
    return earlier + x


def into_a_rolled_input(x, y, row):
    return lw.softmax(np.roll(x, 1, 0) + y, -1, out=x)


def many_inputs(x, y, row):
    return lw.softmax(sum(np.roll(x, shift, -1) for shift in range(30)), 0)


FORMULAS = [
    *(attention, residual, rolled, of_all, of_bools, used_again, after_an_update, into_an_input),
    *(into_a_rolled_input, many_inputs),
]


@pytest.mark.parametrize("formula", FORMULAS, ids=lambda formula: formula.__name__)
def test_the_bits_of_the_plain_function(formula, rng):
    fused = lw.fuse(formula)
    for shape in [(3, 5), (300, 7), (2, 20, 130), (700, 70), (2, 40_000)]:
        dtype = pick(rng, ["f2", "f4", "f4", "f8"])
        plain = [rng.normal(size=size).astype(dtype) for size in (shape, shape, shape[-1])]
        ours = [relaid(rng, x) for x in plain]
        assert_same(fused(*ours), formula(*plain), describe(*ours))
        for actual, expected in zip(ours, plain, strict=True):
            assert_same(actual, expected)


@pytest.mark.parametrize(("formula", "taker"), [(attention, "softmax"), (residual, "layer_norm")])
def test_there_is_no_temporary(formula, taker):
    x, fused = np.ones((1000, 1000), np.float32), lw.fuse(formula)
    assert f"feeds {taker}" in fused.explain(x, x, x[0])
    tracemalloc.start()
    fused(x, x, x[0])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert x.nbytes <= peak < 1.2 * x.nbytes
