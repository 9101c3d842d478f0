"""The table's references, against each other and against values written out from the standards."""

import math
from fractions import Fraction

import lanewise as lw
import numpy as np
import pytest
from conformance.fakes import correct
from lanewise._planner.formulas.math import Math
from lanewise.conformance import find_row, rows, thresholds
from lanewise.conformance.formats import DTYPES, Format, widen
from lanewise.conformance.inputs import sample_blocks, sweep_blocks
from lanewise.conformance.judge import DOUBT
from lanewise.conformance.ulp import measure

inf, nan, pi = math.inf, math.nan, math.pi


@pytest.fixture(autouse=True)
def _quiet():
    with np.errstate(all="ignore"):
        yield


def by_name(table):
    return pytest.mark.parametrize("row", table, ids=lambda row: row.name)


def same(a, b):
    return ((a == b) & (np.signbit(a) == np.signbit(b))) | (np.isnan(a) & np.isnan(b))


def inputs(row, count):
    return tuple(map(np.concatenate, zip(*sample_blocks(row, count, seed=3), strict=True)))


def test_every_math_function_has_a_row():
    public = {
        prefix + function.__name__
        for prefix, module in (("", lw), ("approx.", lw.approx))
        for name in dir(module)
        if isinstance(function := getattr(module, name), lw._core.Function)
        and isinstance(function.operation.formula, Math)
    }
    public -= {"heaviside", "float_power"}  # one is exact, and the other is pow
    assert public | {"make_nan", "fmod"} == {row.name for row in rows()}
    accurate = {name for name in public if not name.startswith("approx.")}
    assert all(accurate <= {row.name for row in rows(dtype)} for dtype in DTYPES)


def test_opencl_names_are_understood():
    names = [find_row(name).name for name in ("half_exp", "round", "remainder", "nan", " Exp ")]
    assert names == ["approx.exp", "round_away", "remainder_ieee", "make_nan", "exp"]


def test_numpy_and_scipy_names_are_understood():
    names = [find_row(name).name for name in ("arcsin", "arctan2", "power", "abs", "expit")]
    assert names == ["asin", "atan2", "pow", "fabs", "sigmoid"]


@by_name([row for row in rows() if row.mpfr])
def test_float64_reference_agrees_with_mpfr(row):
    operands = inputs(row, 1000)
    for index, reference in enumerate(row.references(operands)):
        if row.results[index] == "f":
            exact, least = row.exact(operands, index), row.least_magnitude(operands)
            error, rounded, _ = measure(reference, exact, row.format, least)
            overflows = np.isinf(rounded) & (row.format.narrow(reference) == rounded)
            assert error[~overflows].max() < DOUBT / 4
            assert (np.signbit(reference) == np.signbit(rounded))[rounded == 0].all()


@by_name([row for row in rows("float16") if row.inputs == 1])
def test_the_sweep_visits_every_input_with_its_own_reference(row):
    visited = []
    for operands, references in sweep_blocks(row, block=64 if row.monotonic else 1 << 15):
        visited.append((operands[0], *references))
    x, *references = map(np.concatenate, zip(*visited, strict=True))
    np.testing.assert_array_equal(np.sort(x.view(np.uint16)), np.arange(2**16))
    for shortcut, direct in zip(references, row.references((x,)), strict=True):
        assert same(shortcut, direct).all()


@pytest.mark.parametrize("dtype", DTYPES)
def test_ranges_give_finite_results(dtype):
    for row in rows(dtype):
        for wide, share in ((False, 0.99), (True, 0.45)):
            operands = row.sample(500, wide=wide)
            assert all(np.isfinite(widen(x)).all() for x in operands), row.name
            is_finite = np.isfinite(row.format.narrow(row.references(operands)[0]))
            assert row.results in "in" or is_finite.mean() > share - 0.04, row.name


