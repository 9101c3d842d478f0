"""In a fused function, a reduction takes its formula's tiles."""

import tracemalloc

import lanewise as lw
import numpy as np
import pytest
from support.arrays import assert_same, describe, pick, random_shape, relaid
from support.reductions import random_axis

NAMES = [
    *("sum", "mean", "var", "std", "min", "max", "argmin", "argmax", "any", "all"),
    *("count_nonzero", "nansum", "nanmean", "nanvar", "nanstd", "nanmin", "nanmax"),
    *("nanargmin", "nanargmax"),
]
FORMULAS = [
    lambda a, b: (a - b) ** 2,
    lambda a, b: a > b,
    lambda a, b: np.where(a > 3, a, b * 2),
    lambda a, b: np.roll(a, 3, axis=0) + b,
    lambda a, b: np.roll(a, 1, axis=-1),
    lambda a, b: a,
]


@pytest.mark.parametrize("name", NAMES)
def test_the_bits_are_those_of_the_plain_call(rng, rounds, name):
    ours = getattr(lw, name)
    forms = [ours, getattr(np, name)]
    if hasattr(np.ndarray, name):
        forms.append(lambda x, *args, **options: getattr(x, name)(*args, **options))
    for _ in rounds(25):
        shape = tuple(max(length, 2) for length in (*random_shape(rng, 9000), 3))
        shape = tuple(rng.permutation(shape))
        dtype = pick(rng, ["u1", "i4", "f2", "f4", "f4", "f8"])
        a = relaid(rng, rng.uniform(0, 9, shape).astype(dtype))
        b = relaid(rng, rng.uniform(0, 9, shape[rng.integers(len(shape)) :]).astype(dtype))
        formula, form = pick(rng, FORMULAS), pick(rng, forms)
        axis, keepdims = random_axis(rng, a.ndim, "arg" in name), rng.random() < 0.3

        def reduced(a, b, form=form, formula=formula, axis=axis, keepdims=keepdims):
            return form(formula(a, b), axis, keepdims=keepdims)

        result, context = lw.fuse(reduced)(a, b), f"{describe(a, b)}, axis {axis}"
        assert type(result) is type(reduced(a, b)), context
        assert_same(np.asarray(result), ours(formula(a, b), axis, keepdims=keepdims), context)


def squared_error(a, b):
    difference = a - b
    return np.mean(difference**2)


@pytest.mark.parametrize(
    "function",
    [
        squared_error,
        lambda a, b: np.abs(a).max(axis=-1),
        lambda a, b: np.count_nonzero(a * b),
        lambda a, b: lw.minmax(a + b, 0, skip=0),
        lambda a, b: (a.astype(np.float16) + 1).std(0, None, None, 1),
    ],
)
def test_no_temporary(rng, function):
    a, b = rng.random((2, 1000, 1000), np.float32)
    fused = lw.fuse(function)
    assert "1 pass, 0 calls not fused" in fused.explain(a, b)
    tracemalloc.start()
    try:
        fused(a, b)
        assert tracemalloc.get_traced_memory()[1] < 200_000
    finally:
        tracemalloc.stop()


def test_a_value_that_is_reduced_twice_is_stored_once():
    def standardised(x):
        y = np.exp(x)
        return (y - y.mean()) / y.std()

    x = np.linspace(0, 1, 5000)
    y = lw.exp(x)
    assert_same(lw.fuse(standardised)(x), (y - lw.mean(y)) / lw.std(y))
    assert lw.fuse(standardised).explain(x).count("1 step: exp") == 2


def test_reductions_see_updates_in_their_order():
    def steps(x):
        doubled = x * 2
        x += 1
        after = (x * 3).sum()
        x += 1
        return doubled.sum(), after, x.sum(), x.sum(axis=0, out=x[0])

    plain, fused = np.arange(12.0).reshape(3, 4), np.arange(12.0).reshape(3, 4)
    plain[0] = fused[0] = -2  # so that NumPy's result does not depend on its overlap with out
    for ours, theirs in zip(lw.fuse(steps)(fused), steps(plain), strict=True):
        assert_same(ours, theirs)
    assert_same(fused, plain)


@pytest.mark.parametrize(
    "function",
    [
        lambda x: np.sum(x + 1, where=x > 2),
        lambda x: np.max(x + 1, initial=99),
        lambda x: np.sum(x + 0.5, dtype=int),
        lambda x: np.var(x + 1, correction=1),
        lambda x: np.amax(x + 1, 0, None, True),
    ],
)
def test_numpys_other_options(function):
    x = np.arange(5.0)
    assert_same(lw.fuse(function)(x), function(x))


@pytest.mark.parametrize(
    ("function", "error"),
    [
        (lambda x: (x + 1).sum(3), np.exceptions.AxisError),
        (lambda x: np.sum(x + 1, skip=0), TypeError),
        (lambda x: (x + 1).sum(0, axis=0), TypeError),
        (lambda x: np.nanargmax(x * np.nan), ValueError),
        (lambda x: (x[:0] + 1).max(), ValueError),
    ],
)
def test_numpys_errors(function, error):
    with pytest.raises(error):
        lw.fuse(function)(np.arange(5.0))
