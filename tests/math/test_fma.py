"""The fused multiply-add, which sse4 and scalar emulate, where that is hardest."""

import gmpy2
import lanewise as lw
import numpy as np
import pytest

COUNT = 40_000


def sparse_floats(rng, dtype, exponents):
    """Mantissas of a few runs of ones, whose products and sums often lie at or next to a tie."""
    digits = np.finfo(dtype).nmant
    places = [*range(digits), *[0, 1, 2, digits - 3, digits - 2, digits - 1] * (digits // 3)]
    terms = rng.integers(-1, 2, (4, COUNT)) << rng.choice(places, (4, COUNT))
    mantissas = terms.sum(axis=0) % 2**digits + 2**digits
    signed = rng.choice([-1.0, 1.0], COUNT) * mantissas
    x = np.ldexp(signed, exponents - digits).astype(dtype)
    special = rng.choice([0.0, -0.0, np.inf, -np.inf, np.nan], COUNT).astype(dtype)
    return np.where(rng.random(COUNT) < 0.02, special, x)


def hard_operands(rng, dtype):
    info = np.finfo(dtype)
    digits, least, most = info.nmant, info.minexp - info.nmant, info.maxexp

    def between(*ranges):
        return np.choose(
            rng.integers(len(ranges), size=COUNT), [rng.integers(*r, COUNT) for r in ranges]
        )

    product = between(
        (-9, 9), (least - 3, least + 3), (least, least + 3 * digits), (most - 3, most + 2)
    )
    first = np.where(rng.random(COUNT) < 0.7, product // 2, between((least, most)))
    gap = between((-2, 3), (digits, digits + 4), (-3 * digits, 2 * digits), (least, most))
    a, b, c = (sparse_floats(rng, dtype, e) for e in (first, product - first, product + gap))
    c = np.where(rng.random(COUNT) < 0.1, -a * b, c)
    # Just short of a tie between subnormals, by less than float64 can tell in the case of float32.
    a[:8], b[:8] = (
        np.ldexp(1 + info.eps, least // 2),
        np.ldexp(1 - info.eps, least - 1 - least // 2),
    )
    c[:8] = info.smallest_normal - info.smallest_subnormal * np.arange(8)
    return a, b, c


def as_bits(x):
    return np.where(np.isnan(x), np.nan, x).view(f"u{x.itemsize}")


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_it_rounds_once_in_every_variant(dtype, rng):
    with np.errstate(all="ignore"):
        a, b, c = operands = hard_operands(rng, dtype)
        rounded_twice = a * b + c
    with gmpy2.ieee(np.finfo(dtype).bits):
        triples = zip(*(map(gmpy2.mpfr, x.tolist()) for x in operands), strict=True)
        expected = np.array([float(gmpy2.fma(*triple)) for triple in triples], dtype)
    assert np.mean(as_bits(rounded_twice) != as_bits(expected)) > 0.05

    for variant in lw.variants():
        with lw.use_variant(variant):
            wrong = as_bits(lw.fma(a, b, c)) != as_bits(expected)
        assert not wrong.any(), (variant, [float(x[wrong][0]).hex() for x in operands])
