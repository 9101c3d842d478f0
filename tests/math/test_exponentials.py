"""The exponential, hyperbolic and error functions where their own method is weakest."""

import lanewise as lw
import numpy as np
import pytest
from lanewise.conformance import check

pytestmark = pytest.mark.parametrize("dtype", ["float32", "float64"])

OCTAVES_PER_UNIT = {"exp2": 1, "exp10": np.log2(10)}


def assert_accurate(name, dtype, lo, hi):
    x = np.random.default_rng(0).uniform(lo, hi, 1000).astype(dtype)
    report = check(name, dtype=dtype, samples=0, inputs=np.concatenate([x, -x]))
    assert report.passed, report


@pytest.mark.parametrize("name", ["expm1", "sinh", "tanh"])
def test_where_the_first_table_entries_cancel(name, dtype):
    assert_accurate(name, dtype, 0.1, 0.5)


@pytest.mark.parametrize("name", ["exp", "exp2", "exp10", "expm1", "sinh", "cosh"])
def test_from_the_fast_path_to_overflow_and_underflow(name, dtype):
    octaves = np.finfo(dtype).maxexp + np.array([-6, 3])
    assert_accurate(name, dtype, *octaves / OCTAVES_PER_UNIT.get(name, np.log2(np.e)))


@pytest.mark.parametrize(("name", "growth"), [("expm1", 1), ("sinh", 2), ("cosh", 2), ("tanh", 2)])
def test_where_the_smaller_term_is_the_last_bit(name, growth, dtype):
    octaves = np.finfo(dtype).nmant + np.array([-2, 5])
    assert_accurate(name, dtype, *octaves * np.log(2) / growth)


def test_erfc_into_the_subnormals(dtype):
    end = np.sqrt(-np.log(np.finfo(dtype).smallest_subnormal))
    assert_accurate("erfc", dtype, end - 1.2, end + 0.2)


def test_whole_powers_are_exact(dtype):
    info = np.finfo(dtype)
    k = np.arange(info.minexp - info.nmant, info.maxexp)
    assert np.array_equal(lw.exp2(k.astype(dtype)), np.ldexp(np.ones(1, dtype), k))
    exact = [10**n for n in range(23) if 5**n < 2 ** (info.nmant + 1)]
    assert lw.exp10(np.arange(len(exact), dtype=dtype)).tolist() == exact
