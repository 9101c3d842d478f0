"""Patched math ufuncs have lanewise's bits, and the flags and special values that they had."""

import itertools
import sys
import warnings

import lanewise as lw
import numpy as np
import pytest
from scipy import special
from support.patching import assert_same_bits, bits, both_ways, with_flags

NUMPYS = """arccos arccosh arcsin arcsinh arctan arctan2 arctanh cbrt cos cosh deg2rad degrees exp
    exp2 expm1 float_power hypot log log10 log1p log2 logaddexp logaddexp2 power rad2deg radians sin
    sinh tan tanh""".split()  # noqa: SIM905
SCIPYS = {"expit": "sigmoid", "log_expit": "log_sigmoid", "gamma": "tgamma", "gammaln": "lgamma"}
SCIPYS |= {
    x: x for x in ("cbrt", "erf", "erfc", "exp10", "exp2", "expm1", "log1p", "logit", "ndtr")
}
OURS = {getattr(np, name): getattr(lw, name) for name in NUMPYS}
OURS |= {getattr(special, name): getattr(lw, ours) for name, ours in SCIPYS.items()}
LOOPS = [
    pytest.param(ufunc, np.dtype(code), id=f"{ufunc.__name__}-{code}")
    for ufunc in OURS
    for code in "efd"
    if f"{code * ufunc.nin}->{code}" in ufunc.types
]
SHARED = 70_001  # long enough for the pool


def ordinary(rng, ufunc, dtype, size):
    low = 1.1 if ufunc is np.arccosh else 0.1
    return [rng.uniform(low, low + 0.8, size).astype(dtype) for _ in range(ufunc.nin)]


def edges(dtype, steps):
    info = np.finfo(dtype)
    sizes = np.exp2(np.linspace(info.minexp - info.nmant, info.maxexp - 0.01, steps))
    named = [0, 0.5, 1, 2, 3, 11.09, 88.7, 100, 709.7, 740, info.tiny, info.max, np.inf, np.nan]
    positive = np.array([*named, *sizes]).astype(dtype)
    signalling = (np.array([np.inf], dtype).view(f"u{dtype.itemsize}") + 1).view(dtype)
    return np.concatenate([positive, -positive, signalling])


def is_special(x):
    return ~np.isfinite(x) | (x == 0)


def assert_like_numpy(ufunc, operands, patched, plain):
    with np.errstate(invalid="ignore"):
        ours = OURS[ufunc](*operands)
        assert_same_bits(patched, np.where(is_special(ours) & is_special(plain), plain, ours))


@pytest.mark.parametrize(("ufunc", "dtype"), LOOPS)
def test_every_length_and_layout_has_our_bits(ufunc, dtype, rng):
    operands = ordinary(rng, ufunc, dtype, SHARED)
    expected = OURS[ufunc](*operands)
    parts = [0, slice(0), slice(1), slice(3, 20), slice(129), slice(1, 2500), slice(None)]
    parts += [slice(None, None, -1), slice(5, 900, 3), slice(None, None, 17)]
    with lw.patch_numpy():
        for part in parts:
            assert_same_bits(ufunc(*(x[part] for x in operands)), expected[part], part)
        for index in range(ufunc.nin):
            copies = [x.copy() for x in operands]
            assert_same_bits(ufunc(*copies, out=copies[index]), expected)
        out = np.zeros(2 * SHARED, dtype)
        ufunc(*operands, out=out[::-2])
    assert_same_bits(out[::-2], expected)
    assert not out[::2].any()


@pytest.mark.parametrize(("ufunc", "dtype"), LOOPS)
def test_each_edge_has_numpy_s_flags_and_special_values(ufunc, dtype, request):
    if sys.platform == "win32" and ufunc in (np.arctan, np.expm1):
        reason = "only Microsoft's library reports underflows for these ordinary results"
        request.applymarker(pytest.mark.xfail(reason=reason))
    values = edges(dtype, 40 if ufunc.nin == 1 else 4)
    operands = [x.ravel() for x in np.meshgrid(*[values] * ufunc.nin)]

    def one_by_one(length):
        # Twice over, an element goes the way of long arrays.
        rows = [np.repeat(x, length).reshape(-1, length) for x in operands]
        results, errors = zip(
            *(with_flags(ufunc, *x) for x in zip(*rows, strict=True)), strict=True
        )
        return np.array(results)[:, 0], errors

    for length in (1, 2):
        plain, plain_errors = one_by_one(length)
        with lw.patch_numpy():
            patched, errors = one_by_one(length)
        cases = zip(*operands, errors, plain_errors, strict=True)
        assert [case for case in cases if case[-1] != case[-2]] == []
        assert_like_numpy(ufunc, operands, patched, plain)


