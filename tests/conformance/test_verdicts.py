"""The harness passes what is right and fails each kind of fault."""

import numpy as np
import pytest
from conformance.fakes import broken, correct, step, wrong_at
from lanewise.conformance import check, find_row, ulp_error
from lanewise.conformance.formats import DTYPES

INF = np.inf
MAX32 = float(np.finfo(np.float32).max)
each_dtype = pytest.mark.parametrize("dtype", DTYPES)


def audit(name, function, **options):
    return check(name, function, **{"samples": 600, **options})


@each_dtype
@pytest.mark.parametrize("name", ["exp", "fma", "pown", "remquo", "fract", "make_nan"])
def test_correct_rounding_passes(name, dtype):
    report = audit(name, correct(name, dtype), dtype=dtype)
    assert report.passed, report
    assert report.max_ulp <= 0.5


@each_dtype
def test_two_ulp_off_fails(dtype):
    report = audit("atan", broken("atan", lambda y, x: step(y, 2), dtype), dtype=dtype)
    assert report.failures["error above the bound"] > 300
    assert report.max_ulp >= 2


@each_dtype
def test_losing_the_sign_of_zero_fails(dtype):
    report = audit("atan", broken("atan", lambda y, x: y + y.dtype.type(0), dtype), dtype=dtype)
    assert list(report.failures) == ["wrong zero sign"]


@each_dtype
def test_flushing_subnormals_fails(dtype):
    normal = 2.0 ** find_row("atan", dtype).format.min_exp
    flushed = broken(
        "atan", lambda y, x: np.where(abs(x) < normal, y * 0, y).astype(y.dtype), dtype
    )
    report = audit("atan", flushed, dtype=dtype)
    assert not report.passed
    assert 0 < abs(report.worst_input[0]) < normal


@pytest.mark.parametrize(
    ("name", "operands", "value", "reason"),
    [
        ("exp10", (3,), 1000 + 2**-14, "error above the bound"),
        ("exp10", (3,), 1000 - 2**-14, "error above the bound"),
        ("cbrt", (27,), 3 - 2**-22, "error above the bound"),
        ("rootn", (1024.0**5 * 243, 5), 3072 + 2**-12, "error above the bound"),
        ("pown", (3, 4), 81 - 2**-17, "error above the bound"),
        ("tanh", (100,), 1 + 2**-23, "error above the bound"),
        ("sin", (2.0**-40 * 1.5,), 2.0**-40 * (1.5 + 2**-23), "error above the bound"),
        ("sqrt", (2,), 1.4142137, "error above the bound"),
        ("ldexp", (3 * 2.0**-149, -1), 2.0**-149, "error above the bound"),
        ("fma", (1 + 2**-23, 1.5, -(2.0**-100)), 1.5 + 2**-22, "error above the bound"),
        ("hypot", (MAX32, 2.0**110), INF, "wrong overflow"),
        ("hypot", (MAX32, 1.25 * 2.0**116), MAX32, "wrong overflow"),
        ("exp", (-200,), -0.0, "wrong zero sign"),
        ("exp", (-INF,), 2.0**-149, "wrong special value"),
        ("exp", (5,), np.nan, "wrong special value"),
        ("log", (-2,), 0, "wrong special value"),
        ("log", (0,), -MAX32, "wrong special value"),
        ("atan", (INF,), 1.5707963, "wrong special value"),
        ("approx.exp", (0,), 1.0000001, "wrong special value"),
        ("approx.sin", (1e10,), 1.0000001, "out of range"),
        ("approx.sin", (2**16,), 0.5, "error above the bound"),
        ("approx.tan", (1e10,), np.nan, "out of range"),
        ("ilogb", (0,), 0, "wrong integer"),
        ("make_nan", (5,), np.nan, "wrong payload"),
        ("make_nan", (0,), INF, "not a quiet NaN"),
    ],
)
def test_one_wrong_result_fails(name, operands, value, reason):
    report = audit(name, wrong_at(name, operands, value), inputs=operands)
    assert list(report.failures) == [reason]
    assert report.examples[0].input == tuple(np.float32(operands).tolist())


@pytest.mark.parametrize(
    ("name", "operands", "value"),
    [
        # The float64 reference is exactly 1 ULP from these, and the true value a hair less.
        ("tanh", (100,), 1 - 2**-24),
        ("sin", (2.0**-40 * 1.5,), 2.0**-40 * (1.5 - 2**-23)),
        ("exp", (-1e30,), 2.0**-149),
        ("atanpi", (1e35,), 0.5 - 2**-25),
        ("approx.sin", (1e10,), -1),
    ],
)
def test_results_just_inside_the_contract_pass(name, operands, value):
    report = audit(name, wrong_at(name, operands, value), inputs=operands)
    assert report.passed, report
    assert report.max_ulp < 1


def test_the_second_result_is_judged():
    assert not audit("sincos", broken("sincos", lambda y, x: (y[0], step(y[1], 2))))
    assert not audit("remquo", broken("remquo", lambda y, *_: (y[0], np.fmod(y[1], 8))))


def test_inputs_expose_classic_shortcuts():
    def wide(x):
        return x.astype(np.float64)

    shortcuts = {
        "fma": lambda x, y, z: (wide(x) * y + z).astype(np.float32),
        "sin": lambda x: np.sin(np.where(abs(x) < 1e6, wide(x), wide(x) % (2 * np.pi))).astype("f"),
        "pown": lambda x, n: np.power(wide(x), n).astype(np.float32),
        "round_away": lambda x: np.copysign(np.floor(abs(x) + np.float32(0.5)), x),
    }
    for name, function in shortcuts.items():
        assert not audit(name, function), name


