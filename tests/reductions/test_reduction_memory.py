"""Reductions read nothing outside their arrays, and need little memory and little stack."""

import tracemalloc

import lanewise as lw
import numpy as np
import pytest
from lanewise.testing.buffers import GuardedBuffer
from support.arrays import NUMERIC, assert_same, pick
from support.process import run

FUNCTIONS = [lw.sum, lw.var, lw.max, lw.argmin, lw.count_nonzero]
LENGTHS = [1, 2, 3, 5, 7, 9, 15, 16, 17, 31, 33, 63, 65, 127, 129, 257]


@pytest.mark.parametrize("dtype", [np.dtype(bool), *NUMERIC], ids=str)
def test_arrays_that_touch_unreadable_pages(rng, each_variant, dtype):
    """Every kernel, by rows and by columns, with each length of tail."""
    source, target = (GuardedBuffer(300 * 70 * 8, rng) for _ in range(2))
    for length in LENGTHS:
        for axis in (0, 1):
            x = rng.integers(1, 9, (pick(rng, [1, 3, 9, 70]), length)).astype(dtype)
            for function in FUNCTIONS:
                options = {"skip": pick(rng, [None, 0])}
                with lw.use_variant("scalar"):
                    expected = function(x, axis, **options)
                for at_end in (False, True):
                    placed, out = (
                        buffer.place(
                            like.tobytes(),
                            like.dtype,
                            buffer.end - like.nbytes if at_end else buffer.begin,
                        ).reshape(like.shape)
                        for buffer, like in [(source, x), (target, np.zeros_like(expected))]
                    )
                    assert_same(function(placed, axis, **options, out=out), expected)
                    assert_same(function(placed, axis, **options), expected)
                    assert source.holds(x.tobytes())
                    assert target.stray_write() is None


def test_no_temporary_arrays():
    x = np.ones((2000, 2000), ">f2").T[::-1]
    tracemalloc.start()
    try:
        for function in (lw.nanvar, lw.argmax, lw.count_nonzero, lw.mean):
            for axis in (None, 0, 1):
                function(x, axis)
        assert tracemalloc.get_traced_memory()[1] < 100_000
    finally:
        tracemalloc.stop()


SMALL_STACK = """
import threading

def check():
    x = np.ldexp(1.0, np.arange(600_000) % 2000 - 1000)
    x = np.stack([x, -x, np.ones_like(x)]).reshape(30, 200, 300)
    fused = lw.fuse(lambda a: np.sum(np.sin(a) * 0 + a))
    found.extend([lw.sum(x), fused(x), lw.argmax(x.T), lw.nanstd(x.T, (0, 2)).shape])

found = []
try:
    # Before 2.4, a ufunc takes 21 KiB itself, and planning a fused one calls another.
    threading.stack_size((32 if np.lib.NumpyVersion(np.__version__) >= "2.4.0" else 64) << 10)
except ValueError:
    pass  # this platform's least is greater
thread = threading.Thread(target=check)
thread.start()
thread.join()
assert found[:2] == [600_000, 600_000] and found[3] == (200,), found
"""


def test_the_least_stack():
    run(SMALL_STACK, LANEWISE_JIT="0")
