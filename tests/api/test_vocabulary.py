"""NumPy's exact functions: the same dtypes, bits, warnings and errors."""

import itertools
import warnings

import lanewise as lw
import numpy as np
import pytest
from support.arrays import (
    BFLOAT16,
    INTEGERS,
    NUMERIC,
    assert_same,
    describe,
    edge_values,
    pick,
    random_array,
    random_shape,
    random_values,
    relaid,
)

BOOL = np.dtype(bool)
DTYPES = [BOOL, *(dtype for dtype in NUMERIC if dtype != BFLOAT16)]
COMPARISONS = ["equal", "not_equal", "less", "less_equal", "greater", "greater_equal"]
DIVISIONS = ["floor_divide", "remainder", "divmod", "fmod"]
BINARY = [
    *COMPARISONS,
    *DIVISIONS,
    *(f"{kind}_{op}" for kind in ("logical", "bitwise") for op in ("and", "or", "xor")),
    *("left_shift", "right_shift", "power", "heaviside", "fmin", "fmax", "add", "multiply"),
]
UNARY = [
    *("isnan", "isinf", "isfinite", "signbit", "logical_not", "invert", "bitwise_count"),
    *("absolute", "negative", "positive", "conjugate", "sign", "square", "reciprocal"),
    *("floor", "ceil", "trunc", "round", "nan_to_num"),
]
NUMBERS = [False, True, 0, 1, -1, 2, 7, -7, 64, 127, 128, -129, 256, 2.0, -0.0, 0.1, np.nan, np.inf]
LARGE_INTEGERS = [2**31, 2**63 - 1, 2**63, 2**64 - 1, 2**64, -(2**63), -(2**63) - 1]


def values(dtype, count=8):
    """Every edge and a few others. The bools are stored as any byte."""
    if dtype == BOOL:
        return np.uint8([0, 1, 2, 128, 255]).view(bool)
    others = random_values(np.random.default_rng(dtype.num), count, dtype)
    return np.concatenate([edge_values(dtype), np.array([3, 7, 63], dtype), others])


def outcome(function, *operands, **options):
    """The results and the warnings, or the kind of error."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            results = function(*operands, **options)
        except (TypeError, OverflowError, ValueError) as error:
            return next(k for k in (TypeError, OverflowError, ValueError) if isinstance(error, k))
    results = results if isinstance(results, tuple) else (results,)
    return [np.asarray(y) for y in results], sorted(str(each.message) for each in caught)


def plain(x):
    """NumPy's loops may take a bool's byte at face value."""
    return x.view(np.uint8) != 0 if isinstance(x, np.ndarray) and x.dtype == BOOL else x


def positive(x, **options):
    is_bool = np.dtype(options.get("dtype") or np.asarray(x).dtype) == BOOL
    return np.maximum(x, x, **options) if is_bool else np.positive(x, **options)


def numpy_function(name, operands):
    # NumPy 2.0 still turns integers into floats.
    if name in ("floor", "ceil", "trunc") and np.asarray(operands[0]).dtype.kind in "biu":
        return np.copy
    if name == "positive" and "?->?" not in np.positive.types:  # before NumPy 2.6
        return positive
    return getattr(np, name)


def check(name, *operands, **options):
    context = f"{name} of {describe(*operands)} {options}"
    actual = outcome(getattr(lw, name), *operands, **options)
    expected = outcome(numpy_function(name, operands), *map(plain, operands), **options)
    if isinstance(actual, type) or isinstance(expected, type):
        assert actual is expected, context
        return
    (results, warned), (wanted, numpy_warned) = actual, expected
    is_float = wanted[0].dtype.kind == "f"
    assert warned == (numpy_warned if name in DIVISIONS and not is_float else []), context
    for result, right in zip(results, wanted, strict=True):
        if name == "power" and is_float:  # not exact
            assert result.dtype == right.dtype, context
        elif name in ("fmin", "fmax") and is_float:  # NumPy leaves the sign of a zero open
            np.testing.assert_array_equal(result, right, context, strict=True)
        else:
            assert_same(result, right, context)


def without_zeros(name, x):
    """NumPy's integer reciprocal of 0 is whatever the CPU makes of an infinity."""
    return (
        np.where(x == 0, x.dtype.type(1), x) if name == "reciprocal" and x.dtype.kind != "f" else x
    )


