"""Buffers, DLPack exporters and whatever else NumPy converts."""

import array
import ctypes
import enum
import tracemalloc
from collections import deque, namedtuple
from fractions import Fraction

import lanewise as lw
import numpy as np
import pytest
from interop.calls import CALLS
from support.arrays import assert_same

WRITABLE_DLPACK = np.from_dlpack(np.zeros(1)).flags.writeable  # from NumPy 2.2.5


class Exporter:
    def __init__(self, values, device=1):
        self.values, self.device = values, device

    def __dlpack__(self, **options):
        return self.values.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.device, 0


class Interface:
    def __init__(self, values):
        self.values = values
        self.__array_interface__ = values.__array_interface__


class Converter:
    def __array__(self, dtype=None, copy=None):
        return np.float32([1, 2])


@pytest.mark.parametrize("share", [memoryview, Exporter, Interface])
def test_every_function_reads_and_writes_shared_memory(rng, share):
    for call in CALLS:
        operands = call.operands(rng)
        expected = call(operands)
        for result, wanted in zip(call([share(x) for x in operands]), expected, strict=True):
            assert type(result) is np.ndarray
            assert_same(result, wanted, str(call))
        if share is not Exporter or WRITABLE_DLPACK:
            targets = [np.zeros_like(x) for x in expected]
            outs = tuple(share(target) for target in targets)
            assert all(a is b for a, b in zip(call(operands, outs), outs, strict=True))
            for target, wanted in zip(targets, expected, strict=True):
                assert_same(target, wanted, str(call))


@pytest.mark.parametrize("share", [memoryview, Exporter, Interface])
def test_nothing_is_copied(share):
    x, out = np.ones(1 << 20, np.float32), np.empty(1 << 19, np.float32)
    lw.add(share(x[::2]), 1, out=out)
    tracemalloc.start()
    lw.add(share(x[::2]), 1, out=out)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < out.nbytes // 10


def test_the_standard_library_s_buffers_work_in_place():
    samples, pixels = array.array("h", [1, 30000]), bytearray([1, 250])
    floats = (ctypes.c_float * 2)(4, 9)
    assert lw.multiply(samples, 2, clamp=(None, None), out=samples).tolist() == [2, 32767]
    assert list(lw.roll(pixels, 1, out=pixels)) == [250, 1]
    assert list(lw.sqrt(floats, out=floats)) == [2, 3]


class Level(enum.IntEnum):
    HIGH = 3


class Metres(float):
    pass


@pytest.mark.parametrize(
    "given",
    [Level.HIGH, Metres(1.5), range(2), deque([1, 2]), namedtuple("P", "x y")(1, 2.5), Converter()],
    ids=lambda given: type(given).__name__,
)
def test_other_objects_convert_as_in_numpy(given):
    x = np.float32([1, 2])
    assert_same(lw.add(x, given), x + np.asarray(given))
    assert_same(lw.add(x, [given]), x + np.asarray([given]))
    assert_same(lw.max_n([x, given]), np.maximum(x, np.asarray(given)))


@pytest.mark.parametrize(
    "given", ["1", b"1", 1j, Fraction(1, 2), {1: 2}, {1}, object(), iter([1]), np.ndarray, [{}]]
)
def test_what_is_no_array_of_numbers_is_named(given):
    with pytest.raises(TypeError, match=r"^b (is of type|has dtype)"):
        lw.add([1], given)
    with pytest.raises(TypeError, match=r"^arrays\[2\] "):
        lw.min_n([1, [2], given])


def test_a_list_that_holds_itself_or_is_ragged_is_refused():
    endless = [range(1)]
    endless.append(endless)
    with pytest.raises(ValueError, match="x is nested too deeply"):
        lw.exp(endless)
    with pytest.raises(ValueError, match="x does not convert"):
        lw.exp([range(1), range(2)])


@pytest.mark.parametrize("out", [Converter(), range(2), [0, 0], deque([0, 0]), 1.0, "ab", (1, 2)])
def test_an_out_that_would_be_copied_is_refused(out):
    with pytest.raises(TypeError, match="out is of type"):
        lw.add(Converter(), 1, out=out)


def test_a_read_only_buffer_is_no_out():
    with pytest.raises(ValueError, match="out is read-only"):
        lw.add(np.uint8([1]), 1, out=b"a")


def test_two_results_need_two_outs():
    x = memoryview(np.zeros(2))
    assert lw.sincos(x, out=(None, x))[1].tolist() == [1, 1]
    with pytest.raises(TypeError, match="expected a tuple of two"):
        lw.sincos(x, out=x)
    with pytest.raises(ValueError, match="out has 3 items"):
        lw.sincos(x, out=(x, x, x))


def test_dlpack_that_cannot_be_read_is_explained():
    with pytest.raises(TypeError, match="x is on DLPack device 2, expected one on the CPU"):
        lw.exp(Exporter(np.ones(1), device=2))
    with pytest.raises(TypeError, match="x cannot be read through DLPack"):
        lw.exp(Exporter(np.ones(1, np.dtype("f4").newbyteorder())))


@pytest.mark.skipif(not WRITABLE_DLPACK, reason="every export is read-only")
def test_an_exporter_is_told_not_to_copy_an_out():
    class Copier(Exporter):
        def __dlpack__(self, *, copy=None, **options):
            return (self.values if copy is False else self.values.copy()).__dlpack__(**options)

    class Stubborn(Exporter):
        def __dlpack__(self, *, copy=None, **options):
            if copy is False:
                raise BufferError("only a copy")
            return self.values.copy().__dlpack__(**options)

    assert lw.add([1.0], 1, out=Copier(np.zeros(1))).values == 2
    with pytest.raises(TypeError, match="out cannot be written in place through DLPack"):
        lw.add([1.0], 1, out=Stubborn(np.zeros(1)))
