import gc
import random
import tracemalloc
import weakref

import lanewise as lw
import numpy as np
import pytest

A = np.linspace(0.1, 0.9, 12, dtype=np.float32).reshape(3, 4)
B = np.linspace(-2, 3, 4)
K = np.arange(1, 13, dtype=np.int16).reshape(3, 4)
VARIABLES = {"a": A, "b": B, "k": K, "n": 3, "h": 0.25, "z": A + 2j}


def assert_same(got, wanted):
    assert type(got) is type(wanted)
    np.testing.assert_array_equal(got, wanted, strict=True)


@pytest.mark.parametrize(
    "text",
    [
        *("4.0e-9 * a", "1E+3-a", "0x1e+k", "1_0.e-1-.5e+1*a", "2 * n * a - h", "-a ** 2", "k / 2"),
        *("a - b - k", "a - (b - k)", "k // 3 * 2 % 5", "k << 2 >> 1 | 1 ^ k & 6", "2 ** -1 * a"),
        *("(a < b) & ~(k >= 4) | (k == 1)", "a + 1 != b * 2", "a - -b", "z * 1j + a", "k ** 2"),
        *("a * 10**30", "True & (a > h)", "(a)+((b))*(k)", "a", "+a", "7 // 2 + 7 % -2 + k"),
    ],
)
def test_operators_are_numpys(text):
    got = lw.evaluate(text, VARIABLES)
    assert_same(got, eval(text, {}, VARIABLES))
    assert not np.shares_memory(got, A)


def test_precedence_is_pythons():
    rng = random.Random(1)
    symbols = ["+", "-", "*", "//", "%", "&", "|", "^", "<<", ">>"]

    def operand(depth):
        is_nested = depth and rng.random() < 0.3
        sign = rng.choice(["", "-", "~"])
        return sign + (f"({draw(depth - 1)})" if is_nested else rng.choice("xyw"))

    def draw(depth):
        rest = [rng.choice(symbols) + " " * rng.randrange(2) + operand(depth) for _ in range(4)]
        return operand(depth) + "".join(rest)

    variables = dict(zip("xyw", np.random.default_rng(1).integers(1, 9, (3, 20)), strict=True))
    for _ in range(100):
        text = draw(2) + rng.choice(["", " < x + y", " >= x | y"])
        with np.errstate(all="ignore"):
            assert_same(lw.evaluate(text, variables), eval(text, {}, variables))


def test_every_function_of_numexpr():
    numexpr = pytest.importorskip("numexpr")
    binary = ("fmod", "arctan2", "hypot", "nextafter", "copysign", "maximum", "minimum", "complex")
    operands = dict.fromkeys(binary, "x, b") | {"where": "b > 0, x, b", "arccosh": "x + 1"}
    operands |= dict.fromkeys(("real", "imag", "conj"), "x * (1 + 2j)") | {"round": "x * 5"}
    variables = {"x": A.astype(float), "b": B}
    texts = [f"{f}({operands.get(f, 'x')})" for f in numexpr.expressions.functions]
    texts += ["sum(x * b, axis=0)", "prod(x, 1)", "min(x + b, axis=1)", "max(x, axis=None)"]
    texts.remove("contains(x)")
    for text in texts:
        wanted = numexpr.evaluate(text, variables)
        np.testing.assert_allclose(lw.evaluate(text, variables), wanted, 1e-14, strict=True)


def test_functions_have_numpys_dtypes_and_our_bits():
    assert_same(lw.evaluate("sin(a) + erf(a)", VARIABLES), lw.sin(A) + lw.erf(A))
    assert_same(lw.evaluate("sqrt(k)", VARIABLES), np.sqrt(K))
    assert_same(lw.evaluate("clip(k, 2, n)", VARIABLES), np.clip(K, 2, 3))
    assert_same(lw.evaluate("a - max(a, axis=-2)", VARIABLES), A - A.max(0))
    assert_same(lw.evaluate("complex(1, x)", {"x": np.inf}), np.complex128(1, np.inf))


