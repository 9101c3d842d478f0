"""A fused function does what the plain one does, whatever is in it."""

import copy
import io
import pickle
import warnings
from collections import namedtuple
from contextlib import redirect_stdout
from dataclasses import dataclass
from itertools import product

import lanewise as lw
import numpy as np
import pytest
from scipy import special
from support.arrays import BFLOAT16, NUMERIC, assert_same, edge_values

DTYPES = [np.dtype(bool), *NUMERIC]
Pair = namedtuple("Pair", ["first", "second"])


def assert_alike(actual, expected, context=""):
    assert type(actual) is type(expected), context
    if isinstance(expected, tuple | list):
        for pair in zip(actual, expected, strict=True):
            assert_alike(*pair, context)
    elif isinstance(expected, dict):
        assert_alike(list(actual.items()), list(expected.items()), context)
    elif isinstance(expected, np.ndarray | np.generic) and expected.dtype.kind in "biufV":
        assert actual.dtype == expected.dtype, context
        assert_same(np.asarray(actual), np.asarray(expected), context)
    else:
        assert np.all(actual == expected), context


def check(function, *arguments):
    """The result, the arguments afterwards, or else the type of the error."""
    theirs, ours = copy.deepcopy(arguments), copy.deepcopy(arguments)
    try:
        with np.errstate(all="ignore"):
            expected = function(*theirs)
    except (TypeError, ValueError, OverflowError, IndexError, AttributeError) as error:
        with pytest.raises(type(error)):
            lw.fuse(function)(*ours)
    else:
        with np.errstate(all="raise"):
            assert_alike(lw.fuse(function)(*ours), expected, repr(arguments))
    assert_alike(ours, theirs, repr(arguments))


def program(text):
    scope = {"np": np, "lw": lw, "copy": copy, "pickle": pickle, "Pair": Pair}
    *statements, result = text.split("; ")
    exec("\n ".join(["def f(x, y):", *statements, f"return {result}"]), scope)
    return scope["f"]


def edges(dtype):
    return np.array([True, False] * 4) if dtype.kind == "b" else edge_values(dtype)[:8]


@pytest.mark.parametrize(
    "text",
    [
        *(f"x {operator} y" for operator in ["+", "-", "*", "/", "//", "%", "<", "==", "&", ">>"]),
        *("x += y; x", "x /= y; x", "x[...] = y; x", "np.where(x, x, y)", "divmod(x, y)"),
        "np.select([x > 1, x < 0], [x, y], 3)",
    ],
)
def test_every_pair_of_dtypes(text):
    function = program(text)
    for first, second in product(DTYPES, DTYPES):
        x, y = edges(first), edges(second)[::-1]
        if "[...]" in text and first.kind in "ui":
            y = (np.arange(8) * 1.75).astype(second)  # beyond the range NumPy depends on the CPU
        check(function, x, y)
    for dtype, number in product(DTYPES, [True, 3, -1, 300, 2**70, 2.5, 1e300, np.float32(2)]):
        # NumPy refuses to compare bools with a huge integer, and we give the answer.
        if "[...]" not in text and (dtype.kind, number) != ("b", 2**70):
            check(function, edges(dtype), number)


@pytest.mark.parametrize("exponent", [2, 2.0, 0.5, -1, 0, 1])
def test_powers_that_numpy_computes_exactly(exponent):
    for dtype in DTYPES:
        if dtype.kind == "f" or (dtype != BFLOAT16 and type(exponent) is int):
            check(lambda x: x**exponent, edges(dtype))


def test_astype_truncates_and_wraps():
    for source, target in product(DTYPES, DTYPES):
        small = source.kind not in "bui" and target.kind in "ui"
        x = np.array([0, 0.9, 1.5, 2.5, 100.75], source) if small else edges(source)
        check(lambda x, dtype: (x.astype(dtype), (-x.astype("f4")).astype("f8")), x, target)


