"""pow, powr, pown and rootn where their own method is weakest."""

import gmpy2
import lanewise as lw
import numpy as np
import pytest
from lanewise.conformance import check

pytestmark = pytest.mark.parametrize("dtype", ["float32", "float64"])


def hardest_bases(dtype, count):
    """Where the logarithm's series is longest beside the logarithm itself."""
    return np.random.default_rng(0).uniform(1.015, 1.018, count).astype(dtype)


@pytest.mark.parametrize("name", ["pow", "powr", "pown"])
def test_the_largest_and_least_results(name, dtype):
    info, x = np.finfo(dtype), hardest_bases(dtype, 3000)
    octaves = np.resize([info.maxexp - 0.1, info.maxexp - 4, info.minexp - 0.5], x.size)
    y = (octaves / np.log2(x)).astype("int64" if name == "pown" else dtype)
    report = check(name, dtype=dtype, inputs=(x, y))
    assert report.passed, report


def next_to_overflow(dtype):
    """Pairs whose power is within an ULP of rounding to infinity, and whether it does."""
    info, rng = np.finfo(dtype), np.random.default_rng(0)
    real, half_ulp = info.dtype.type, float(info.epsneg) / 2
    with gmpy2.context(precision=160):
        limit = gmpy2.log(gmpy2.exp2(info.maxexp) * (1 - gmpy2.mpfr(half_ulp)))
        pairs = [(x, real(limit / gmpy2.log(x))) for x in hardest_bases(dtype, 20000).tolist()]
        exponents = rng.uniform(1, 3, 500).astype(dtype).tolist()
        pairs += [(real(gmpy2.exp(limit / y)), y) for y in exponents]
        gaps = np.array([float(float(y) * gmpy2.log(float(x)) - limit) for x, y in pairs])
    close = abs(gaps) < 2 * half_ulp
    return *np.array(pairs, dtype)[close].T, gaps[close] >= 0


def test_overflow_is_exact(dtype):
    x, y, overflows = next_to_overflow(dtype)
    assert 50 < overflows.sum() < overflows.size - 50
    for variant in lw.variants():
        with lw.use_variant(variant):
            np.testing.assert_array_equal(np.isinf(lw.pow(x, y)), overflows)


@pytest.mark.parametrize("name", ["pown", "rootn"])
def test_integers_that_no_float_holds(name, dtype):
    info = np.finfo(dtype)
    sizes = [2**bits + step for bits in range(20, 63) for step in (-1, 0, 1, 2047)]
    n = np.array([*sizes, *np.negative(sizes), 2**63 - 1, -(2**63), 0, 3])
    bases = [1 + info.eps, 1 - info.epsneg, -1 - 3 * info.eps, -1, -0.0, info.max]
    x, n = np.meshgrid(np.array(bases, dtype), n)
    report = check(name, dtype=dtype, inputs=(x.ravel(), n.ravel()))
    assert report.passed, report


@pytest.mark.parametrize("name", ["pow", "powr", "pown", "rootn"])
def test_every_length_in_place(name, dtype):
    """The loop keeps 16 vectors in flight, and special values send some down other paths."""
    rng, function = np.random.default_rng(0), getattr(lw, name)
    x = rng.uniform(0.1, 10, 330).astype(dtype)
    x[::41], x[::67] = 0, -2.5
    y = rng.integers(-4, 5, x.size).astype(dtype if name in ("pow", "powr") else "int64")
    singly = np.concatenate([function(x[i : i + 1], y[i : i + 1]) for i in range(x.size)])
    for variant in lw.variants():
        with lw.use_variant(variant):
            for size in range(1, x.size, 3):
                out = x[:size].copy()
                function(out, y[:size], out=out)
                assert np.array_equal(out, singly[:size], equal_nan=True), (variant, size)
