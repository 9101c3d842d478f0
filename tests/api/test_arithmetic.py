from itertools import product

import lanewise as lw
import numpy as np
import pytest
from support import reference
from support.arrays import (
    BFLOAT16,
    FLOATS,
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

NAMES = list(reference.OPERATIONS)


def random_clamp(rng, dtype):
    bounds = random_values(rng, 2, dtype).tolist()
    return tuple(None if rng.random() < 0.2 else bound for bound in bounds)


@pytest.mark.usefixtures("each_variant")
@pytest.mark.parametrize("name", NAMES)
def test_any_shapes_dtypes_and_layouts(name, rng, rounds):
    for _ in rounds(60):
        shape, dtype = random_shape(rng), pick(rng, NUMERIC)
        operands = [random_array(rng, shape, dtype)]
        other = dtype if rng.random() < 0.5 else pick(rng, [*NUMERIC, np.dtype(bool)])
        scalar = pick(rng, [3, 2.5, True, random_values(rng, 1, other)[0]])
        operands.insert(
            rng.integers(2), scalar if rng.random() < 0.3 else random_array(rng, shape, other)
        )
        expected = reference.arithmetic(name, *operands)
        clamp = random_clamp(rng, expected.dtype) if rng.random() < 0.5 else None
        expected = reference.arithmetic(name, *operands, clamp)
        out = relaid(rng, np.zeros_like(expected)) if rng.random() < 0.4 else None
        result = getattr(lw, name)(*operands, clamp=clamp, out=out)
        assert out is None or result is out
        assert_same(result, expected, describe(*operands, clamp, out))


@pytest.mark.parametrize(("a", "b"), list(product([*NUMERIC, np.dtype(bool)], NUMERIC)), ids=str)
def test_promotion_is_numpys(a, b):
    for name in ("add", "divide", "minimum"):
        x, y = np.ones(3, a), np.ones(3, b)
        assert getattr(lw, name)(x, y).dtype == getattr(np, name)(x, y).dtype


@pytest.mark.parametrize("dtype", INTEGERS, ids=str)
@pytest.mark.parametrize("name", [name for name in NAMES if name != "divide"])
def test_clamped_integers_are_exact_for_any_python_integer(name, dtype):
    info, x = np.iinfo(dtype), edge_values(dtype)
    span = info.max - info.min
    near = [info.min, info.max, -info.max, span, -span, 2 * span, 2**63, -(2**63), 2**64 - 2]
    numbers = {n + step for n in near for step in (-1, 0, 1) if abs(n + step) < 2**64}
    for number, clamp in product(numbers, [(None, None), (1, info.max - 1)]):
        for operands in [(x, number), (number, x)]:
            expected = reference.arithmetic(name, *operands, clamp)
            assert_same(getattr(lw, name)(*operands, clamp=clamp), expected, describe(*operands))


@pytest.mark.usefixtures("each_variant")
@pytest.mark.parametrize("dtype", FLOATS, ids=str)
def test_clamp_with_every_pair_of_special_bounds(dtype):
    x = edge_values(dtype)
    for clamp in product(x.tolist(), repeat=2):
        assert_same(lw.multiply(x, 1, clamp=clamp), reference.clamped(x, clamp), clamp)


@pytest.mark.usefixtures("each_variant")
def test_clip(rng, rounds):
    for _ in rounds(80):
        shape, dtype = random_shape(rng), pick(rng, [*NUMERIC, np.dtype(bool)])
        x = random_array(rng, shape, dtype)
        lo, hi = (
            pick(
                rng,
                [None, 2, 7.5, random_array(rng, shape, pick(rng, [dtype, pick(rng, NUMERIC)]))],
            )
            for _ in range(2)
        )
        promoted = reference.result_type(*(given for given in (x, lo, hi) if given is not None))
        with np.errstate(invalid="ignore"):
            expected = reference.clamped(x.astype(promoted), (lo, hi))
        assert_same(lw.clip(x, lo, hi), expected, describe(x, lo, hi))


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        (lambda: lw.add(np.uint8([10, 250]), 10), np.uint8([20, 4])),
        (lambda: lw.add(np.uint8([10, 250]), 10, clamp=(None, None)), np.uint8([20, 255])),
        (lambda: lw.add(np.uint8([10, 250]), 10, clamp=(-np.inf, 100.0)), np.uint8([20, 100])),
        (lambda: lw.add(np.uint8([1]), 1, clamp=[np.float32(5), np.array(9)]), np.uint8([5])),
        (lambda: lw.divide(np.uint8([150]), 300), np.float64([0.5])),
        (lambda: lw.minimum(np.uint8([7]), 300), np.uint8([7])),
        (lambda: lw.maximum(np.int8([7]), -(10**400)), np.int8([7])),
        (lambda: lw.clip(np.float16([1, -2]), -1e6, 1e6), np.float16([1, -2])),
        (lambda: lw.clip(np.uint8([1, 9]), 1.5, 3), np.float64([1.5, 3])),
        (lambda: lw.add(np.float32([1]), np.float64(1)), np.float64([2])),
        (lambda: lw.add(np.float32([1]), 2**80), np.float32([2**80])),
        (lambda: lw.add(np.uint64([1]), 2**64 - 2), np.uint64([2**64 - 1])),
        (lambda: lw.minimum(2**70, 5), np.int64(5)),
        (lambda: lw.add(1, 2, out=(np.zeros((), int),)), np.int64(3)),
        (lambda: lw.cast(2**70, float), np.float64(2**70)),
        (lambda: lw.add(1, 2.5), np.float64(3.5)),
        (lambda: lw.add(2**63, -5, clamp=(None, None)), np.int64(2**63 - 5)),
        (lambda: lw.add([1, 2], (3, 4)), np.int64([4, 6])),
        (lambda: lw.maximum(np.array([True, False]), False), np.array([True, False])),
        (lambda: lw.multiply(np.ones(1, BFLOAT16), 2.5), np.full(1, 2.5, BFLOAT16)),
    ],
)
def test_scalars(call, expected):
    assert_same(call(), expected)