@pytest.mark.parametrize("name", UNARY)
def test_every_dtype(name):
    for dtype in DTYPES:
        x = without_zeros(name, values(dtype, 300))
        check(name, x)
        check(name, x[-1])
    for number in (True, 3, -1, 2**63, -2.5, np.nan):
        check(name, number)


@pytest.mark.parametrize("name", BINARY)
def test_every_pair_of_dtypes(name):
    for first, second in itertools.product(DTYPES, DTYPES):
        a, b = values(first), values(second)
        check(name, np.repeat(a, len(b)), np.tile(b, len(a)))
        # Without the values that raise or warn.
        check(name, a[:, None], b[b > 0])
        check(name, a, b[-1])
        check(name, a[-1], b)


@pytest.mark.parametrize("name", BINARY)
def test_python_numbers(name):
    for dtype in DTYPES:
        x = values(dtype)
        # NumPy converts these to int64 beside a bool, and in logic.
        is_exact = dtype.kind in "iu" and not name.startswith(("logical", "fm", "heaviside"))
        for number in NUMBERS + LARGE_INTEGERS * is_exact:
            if name in ("fmin", "fmax") and dtype.kind in "iu" and number in range(-200, 300):
                number = min(max(number, np.iinfo(dtype).min), np.iinfo(dtype).max)
            # Some of these are wrong as an exponent in two ways, so either error would do.
            check(name, x, abs(number) if name == "power" and dtype.kind == "i" else number)
            check(name, number, x[x >= 0] if name == "power" else x)
    for a, b in itertools.product([True, 3, -2, 0.5], repeat=2):
        check(name, a, b)


@pytest.mark.parametrize("name", COMPARISONS)
def test_numbers_beyond_the_dtype_compare_exactly(name):
    function, exactly = getattr(lw, name), getattr(np, name)
    for number in [*LARGE_INTEGERS, 10**400, -(10**400)]:
        assert function([False, True], number).tolist() == [exactly(0, 1 if number > 0 else -1)] * 2
        for other in (-1, 2**63 - 1, 2**63):
            assert function(other, number) == exactly(np.array(other, object), number)
    for number in (1e6, -1e6, 10**6):
        check(name, values(np.dtype("f2")), number)


@pytest.mark.parametrize("name", [*UNARY, *BINARY])
def test_layouts(name, rng, rounds):
    for _ in rounds(12):
        shape = random_shape(rng, most=20_000)
        dtypes = [pick(rng, DTYPES) for _ in range(getattr(lw, name).nin)]
        operands = [without_zeros(name, random_array(rng, shape, dtype)) for dtype in dtypes]
        if name == "power" and 0 in shape:
            continue
        check(name, *operands)
        made = outcome(getattr(lw, name), *operands)
        if not isinstance(made, type):
            outs = tuple(relaid(rng, np.zeros_like(y)) for y in made[0])
            outcome(getattr(lw, name), *operands, out=outs)
            for out, result in zip(outs, made[0], strict=True):
                assert_same(out, result, describe(*operands, *outs))


@pytest.mark.parametrize("name", [*UNARY, *BINARY])
def test_bfloat16_is_float32_rounded(name):
    function, x = getattr(lw, name), values(BFLOAT16, 30)
    operands = [x, x[:, None]][: function.nin]
    options = {"posinf": 8, "neginf": -8} if name == "nan_to_num" else {}
    actual = outcome(function, *operands, **options)
    with np.errstate(all="ignore"):
        wide = outcome(function, *(each.astype(np.float32) for each in operands), **options)
        if wide is TypeError:
            assert actual is TypeError
            return
        for result, right in zip(actual[0], wide[0], strict=True):
            assert_same(result, right if right.dtype == BOOL else right.astype(BFLOAT16))


