"""Memory that is reached twice: an `out` that overlaps itself, and a file mapped more than once."""

import mmap
import os
import sys
import tracemalloc
from multiprocessing.shared_memory import SharedMemory

import lanewise as lw
import numpy as np
import pytest
from numpy.lib.stride_tricks import as_strided, sliding_window_view
from support.arrays import assert_same, describe, pick, randomly_strided

# A call of each kind, and its result by NumPy.
CALLS = {
    "add": (lambda x, out: lw.add(x, 1, out=out), lambda x: x + 1),
    "sqrt": (lambda x, out: lw.sqrt(x, out=out), np.sqrt),
    "where": (lambda x, out: lw.add(x, x, where=np.ones(x.shape, bool), out=out), lambda x: x + x),
    "affine": (lambda x, out: lw.affine(x, 2, x, out=out), lambda x: 3 * x),
    "cast": (lambda x, out: lw.cast(x, "f4", out=out), lambda x: x),
    "modf": (lambda x, out: lw.modf(x, out=(np.empty_like(x), out)), np.trunc),
    "max_n": (lambda x, out: lw.max_n([x, 3, x, x], out=out), lambda x: np.maximum(x, 3)),
    "iterable": (lambda x, out: lw.max_n(iter([x, 3]), out=out), lambda x: np.maximum(x, 3)),
    "roll": (lambda x, out: lw.roll(x, 50_001, out=out), lambda x: np.roll(x, 50_001)),
    "roll_each": (lambda x, out: lw.roll_each(x, 7, out=out), lambda x: np.roll(x, 7, -1)),
}
each_call = pytest.mark.parametrize(("ours", "theirs"), CALLS.values(), ids=CALLS)
SIZE = 100_000


def peak_memory(call):
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@each_call
def test_out_is_refused_exactly_if_it_overlaps_itself(ours, theirs, rng, rounds):
    for _ in rounds(150):
        shape = tuple(rng.integers(1, 5, rng.integers(1, 4)).tolist())
        x = rng.integers(1, 100, shape).astype(np.float32)
        out, overlaps = randomly_strided(rng, shape, x.dtype)
        if overlaps:
            with pytest.raises(ValueError, match="elements overlap"):
                ours(x, out)
            assert not out.base.any(), describe(out)
        else:
            ours(x, out)
            assert_same(out, theirs(x), describe(out))


def test_a_sliding_window_is_refused():
    memory = np.zeros(2000)
    window = sliding_window_view(memory, 100, writeable=True)
    with pytest.raises(ValueError, match=r"out has strides \(8, 8\)"):
        lw.add(window, 1, out=window)
    assert not memory.any()


def test_long_dimensions_that_interleave():
    memory = np.zeros(2_100_000, np.uint8)
    out = as_strided(memory, (1000, 1001), (1001, 1000))
    lw.add(out, 1, out=out)
    assert np.count_nonzero(memory) == memory.sum() == out.size
    with pytest.raises(ValueError, match="elements overlap"):
        lw.add(1, np.zeros((1001, 1002), np.uint8), out=as_strided(out, (1001, 1002)))


@each_call
def test_numpys_warning_on_writing_to_a_broadcast_view(ours, theirs):
    x = np.float32([[1, 4, 9]])
    out = np.broadcast_arrays(np.zeros(3, np.float32), x)[0]
    with pytest.warns(DeprecationWarning, match="broadcast_arrays"):
        ours(x, out)
    assert_same(out, theirs(x))


def by_memmap(path, mode):
    return np.memmap(path, np.float32, mode)


def by_frombuffer(path, mode):
    access = {"r": mmap.ACCESS_READ, "r+": mmap.ACCESS_WRITE, "c": mmap.ACCESS_COPY}[mode]
    with path.open("r+b") as file:
        return np.frombuffer(mmap.mmap(file.fileno(), 0, access=access), np.float32)


def by_hard_link(path, mode):
    gap = " " if sys.platform == "win32" else "\n"  # Windows allows no newline in a name
    link = path.with_name(f"a link{gap}{len(os.listdir(path.parent))}")
    link.hardlink_to(path)
    array = by_memmap(link, mode)
    return as_strided(array, writeable=mode != "r")


@pytest.fixture
def path(tmp_path):
    np.arange(2 * SIZE, dtype=np.float32).tofile(tmp_path / "values")
    return tmp_path / "values"


@each_call
@pytest.mark.parametrize("mapped", [by_memmap, by_frombuffer, by_hard_link])
def test_a_file_mapped_twice(ours, theirs, mapped, path, rng):
    for mode in ("r", "r+", "c"):
        for start, other, step in [(0, 0, 1), (0, 1, 1), (5000, 0, 1), (0, 5000, 1), (0, 0, -1)]:
            by_memmap(path, "r+")[:] = rng.integers(1000, size=2 * SIZE)
            x = mapped(path, mode)[start : start + SIZE][::step]
            out = mapped(path, "r+")[other : other + SIZE]
            if mode == "c":
                x[::3000] = 7  # These pages are no longer the file's.
            expected = theirs(np.array(x))
            ours(x, out)
            assert_same(out, expected, (mode, start, other, step))