@pytest.mark.parametrize("kind", [float, np.float64, np.float32, np.array])
def test_scalars_get_our_bits(kind):
    xs = [kind(x) for x in np.random.default_rng(2).uniform(0.1, 9, 100)]
    got = np.array([lw.evaluate("tan(x) + x ** 1.7 + log10(x)", {"x": x}) for x in xs])
    x = np.array(xs)
    assert_same(got, lw.tan(x) + lw.power(x, 1.7) + lw.log10(x))


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("1 / 2", np.float64(0.5)),
        ("2 ** 62 + 1", np.int64(2**62 + 1)),
        ("1 / 0", np.float64(np.inf)),
        ("1 // 0", np.int64(0)),
        ("(-8) ** 0.3", np.float64(np.nan)),
        ("10.0 ** 400", np.float64(np.inf)),
        ("~(1 > 2)", np.True_),
        ("(-1) ** 9 ** 99", np.int64(-1)),
        ("where(1, 2, 3)", np.int64(2)),
        ("floor(10 ** 30)", np.float64(1e30)),
    ],
)
def test_numbers_alone(text, wanted):
    assert_same(lw.evaluate(text, {}), wanted)


@pytest.mark.parametrize(
    "text", ["9**9**9**9", "1 << 10**12", "n**n**n**n**n", "9**999*" * 9 + "1"]
)
def test_huge_integers_are_refused(text):
    with pytest.raises(OverflowError, match="4096 bits"):
        lw.evaluate(text, VARIABLES)


@pytest.mark.parametrize(
    ("text", "column"),
    [
        *[("(lambda: ran())()", 1), ("1 + a.real", 5), ("[ran() for _ in a]", 1), ("ran()", 1)],
        *[("a[0]", 1), ("a if a else b", 1), ("a and b", 3), ("not a", 1), ("a < b < k", 7)],
        *[("a @ b", 3), ("a is b", 3), ("a += b", 3), ("a +< b", 3), ("(y := a)", 2), ("a, b", 1)],
        *[("__import__('os')", 12), ("a # b", 3), ("a\0", 2), ("a + None", 5), ("a +", 4), ("", 1)],
        *[("sin(a, b)", 1), ("sin(a, out=b)", 8), ("sin(*a)", 5), ("max(a, b)", 1), ("a; b", 2)],
        *[("  a + nowhere", 7), ("é + é + ran.x", 9), ("np.sin(a)", 1), ("cast(a)", 1), ("(a", 1)],
    ],
)
def test_anything_else_is_refused_with_its_place(text, column):
    calls = []
    with pytest.raises(ValueError, match=rf"(?s)^expression has .*\(column {column}\)") as raised:
        lw.evaluate(text, VARIABLES | {"ran": lambda: calls.append(1)})
    assert str(raised.value).endswith("\n    " + " " * (column - 1) + "^")
    assert not calls


def test_spaces_and_lines():
    assert_same(lw.evaluate("\n\t a\r\n  +\u00a0b\n* 2 \n", VARIABLES), A + B * 2)
    with pytest.raises(ValueError, match=r"line 3, column 4\):\n     \+ c\n       \^"):
        lw.evaluate("\na\n + c\n", VARIABLES)


def test_limits():
    assert_same(lw.evaluate("(1 + " * 150 + "k" + ")" * 150, VARIABLES), K + 150)
    for text in ["-" * 201 + "a", "-" * 50_000 + "a", "a**" * 50_000 + "a", "(" * 999 + "a"]:
        with pytest.raises(ValueError, match="nest"):
            lw.evaluate(text, VARIABLES)
    with pytest.raises(ValueError, match="at most 250000"):
        lw.evaluate("a+" * 125_000 + "a", VARIABLES)


@pytest.mark.parametrize("count", [500, 5000])
def test_a_long_sum(count):
    rows = np.random.default_rng(3).normal(size=(count, 9))
    variables = {f"x{index}": row for index, row in enumerate(rows)}
    assert_same(lw.evaluate(f"2 * ({' + '.join(variables)})", variables), 2 * sum(rows))


def test_the_callers_names():
    B = np.float32(2)
    assert_same(lw.evaluate("A * B"), A * B)
    with pytest.raises(ValueError, match="the name 'A'"):
        lw.evaluate("A", {})
    assert_same(lw.fuse(lambda x: lw.evaluate("x * 2") + 1)(A), A * 2 + 1)