@pytest.mark.parametrize(
    "text",
    [
        *("x @ y.T + 1", "np.sort(x * -1) * y", "(x + y)[x > 4] * 2", "x[[0, 2], [1, 1]] + 1"),
        *("x * 2 if (x > y).any() else y", "(x + 1j * y).conj()", "np.fft.fft(x + 1).real * 2"),
        *("np.cumsum(x + y, 1) - 1", "x.reshape(-1)[::2] + 1", "np.concatenate([x + 1, y * 2])"),
        *("np.stack([x + 1, y * 2, x - y], axis=-1)", "np.stack([x + 1, y])", "x.T + y.T"),
        *("x[0, 0] + y[1, 1]", "(x + y)[1, 2]", "[row * 2 for row in x + y]", "(x + 1).tolist()"),
        *("len(x + 1), (x + 1).shape, (x * y).dtype, x.ndim, (x + y).size, (x + y).nbytes",),
        *("np.shape(x + 1), np.result_type(x + 1, 1.0), np.zeros_like(x + y, int)",),
        *("x.clip(2, 5) + np.clip(y, None, 3) + np.clip(x, a_min=y, a_max=9)",),
        *("np.round(x / 3, 2) + (y / 7).round()", "np.nan_to_num(x / (y - 1), posinf=5)"),
        *("np.add(x, y, dtype='f8')", "np.add(x, 1, order='F')", "np.add.outer(x[0], y[0] + 1)"),
        *("np.add.at(x, ([0, 0], [1, 1]), 5); x + 1", "z = x + 1; x.sort(); z + x"),
        *("z = x * 2; np.asarray(x)[0] = 7; z + x", "v = memoryview(x); z = x + 1; v[0, 0] = 9; z"),
        *("z = x + y; x.flat[2] = 5; z, x + 1", "z = x + 1; x.shape = (12,); z, x + 1"),
        *("z = x + 1; w = z[1]; w += 5; z", "z = x + 1; w = z; w *= 2; z", "z = x.T; z += 1; x"),
        *("z = x.copy(); x[...] = y; y[...] = z; z", "x[0], x[1] = x[1] + 0, x[0] + 0; x"),
        *("x[x > 3] = 0; x + y", "z = x - y; z[z < 0] = 1.5; z", "x[y > 5] += 1; x"),
        *("np.modf(x / 4, out=(x, y))", "np.negative(x, x)", "np.sqrt(x, out=x, where=y > 4)"),
        *("copy.copy(x + 1), copy.deepcopy([y + 1])", "pickle.loads(pickle.dumps(x + 1))"),
        *("str(x + 1), repr(y * 2), format((x + 1)[0, 0], '.1f')", "7 in x + 1", "float(x[0, :1])"),
        *("isinstance(x + 1, np.ndarray), np.isscalar(x), hasattr(x, 'mask')", "x.nope"),
        *("{'a': x + 1, 'b': [y + 1, (x * y,)]}", "Pair(x + 1, y)", "x + np.ones(5)", "x[9]"),
        *("x += 1; x + np.ones(5)", "bool(x + 1)", "x + [1, 2, 3, 4]", "x + None", "hash(x)"),
        *("np.ma.array(x + 1, mask=y > 4).filled(0)", "x.view('u4') >> 3", "x.view('c8') * 2"),
        *("np.roll(x, np.array([1, 2]), (0, 1)), lw.roll(x, 1, 0), lw.roll(x, 1, 1, out=x)",),
        *("lw.affine(x + 1, 2, y, out=y)", "lw.add(x, 1, out=y.view('i4'))", "lw.sincos(x + y)"),
        *(
            "lw.add(x, 1, where=x > 4, out=y)",
            "lw.min_n(z + 1 for z in (x, y))",
            "lw.cast(x, 'u1')",
        ),
        *("np.broadcast_to(x[0] + 1, (2, 4)) * 2", "x[:0] + 1", "x[:1, :1] + y[:1, :1]"),
        *(
            "z = np.empty((3, 4)); z[...] = x + 1; z += y; z",
            "np.power(x.astype(int), -y.astype(int))",
        ),
    ],
)
def test_nothing_breaks(text):
    x = np.arange(12, dtype=np.float32).reshape(3, 4)
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        check(program(text), x, x[::-1] + 1)


def test_arguments_without_dimensions_give_scalars():
    check(program("x += 1; x * y, x, np.where(x > y, x, y) + 1"), np.array(2.5), np.array(3))


