from functools import cache
from itertools import product

import lanewise as lw
import ml_dtypes
import numpy as np
import pytest
from support import reference
from support.arrays import (
    BFLOAT16,
    FLOATS,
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

NARROW = [dtype for dtype in NUMERIC if dtype.itemsize <= 2]
WIDE = [dtype for dtype in NUMERIC if dtype.itemsize > 2]


def assert_casts(x, dtype, expected):
    for variant in lw.variants():
        with lw.use_variant(variant):
            assert_same(lw.cast(x, dtype), expected, variant)


@pytest.mark.parametrize(("source", "target"), list(product(NARROW, NUMERIC)), ids=str)
@np.errstate(all="ignore")
def test_cast_of_every_narrow_value(source, target):
    x = np.arange(256**source.itemsize).astype(f"u{source.itemsize}").view(source)
    exact = x.astype(np.float32)  # so NumPy's conversion from it is one rounding
    if target.kind in "ui":
        info = np.iinfo(target)
        whole = np.rint(np.nan_to_num(exact.astype(float)))
        expected = whole.clip(info.min, None).astype(target)
        expected[whole >= info.max] = info.max
    else:
        expected = exact.astype(target)
    assert_casts(x, target, expected)


@cache
def hard_values():
    """Each dtype's range edges, and the ties between its neighbouring values."""
    rng = np.random.default_rng(0)
    values = [n + 0.5 for n in range(4)] + [2**bits for bits in (7, 8, 15, 16, 31, 32, 53, 63, 64)]
    values += [2**bits + step for bits in (7, 8, 15, 16, 31, 32) for step in (-1.5, -1, -0.5, 0.5)]
    for info in map(ml_dtypes.finfo, FLOATS):
        tiny, digits = float(info.smallest_subnormal), info.nmant + 1
        values += [tiny * n / 2 for n in (1, 2, 3, 5)] + [float(info.tiny) - tiny / 2]
        odd = [2**digits + 1, 2**digits + 3, 2 ** (digits + 1) - 1]
        values += [n << shift for n in odd for shift in range(0, 64 - digits, 3)]
        values += [n * 2.0 ** int(rng.integers(-150, 0)) for n in odd * 8]
        if info.bits < 64:
            values += [float(info.max), (2 ** (digits + 1) - 1) * 2.0 ** (info.maxexp - digits - 1)]
    return values + [-value for value in values]


@pytest.mark.parametrize(("source", "target"), list(product(WIDE, NUMERIC)), ids=str)
@np.errstate(all="ignore")
def test_cast_at_ties_and_range_edges(source, target, rng):
    near = np.array([reference.rounded(value, source) for value in hard_values()], source)
    bits = near.view(f"u{source.itemsize}")
    neighbours = np.concatenate([bits - 1, bits, bits + 1]).view(source)
    x = np.concatenate([neighbours, edge_values(source), random_values(rng, 300, source)])
    assert_casts(x, target, reference.cast(x, target))


def test_any_nonzero_byte_of_a_bool_is_one():
    assert_casts(np.uint8([0, 1, 255]).view(bool), np.float32, np.float32([0, 1, 1]))


@pytest.mark.parametrize("spec", [np.float32, "float32", " Float32 ", "f4", ">f4", np.dtype("f4")])
def test_ways_to_name_a_dtype(spec):
    assert_same(lw.cast([1, 2], spec), np.float32([1, 2]))


def held_by(working, x):
    """Without the values that affine computes more exactly; test_lost_digits.py has those."""
    if x.dtype.kind in "ui" and working == np.float64:
        x >>= max(8 * x.itemsize - 24, 0)
    elif x.itemsize == 8 and x.dtype.kind == "f":
        x[(abs(x) < 1e-37) | (abs(x) > 1e38)] = 0
    return x


@pytest.mark.usefixtures("each_variant")
@np.errstate(all="ignore")
def test_affine(rng, rounds):
    for _ in rounds(100):
        shape, source, target = random_shape(rng, most=300), pick(rng, NUMERIC), pick(rng, NUMERIC)
        if all(dtype.kind in "ui" and dtype.itemsize == 8 for dtype in (source, target)):
            continue
        narrow = all(dtype.itemsize <= 2 or dtype == np.float32 for dtype in (source, target))
        working = np.dtype(np.float32 if narrow else np.float64)
        x = held_by(working, random_array(rng, shape, source))
        scale, bias = (
            pick(
                rng, [rng.normal(), held_by(working, random_array(rng, shape, pick(rng, NUMERIC)))]
            )
            for _ in range(2)
        )
        clamp = pick(rng, [None, (-3.5, 100), (None, 0.0)])
        a, b, c = (reference.cast(np.asarray(v), working) for v in (x, scale, bias))
        inside = (-3, 100) if clamp == (-3.5, 100) and target.kind in "ui" else clamp
        expected = reference.cast(reference.clamped(np.asarray(a * b + c), inside), target)
        how = pick(rng, [{"dtype": target}, {"out": relaid(rng, np.zeros_like(expected))}])
        result = lw.affine(x, scale, bias, clamp=clamp, **how)
        assert_same(result, expected, describe(x, scale, bias, clamp))


@pytest.mark.usefixtures("each_variant")
@pytest.mark.parametrize("channels", [1, 2, 3, 4, 5, 20])
@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.uint8])
def test_affine_between_pixels_and_planes(rng, channels, dtype):
    image = rng.integers(40, size=(150, 203, channels), dtype=np.uint8)
    scale, bias = rng.integers(5, size=(2, channels)).astype(float)
    expected = (image * scale + bias).astype(dtype)
    planes = np.empty((channels, 150, 203), dtype)
    lw.affine(image, scale, bias, out=planes.transpose(1, 2, 0))
    assert_same(planes, expected.transpose(2, 0, 1))
    assert_same(lw.cast(planes.transpose(1, 2, 0), dtype, out=np.empty_like(expected)), expected)


@pytest.mark.parametrize(
    ("source", "result"),
    [("u1", "f4"), ("i2", "f4"), ("i4", "f8"), ("f2", "f2"), (BFLOAT16, BFLOAT16), ("?", "f4")],
)
def test_affines_default_dtype(source, result):
    assert_same(lw.affine(np.ones(2, source), 2, np.float64(1)), np.full(2, 3, result))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: lw.affine(np.int64([1]), 1, 0, dtype=np.uint64), TypeError, "lose digits"),
        (lambda: lw.affine(np.uint8([1]), 1e39, 0), OverflowError, "scale is 1e"),
        (lambda: lw.affine([1.0], 1, 0, dtype="f4", out=np.ones(1)), TypeError, "out has dtype"),
        (lambda: lw.cast([1], bool), TypeError, "dtype is bool"),
        (lambda: lw.cast([1], complex), TypeError, "dtype is complex128"),
        (lambda: lw.cast([1], "flaot32"), TypeError, "dtype is 'flaot32'"),
        (lambda: lw.cast([1], np.ones(2)), TypeError, "dtype is array"),
        (lambda: lw.cast([1], None), TypeError, "dtype is None"),
    ],
)
def test_errors(call, error, message):
    with pytest.raises(error, match=message):
        call()