U8, F16, F32 = np.uint8([1, 2]), np.float16([1, 2]), np.float32([1, 2])


@pytest.mark.parametrize(
    ("function", "operands", "clamp", "error", "message"),
    [
        (lw.add, (U8, 300), None, OverflowError, "b is 300.*uint8"),
        (lw.subtract, (-1, U8), None, OverflowError, "a is -1.*uint8"),
        (lw.minimum, (U8, -5), None, OverflowError, "b is -5"),
        (lw.maximum, (F16, 1e6), None, OverflowError, "b is 1000000.0.*float16"),
        (lw.add, (F32, 1e39), None, OverflowError, "float32"),
        (lw.add, (F32, 10**5000), None, OverflowError, "16610 bits"),
        (lw.add, (U8, 2**64), (0, 255), OverflowError, "b is 18446744073709551616"),
        (lw.add, (U8, 1), (300, None), OverflowError, "lower bound is 300"),
        (lw.add, (F16, 1), (None, -1e6), OverflowError, "upper bound"),
        (lw.add, (U8, 1), (0.5, None), TypeError, "lower bound is 0.5.*whole"),
        (lw.add, (U8, 1), (0, np.nan), TypeError, "upper bound is nan"),
        (lw.add, (F32, 1), (F32, None), TypeError, "lower bound.*scalar"),
        (lw.add, (F32, 1), ("0", "1"), TypeError, "lower bound.*str"),
        (lw.add, (F32, 1), 6, TypeError, r"clamp.*int.*\(lo, hi\)"),
        (lw.add, (F32, 1), (0, 1, 2), ValueError, "clamp has 3 items"),
        (lw.add, (F32, None), None, TypeError, "b is None"),
        (lw.add, (F32, [1, 2, 3]), None, ValueError, r"b has shape \(3,\).*\(2,\)"),
        (lw.add, (F32.astype("c8"), 1), None, TypeError, "a has dtype complex64"),
        (lw.add, (F32, np.array(["a", "b"])), None, TypeError, "b has dtype <U1"),
        (lw.subtract, (U8 > 1, True), None, TypeError, "bool"),
    ],
    ids=lambda value: "",
)
def test_errors_name_the_cause_and_leave_out_alone(function, operands, clamp, error, message):
    dtype = next(x.dtype for x in operands if isinstance(x, np.ndarray))
    out = np.ones(2, dtype)
    with pytest.raises(error, match=message):
        function(*operands, clamp=clamp, out=out)
    assert (out == 1).all()