@pytest.mark.parametrize("name", [*UNARY[:14], *BINARY])
def test_the_dtype_keyword(name):
    for source, dtype in itertools.product(["bool", "uint8", "int16", "float32"], DTYPES):
        operands = [np.array([1, 2, 5, 100]).astype(source)] * getattr(lw, name).nin
        check(name, *operands, dtype=dtype)


def test_where_on_every_pair_of_dtypes(rng):
    for first, second in itertools.product(DTYPES, DTYPES):
        x, y = values(first), values(second)[:, None]
        condition = rng.choice(values(BOOL), (len(y), len(x)))
        for operands in [(x, y), (x[-1], y), (x, y[-1, 0]), (x, 1), (0.5, y), (True, y)]:
            check("where", condition, *operands)
    for condition in [*map(values, DTYPES), True, 0, np.nan]:
        check("where", condition, 1, 2.5)


def test_where_refuses_a_number_that_would_wrap():
    with pytest.raises(OverflowError, match="y is -1"):
        lw.where([True, False], np.uint8([1, 2]), -1)


@pytest.mark.parametrize("dtype", DTYPES[1:], ids=str)
def test_round_to_decimals(dtype, rng):
    if dtype.kind == "f":
        x = np.concatenate([values(dtype, 500), (np.arange(-999, 999) / 200).astype(dtype)])
        places = [*range(-6, 9), 15, 22, 23, 25, 39, 308, 309, 400, -25, -400]
    else:
        # In 32 and 64 bits, a result beyond the dtype depends on the CPU in NumPy.
        x, places = random_values(rng, 500, dtype) // (1 + (dtype.itemsize > 2)), range(-5, 3)
    for decimals in places:
        with np.errstate(all="ignore"):
            assert_same(lw.round(x, decimals), np.round(x, decimals), decimals)
    assert_same(lw.round(x, decimals=np.int8(-1)), lw.round(x, -1))


def test_nan_to_num_with_other_numbers():
    for dtype in DTYPES:
        check("nan_to_num", values(dtype), nan=-1, posinf=2.5, neginf=np.nan)
        check("nan_to_num", values(dtype), nan=np.inf, neginf=np.float32(0))


@pytest.mark.parametrize("dtype", INTEGERS, ids=str)
@pytest.mark.parametrize("name", DIVISIONS)
def test_a_fault_is_reported_wherever_it_is_and_only_then(name, dtype):
    lowest = np.iinfo(dtype).min
    for size in (1, 2, 3, 7, 33, 67, 200_001):
        x, y = np.full(size, lowest, dtype), np.full(size, 3, dtype)
        check(name, x, y)
        check(name, x + 1, -1 if lowest else 1)
        for place, divisor in itertools.product({0, size - 1}, [0, -1] if lowest else [0]):
            y[place] = divisor
            check(name, x, y)
            y[place] = 3


def test_faults_obey_errstate():
    with np.errstate(divide="raise"), pytest.raises(FloatingPointError, match="floor_divide"):
        lw.floor_divide([1, 2], 0)
    with np.errstate(divide="ignore"):
        assert outcome(lw.remainder, [1, 2], 0)[1] == []


@pytest.mark.parametrize("name", [*DIVISIONS, "power"])
def test_what_is_left_out_is_no_fault(name):
    x, y = np.int32([7, -(2**31), 9, 9]), np.int32([0, -1, 2, 3])
    outs = [tuple(np.full_like(x, 5) for _ in range(getattr(lw, name).nout)) for _ in range(2)]
    assert outcome(getattr(lw, name), x, y, where=y > 0, out=outs[0])[1] == []
    getattr(np, name)(x, y, where=y > 0, out=outs[1])
    assert_same(np.array(outs[0]), np.array(outs[1]))


def test_the_integer_reciprocal_of_zero_is_zero():
    with pytest.warns(RuntimeWarning, match="divide by zero encountered in reciprocal"):
        assert lw.reciprocal([0, 1, -1, 2]).tolist() == [0, 1, -1, 0]