@each_call
def test_mappings_that_start_at_different_offsets(ours, theirs, path, rng):
    for _ in range(6):
        first, second = (4 * pick(rng, [0, 1, 1024, 1025, 20_000]) for _ in range(2))
        x = np.memmap(path, np.float32, "r", first, SIZE)
        out = np.memmap(path, np.float32, "r+", second, SIZE)
        expected = theirs(np.array(x))
        ours(x, out)
        assert_same(out, expected, (first, second))


@each_call
def test_shared_memory_attached_twice(ours, theirs):
    first = SharedMemory(create=True, size=4 * SIZE + 4)
    second = SharedMemory(first.name)
    first.unlink()
    x, out = np.ndarray(SIZE, np.float32, first.buf), np.ndarray(SIZE, np.float32, second.buf, 4)
    x[:] = np.arange(SIZE)
    expected = theirs(x.copy())
    ours(x, out)
    assert_same(out, expected)


def test_shifts_and_masks_in_another_mapping_of_out(path):
    x = np.arange(2 * SIZE, dtype=np.int32).reshape(-1, 4)
    out = np.memmap(path, np.int32, "r+", shape=x.shape)
    out[:] = 1
    lw.roll_each(x, np.memmap(path, np.int32, "r", shape=x.shape)[::-1, 0], out=out)
    assert_same(out, np.roll(x, 1, 1))

    out = np.memmap(path, np.uint8, "r+")
    out[:] = 1
    lw.subtract(out, 1, where=np.memmap(path, bool, "r")[::-1], out=out)
    assert not out.any()


def test_a_mapped_out_that_arrives_through_another_library(tmp_path):
    values = np.arange(100_000, dtype=np.float32)
    values.tofile(tmp_path / "values")
    x, mapped = (np.memmap(tmp_path / "values", np.float32) for _ in range(2))
    out = np.ctypeslib.as_array(np.ctypeslib.as_ctypes(mapped))
    assert_same(lw.roll(x, 50_000, out=out), np.roll(values, 50_000))


def test_two_results_in_one_file(path):
    x = np.arange(SIZE, dtype=np.float32) + 0.25
    first, second = by_memmap(path, "r+"), by_memmap(path, "r+")
    with pytest.raises(ValueError, match="two arrays overlap"):
        lw.modf(x, out=(first[:SIZE], second[1 : SIZE + 1]))
    assert_same(first, np.arange(2 * SIZE, dtype=np.float32))
    if sys.platform == "linux":  # Elsewhere, any two mappings may be of one file.
        lw.modf(x, out=(first[::2], second[1::2]))
        assert_same(first.reshape(-1, 2).T, np.stack(np.modf(x)))


def test_raw_kernels_refuse_a_file_mapped_twice(path):
    (add,), (roll,) = lw.kernels("addc", "f4", "scalar"), lw.kernels("roll", variant="scalar")
    x, out = by_memmap(path, "r"), by_memmap(path, "r+")
    with pytest.raises(ValueError, match="overlaps"):
        add(x[:-1], 1, out=out[1:])
    with pytest.raises(ValueError, match="overlaps"):
        roll(x.view("u1"), 8, 4, out=out.view("u1"))
    assert_same(out, np.arange(2 * SIZE, dtype=np.float32))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux says which file a mapping is of")
@pytest.mark.parametrize("name", ["add", "max_n", "roll"])
def test_no_copy_of_views_that_coincide_or_are_apart(name, path):
    (other := path.with_name("other")).write_bytes(path.read_bytes())
    x, call = by_memmap(path, "r")[:SIZE], CALLS[name][0]
    same = by_memmap(path, "r+")
    for out in (
        same[:SIZE],
        same[SIZE:],
        by_memmap(other, "r+")[1 : -SIZE + 1],
        by_memmap(path, "c")[1 : -SIZE + 1],
    ):
        call(x, out)  # The system's list of mappings is read now.
        assert peak_memory(lambda out=out: call(x, out)) < x.nbytes / 10


@pytest.mark.parametrize("skip", [None, 0])
def test_many_overlapping_inputs_take_one_copy(rng, skip):
    memory = rng.integers(1, 2**30, 50_400).astype(np.float64)
    views = [memory[start : start + 50_000] for start in range(400)]
    expected = sliding_window_view(memory, 400).min(axis=1)[:50_000]
    lw.min_n(views, skip=skip)  # makes the plan
    assert peak_memory(lambda: lw.min_n(views, skip=skip, out=views[0])) < 2 * views[0].nbytes
    assert_same(views[0], expected)


def test_where_keeps_the_rest_of_an_out_that_overlaps_many_inputs(rng):
    memory = rng.random(1002)
    a, out, b, mask = memory[:-2], memory[1:-1], memory[2:], rng.random(1000) < 0.5
    expected = np.where(mask, a + b, out)
    assert_same(lw.add(a, b, where=mask, out=out), expected)