SPECIAL_VALUES = {
    "sinpi": [(-0.0, -0.0), (3, 0.0), (-2, -0.0), (inf, nan), (1.5, -1), (2.0**100, 0.0)],
    "cospi": [(0.5, 0.0), (-1.5, 0.0), (-inf, nan), (3, -1), (2.0**100, 1)],
    "tanpi": [(2, 0.0), (-2, -0.0), (1, -0.0), (-1, 0.0), (0.5, inf), (1.5, -inf), (-0.5, -inf)],
    "asinpi": [(-0.0, -0.0), (-1, -0.5), (2, nan)],
    "acospi": [(1, 0.0), (-1, 1), (0, 0.5)],
    "atanpi": [(-0.0, -0.0), (-inf, -0.5), (1, 0.25)],
    "atan2pi": [(-0.0, -0.0, -1), (-0.0, 0, -0.0), (inf, -inf, 0.75), (-1, 0, -0.5), (1, inf, 0.0)],
    "atan2": [(0, -0.0, pi), (-inf, inf, -pi / 4)],
    "fract": [(-0.0, (-0.0, -0.0)), (-inf, (-0.0, -inf)), (-3, (0.0, -3)), (-0.25, (0.75, -1))],
    "modf": [(-3, (-0.0, -3)), (inf, (0.0, inf)), (-0.25, (-0.25, -0.0))],
    "frexp": [(-inf, (-inf, 0)), (nan, (nan, 0)), (-0.0, (-0.0, 0)), (8, (0.5, 4))],
    "ilogb": [(0, -(2**31)), (-inf, 2**31 - 1), (nan, 2**31 - 1), (2.0**-140, -140)],
    "logb": [(-0.0, -inf), (-inf, inf), (nan, nan), (-1.5, 0.0)],
    "pow": [(1, nan, 1), (nan, 0, 1), (-1, inf, 1), (-0.0, -3, -inf),
            (-inf, 0.5, inf), (-2, 0.5, nan)],
    "pown": [(nan, 0, 1), (-0.0, 3, -0.0), (-0.0, -2, inf), (-1, 2**63 - 1, -1)],
    "powr": [(-1, 2, nan), (0, 0, nan), (inf, 0, nan), (1, inf, nan),
             (1, nan, nan), (-0.0, -3, inf)],
    "rootn": [(2, 0, nan), (-4, 2, nan), (-0.0, 2, 0.0), (-0.0, -3, -inf), (-8, -3, -0.5)],
    "remquo": [(5, 2, (1, 2)), (-7, 2, (1, -4)), (255.5, 1, (-0.5, 0)),
               (inf, 1, (nan, 0)), (1, 0, (nan, 0))],
    "fmin": [(nan, 1, 1), (1, nan, 1), (0.0, -0.0, -0.0), (-0.0, 0.0, -0.0)],
    "fmax": [(nan, 1, 1), (0.0, -0.0, 0.0), (-0.0, 0.0, 0.0)],
    "minmag": [(-3, 2, 2), (2, -2, -2), (nan, -5, -5)],
    "maxmag": [(-3, 2, -3), (-2, 2, 2), (-5, nan, -5)],
    "fdim": [(inf, inf, 0.0), (nan, 1, nan), (3, 1, 2)],
    "hypot": [(inf, nan, inf), (-0.0, -0.0, 0.0)],
    "nextafter": [(0.0, -0.0, -0.0), (inf, inf, inf), (1, nan, nan)],
    "round_away": [(-0.25, -0.0), (2.5, 3), (-0.5, -1), (inf, inf)],
    "rsqrt": [(-0.0, -inf), (inf, 0.0), (-1, nan)],
    "tgamma": [(-0.0, -inf), (-2, nan), (-inf, nan), (inf, inf), (-1000.5, -0.0)],
    "lgamma_r": [(-0.0, (inf, 0)), (-2, (inf, 0)), (1, (0.0, 1)), (inf, (inf, 1))],
}  # fmt: skip


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("name", SPECIAL_VALUES)
def test_special_values(name, dtype):
    types = [dtype if span.kind == "float" else np.int64 for span in find_row(name).typical]
    for *operands, expected in SPECIAL_VALUES[name]:
        arrays = [np.array([x], t) for x, t in zip(operands, types, strict=True)]
        actual = np.ravel(correct(name, dtype)(*arrays)).astype(dtype)
        assert same(actual, np.array(expected, dtype)).all(), (operands, actual)


def test_exact_references_agree_with_python():
    for name, function in {"remainder_ieee": math.remainder, "nextafter": math.nextafter}.items():
        row = find_row(name, "float64")
        x, y = (operand[::7] for operand in inputs(row, 3000))
        valid = np.isfinite(x) & (y != 0)
        expected = list(map(function, x[valid], y[valid]))
        assert same(row.references((x[valid], y[valid]))[0], np.array(expected)).all()


def test_remquo_has_the_low_bits_of_the_exact_quotient():
    row = find_row("remquo", "float64")
    x, y = (operand[::7] for operand in inputs(row, 3000))
    valid = np.isfinite(x) & np.isfinite(y) & (y != 0)
    quotients = [round(Fraction(a) / Fraction(b)) for a, b in zip(x[valid], y[valid], strict=True)]
    expected = [q % 128 if q > 0 else -(-q % 128) for q in quotients]
    np.testing.assert_array_equal(row.references((x[valid], y[valid]))[1], expected)


def test_thresholds_hold_the_known_hard_cases():
    single, double = Format.of("float32"), Format.of("float64")
    assert 16367173 * 2.0**72 in thresholds.turns(single)
    assert 6381956970095103 * 2.0**797 in thresholds.turns(double)
    assert thresholds.lgamma_zeros(double)[0:2] == pytest.approx(
        [-2.4570247382208, -2.7476826467274]
    )
    assert thresholds.gamma_limits(double)[:2] == pytest.approx([171.6243769563, 2.55998332785e305])


def test_peers():
    assert find_row("acos").peer("numpy") is np.arccos
    assert find_row("erf").peer("numpy") is None
    for row in rows("float64"):
        for peer in filter(None, (row.peer("numpy"), row.peer("scipy"))):
            operands = row.sample(20)
            expected = np.squeeze(row.references(operands))
            np.testing.assert_allclose(peer(*operands), expected, rtol=1e-12, err_msg=row.name)