def test_a_negative_integer_exponent_leaves_out_untouched():
    y, out = np.ones(100_000, np.int32), np.zeros(100_000, np.int32)
    y[-1] = -1
    with pytest.raises(ValueError, match="negative integer powers"):
        lw.power(2, y, out=out)
    with pytest.raises(ValueError, match="beyond int8"):
        lw.power(np.int8([2]), np.int16([200]), dtype="int8")
    assert not out.any()


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_powers_of_floats(dtype):
    x = values(np.dtype(dtype), 2500)
    with np.errstate(all="ignore"):
        for y, expected in [
            (2, x * x),
            (0.5, np.sqrt(x)),
            (-1, 1 / x),
            (1, x),
            (0, np.ones_like(x)),
        ]:
            assert_same(lw.power(x, y), expected, y)
        for y in (3, -0.5, 2.2, np.nan, x[::-1]):
            assert_same(lw.power(x, y), lw.pow(x, y))
        assert_same(lw.float_power(x, 2.2), lw.pow(x.astype(np.float64), 2.2))
    assert lw.pow(np.int32([2]), -1).tolist() == [0.5]


@pytest.mark.parametrize("dtype", ["complex64", ">c16"])
def test_the_magnitude_of_complex_numbers(dtype):
    z = np.array([[3 + 4j, -5e30 + 12e30j], [complex(np.nan, np.inf), -0.0]], dtype).T
    assert_same(lw.abs(z), lw.hypot(z.real, z.imag))
    np.testing.assert_allclose(lw.abs(z), np.abs(z), rtol=1e-6, strict=True)
    assert lw.abs(3 + 4j) == lw.abs([3 + 4j])[0] == 5
    with pytest.raises(TypeError, match="x has dtype"):
        lw.negative(z)


def test_the_magnitude_of_complex64_has_hypots_bits_with_every_option(each_variant, rng):
    z = rng.integers(0, 2**64, (9, 301), np.uint64).view(np.complex64)
    expected, chosen = lw.hypot(z.real, z.imag), rng.random(z.shape) < 0.5
    assert_same(lw.abs(z), expected)
    assert_same(lw.abs(z[::-1, ::3]), expected[::-1, ::3])
    assert_same(lw.abs(z, where=chosen, out=np.zeros(z.shape, "f4")), np.where(chosen, expected, 0))
    assert_same(lw.abs(z, dtype="f8"), lw.hypot(z.real, z.imag, dtype="f8"))
    assert_same(lw.abs(z, out=z.imag), expected)
    assert lw.abs(np.complex64(3 + 4j)) == 5


@pytest.mark.parametrize("dtype", ["u1", "i1", ">u2", "i2"])
@pytest.mark.parametrize("shape", [(), (5, 1), (300,), (5, 300)])
def test_narrow_integers_times_float32(dtype, shape, each_variant, rng):
    x = rng.integers(-(2**15), 2**15, (5, 300)).astype(dtype)
    scale = rng.standard_normal(shape, np.float32)
    assert_same(lw.multiply(x, scale), x * scale)
    assert_same(lw.multiply(scale, x), x * scale)


def test_every_ufunc_of_numpy_is_here_under_each_name():
    left_out = {"isnat", "gcd", "lcm", "spacing"}
    for name in np.__all__:
        ufunc = vars(np).get(name)
        if isinstance(ufunc, np.ufunc) and ufunc.signature is None and name not in left_out:
            function = getattr(lw, name)
            assert (function.nin, function.nout) == (ufunc.nin, ufunc.nout), name
            assert function is getattr(lw, ufunc.__name__) or name == "pow"
    assert (lw.radians, lw.degrees) == (lw.deg2rad, lw.rad2deg)


def test_an_unknown_name_suggests_the_nearest():
    with pytest.raises(
        AttributeError, match="no attribute 'arcsine'; the nearest name is 'arcsin'"
    ):
        _ = lw.arcsine
    with pytest.raises(AttributeError, match=r"no attribute 'qqqq'$"):
        _ = lw.qqqq


def test_importing_everything_leaves_the_builtins_alone():
    names = {}
    exec("from lanewise import *", names)
    assert {"abs", "round", "divmod"}.isdisjoint(names)
    assert (names["absolute"], names["pow"]) == (lw.abs, lw.pow)
