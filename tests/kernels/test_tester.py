"""The tester passes right kernels, and catches each kind of wrong one."""

import math
import re
import signal
import subprocess
import sys
import textwrap

import lanewise as lw
import numpy as np
import pytest
from lanewise.testing import KernelTester
from numpy.lib.stride_tricks import as_strided

ADD = {"op": "add", "dtype": "float32"}
CLAMPED_ADD = {"op": "add_minmax", "dtype": "float32"}


@pytest.fixture
def tester():
    return KernelTester().seed(1)


class Altered:
    """A kernel of lanewise's, after which `alter` gets the last output."""

    def __init__(self, kernel, alter):
        self.kernel, self.alter = kernel, alter

    def __getattr__(self, name):
        return getattr(self.kernel, name)

    def __call__(self, *operands, out):
        self.kernel(*operands, out=out)
        self.alter(out[-1] if isinstance(out, tuple) else out)


def wrong_tail(a, b, out):
    """Eight lanes, and one ULP too much in what is left over."""
    np.add(a, b, out=out)
    out[len(out) // 8 * 8 :].view(np.uint32)[:] += 1


def test_wrong_tail(tester):
    tester.batch_size([8, 16]).test(wrong_tail, **ADD)
    with pytest.raises(AssertionError) as failure:
        tester.batch_size([8, 16, 19]).test(wrong_tail, **ADD)
    actual, expected = re.search(
        r"^wrong_tail: output 0 has \S+ \((\w+)\) at index 16, expected \S+ \((\w+)\);"
        r".* batch size 19, .* seed 1$",
        str(failure.value),
    ).groups()
    assert int(actual, 16) == int(expected, 16) + 1


def test_the_printed_seed_repeats_a_failure():
    def message(tester):
        with pytest.raises(AssertionError) as failure:
            tester.test(wrong_tail, **ADD)
        return str(failure.value)

    first = message(KernelTester())
    assert message(KernelTester().seed(int(first.split()[-1]))) == first


def test_a_wrong_last_element_shows_in_every_op(tester):
    def spoil(y):
        if len(y) % 64:
            y.view(np.uint8)[-1] ^= 0x40  # in a float, a bit of the exponent

    for kernel in {kernel.op: kernel for kernel in lw.kernels(variant="scalar")}.values():
        spoiled = Altered(kernel, spoil)
        spoiled.batch_tile = 64
        with pytest.raises(AssertionError, match=r"output \d has"):
            tester.batch_size(3).test(spoiled)


def test_a_nan_that_is_never_written_shows(tester):
    def nan_everywhere(x):
        return np.full_like(x, math.nan)

    tester.test(lambda x, out: out.fill(-math.nan), dtype="f32", reference=nan_everywhere)
    with pytest.raises(AssertionError, match="index 0, expected nan"):
        tester.test(lambda x, out: None, dtype="f32", reference=nan_everywhere)


@pytest.mark.parametrize(("step", "place"), [(1, "past the end"), (-1, "before the start")])
def test_write_outside_the_output(tester, step, place):
    def one_too_many(y):
        as_strided(y[::step], (len(y) + 1,), (step * y.itemsize,))[-1] = 0

    with pytest.raises(AssertionError, match=f"wrote 1 byte.* {place} of output 0"):
        tester.test(Altered(lw.kernels(**ADD)[0], one_too_many))


def test_write_to_an_input(tester):
    def accumulate(a, b, out):
        a += b
        out[:] = a

    with pytest.raises(AssertionError, match="input 0 has"):
        tester.test(accumulate, **ADD)


@pytest.mark.parametrize("dtype", ["float32", "float16", "int16"])
def test_missing_clamp(tester, dtype):
    kernel = lw.kernels("addc_minmax", dtype)[0]
    lowest, highest = (-32768, 32767) if dtype == "int16" else (-math.inf, math.inf)

    def no_lower(x, c, lo, hi, out):
        kernel(x, c, lowest, hi, out=out)

    def no_upper(x, c, lo, hi, out):
        kernel(x, c, lo, highest, out=out)

    for broken, (qmin, qmax) in [(no_lower, (128, 255)), (no_upper, (0, 128))]:
        tester.qmin(0).qmax(255).test(broken, op=kernel.op, dtype=dtype)
        with pytest.raises(AssertionError, match="output 0 has"):
            tester.qmin(qmin).qmax(qmax).test(broken, op=kernel.op, dtype=dtype)


def test_bounds_follow_qmin_and_qmax(tester):
    calls = []

    def record(a, b, lo, hi, out):
        calls.append((a + b, lo, hi))
        np.clip(a + b, lo, hi, out=out)

    tester.batch_size(50).qmin(51).qmax(204).test(record, **CLAMPED_ADD)
    assert len(calls) == 15
    for y, lo, hi in calls:
        assert (lo, hi) == pytest.approx((y.min() + np.ptp(y) / 5, y.max() - np.ptp(y) / 5), 1e-5)
    tester.batch_size(1).test(record, **CLAMPED_ADD)
    assert calls[-1][1:] == (-math.inf, math.inf)


def test_wrapping_before_the_clamp(tester):
    with pytest.raises(AssertionError, match="output 0 has"):
        tester.test(
            lambda a, b, lo, hi, out: np.clip(a * b, lo, hi, out=out), op="mul_minmax", dtype="i16"
        )


def test_in_place(tester):
    def two_passes(a, b, out):
        out[:] = a
        out += b

    tester.test(two_passes, **ADD)
    tester.inplace(0).test(two_passes, **ADD)
    tester.inplace(0, 1).test(two_passes, **ADD)
    for operands in [(1,), ()]:
        with pytest.raises(AssertionError, match=r"in place of inputs \[1\]"):
            tester.inplace(*operands).test(two_passes, **ADD)


@pytest.mark.parametrize(
    ("op", "dtype", "careless"),
    [
        ("min", "f32", lambda a, b: np.where((a < b) | np.isnan(a), a, b)),  # the signs of zeros
        ("max", "f32", lambda a, b: lw.fmax(a, b)),  # NaN
        ("cast_f16", "f64", lambda x: x.astype(np.float32)),  # two roundings
        ("cast_i32", "f64", lambda x: np.floor(x + 0.5).clip(-(2**31), 2**31 - 1)),  # ties
    ],
)
def test_faults_that_only_special_values_show(tester, op, dtype, careless):
    def kernel(*inputs, out):
        out[:] = careless(*inputs)

    tester.batch_size(100).test(kernel, op=op, dtype=dtype)
    with pytest.raises(AssertionError, match="output 0 has"):
        tester.special_values().test(kernel, op=op, dtype=dtype)


def test_misaligned(tester):
    offsets = set()
    spy = Altered(lw.kernels(**ADD)[0], lambda y: offsets.add(y.ctypes.data % 64))
    tester.test(spy)
    assert offsets == {0}
    tester.misaligned().batch_size(range(1, 100)).test(spy)
    assert offsets == set(range(64))


@pytest.mark.parametrize(("setting", "offset"), [("page_end", "a.nbytes"), ("page_start", "-1")])
def test_read_outside_an_input(setting, offset):
    script = f"""
        import ctypes, resource, signal
        import numpy as np
        from lanewise.testing import KernelTester

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        signal.signal(signal.SIGSEGV, signal.SIG_DFL)  # in place of a sanitizer's handler

        def add(a, b, out):
            ctypes.c_char.from_address(a.ctypes.data + {offset}).value
            np.add(a, b, out=out)

        KernelTester().test(add, op="add", dtype="f32")
        print("unseen", flush=True)
        KernelTester().{setting}().test(add, op="add", dtype="f32")
    """
    child = subprocess.run([sys.executable, "-c", textwrap.dedent(script)], capture_output=True)
    assert child.stdout == b"unseen\n"
    assert -child.returncode in (signal.SIGSEGV, signal.SIGBUS)


def test_an_op_of_ones_own(tester):
    def mean(a, b):
        return (a + b) / 2

    tester.inplace().test(np.hypot, dtype="Float64", reference=np.hypot)
    tester.test(lambda a, b, out: np.multiply(a + b, 0.5, out=out), dtype="f32", reference=mean)
    with pytest.raises(AssertionError, match="output 0 has"):
        tester.test(np.add, dtype="f32", reference=mean)


def test_the_defaults_suit_every_op():
    for kernel in {kernel.op: kernel for kernel in reversed(lw.kernels())}.values():
        KernelTester().seed(0).inplace().qmin(128).iterations(2).test(kernel)


@pytest.mark.parametrize(
    ("misuse", "error", "message"),
    [
        (lambda t: t.batch_size(0), ValueError, "batch size is 0"),
        (lambda t: t.batch_size(2.0), TypeError, "batch size is 2.0"),
        (lambda t: t.batch_size(range(1, 1)), ValueError, "at least one size"),
        (lambda t: t.qmin(256), ValueError, "qmin is 256, expected 0 to 255"),
        (lambda t: t.qmax(-1), ValueError, "qmax is -1"),
        (lambda t: t.iterations(0), ValueError, "iterations is 0"),
        (lambda t: t.inplace(2).test(np.add, **ADD), ValueError, r"operands are \[2\]"),
        (lambda t: t.constants(1).test(np.add, **ADD), ValueError, "constants has 1"),
        (lambda t: t.test("add"), TypeError, "kernel is of type str"),
        (lambda t: t.test(np.add), TypeError, "dtype= and op="),
        (lambda t: t.test(np.add, op="plus", dtype="f32"), ValueError, "no 'plus'"),
        (lambda t: t.test(np.add, dtype=complex, reference=np.add), TypeError, "complex128"),
        (lambda t: t.test(np.add, dtype="i8", reference=np.divide), TypeError, "float64"),
    ],
)
def test_misuse(tester, misuse, error, message):
    with pytest.raises(error, match=message):
        misuse(tester)
