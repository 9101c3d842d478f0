"""sin, cos and tan where the reduction cancels most: next to multiples of pi/4, at every size."""

from functools import cache

import gmpy2
import lanewise as lw
import numpy as np
import pytest

NAMES = ["sin", "cos", "tan"]


def closest_multiples(ratio, limit):
    """The last few m below the limit that bring m * ratio closer to a whole number than ever."""
    denominators, rest = [0, 1], gmpy2.frac(ratio)
    while denominators[-1] < limit:
        rest, whole = gmpy2.frac(1 / rest), int(gmpy2.floor(1 / rest))
        denominators.append(whole * denominators[-1] + denominators[-2])
    return [m for m in denominators if m < limit][-3:]


@cache
def hardest_angles(dtype):
    info = np.finfo(dtype)
    digits = info.nmant + 1
    with gmpy2.context(precision=info.maxexp + 4 * digits):
        angles = [
            np.ldexp(float(m), exponent)
            for exponent in range(-digits, info.maxexp - digits + 1)
            for m in closest_multiples(gmpy2.exp2(exponent + 2) / gmpy2.const_pi(), 2**digits)
        ]
    return np.array([*angles, *np.negative(angles)], dtype)


def ulp_errors(name, x, actual):
    with gmpy2.context(precision=120):
        exact = [getattr(gmpy2, name)(value) for value in x.tolist()]
        digits = np.finfo(x.dtype).nmant + 1
        return np.array(
            [
                float(abs(y - reference) * gmpy2.exp2(digits - gmpy2.get_exp(reference)))
                for y, reference in zip(actual.tolist(), exact, strict=True)
            ]
        )


def test_the_angles_include_the_hardest_float64():
    assert np.ldexp(6381956970095103.0, 797) in hardest_angles("float64")


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("name", NAMES)
def test_hardest_angles(name, dtype):
    x = hardest_angles(dtype)
    expected = getattr(lw, name)(x)
    assert ulp_errors(name, x, expected).max() < 1

    # Shuffling gives near angles far neighbours, which sends them down the other path.
    order = np.random.default_rng(0).permutation(x.size)
    for variant in lw.variants():
        with lw.use_variant(variant):
            np.testing.assert_array_equal(getattr(lw, name)(x[order]), expected[order])


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_sincos_has_the_bits_of_sin_and_cos(dtype):
    x = hardest_angles(dtype)
    np.testing.assert_array_equal(lw.sincos(x), (lw.sin(x), lw.cos(x)))


@pytest.mark.parametrize("variant", lw.variants())
@pytest.mark.parametrize("name", NAMES)
def test_approximations_keep_their_relative_bound_at_the_zeros(name, variant):
    x = hardest_angles("float32")
    x = x[abs(x) <= 2**16]
    with lw.use_variant(variant):
        assert ulp_errors(name, x, getattr(lw.approx, name)(x)).max() <= 8192
