import math
import tracemalloc

import lanewise as lw
import numpy as np
import pytest
from lanewise.testing.buffers import GuardedBuffer
from numpy.exceptions import AxisError
from support.arrays import (
    BFLOAT16,
    INTEGERS,
    broadcastable,
    describe,
    noise,
    pick,
    random_array,
    random_shape,
    relaid,
)

ITEMS = [np.dtype(name) for name in ("u1", "u1", "u2", "u4", "u8", "S3", "V12", "V16", "V70")]


def reference(x, shifts, axis):
    """By looking up the index that each element comes from."""
    lines = np.moveaxis(x, axis, -1)
    length = lines.shape[-1]
    shifts = np.array(np.array(shifts, object) % max(length, 1), np.intp)
    sources = (np.arange(length) - shifts[..., None]) % max(length, 1)
    return np.moveaxis(
        np.take_along_axis(lines, np.broadcast_to(sources, lines.shape), -1), -1, axis
    )


def check(x, shifts, axis=-1, out=None):
    expected = reference(x, shifts, axis)
    result = lw.roll_each(x, shifts, axis, out=out)
    assert result is out or (out is None and result.dtype == x.dtype)
    same = result.shape == x.shape and result.tobytes() == expected.astype(result.dtype).tobytes()
    assert same, describe(x, np.asarray(shifts), axis, out)
    return result


def others(shape, axis):
    return tuple(np.delete(shape, axis).tolist())


@pytest.mark.parametrize(
    ("shifts", "axis", "expected"),
    [
        ([1, -1], -1, [[2, 0, 1], [4, 5, 3]]),
        ((0, 1, 4), 0, [[0, 4, 2], [3, 1, 5]]),
        (1, np.int8(1), [[2, 0, 1], [5, 3, 4]]),
        ([1], -2, [[3, 4, 5], [0, 1, 2]]),
        (range(2), 1, [[0, 1, 2], [5, 3, 4]]),
        (np.uint64(2**64 - 2), 1, [[1, 2, 0], [4, 5, 3]]),
        ([2**64 - 2, -2], 1, [[1, 2, 0], [5, 3, 4]]),
        ([-(10**40), np.uint8(1)], 1, [[1, 2, 0], [5, 3, 4]]),
        (np.array([10**40, 0]), 1, [[2, 0, 1], [3, 4, 5]]),
    ],
)
def test_shifts_and_axes(shifts, axis, expected):
    assert lw.roll_each([[0, 1, 2], [3, 4, 5]], shifts=shifts, axis=axis).tolist() == expected


def test_nothing_to_move():
    assert lw.roll_each(np.empty((3, 0)), [1, 2, 10**40]).shape == (3, 0)
    assert lw.roll_each(np.empty((0, 3)), []).shape == (0, 3)
    assert lw.roll_each(np.empty((2, 3), []), [1, 2]).dtype == np.dtype([])


@pytest.mark.parametrize(
    ("x", "shifts", "axis", "error", "message"),
    [
        (None, 1, 0, TypeError, "x is None"),
        (np.empty((2, 3), object), 1, 0, TypeError, "references"),
        (np.ones((2, 3)), None, 1, TypeError, "shifts has None, expected integers"),
        (np.ones((2, 3)), [1, 2.0], 1, TypeError, "shifts has 2.0, expected integers"),
        (np.ones((2, 3)), np.ones(2), 1, TypeError, "shifts has dtype float64"),
        (np.ones((2, 3)), np.ones(2, bool), 1, TypeError, "shifts has dtype bool"),
        (np.ones((2, 3)), np.ones(2, "m8[s]"), 1, TypeError, "shifts has dtype timedelta64"),
        (np.ones((2, 3)), [1, 2, 3], 1, ValueError, r"shape \(3,\), .* broadcasts to \(2,\)"),
        (np.ones((2, 3)), [[1], [2]], 1, ValueError, r"shifts has shape \(2, 1\)"),
        (np.ones((2, 3)), [], 1, ValueError, r"shifts has shape \(0,\)"),
        (np.ones((2, 3)), 1, (0, 1), TypeError, r"axis is \(0, 1\), expected an integer"),
        (np.ones((2, 3)), 1, 2, AxisError, "axis 2"),
        (np.ones(()), 1, -1, AxisError, "axis -1"),
        (np.ones((3, 2)), 1, 0, ValueError, "out has shape"),
        (np.ones((2, 3), "i8"), 1, 0, TypeError, "out has dtype float64, expected int64"),
    ],
)
def test_errors_leave_out_untouched(x, shifts, axis, error, message):
    out = np.zeros((2, 3))
    with pytest.raises(error, match=message):
        lw.roll_each(x, shifts, axis, out=out)
    assert not out.any()


