"""The activations at their limits, in their tails, and beside other libraries' definitions."""

import math

import lanewise as lw
import numpy as np
import pytest
from lanewise.conformance import check, find_row
from lanewise.conformance.formats import DTYPES, Format, widen

inf, nan = math.inf, math.nan

# The results at -inf, -0, +0 and +inf.
LIMITS = {
    "sigmoid": [0.0, 0.5, 0.5, 1],
    "ndtr": [0.0, 0.5, 0.5, 1],
    "softplus": [0.0, math.log(2), math.log(2), inf],
    "log_sigmoid": [-inf, -math.log(2), -math.log(2), -0.0],
    "silu": [-0.0, -0.0, 0.0, inf],
    "gelu": [-0.0, -0.0, 0.0, inf],
    "gelu_tanh": [-0.0, -0.0, 0.0, inf],
    "logit": [nan, -inf, -inf, nan],
}

each_dtype = pytest.mark.parametrize("dtype", DTYPES)
each_kernel_dtype = pytest.mark.parametrize("dtype", ["float32", "float64"])


def assert_identical(actual, expected):
    assert actual.dtype == expected.dtype
    assert list(map(repr, widen(actual).ravel())) == list(map(repr, widen(expected).ravel()))


@each_dtype
@pytest.mark.parametrize("name", LIMITS)
def test_limits(name, dtype):
    fmt = Format.of(dtype)
    actual = getattr(lw, name)(fmt.narrow([-inf, -0.0, 0.0, inf, nan]))
    assert_identical(actual, fmt.narrow([*LIMITS[name], nan]))


@each_dtype
@pytest.mark.parametrize("name", ["softplus", "silu", "gelu", "gelu_tanh"])
def test_large_inputs_come_back_unchanged(name, dtype):
    fmt = Format.of(dtype)
    x = fmt.narrow([100, 1000, fmt.largest])
    assert_identical(getattr(lw, name)(x), x)


@each_kernel_dtype
@pytest.mark.parametrize("name", sorted(LIMITS.keys() - {"logit"}))
def test_from_the_fast_path_to_underflow(name, dtype):
    end = -np.log(np.finfo(dtype).smallest_subnormal)
    if name in ("ndtr", "gelu"):
        end = np.sqrt(2 * end)
    elif name == "gelu_tanh":
        end = {"float32": 10.8, "float64": 21.6}[dtype]
    x = end * np.random.default_rng(0).uniform(0.9, 1.02, 500)
    report = check(name, dtype=dtype, samples=0, inputs=np.concatenate([x, -x]))
    assert report.passed, report


@each_dtype
@pytest.mark.parametrize("name", ["logaddexp", "logaddexp2"])
def test_log_sums_have_numpys_special_values(name, dtype):
    fmt = Format.of(dtype)
    values = [-inf, inf, nan, -0.0, 0.0, -3, 2.0**fmt.least_exp, -fmt.largest, fmt.largest]
    x, y = np.meshgrid([-inf, inf, nan], values)
    with np.errstate(all="ignore"):
        expected = fmt.narrow(getattr(np, name)(x, y))
    x, y = fmt.narrow(x), fmt.narrow(y)
    assert_identical(getattr(lw, name)(x, y), expected)
    assert_identical(getattr(lw, name)(y, x), expected)


@each_kernel_dtype
def test_doubling_adds_exactly_one_in_base_two(dtype):
    x = np.arange(-8, 8, 0.125, dtype)
    assert_identical(lw.logaddexp2(x, x), x + 1)


def test_a_small_term_is_not_lost():
    assert lw.logaddexp(0.0, -40.0) == pytest.approx(4.248354255291589e-18, rel=2**-52, abs=0)


@pytest.mark.parametrize("name", [*LIMITS, "logaddexp", "logaddexp2"])
def test_the_definitions_are_pytorchs(name):
    torch = pytest.importorskip("torch")
    row = find_row(name, "float64")
    operands = row.sample(200)
    expected = row.peer("torch")(*map(torch.from_numpy, operands))
    np.testing.assert_allclose(getattr(lw, name)(*operands), expected, rtol=1e-13, atol=1e-14)


def test_gelu_chooses_its_form_by_name():
    x = np.linspace(-4, 4, 33)
    out = np.empty_like(x)
    assert lw.gelu(x, approximate="tanh", out=out) is out
    assert_identical(out, lw.gelu_tanh(x))
    assert_identical(lw.gelu(x, approximate="none"), lw.gelu(x))
    assert np.abs(lw.gelu(x) - out).max() > 1e-4


@pytest.mark.parametrize("approximate", ["fast", True, ["tanh"]])
def test_gelu_refuses_another_form(approximate):
    out = np.zeros(3)
    with pytest.raises((ValueError, TypeError), match=r"approximate is .*, expected"):
        lw.gelu(np.ones(3), approximate=approximate, out=out)
    assert not out.any()
