"""What every function makes of a True that is not stored as 1, and of 0-d operands."""

import lanewise as lw
import numpy as np
import pytest
from lanewise.testing import KernelTester
from support.arrays import NUMERIC, assert_same, pick, relaid

FUNCTIONS = {
    f"{f.__module__}.{f.__name__}": f
    for f in [*vars(lw).values(), *vars(lw.approx).values()]
    if type(f) is type(lw.add) and f is not lw.cast
}
each_function = pytest.mark.parametrize("function", FUNCTIONS.values(), ids=FUNCTIONS)


def any_bytes(rng, size=131):
    return rng.choice(np.uint8([0, 0, 0, 1, 2, 128, 254, 255]), size).view(bool)


def tidied(x):
    return x.view(np.uint8) != 0 if isinstance(x, np.ndarray) and x.dtype == bool else x


@np.errstate(all="ignore")
def results(function, operands, **options):
    """Empty if the function does not take these types."""
    try:
        found = function(*operands, **options)
    except TypeError:
        return ()
    return found if isinstance(found, tuple) else (found,)


@pytest.mark.usefixtures("each_variant")
@each_function
def test_any_byte_is_true(function, rng):
    for others in ("bools", "bools", "numbers", "scalar"):
        operands = [any_bytes(rng) for _ in range(function.nin)]
        place = rng.integers(function.nin)
        if others == "numbers" and function.nin > 1:
            operands[place] = rng.integers(3, size=131).astype(pick(rng, NUMERIC))
        elif others == "scalar":
            operands[place] = np.array(254, np.uint8).view(bool)
        expected = results(function, [np.asarray(tidied(x)) for x in operands])
        found = results(function, [pick(rng, [x, relaid(rng, x)]) for x in operands])
        for ours, theirs in zip(found, expected, strict=True):
            assert_same(ours, theirs, others)


@pytest.mark.usefixtures("each_variant")
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (lambda a, b: lw.minimum(a, b), np.logical_and),
        (lambda a, b: lw.maximum(a, b, clamp=(False, True)), np.logical_or),
        (lambda a, b: lw.clip(a, None, None), lambda a, b: a),
        (lambda a, b: lw.clip(a, b, None), np.logical_or),
        (lambda a, b: lw.clip(a, False, b), np.logical_and),
        (lambda a, b: lw.min_n([a]), lambda a, b: a),
        (lambda a, b: lw.min_n([a, b] * 6), np.logical_and),
        (lambda a, b: lw.max_n(iter([a, b, a])), np.logical_or),
        (lambda a, b: lw.max_n([a, b], skip=True), np.logical_and),
        (lambda a, b: lw.min_n([a, b], skip=False), np.logical_or),
        (lambda a, b: lw.max_n([a, np.int8(b) - 1], skip=1), lambda a, b: -np.int8(a & ~b)),
        (lambda a, b: lw.cast(a, "u1"), lambda a, b: np.uint8(a)),
        (lambda a, b: lw.cast(a, "f2"), lambda a, b: np.float16(a)),
        (lambda a, b: lw.affine(a, b, a), lambda a, b: np.float32(a) * b + a),
        (lambda a, b: lw.affine(a, 3, 1, dtype="u1"), lambda a, b: np.uint8(a) * 3 + 1),
        (lambda a, b: lw.exp2(a), lambda a, b: np.float32(a) + 1),
        (lambda a, b: lw.add(a, 1.0, where=b, out=np.zeros(a.shape)), lambda a, b: (a + 1.0) * b),
    ],
)
def test_any_byte_is_true_beside_options(ours, theirs, rng):
    a, b = any_bytes(rng), any_bytes(rng)
    assert_same(ours(a, b), theirs(tidied(a), tidied(b)))


def test_a_bool_is_tidied_in_place(rng):
    a = any_bytes(rng)
    expected = tidied(a)
    assert_same(lw.max_n([a], out=a), expected)


@each_function
def test_a_0d_result_is_a_scalar_unless_out_is_given(function):
    for dtype in ("f4", "i4"):
        operands = [np.ones((), dtype)] * function.nin
        found = results(function, operands)
        assert all(isinstance(x, np.generic) for x in found)
        if found:
            outs = tuple(np.zeros((), x.dtype) for x in found)
            for out, result, scalar in zip(
                outs, results(function, operands, out=outs), found, strict=True
            ):
                assert result is out
                assert_same(out, scalar)


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        (lambda: lw.add(1, 2.5), np.float64(3.5)),
        (lambda: lw.cast(np.array(2.5), "u1"), np.uint8(2)),
        (lambda: lw.min_n([np.array(2, ">i2"), 3]), np.int16(2)),
        (lambda: lw.max_n(iter([np.array(2, "i2"), np.array(3, "i2")])), np.int16(3)),
        (lambda: lw.roll(np.array("ab"), 1), np.str_("ab")),
        (lambda: lw.roll(np.array(5, ">i2"), 1), np.int16(5)),
    ],
)
def test_scalar_results_round_and_hash(call, expected):
    assert type(call()) is type(expected)
    assert {call()} == {expected}


@pytest.mark.parametrize("name", ["u8", "i8", "u1", "f4", "f32", "s8", "u16", "i16"])
def test_a_dtypes_name_means_one_thing(name):
    dtype = lw.cast([1], name).dtype
    assert name not in ("u8", "i8", "u1", "f4") or dtype == np.dtype(name)
    assert {kernel.dtype for kernel in lw.kernels("add", name)} == {dtype}
    seen = set()

    def add(a, b, out):
        seen.add(a.dtype)
        with np.errstate(all="ignore"):
            np.add(a, b, out=out)

    KernelTester().batch_size(3).test(add, op="add", dtype=name)
    assert seen == {dtype}