@pytest.mark.parametrize(
    "dtype", ["?", BFLOAT16, ">f8", "g", "c16", "M8[s]", "S5", "U3", "i4,>f8", "V300001"], ids=str
)
def test_any_dtype(rng, dtype):
    x = noise(rng, (3, 5), dtype)
    check(x, [1, 2, 8])
    check(x, range(5), 0)
    check(x, [1, 2, 8], out=x)


@pytest.mark.usefixtures("each_variant")
def test_random_layouts(rng, rounds):
    for _ in rounds(200):
        x = noise(rng, random_shape(rng, 20_000) or (9,), pick(rng, ITEMS))
        axis = int(rng.integers(-x.ndim, x.ndim))
        shifts = random_array(rng, others(x.shape, axis), pick(rng, INTEGERS))
        check(x, shifts, axis)
        x = relaid(rng, x)
        result = check(x, shifts, axis)
        assert not x.size or result.squeeze().strides == np.empty_like(x).squeeze().strides
        check(x, shifts, axis, out=relaid(rng, np.zeros_like(x)))
        around, given = x.base.copy(), x.copy()
        check(x, shifts, axis, out=x)
        x[...] = given
        assert x.base.tobytes() == around.tobytes(), describe(x, shifts, axis)


def test_64_dimensions(rng):
    x = noise(rng, (2, 1, 1, 1, 1, 1, 1, 3) * 4 + (1,) * 31 + (5,), "S3")
    shifts = rng.integers(5, size=x.shape[:-1])
    expected = reference(x.squeeze(), shifts.squeeze(), -1)
    assert (lw.roll_each(x, shifts).squeeze() == expected).all()
    assert (lw.roll_each(x.T, shifts.T, 0, out=x.T).T.squeeze() == expected).all()


def test_partial_overlap(rng, rounds):
    for _ in rounds(200):
        memory = noise(rng, (80, 80), pick(rng, ITEMS))
        side = rng.integers(1, 40)

        def window(memory=memory, side=side):
            top, left = rng.integers(3, size=2)
            view = memory[top : top + side, left : left + side]
            return pick(rng, [view, view.T, view[::-1], memory[:side, 1::2][:, :side]])

        check(window(), rng.integers(side, size=side), rng.integers(2), out=window())


@pytest.mark.parametrize("axis", [0, 1])
def test_shifts_that_are_part_of_out(rng, axis):
    x = rng.integers(1000, size=(300, 300))
    shifts = (x[0] if axis else x[:, 0])[::-1]
    check(x, shifts, axis, out=x)
    check(x.copy(), shifts, axis, out=x)


@pytest.mark.usefixtures("restore_threads")
@pytest.mark.parametrize(
    "shape", [(700_003,), (2, 700_003), (60_007, 17), (700, 1024), (30, 2500, 7)], ids=str
)
def test_large_arrays_on_any_threads(rng, shape):
    for axis in range(len(shape)):
        for x in (noise(rng, shape, "u1"), noise(rng, shape[::-1], pick(rng, ["u2", "S3"])).T):
            shifts = rng.integers(-(2**30), 2**30, broadcastable(rng, others(shape, axis)))
            lw.set_num_threads(pick(rng, [1, 2, 7]))
            expected = check(x, shifts, axis)
            assert lw.roll_each(x, shifts, axis, out=x).tobytes() == expected.tobytes()


def test_arrays_beside_unreadable_pages(rng):
    source, target = GuardedBuffer(8192, rng), GuardedBuffer(8192, rng)
    for row in (1, 2, 3, 8, 9, 16, 17, 33, 64, 65, 128, 129, 256, 257):
        for rows in (1, 2, 3, 4000 // row):
            x = noise(rng, (rows, row), "u1")
            for axis, shift in [(1, 0), (1, 1), (1, -1), (0, 1)]:
                shifts = np.full(x.shape[1 - axis], shift)
                for start in (source.begin, source.end - x.size):
                    placed = source.place(x.tobytes(), x.dtype, start).reshape(x.shape)
                    out = target.place(bytes(x.size), x.dtype, start).reshape(x.shape)
                    lw.roll_each(placed, shifts, axis, out=out)
                    assert target.holds(reference(x, shifts, axis).tobytes())


@pytest.mark.parametrize("shape", [(1001, 1003), (3, 400_001)], ids=str)
def test_in_place_makes_no_array(shape):
    x = np.zeros(shape, np.float32)
    shifts = np.arange(math.prod(shape), dtype=np.int32)
    tracemalloc.start()
    try:
        for axis in (0, 1):
            lw.roll_each(x, shifts[: shape[1 - axis]], axis, out=x)
        assert tracemalloc.get_traced_memory()[1] < 10_000
    finally:
        tracemalloc.stop()
