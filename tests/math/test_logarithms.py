"""The logarithms where their own method is weakest."""

import numpy as np
import pytest
from lanewise.conformance import check

pytestmark = pytest.mark.parametrize("dtype", ["float32", "float64"])


def around_one():
    """Offsets from 1: the ends of the table's intervals, and the two that round the most."""
    rng = np.random.default_rng(0)
    return np.concatenate([np.arange(-16, 33) / 32 - 1e-7, rng.uniform(-1 / 16, 1 / 8, 3000)])


@pytest.mark.parametrize("name", ["log", "log2", "log10"])
def test_next_to_one(name, dtype):
    report = check(name, dtype=dtype, inputs=(1 + around_one()).astype(dtype))
    assert report.passed, report


def test_log1p_where_adding_one_loses_digits(dtype):
    rng = np.random.default_rng(0)
    eps = np.finfo(dtype).eps
    x = [around_one(), rng.uniform(-4, 4, 3000) * eps, rng.uniform(0.5, 8, 1000) / eps]
    report = check("log1p", dtype=dtype, inputs=np.concatenate(x).astype(dtype))
    assert report.passed, report