def test_no_array_is_kept():
    x = np.ones(5)
    reference = weakref.ref(x)
    gc.disable()
    try:
        lw.evaluate("x + 1")
        del x
        assert reference() is None
    finally:
        gc.enable()


def test_what_a_variable_may_be():
    assert_same(lw.evaluate("x * 2", {"x": [1, 2]}), np.array([2, 4]))
    assert_same(lw.evaluate("x * 2", np.array([(1,), (2,)], [("x", "i2")])), np.int16([2, 4]))
    for value in ["text", None, object(), np.array(["a"])]:
        with pytest.raises(TypeError, match=r"^x "):
            lw.evaluate("x * 2", {"x": value})
    with pytest.raises(TypeError, match=r"^variables"):
        lw.evaluate("x", [1])
    with pytest.raises(TypeError, match=r"^expression"):
        lw.evaluate(b"x")


def test_tables():
    pd, pl, pa = map(pytest.importorskip, ["pandas", "polars", "pyarrow"])
    text, columns = "where(x > 1, x / 2, -y)", {"x": [1, None, 3], "y": [4.0, 5.0, 6.0]}
    got = lw.evaluate(text, pd.DataFrame(columns, index=[7, 8, 9]))
    pd.testing.assert_series_equal(got, pd.Series([-4, -5, 1.5], [7, 8, 9]))
    assert lw.evaluate(text, pl.DataFrame(columns)).to_list() == [-4, None, 1.5]
    assert lw.evaluate(text, pa.table(columns)).to_pylist() == [-4, None, 1.5]


@pytest.mark.parametrize("text", ["a * b + 1", "a", "a > h", "z * 2", "sum(k, axis=0)", "1 / 2"])
def test_out(text):
    wanted = lw.evaluate(text, VARIABLES)
    out = np.zeros_like(wanted)
    assert lw.evaluate(text, VARIABLES, out=out) is out
    assert_same(out, np.asarray(wanted))


def test_out_may_overlap():
    x = np.arange(5000.0)
    wanted = x[:-1] * 2 + x[1:]
    assert_same(lw.evaluate("p * 2 + q", {"p": x[:-1], "q": x[1:]}, out=x[1:]), wanted)


def test_errors_leave_out_untouched():
    overlapping = np.lib.stride_tricks.as_strided(np.zeros(6), (3, 4), (8, 8))
    for text, out, error in [
        ("a * b", np.zeros((3, 4), np.float32), TypeError),
        ("z * 2", np.zeros((3, 4)), TypeError),
        ("b * 2", np.zeros((3, 4)), ValueError),
        ("a * b", np.broadcast_to(np.zeros((3, 4)), (3, 4)), ValueError),
        ("a * b", overlapping, ValueError),
        ("k + k ** -k", np.zeros_like(K), ValueError),
        ("k + 1 + 70000", np.zeros_like(K), OverflowError),
        ("b * 2", [0.0] * 4, TypeError),
    ]:
        with pytest.raises(error):
            lw.evaluate(text, VARIABLES, out=out)
        assert not np.any(out)


def test_out_needs_no_temporary(generate_after):
    x, out = np.ones((2, 1 << 19))
    lw.evaluate("sin(x) * 2 + x / 3", out=out)
    limit = lw.get_cache_limit()
    lw.set_cache_limit(0)
    tracemalloc.start()
    try:
        lw.evaluate("sin(x) * 2 + x / 3", out=out)
        assert tracemalloc.get_traced_memory()[1] < x.nbytes / 4
    finally:
        tracemalloc.stop()
        lw.set_cache_limit(limit)
    assert_same(out, lw.sin(x) * 2 + x / 3)


def test_other_libraries_with_and_without_out():
    pd, xr, da = map(pytest.importorskip, ["pandas", "xarray", "dask.array"])
    a = A.astype(float)
    for hold in (np.ma.array, pd.DataFrame, xr.DataArray, da.from_array):
        x, out = hold(a.copy()), hold(np.zeros_like(a))
        text, wanted = "where(x > 0.5, sin(x), -x) * 2", np.where(a > 0.5, lw.sin(a), -a) * 2
        got = lw.evaluate(text, {"x": x})
        assert type(got) is type(x)
        assert lw.evaluate(text, {"x": x}, out=out) is out
        assert_same(np.asarray(got), wanted)
        assert_same(np.asarray(out), wanted)
