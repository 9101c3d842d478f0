"""The rules that hold for every function: layouts, out=, overlap and sizes."""

import pickle
import tracemalloc

import lanewise as lw
import numpy as np
import pytest
from lanewise import _core
from numpy.lib.stride_tricks import as_strided
from support.arrays import (
    NUMERIC,
    assert_same,
    describe,
    pick,
    random_array,
    random_shape,
    random_values,
    relaid,
)


def test_results_are_laid_out_as_numpys(rng, rounds):
    for _ in rounds(600):
        shape = random_shape(rng, most=500)
        a, b = (random_array(rng, shape, np.dtype("i2")) for _ in range(2))
        ours, theirs = lw.add(a, b), np.asarray(np.add(a, b))
        long = [axis for axis, length in enumerate(ours.shape) if length > 1 and ours.size]
        assert [ours.strides[k] for k in long] == [theirs.strides[k] for k in long], describe(a, b)
        assert ours.flags.owndata


@pytest.mark.usefixtures("each_variant")
def test_nothing_beside_out_is_written(rng, rounds):
    for _ in rounds(150):
        x = random_values(rng, random_shape(rng), pick(rng, NUMERIC[:8]))
        out = relaid(rng, np.zeros_like(x))
        assert_same(lw.add(relaid(rng, x), 0, out=out), x, describe(out))
        out[...] = 0
        assert not out.base.any(), describe(out)


def random_window(rng, memory, shape):
    window = memory
    for axis, length in enumerate(shape):
        step = pick(rng, [1, 1, 1, -1, 2])
        along = window[(slice(None),) * axis + (slice(None, None, step),)]
        start = pick(rng, [0, 0, 1, along.shape[axis] - length])
        window = along[(slice(None),) * axis + (slice(start, start + length),)]
    return window.T if window.T.shape == shape and rng.random() < 0.3 else window


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (lambda a, b, out: lw.subtract(a, b, out=out), np.subtract),
        (lambda a, b, out: lw.add(a, b[:1], out=out), lambda a, b: a + b[:1]),
        (lambda a, b, out: lw.min_n([a] * 6 + [b], out=out), np.minimum),
        (lambda a, b, out: lw.clip(a, b, 50, out=out), lambda a, b: np.maximum(a, b).clip(0, 50)),
        (lambda a, b, out: lw.affine(a, b, a, out=out), lambda a, b: a * b + a),
        (
            lambda a, b, out: lw.cast(a.view("u4"), "f4", out=out),
            lambda a, b: np.float32(a.view("u4")),
        ),
    ],
)
def test_out_may_overlap_the_inputs_in_any_way(ours, theirs, rng, rounds):
    for _ in rounds(60):
        shape = pick(rng, [(5,), (300,), (100_000,), (40, 40), (3, 700), (9, 9, 9)])
        memory = rng.integers(100, size=[2 * length + 2 for length in shape]).astype(np.float32)
        a, b, out = (random_window(rng, memory, shape) for _ in range(3))
        out = pick(rng, [a, b, out, out])
        expected = theirs(a.copy(), b.copy())
        assert_same(ours(a, b, out), expected, describe(a, b, out))


def test_cast_onto_its_own_memory_with_another_size():
    memory = np.zeros(5000, np.int32)
    small = memory.view(np.int8)[:5000]
    small[:] = np.arange(5000) % 100
    assert_same(lw.cast(small, np.int32, out=memory), np.arange(5000, dtype=np.int32) % 100)


@pytest.mark.parametrize(
    "call",
    [
        lambda x: lw.add(x, x, out=x),
        lambda x: lw.add(x, np.broadcast_to(x[0, 0], x.shape), out=x),
        lambda x: lw.add(x[..., 0], 1, out=x[..., 1]),
        lambda x: lw.min_n([x[0], x[1].astype("f4", copy=False), x[2].T.T], out=x[1]),
        lambda x: lw.affine(x[0].view("u2")[..., ::2], [1, 2, 3], 0, out=x[1]),
    ],
)
def test_no_full_size_temporary_without_partial_overlap(call):
    x = np.ones((3, 200_000, 3), np.float32)
    tracemalloc.start()
    call(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100_000


def test_sixty_four_dimensions(rng):
    shape = (2,) * 12 + (1,) * 52
    a = rng.random(shape).transpose(rng.permutation(64))
    b = rng.random(a.shape)
    assert_same(lw.add(a, b), a + b)


def test_more_than_2_to_the_31_elements():
    size = 2**31 + 77
    x = np.zeros(size, np.uint8)
    x[-3:] = [1, 2, 3]
    assert lw.add(x, 5, out=x)[-4:].tolist() == [5, 6, 7, 8]
    assert lw.add(x[::-1], np.broadcast_to(np.uint8(1), size), out=x[::-1])[0] == 9
    assert (x[:-3].min(), x[:-3].max()) == (6, 6)


@pytest.mark.usefixtures("each_variant")
def test_results_too_large_for_the_cache_are_streamed_intact():
    x = np.arange(min(_core.cache_bytes(), 2**28) // 4 + 3, dtype=np.uint32)
    padded = np.zeros(x.size + 2, np.uint32)
    lw.add(x, 1, out=padded[1:-1])
    assert (padded[0], padded[-1]) == (0, 0)
    assert np.array_equal(padded[1:-1], x + 1)


def test_memory_maps_and_read_only_arrays(tmp_path):
    np.arange(6, dtype=np.float32).tofile(tmp_path / "x")
    x = np.memmap(tmp_path / "x", np.float32, "r")
    assert type(lw.add(x, 1)) is np.ndarray
    out = np.memmap(tmp_path / "out", np.float32, "w+", shape=6)
    assert lw.add(x, 1, out=out) is out
    assert out.tolist() == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize(
    ("out", "error", "message"),
    [
        (np.ones(4, "f4"), ValueError, r"out has shape \(4,\), expected \(3,\)"),
        (np.ones((1, 3), "f4"), ValueError, "out has shape"),
        (np.ones(3), TypeError, "out has dtype float64, expected float32"),
        (np.frombuffer(bytes(12), "f4"), ValueError, "read-only"),
        (as_strided(np.ones(1, "f4"), (3,), (0,)), ValueError, "strides"),
        ([1.0, 1.0, 1.0], TypeError, "out is of type list"),
    ],
)
def test_bad_out(out, error, message):
    before = np.copy(out)
    with pytest.raises(error, match=message):
        lw.add(np.ones(3, "f4"), 7, out=out)
    assert np.array_equal(out, before)


@pytest.mark.parametrize("length", [2**24, 2**31, 2**40])
def test_a_result_too_large_for_memory(length):
    column = np.broadcast_to(1.0, (length, 1))
    with pytest.raises(MemoryError):
        lw.add(column, column.T)


@pytest.mark.parametrize(
    "call",
    [
        lambda: lw.add(1),
        lambda: lw.add(a=1, b=2),
        lambda: lw.add(1, 2, casting="no"),
        lambda: lw.exp(1, 2, 3, 4, 5, 6, 7, 8),
    ],
)
def test_bad_calls_get_pythons_own_message(call):
    with pytest.raises(TypeError, match=r"(add|exp)\(\) "):
        call()


def test_keywords_need_not_be_interned():
    assert lw.add(1, 2, **{"".join("clamp"): (0, 2)}) == 2


def test_functions_pickle_by_name():
    for function in (lw.add, lw.min_n, lw.exp, lw.approx.exp):
        assert pickle.loads(pickle.dumps(function)) is function