def test_what_is_printed():
    with redirect_stdout(io.StringIO()) as text:
        lw.fuse(lambda x: print(x + 1))(np.arange(3))
    assert text.getvalue() == "[1 2 3]\n"


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        *((np.exp, lw.exp), (np.arcsinh, lw.asinh), (lambda x: x**1.5, lambda x: lw.power(x, 1.5))),
        *((special.erf, lw.erf), (special.gammaln, lw.lgamma)),
    ],
)
@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_math_functions_have_our_bits(theirs, ours, dtype, rng):
    x = rng.uniform(0, 9, 5000).astype(dtype)
    assert_same(lw.fuse(lambda x: theirs(x * 0.5) + 1)(x), ours(x * 0.5) + 1)


def test_math_on_bytes_has_numpys_dtype():
    x = np.uint8([1, 2, 3])
    assert_same(lw.fuse(np.log)(x), lw.log(x, dtype=np.float16))


def test_nothing_goes_stale():
    state = {"gain": 2.0, "table": np.ones(50_000), "offset": np.zeros(1)}
    fused = lw.fuse(lambda x, k: x * state["gain"] * k + state["table"] + state["offset"])
    x = np.arange(50_000.0)
    for turn in range(4):
        state["gain"] += 1
        state["table"][turn] = 9
        state["offset"] += 1
        assert_same(fused(x, turn), fused.__wrapped__(x, turn))


@pytest.mark.parametrize("size", [10, 100_000])
def test_an_array_that_is_no_argument_is_read_when_it_is_used(size):
    def function(x):
        buffer = np.ones(size)
        early = x + buffer
        buffer[:] = 5
        return early * buffer

    check(function, np.arange(float(size)))


def test_a_value_that_escapes_stays_usable():
    kept = []
    x = np.arange(4.0)
    lw.fuse(lambda x: kept.append(lambda y=x * 2: y))(x)
    x[:] = 0
    y = kept[0]()
    y += 1
    assert_same(y * 2, [2.0, 6, 10, 14])
    assert_same(np.sqrt(y[1:2] + 1) + lw.add(y, 0)[:1], [3.0])
    assert_same(lw.fuse(lambda y: y - 1)(y), [0.0, 2, 4, 6])


@dataclass
class Model:
    state: np.ndarray
    history: list

    @lw.fuse
    def step(self, x, *, rate=0.5):
        self.state = self.state + rate * x
        self.history.append(x * 2)
        return Model(x + 1, [])


def test_methods_keywords_and_objects():
    model, x = Model(np.ones(3), []), np.arange(3.0)
    other = model.step(x=x, rate=2)
    assert_alike([model.state, *model.history, other.state], [1 + 2 * x, x * 2, x + 1])
    assert "1 pass," in model.step.explain(x)
    assert len(model.history) == 1


def test_arrays_in_lists_and_dicts_are_arguments():
    def function(layers, named):
        for layer in layers:
            layer *= named["gain"]
        layers.append(layers[0] + 1)
        named["sum"] = layers[0] + layers[1]
        return layers

    check(function, [np.ones(3), np.arange(3.0)], {"gain": np.full(3, 2.0)})
    layers = [np.ones(3), np.ones(3)]
    assert lw.fuse(function)(layers, {"gain": np.ones(3)}) is layers
    assert "1 pass," in lw.fuse(function).explain(layers[:2], {"gain": np.ones(3)})


def test_an_argument_that_is_returned_is_the_same_object():
    x = np.ones(3)
    assert lw.fuse(lambda x: np.add(x, 1, out=x))(x) is x


def test_fused_functions_call_each_other_in_one_pass():
    inner = lw.fuse(lambda x, y: x * y + 1)
    outer = lw.fuse(lambda x: inner(x + 1, np.arange(4.0)) * 2)
    assert_same(outer(np.ones(4)), [2.0, 6, 10, 14])
    assert "1 pass," in outer.explain(np.ones(4))


def test_a_memory_map_is_updated(tmp_path):
    x = np.memmap(tmp_path / "x", "f4", "w+", shape=5)
    assert lw.fuse(lambda x: x.__iadd__(2))(x) is x
    assert np.fromfile(tmp_path / "x", "f4").tolist() == [2] * 5


def test_reshaping_an_argument_through_another_name_is_refused():
    x = np.ones((4, 6))

    def function(y):
        z = y + np.ones(6)
        x.shape = (24, 1)
        return z

    with pytest.raises(RuntimeError, match="another name"):
        lw.fuse(function)(x)