def test_float64_gamma_functions_have_their_allowances():
    def off(name, steps):
        def damage(y, x):
            return np.where((x > 3) & (x < 9), step(y, steps), y)

        return broken(name, damage, "float64")

    assert audit("erfc", off("erfc", 3), dtype="float64")
    assert not audit("erfc", off("erfc", 5), dtype="float64")
    x = -2.457024738220800
    y = correct("lgamma", "float64")(np.array([x]))[0]
    for shift, passes in ((3 * 2.0**-53, True), (5 * 2.0**-53, False)):
        function = wrong_at("lgamma", (x,), y + shift, "float64")
        assert audit("lgamma", function, dtype="float64", inputs=x).passed is passes


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_logaddexp_is_measured_in_ulps_of_its_greater_operand(dtype):
    x = np.array([-np.log(2)], dtype)
    y = correct("logaddexp", dtype)(x, x)[0]
    for ulps, passes in ((0.75, True), (1.25, False)):
        function = wrong_at("logaddexp", (x, x), y + ulps * np.spacing(-x[0]), dtype)
        assert audit("logaddexp", function, dtype=dtype, inputs=(x, x)).passed is passes


def test_opencl_profiles_judge_only_the_special_values_of_what_opencl_lacks():
    rough = broken("sigmoid", lambda y, x: np.where((x > 1) & (x < 2), step(y, 1000), y))
    assert not audit("sigmoid", rough)
    assert audit("sigmoid", rough, profile="full")
    assert not audit("sigmoid", wrong_at("sigmoid", (INF,), 0.5), profile="full")


def test_profiles_slack_and_delta():
    def off(steps):
        return broken("exp", lambda y, x: np.where((x > 0.1) & (x < 0.6), step(y, steps), y))

    assert not audit("exp", off(2))
    assert audit("exp", off(2), slack=3)
    assert audit("exp", off(2), profile="full")
    assert not audit("exp", off(3), profile="full")
    assert audit("exp", off(3), profile="embedded")
    assert audit("exp", off(50), delta=1e-5)
    assert not audit("exp", off(200), delta=1e-5)
    assert not audit("exp", wrong_at("exp", (0,), 1.0000001), slack=100)


def test_the_worst_error_is_reported_beside_wrong_special_values():
    seen = []

    def function(x):
        y = step(np.cbrt(x.astype(np.float64)).astype(np.float32), 1)
        seen.append((x, y))
        return np.where(np.isinf(x), np.float32(np.nan), y)

    report = audit("cbrt", function, samples=100_000)
    x, y = map(np.concatenate, zip(*seen, strict=True))
    errors = ulp_error(y, np.cbrt(x.astype(np.float64)))
    assert "wrong special value" in report.failures
    assert report.inputs == len(x)
    assert report.max_ulp == pytest.approx(errors.max(), abs=1e-6)
    assert errors[x == report.worst_input[0]][0] == pytest.approx(errors.max(), abs=1e-6)


def test_the_worst_error_of_a_correctly_rounded_function_is_found():
    x = np.random.default_rng(2).uniform(1, 4, 200_000).astype(np.float32)
    worst = ulp_error(np.sqrt(x), np.sqrt(x.astype(np.float64))).max()
    assert worst - 1e-8 <= audit("sqrt", np.sqrt, inputs=x).max_ulp < 0.5


def test_extra_seams_are_tested():
    neighbour = np.nextafter(np.float32(-12.345), np.float32(0))
    function = wrong_at("exp", (neighbour,), 1)
    assert audit("exp", function)
    assert audit("exp", function, seams=[12.345]).worst_input == (neighbour,)


def test_a_function_may_overwrite_its_input():
    assert audit("sqrt", lambda x: np.sqrt(x, out=x))


def test_the_seed_decides_the_inputs():
    first, again, other = (audit("cbrt", correct("cbrt"), seed=seed) for seed in (1, 1, 2))
    assert first == again
    assert first.worst_input != other.worst_input


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"name": "expp"}, ValueError, "no math function 'expp' to check; did you mean exp"),
        ({"name": np.exp}, TypeError, "expected a string"),
        ({"name": "approx.exp", "dtype": "f64"}, ValueError, "float32 only"),
        ({"dtype": "int32"}, TypeError, "dtype is int32"),
        ({"dtype": "bf16", "profile": "full"}, ValueError, "no bounds for bfloat16"),
        ({"profile": "strict"}, ValueError, "unknown profile"),
        ({"samples": -1}, ValueError, "samples is -1"),
        ({"seed": 0.5}, ValueError, "seed is 0.5"),
        ({"slack": np.nan}, ValueError, "slack is nan"),
        ({"delta": 0}, ValueError, "delta is 0"),
        ({"inputs": (1.0, 2.0)}, ValueError, "exp takes 1"),
        ({"name": "pown", "inputs": (1.0, 2.0)}, TypeError, "takes integers"),
        ({"function": 3}, TypeError, "expected a callable"),
        ({"function": "jax"}, ValueError, "unknown target"),
        ({"function": "numpy:nothing"}, ValueError, "cannot find"),
        ({"function": "numpy", "variant": "scalar"}, ValueError, "only lanewise"),
        ({"function": np.float64}, TypeError, "returned dtype float64"),
        ({"function": np.sum}, ValueError, "returned shape"),
        ({"function": np.modf}, TypeError, "returned 2 result"),
    ],
)
def test_bad_arguments(arguments, error, message):
    with pytest.raises(error, match=message):
        check(**{"name": "exp", "function": np.exp, **arguments})
