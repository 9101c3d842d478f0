"""Operands that exercise functions of two or three inputs, where chance alone would not."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from lanewise.conformance import thresholds
from lanewise.conformance.formats import Array, Arrays, Format, widen
from lanewise.conformance.row import random_signs


def _mix(rng: Generator, *choices: Array) -> Array:
    return np.asarray(np.choose(rng.integers(0, len(choices), len(choices[0])), choices))


def _jitter(rng: Generator, values: Array, fmt: Format) -> Array:
    """Half the values stay; the others move to a close neighbour."""
    count = len(values)
    return fmt.nudge(values, rng.integers(-2, 3, count) * (rng.random(count) < 0.625))


def _up_to(rng: Generator, count: int, bits: float) -> Array:
    """Whole numbers in [1, 2**bits), every length as likely as the next."""
    return np.asarray(np.floor(np.exp2(rng.uniform(0, bits, count))))


def _around(rng: Generator, centres: Sequence[float], count: int, fmt: Format) -> Array:
    """Values at every relative distance from the centres, up to 1/64."""
    distances = random_signs(rng, count) * np.exp2(rng.uniform(-fmt.precision, -6, count))
    return np.asarray(rng.choice(centres, count) * (1 + distances))


def _result_exponents(rng: Generator, count: int, fmt: Format) -> Array:
    """log2 of results: anywhere, in the subnormals, and closing in on overflow and on zero."""
    closing_in = random_signs(rng, count) * np.exp2(rng.uniform(-fmt.precision, 2, count))
    return _mix(
        rng,
        rng.uniform(fmt.min_exp, fmt.max_exp, count),
        rng.uniform(fmt.least_exp - 2, fmt.min_exp + 1, count),
        fmt.max_exp + closing_in,
        rng.choice([fmt.min_exp, fmt.least_exp - 1], count) + closing_in,
    )


def _any_magnitude(rng: Generator, count: int, fmt: Format) -> Array:
    exponents = np.minimum(_result_exponents(rng, count, fmt), fmt.max_exp - 0.01)
    return widen(fmt.narrow(random_signs(rng, count) * np.exp2(exponents)))


def extreme_powers(rng: Generator, count: int, fmt: Format) -> Arrays:
    """Results over the whole range, from any base; those next to 1 take huge exponents."""
    steps = random_signs(rng, count) * _up_to(rng, count, fmt.precision)
    near_one = fmt.nudge(1.0, steps.astype(np.int64))
    bases = widen(near_one), rng.uniform(0.5, 2, count), np.abs(_any_magnitude(rng, count, fmt))
    x = fmt.narrow(_mix(rng, *bases, _around(rng, thresholds.of_kernel("pow", fmt), count, fmt)))
    return x, fmt.narrow(_result_exponents(rng, count, fmt) / np.log2(widen(x)))


def negative_bases(rng: Generator, count: int, fmt: Format) -> Arrays:
    x, y = extreme_powers(rng, count, fmt)
    return -x, fmt.narrow(np.rint(widen(y)))


def exact_powers(rng: Generator, count: int, fmt: Format) -> Arrays:
    """(b**k) ** (n/k) for k = 1, 2, 4 and short b, which is often exact or a tie."""
    n = rng.integers(-4, 13, count)
    base = np.ldexp(_up_to(rng, count, fmt.precision / 3), rng.integers(-8, 4, count))
    k = rng.choice([1, 1, 2, 4], count)
    return fmt.narrow((base * random_signs(rng, count)) ** k), fmt.narrow(n / k)


def integer_powers(rng: Generator, count: int, fmt: Format) -> Arrays:
    """Results over the whole range, for exponents as large as leave the base apart from 1."""
    bits = min(fmt.precision + np.log2(fmt.max_exp), 62)
    n = random_signs(rng, count) * _up_to(rng, count, bits).astype(np.int64)
    n += rng.integers(0, 2, count)
    x = random_signs(rng, count) * np.exp2(_result_exponents(rng, count, fmt) / n)
    return fmt.narrow(x), n


def exact_integer_powers(rng: Generator, count: int, fmt: Format) -> Arrays:
    x, y = exact_powers(rng, count, fmt)
    return x, widen(y).astype(np.int32)


def exact_roots(rng: Generator, count: int, fmt: Format) -> Arrays:
    n = 1 + _up_to(rng, count, 5).astype(np.int32)
    root = np.floor(np.exp2(rng.uniform(0, fmt.precision / n)))
    scale = np.trunc(rng.uniform(fmt.least_exp, fmt.max_exp - fmt.precision, count) / n)
    x = (random_signs(rng, count) * root * np.exp2(scale)) ** n
    return _jitter(rng, x, fmt), (n * random_signs(rng, count)).astype(np.int32)


def extreme_scalings(rng: Generator, count: int, fmt: Format) -> Arrays:
    x = _any_magnitude(rng, count, fmt)
    n = np.rint(_result_exponents(rng, count, fmt)) - np.frexp(x)[1]
    return fmt.narrow(x), n.astype(np.int32)


def similar_magnitudes(rng: Generator, count: int, fmt: Format) -> Arrays:
    """At any scale: equal, neighbours, or near enough that both operands count."""
    x = _any_magnitude(rng, count, fmt)
    reach = fmt.precision + 2
    ratio = _mix(rng, np.zeros(count), rng.uniform(-2, 2, count), rng.uniform(-reach, reach, count))
    return fmt.narrow(x), _jitter(rng, x * np.exp2(ratio) * random_signs(rng, count), fmt)


def extreme_quotients(rng: Generator, count: int, fmt: Format) -> Arrays:
    y = _any_magnitude(rng, count, fmt)
    return fmt.narrow(y * _any_magnitude(rng, count, fmt)), fmt.narrow(y)


def threshold_quotients(rng: Generator, count: int, fmt: Format) -> Arrays:
    """Quotients around the thresholds of atan2, at any scale."""
    x = _any_magnitude(rng, count, fmt)
    edges = thresholds.of_kernel("atan", fmt) + thresholds.of_kernel("atan2", fmt)
    quotient = _around(rng, edges, count, fmt)
    return fmt.narrow(x * quotient * random_signs(rng, count)), fmt.narrow(x)


def right_triangles(rng: Generator, count: int, fmt: Format) -> Arrays:
    """Pythagorean triples, and hypotenuses at the ends of the range."""
    m, n = (_up_to(rng, count, fmt.precision / 2) for _ in range(2))
    angle = rng.uniform(0, 2 * np.pi, count)
    exponent = _result_exponents(rng, count, fmt)
    scale = np.exp2(np.floor(exponent - np.log2(m * m + n * n)))
    is_triple = rng.random(count) < 0.5
    half = np.exp2(exponent - 1)
    x = np.where(is_triple, (m * m - n * n) * scale, 2 * np.cos(angle) * half)
    y = np.where(is_triple, 2 * m * n * scale, 2 * np.sin(angle) * half)
    return fmt.narrow(x), fmt.narrow(y)


def near_multiples(rng: Generator, count: int, fmt: Format) -> Arrays:
    """Quotients that are whole, half-way between, or just off. Short divisors keep them exact."""
    short = _up_to(rng, count, fmt.precision) * random_signs(rng, count)
    y = short * np.exp2(np.floor(_result_exponents(rng, count, fmt)) - np.frexp(short)[1])
    multiple = _up_to(rng, count, fmt.precision + 4) * random_signs(rng, count) / 2
    return _jitter(rng, multiple * y, fmt), fmt.narrow(y)


def huge_ratios(rng: Generator, count: int, fmt: Format) -> Arrays:
    x, y = (_any_magnitude(rng, count, fmt) for _ in range(2))
    is_larger = np.abs(x) > np.abs(y)
    return fmt.narrow(np.where(is_larger, x, y)), fmt.narrow(np.where(is_larger, y, x))


def _factors(rng: Generator, x: Array, y: Array, exponent: Array, fmt: Format) -> Arrays:
    """x and y, scaled by powers of two that multiply to 2**exponent."""
    share = np.floor(exponent / 2) + rng.integers(-3, 4, len(x))
    x = x * np.exp2(share) * random_signs(rng, len(x))
    return fmt.narrow(x), fmt.narrow(y * np.exp2(exponent - share))


def cancelling_sums(rng: Generator, count: int, fmt: Format) -> Arrays:
    """An addend that cancels the product, which may overflow, or overlaps it at any offset."""
    exponent = np.floor(_result_exponents(rng, count, fmt)) - 1
    x, y = _factors(rng, rng.uniform(1, 2, count), rng.uniform(1, 2, count), exponent, fmt)
    offset = np.exp2(rng.uniform(-2.2, 2.2, count) * fmt.precision) * random_signs(rng, count)
    z = widen(x) * widen(y) * _mix(rng, np.full(count, -1.0), offset)
    return x, y, _jitter(rng, z.clip(-fmt.largest, fmt.largest), fmt)


def tied_products(rng: Generator, count: int, fmt: Format) -> Arrays:
    """A product half-way between two floats, and a far smaller addend that breaks the tie."""
    odd = 1 + fmt.epsilon * (2 * rng.integers(0, 2 ** (fmt.precision - 4), count) + 1)
    exponent = np.floor(_result_exponents(rng, count, fmt))
    x, y = _factors(rng, odd, np.full(count, 1.5), exponent, fmt)
    z = np.exp2(exponent - rng.uniform(1, 5, count) * fmt.precision) * rng.integers(-1, 2, count)
    return x, y, fmt.narrow(z)


def tied_addends(rng: Generator, count: int, fmt: Format) -> Arrays:
    """A product (1 + d)(1 - d) that falls short of half a ULP of the addend by d**2."""
    z = _any_magnitude(rng, count, fmt)
    half_ulp = np.maximum(np.frexp(z)[1] - fmt.precision, fmt.least_exp) - 1
    d = fmt.epsilon * (_up_to(rng, count, fmt.precision / 2) - 1)
    return *_factors(rng, 1 + d, 1 - d, half_ulp, fmt), fmt.narrow(z)


def log_sums(base: float, edges: str, rng: Generator, count: int, fmt: Format) -> Arrays:
    """Operands of logaddexp at any distance, where the greater is of the size of what is added.

    It cancels all of that, or half, where the unit of error is smallest, or it is anywhere near.
    """
    octave = np.log(2) / np.log(base)
    distance = _mix(
        rng,
        rng.uniform(0, 4, count),
        rng.uniform(0, (2 - fmt.least_exp) * octave, count),
        _around(rng, thresholds.of_kernel(edges, fmt), count, fmt),
    )
    added = np.log1p(base**-distance) / np.log(base)
    any_share = random_signs(rng, count) * np.exp2(rng.uniform(-8, 8, count))
    greater = added * _mix(
        rng, _around(rng, [-1, -0.5], count, fmt), rng.uniform(-1, 0, count), any_share
    )
    x, y = fmt.narrow(greater), fmt.narrow(greater - distance)
    swap = rng.random(count) < 0.5
    return np.where(swap, y, x), np.where(swap, x, y)
