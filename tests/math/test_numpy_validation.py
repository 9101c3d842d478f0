"""The validation sets that NumPy installs with its own tests."""

import csv
from pathlib import Path

import lanewise as lw
import numpy as np
import pytest
from lanewise.conformance import check, rows

DATA = Path(np.__file__).parent / "_core" / "tests" / "data"
NUMPY_NAMES = {row.name: peer.__name__ for row in rows() if (peer := row.peer("numpy"))}
SETS = {
    name: path
    for name, theirs in NUMPY_NAMES.items()
    if (path := DATA / f"umath-validation-set-{theirs}.csv").exists() and hasattr(lw, name)
}


def read(path, dtype):
    with path.open() as file:
        lines = [line for line in csv.reader(file) if line and line[0] == f"np.{dtype}"]
    bits = [[int(word, 16) for word in line[1:3]] for line in lines]
    return np.array(bits, f"u{np.dtype(dtype).itemsize}").view(dtype).T


def test_every_set_is_read():
    assert sorted(SETS.values()) == sorted(DATA.glob("umath-validation-set-*.csv")) != []


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("name", SETS)
def test_within_one_ulp(name, dtype):
    x, expected = read(SETS[name], dtype)
    actual = getattr(lw, name)(x)
    is_nan = np.isnan(expected)
    np.testing.assert_array_equal(np.isnan(actual), is_nan)
    np.testing.assert_array_max_ulp(actual[~is_nan], expected[~is_nan], maxulp=1)
    # The sets hold rounded values, so judge the same inputs against exact ones too.
    report = check(name, dtype=dtype, inputs=x, samples=0)
    assert report.passed, str(report)
