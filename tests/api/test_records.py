"""A view of some fields of records: the other fields' bytes are never written."""

import lanewise as lw
import numpy as np
import pytest
from support.arrays import describe, noise, pick

NUMBERS = ["u1", "<i2", ">i2", "<f4", ">u4", "<i8", ">c8", "S3", "<U1"]


def random_record(rng, depth=2):
    """With gaps, nested records, sub-arrays, and fields that overlap or are out of order."""
    formats = []
    for _ in range(rng.integers(1, 4)):
        nested = depth and rng.random() < 0.3
        field = random_record(rng, depth - 1) if nested else np.dtype(pick(rng, NUMBERS))
        formats.append(np.dtype((field, pick(rng, [(), (), (), (2,), (2, 3), (0,)]))))
    offsets, end = [], 0
    for field in formats:
        offsets.append(pick(rng, [end, end, end + 1, end + 4, 0, max(end - 1, 0)]))
        end = max(end, offsets[-1] + field.itemsize)
    names = [f"f{index}" for index in range(len(formats))]
    size = end + pick(rng, [1, 1, 3] if end == 0 else [0, 1, 3])
    return np.dtype({"names": names, "formats": formats, "offsets": offsets, "itemsize": size})


def assign(out, x):
    """Number by number, so that no gap is copied."""
    if out.dtype.names is None:
        out[...] = x
    for name in out.dtype.names or ():
        assign(out[name], x[name])


def roll(x, out):
    return lw.roll(x, (1, -2), (0, 1), out=out)


def roll_flat(x, out):
    return lw.roll(x, 5, out=out)


def roll_each(x, out):
    return lw.roll_each(x, np.arange(x.shape[1]), 0, out=out)


SOURCES = {
    roll: lambda index: np.roll(index, (1, -2), (0, 1)),
    roll_flat: lambda index: np.roll(index, 5),
    roll_each: lambda index: np.stack([np.roll(line, k) for k, line in enumerate(index.T)], 1),
}


@pytest.mark.parametrize("call", SOURCES)
@pytest.mark.parametrize("byte_order", ["|", "S", ">"], ids=["same", "swapped", "big"])
def test_only_the_fields_are_written(rng, rounds, call, byte_order):
    for _ in rounds(60):
        dtype = random_record(rng)
        side = pick(rng, [2, 5, 19])
        memory = noise(rng, (2 * side, side, dtype.itemsize), "u1")
        top = pick(rng, [0, 1, side])  # in place, overlapping in part, or apart

        def views(memory, dtype=dtype, side=side, top=top):
            x, out = memory[:side], memory[top : top + side]
            return x.view(dtype)[..., 0], out.view(dtype.newbyteorder(byte_order))[..., 0]

        expected = memory.copy()
        sources = SOURCES[call](np.arange(side * side).reshape(side, side))
        rolled = memory[:side].reshape(side * side, -1)[sources].view(dtype)[..., 0]
        assign(views(expected)[1], rolled)
        call(*views(memory))
        assert np.array_equal(memory, expected), describe(dtype, top)


def test_a_view_of_two_fields():
    a = np.array([(k, 10 * k, -k) for k in range(3)], [("x", "f4"), ("id", "i8"), ("z", "f4")])
    view = a[["x", "z"]]
    lw.roll(view, 1, out=view)
    assert a.tolist() == [(2, 0, -2), (0, 10, 0), (1, 20, -1)]


@pytest.mark.usefixtures("restore_threads")
def test_a_large_view_on_threads(rng):
    lw.set_num_threads(2)
    a = noise(rng, (300_007,), [("x", "u4"), ("id", "u1"), ("z", "u2", 3)])
    before, view = a.copy(), a[["x", "z"]]
    lw.roll(view, 123_457, out=view)
    assert np.array_equal(a["id"], before["id"])
    assert np.array_equal(view, np.roll(before, 123_457)[["x", "z"]])