@pytest.mark.parametrize("dtype", ["e", "f", "d"])
@pytest.mark.parametrize("ufunc", [np.exp, np.log, np.sin, np.power, np.logaddexp, special.gammaln])
def test_a_few_edges_in_a_long_array(ufunc, dtype, rng, rounds, each_variant):
    if ufunc is special.gammaln and dtype == "e":
        dtype = "d"
    values = edges(np.dtype(dtype), 6)
    for _ in rounds(12 if each_variant == lw.variants()[0] else 1):
        operands = ordinary(rng, ufunc, dtype, SHARED)
        # Some are common from somewhere on, and must not hide those that occur once.
        for share in [0.2] * rng.integers(4) + [0] * rng.integers(3):
            places = rng.integers(rng.integers(SHARED), SHARED, int(share * SHARED) + 1)
            operands[rng.integers(ufunc.nin)][places] = rng.choice(values)
        (plain, plain_errors), (patched, errors) = both_ways(ufunc, *operands)
        assert errors == plain_errors
        assert_like_numpy(ufunc, operands, patched, plain)
        with lw.patch_numpy():
            in_place, errors = with_flags(ufunc, *operands, out=operands[0])
        assert errors == plain_errors
        assert_same_bits(in_place, patched)


@pytest.mark.parametrize("dtype", ["e", "f", "d"])
def test_a_single_base_or_exponent(dtype, rng):
    (x,) = ordinary(rng, np.exp, dtype, 3000)
    values = edges(np.dtype(dtype), 3)
    for single in values:
        for array in (x, values, values[:1], -values[12:13]):
            for operands in [(array, single), (single, array)]:
                (plain, plain_errors), (patched, errors) = both_ways(np.power, *operands)
                assert errors == plain_errors, operands
                assert_like_numpy(np.power, operands, patched, plain)


def test_the_patch_makes_a_difference(rng):
    (x,) = ordinary(rng, np.exp, "d", 1000)
    (plain, _), (patched, _) = both_ways(special.erfc, x)
    assert (bits(plain) != bits(patched)).any()


@pytest.mark.parametrize("size", [50, SHARED])
def test_operands_that_overlap_the_output(size, rng):
    (x,) = ordinary(rng, np.exp, "d", 2 * size)
    views = [slice(size), slice(1, size + 1), slice(0, None, 2), slice(1, None, 2)]
    for source, target in itertools.permutations([*views, slice(size - 1, None, -1)], 2):
        for ufunc, others in [(np.sin, []), (np.hypot, [x[:size]])]:
            y = x.copy()
            with lw.patch_numpy():
                ufunc(y[source], *others, out=y[target])
            assert_same_bits(y[target], OURS[ufunc](x[source], *others), (source, target))


@pytest.mark.parametrize("dtype", ["e", "f", "d"])
@pytest.mark.parametrize("ufunc", [np.hypot, np.logaddexp])
def test_reduce_is_numpy_s_and_accumulate_is_a_chain_of_calls(ufunc, dtype, rng):
    x = rng.uniform(0.1, 2, (40, 300)).astype(dtype)
    (plain, _), (patched, _) = both_ways(ufunc.reduce, x, 1)
    assert_same_bits(patched, plain)
    with lw.patch_numpy():
        assert_same_bits(ufunc.accumulate(x), list(itertools.accumulate(x, OURS[ufunc])))


def test_casts_masks_and_at(rng):
    x = rng.integers(1, 200, (150, 300), np.int16)[:, :201].T
    expected, chosen = lw.log(x), x > 99
    repeated = np.float64([1.5, 2.5])
    with lw.patch_numpy():
        assert_same_bits(np.log(x), expected)
        assert_same_bits(np.log(x, where=chosen, out=np.zeros_like(expected)), expected * chosen)
        np.sin.at(repeated, [0, 0, 1])
    assert_same_bits(repeated, [lw.sin(lw.sin(1.5)), lw.sin(2.5)])


def test_a_flag_from_the_cast_of_an_operand_survives():
    x = np.ones(50_000)
    x[7] = 1e300
    (_, plain_errors), (_, errors) = both_ways(lambda: np.arctan(x, dtype=np.float32))
    assert errors == plain_errors == {"overflow"}


def test_warnings_and_errors_read_as_they_did():
    x = np.ones(SHARED)
    x[-1] = 0
    with lw.patch_numpy():
        with pytest.warns(RuntimeWarning, match="^divide by zero encountered in log$") as caught:
            np.log(x)
        assert [warning.filename for warning in caught] == [__file__]
        with np.errstate(divide="raise"), pytest.raises(FloatingPointError):
            np.log(x)
        with special.errstate(singular="raise"), pytest.raises(special.SpecialFunctionError):
            special.gammaln(x * 3)


def test_scipy_s_warning_may_run_patched_code(rng):
    (x,) = ordinary(rng, special.gamma, "d", SHARED)
    x[[5, 40_000]] = -1, -2
    seen = []
    with lw.patch_numpy(), special.errstate(all="warn"), warnings.catch_warnings(action="always"):
        warnings.showwarning = lambda *_: seen.append(np.exp(x.astype("e")))
        found = special.gamma(x)
    assert len(seen) == 2
    assert_same_bits(found[x > 0], lw.tgamma(x[x > 0]))
