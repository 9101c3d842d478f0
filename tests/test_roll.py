import math
import tracemalloc

import lanewise as lw
import numpy as np
import pytest
from lanewise.testing.buffers import GuardedBuffer
from numpy.exceptions import AxisError
from support.arrays import BFLOAT16, describe, noise, pick, random_shape, relaid
from support.process import needs_resource, run

PLAIN = [np.dtype(name) for name in ("u1", "u1", "u2", "u4", "u8", "S3", "V12", "V16", "V70")]
RECORD = np.dtype([("a", "<i4"), ("b", ">f8", (2,)), ("c", [("d", "<u2"), ("e", "S3")])])


def reference(x, shift, axis=None):
    """By looking up the index that each element comes from."""
    if axis is None:
        return reference(x.reshape(-1), [shift], [0]).reshape(x.shape)
    x = x.copy()
    for amount, along in zip(shift, axis, strict=True):
        length = max(x.shape[along], 1)
        x = x.take((np.arange(x.shape[along]) - amount % length) % length, along)
    return x


def random_shifts(rng, shape):
    def shift(length):
        anything = int(rng.integers(-2 * length - 1, 2 * length + 1))
        return pick(rng, [1, -1, length // 2, anything, anything])

    if not shape or rng.random() < 0.2:
        return shift(math.prod(shape)), None
    axes = rng.integers(-len(shape), len(shape), rng.integers(1, 2 * len(shape) + 1)).tolist()
    return [shift(shape[axis]) for axis in axes], axes


def check(x, shift, axis=None, out=None):
    expected = reference(x, shift, axis)
    result = lw.roll(x, shift, axis, out=out)
    if out is None and x.ndim == 0:
        assert isinstance(result, np.generic)
        result = np.array(result, x.dtype)
    assert result is out or (out is None and result.dtype == x.dtype)
    same = result.shape == x.shape and result.tobytes() == expected.astype(result.dtype).tobytes()
    assert same, describe(x, shift, axis, out)
    return result


@pytest.mark.parametrize(
    ("shift", "axis", "expected"),
    [
        (1, None, [[5, 0, 1], [2, 3, 4]]),
        ([1], None, [[5, 0, 1], [2, 3, 4]]),
        ((1,), (), [[5, 0, 1], [2, 3, 4]]),
        (1, (), [[0, 1, 2], [3, 4, 5]]),
        ((), (), [[0, 1, 2], [3, 4, 5]]),
        (1, -1, [[2, 0, 1], [5, 3, 4]]),
        ([1], 1, [[2, 0, 1], [5, 3, 4]]),
        (np.array(1), np.array(1), [[2, 0, 1], [5, 3, 4]]),
        (1, (0, 1), [[5, 3, 4], [2, 0, 1]]),
        (np.array([1, -1]), range(2), [[4, 5, 3], [1, 2, 0]]),
        (1, [1, -1], [[1, 2, 0], [4, 5, 3]]),
        ((2**63 - 1, 2**63 - 1), (1, 1), [[1, 2, 0], [4, 5, 3]]),
        (-(2**63), 1, [[2, 0, 1], [5, 3, 4]]),
        (-(10**40), np.int8(1), [[1, 2, 0], [4, 5, 3]]),
    ],
)
def test_shifts_and_axes(shift, axis, expected):
    assert lw.roll([[0, 1, 2], [3, 4, 5]], shift=shift, axis=axis).tolist() == expected


def test_unsigned_shifts():
    assert lw.roll(np.arange(5), np.uint8(2)).tolist() == [3, 4, 0, 1, 2]
    assert lw.roll(np.arange(5), np.uint64(2**64 - 2)).tolist() == [1, 2, 3, 4, 0]


def test_nothing_to_move():
    assert lw.roll(np.empty((3, 0)), 2, 1).shape == (3, 0)
    assert lw.roll(np.empty((3, 0)), 2).shape == (3, 0)
    assert lw.roll(np.empty(4, []), 1).dtype == np.dtype([])
    assert lw.roll(np.ndarray(4, "S0"), 1).itemsize == 0
    assert lw.roll(np.float32(7), 3).tolist() == 7


@pytest.mark.parametrize(
    ("x", "shift", "axis", "error", "message"),
    [
        (None, 1, None, TypeError, "x is None"),
        (np.empty((2, 3), object), 1, None, TypeError, "references"),
        (np.empty((2, 3), "i4,O"), 1, None, TypeError, "references"),
        (np.empty((2, 3), "T"), 1, None, TypeError, "references"),
        (np.ones((2, 3)), 1.0, None, TypeError, "shift has 1.0"),
        (np.ones((2, 3)), 1.0, (), TypeError, "shift has 1.0"),
        (np.ones((2, 3)), None, 0, TypeError, "shift has None"),
        (np.ones((2, 3)), "1", 0, TypeError, "shift has '1'"),
        (np.ones((2, 3)), np.ones(2), (0, 1), TypeError, "shift has"),
        (np.ones((2, 3)), {0, 1}, (0, 1), TypeError, "shift has"),
        (np.ones((2, 3)), 1, 0.0, TypeError, "axis has 0.0"),
        (np.ones((2, 3)), [[1]], 0, ValueError, "flat sequence"),
        (np.ones((2, 3)), (1, 2), None, ValueError, "one axis for each"),
        (np.ones((2, 3)), (1, 2), 0, ValueError, "one axis for each"),
        (np.ones((2, 3)), (1,), (0, 1), ValueError, "one axis for each"),
        (np.ones((2, 3)), 1, (0, 2), AxisError, "axis 2"),
        (np.ones((2, 3)), 1, -3, AxisError, "axis -3"),
        (np.ones((2, 3)), 1, 2**64, AxisError, "out of bounds"),
        (np.ones(()), 1, 0, AxisError, "axis 0"),
        (np.ones(0), 1, 1, AxisError, "axis 1"),
        (np.ones((3, 2)), 1, 0, ValueError, "out has shape"),
        (np.ones((2, 3), "i8"), 1, 0, TypeError, "out has dtype float64, expected int64"),
    ],
)
def test_errors_leave_out_untouched(x, shift, axis, error, message):
    out = np.zeros((2, 3))
    with pytest.raises(error, match=message):
        lw.roll(x, shift, axis, out=out)
    assert not out.any()


def test_unusable_out():
    with pytest.raises(ValueError, match="read-only"):
        lw.roll(np.ones(3), 1, out=np.broadcast_to(0.0, 3))
    with pytest.raises(TypeError, match="out has dtype"):
        lw.roll(np.ones(3, "M8[s]"), 1, out=np.ones(3, "M8[ms]"))
    with pytest.raises(TypeError, match="out has dtype"):
        lw.roll(np.ones(3), 1, out=np.empty(3, "T"))


@pytest.mark.parametrize(
    "dtype", ["?", "f2", BFLOAT16, ">f8", "g", "c8", "c16", "M8[s]", "S5", "U3", RECORD, "V300001"]
)
def test_any_dtype(rng, dtype):
    x = noise(rng, (3, 5), dtype)
    check(x, [1, 2], [0, 1])
    check(x.T, 4)
    check(x, [1, 2], [0, 1], out=x)


@pytest.mark.parametrize(
    ("dtype", "other"),
    [
        ("<f4", ">f4"),
        (">c16", "<c16"),
        ("<U2", ">U2"),
        ("<m8[s]", ">m8[s]"),
        ("<i4,>i2,<i8", ">i4,>i2,>i8"),
    ],
)
def test_out_in_another_byte_order(dtype, other):
    x = np.arange(30_000).reshape(300, 100).astype(dtype)
    check(x, [7], [1], out=np.empty(x.shape, other, "F"))
    check(x, [7], [1], out=x.view(other))


@pytest.mark.usefixtures("each_variant")
def test_every_short_row(rng):
    for row in [*range(1, 140), 255, 256, 257, 500, 1025, 4096, 4097]:
        for rows in (1, 2, 3 + 1500 // row):
            check(noise(rng, (rows, row), "u1"), [int(rng.integers(row))], [1])


@pytest.mark.usefixtures("each_variant")
def test_random_layouts(rng, rounds):
    for _ in rounds(250):
        x = noise(rng, random_shape(rng, 20_000), pick(rng, PLAIN))
        shift, axis = random_shifts(rng, x.shape)
        check(x, shift, axis)
        x = relaid(rng, x)
        result = check(x, shift, axis)
        if x.size and x.ndim:
            assert steps(result) == steps(np.roll(x, shift, axis)), describe(x, axis)
        check(x, shift, axis, out=relaid(rng, np.zeros_like(x)))
        around = x.base.copy()
        check(x, shift, axis, out=x)
        lw.roll(x, np.negative(shift), axis, out=x)
        assert x.base.tobytes() == around.tobytes(), describe(x, shift, axis)


def steps(x):
    return [stride for stride, length in zip(x.strides, x.shape, strict=True) if length > 1]


def test_stepped_items_of_every_size(rng):
    for size in range(1, 70):
        check(noise(rng, (5, 14), f"V{size}")[:, ::2], [2, 3], [0, 1])


def test_broadcast_input(rng):
    for shape in [(), (90,), (7, 1), (3, 1, 90)]:
        x = np.broadcast_to(noise(rng, shape, "u2"), (3, 7, 90))
        assert steps(check(x, [1, 2, 3], [0, 1, 2])) == steps(np.roll(x, 1, 0))
        check(x, 100)


def test_64_dimensions(rng):
    x = noise(rng, (2, 1, 1, 1, 1, 1, 1, 3) * 4 + (1,) * 31 + (5,), "S3")
    for view in (x, x.T, x[..., ::2]):
        check(view, [1] * 64, range(64))
        check(view, 1234)
        check(view, [1] * 64, range(64), out=view)


def test_partial_overlap(rng, rounds):
    for _ in rounds(200):
        memory = noise(rng, (80, 80), pick(rng, PLAIN))
        side = rng.integers(1, 40)

        def window(memory=memory, side=side):
            top, left = rng.integers(3, size=2)
            view = memory[top : top + side, left : left + side]
            return pick(rng, [view, view.T, view[::-1], memory[:side, 1::2][:, :side]])

        check(window(), *random_shifts(rng, (side, side)), out=window())


LARGE = [
    (1_000_003,),
    (1 << 20,),
    (300_007, 3),
    (3, 300_007),
    (1021, 1031),
    (1024, 1024),
    (7, 60, 2500),
    (40, 50, 24, 20),
    (30_000, 5, 7),
]


@pytest.mark.usefixtures("restore_threads")
@pytest.mark.parametrize("threads", [1, 2, 7])
@pytest.mark.parametrize("shape", LARGE, ids=str)
def test_large_arrays_on_any_threads(rng, rounds, threads, shape):
    lw.set_num_threads(threads)
    x = noise(rng, shape, "u1")
    for _ in rounds(1):
        for view in (x, x, x.T, x[::-1][..., 1:]):
            shift, axis = random_shifts(rng, view.shape)
            expected = np.roll(view, shift, axis)
            assert np.array_equal(lw.roll(view, shift, axis), expected), describe(view, shift, axis)
            lw.roll(view, shift, axis, out=view)
            assert np.array_equal(view, expected), describe(view, shift, axis)


@pytest.mark.parametrize("shift", [1, -5, 2047, 16_384, 16_385, 30_001, 381_967, 500_001, 618_036])
def test_long_row_in_place(rng, shift):
    x = noise(rng, (1_000_003,), "u1")
    expected = np.concatenate([x[-shift:], x[:-shift]])
    assert np.array_equal(lw.roll(x, shift, out=x), expected)


@pytest.mark.parametrize(
    ("block", "gap"),
    [((3,), 0), ((5, 7), 0), ((3, 333), 0), ((3, 3001), 5), ((20_011,), 0), ((3, 70_001), 1)],
    ids=str,
)
def test_larger_than_the_cache(rng, block, gap):
    pattern = noise(rng, (7, *block), "u1")
    repeats = lw._core.cache_bytes() // 2 // pattern.size + 1
    x = np.tile(pattern.reshape(-1), repeats).reshape(-1, *block)
    expected = reference(pattern, [2] * x.ndim, range(x.ndim))
    padded = np.zeros((len(x), *block[:-1], block[-1] + gap), "u1")
    for out in (None, padded[..., gap:]):
        result = lw.roll(x, 2, range(x.ndim), out=out)
        assert (result.reshape(repeats, -1) == expected.reshape(-1)).all()
    assert not padded[..., :gap].any()


def test_beyond_2_to_the_31_elements():
    # Only the pages that are touched take memory.
    spread = np.zeros(2**32 + 1, np.uint8)[:: 2**30]
    spread[:] = range(5)
    assert lw.roll(spread, 2, out=spread).tolist() == [3, 4, 0, 1, 2]

    # Each row repeats one value, so only the result takes memory.
    rows, columns = 2**15 + 3, 2**16
    values = np.arange(rows).astype(np.uint8)
    out = lw.roll(np.broadcast_to(values[:, None, None], (rows, 256, 256)), (rows - 2) * columns)
    assert (out[:, 0] == reference(values, [-2], [0])[:, None]).all()


@pytest.mark.usefixtures("each_variant")
def test_arrays_beside_unreadable_pages(rng):
    source, target = GuardedBuffer(8192, rng), GuardedBuffer(8192, rng)
    for row in (2, 3, 15, 33, 64, 65, 128, 129, 300):
        for rows in (1, 2, 3, 4000 // row):
            for shift in (1, row // 2, row - 1):
                x = noise(rng, (rows, row), "u1")
                for start in (source.begin, source.end - x.size):
                    placed = source.place(x.tobytes(), x.dtype, start).reshape(x.shape)
                    out = target.place(bytes(x.size), x.dtype, start).reshape(x.shape)
                    lw.roll(placed, shift, 1, out=out)
                    assert target.holds(reference(x, [shift], [1]).tobytes())


def test_in_place_makes_no_array():
    x = np.zeros((1001, 1003), np.float32)
    tracemalloc.start()
    try:
        for view in (x, x.T, x[::2, 1:]):
            lw.roll(view, (250, 501), (0, 1), out=view)
            lw.roll(view, 123_457, out=view)
        assert tracemalloc.get_traced_memory()[1] < 10_000
    finally:
        tracemalloc.stop()


@needs_resource
def test_in_place_memory_does_not_grow():
    growth = run(
        """
        import resource, sys
        def peak():
            unit = 1 if sys.platform == "darwin" else 1024
            return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
        x = np.ones((4001, 4003), np.float32)
        before = peak()
        lw.roll(x, (2000, 2001), (0, 1), out=x)
        lw.roll(x, 7_000_001, out=x)
        print(peak() - before)
        """,
        LANEWISE_NUM_THREADS="2",
    )
    assert int(growth) < 2 << 20


@pytest.mark.parametrize("kernel", lw.kernels("roll"), ids=lambda kernel: kernel.name)
def test_raw_kernel(kernel):
    x = np.arange(6, dtype=np.uint8)
    assert kernel(x, 3, 1).tolist() == [2, 0, 1, 5, 3, 4]
    assert kernel(x[:0], 3, 1).size == 0
    for row, shift in [(0, 0), (4, 1), (3, 3)]:
        with pytest.raises(ValueError, match="expected"):
            kernel(x, row, shift)
    with pytest.raises(ValueError, match="overlaps"):
        kernel(x, 3, 1, out=x)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_shift_that_reshapes_the_array_meanwhile():
    x = np.arange(6).reshape(2, 3)

    class Shift:
        def __index__(self):
            x.shape = (6, 1)
            return 1

    assert lw.roll(x, Shift(), 1).tolist() == [[2, 0, 1], [5, 3, 4]]
