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
from lanewise.testing.numbers import limits
from lanewise.testing.subject import _scalar_kernels, has_clamp
from numpy.lib.stride_tricks import as_strided
from support.process import IS_WINDOWS, run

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

    def __call__(self, *operands, out=None):
        out = self.kernel(*operands, out=out)
        self.alter(out[-1] if isinstance(out, tuple) else out)
        return out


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


@pytest.mark.parametrize("ignored", [{0}, {1}, {0, 1}], ids=["lo", "hi", "both"])
def test_an_ignored_clamp_shows_at_the_default_settings(ignored):
    for kernel in lw.kernels(variant=lw.get_variant()):
        if not has_clamp(kernel.op):
            continue
        widest = limits(kernel.constants[-1])

        def unclamped(*operands, out, kernel=kernel, widest=widest):
            bounds = [widest[k] if k in ignored else operands[k - 2] for k in (0, 1)]
            kernel(*operands[:-2], *bounds, out=out)

        with pytest.raises(AssertionError, match="output 0 has"):
            KernelTester().seed(1).test(unclamped, op=kernel.op, dtype=kernel.dtype)


def test_an_ignored_clamp_shows_on_a_single_element(tester):
    with pytest.raises(AssertionError, match="output 0 has"):
        tester.batch_size(1).test(lambda a, b, lo, hi, out: np.add(a, b, out=out), **CLAMPED_ADD)


def test_the_default_clamp_hides_no_fault(tester):
    def wrong_at_the_greatest(a, b, lo, hi, out):
        y = a + b
        y[y.argmax()] -= 1e-3
        np.clip(y, lo, hi, out=out)

    with pytest.raises(AssertionError, match="output 0 has"):
        tester.batch_size(100).test(wrong_at_the_greatest, **CLAMPED_ADD)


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
        import ctypes, signal, sys
        import numpy as np
        from lanewise.testing import KernelTester

        if sys.platform != "win32":
            import resource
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
    assert child.stdout.split() == [b"unseen"]
    access_violation = 0xC0000005
    faults = [access_violation] if IS_WINDOWS else [-signal.SIGSEGV, -signal.SIGBUS]
    assert child.returncode in faults


def test_an_op_of_ones_own(tester):
    def mean(a, b):
        return (a + b) / 2

    tester.inplace().test(np.hypot, dtype="Float64", reference=np.hypot)
    tester.test(lambda a, b, out: np.multiply(a + b, 0.5, out=out), dtype="f32", reference=mean)
    with pytest.raises(AssertionError, match="output 0 has"):
        tester.test(np.add, dtype="f32", reference=mean)


def test_a_reference_that_writes_to_its_input(tester):
    def double(x):
        x *= 2
        return x

    tester.test(lambda x, out: np.add(x, x, out=out), dtype="f32", reference=double)
    with pytest.raises(AssertionError, match="output 0 has"):
        tester.test(lambda x, out: np.copyto(out, x), dtype="f32", reference=double)


def test_a_reference_that_shares_memory_with_the_kernel(tester):
    scratch = np.zeros(5, np.float32)

    def triple(x, out):
        out[:] = np.multiply(x, 3, out=scratch)

    with pytest.raises(AssertionError, match="output 0 has"):
        tester.batch_size(5).test(triple, dtype="f32", reference=lambda x: np.add(x, x, scratch))


@pytest.mark.parametrize("dtype", ["uint8", "float64"])
def test_a_bool_result_must_be_written_as_0_or_1(tester, dtype):
    def as_mask(a, b, out):
        out.view(np.int8)[:] = -(a < b).astype(np.int8)

    def only_where_true(a, b, out):
        out[a < b] = True

    tester.inplace().misaligned().test(np.less, op="lt", dtype=dtype)
    for wrong, found in [(as_mask, "expected True"), (only_where_true, "expected False")]:
        with pytest.raises(AssertionError, match=f"output 0 has .*{found}"):
            KernelTester().seed(1).test(wrong, op="lt", dtype=dtype)


def in_float64(function, ulps=0):
    """Correctly rounded but for rare cases, and then moved by so many ULP."""

    def kernel(x, out):
        out[:] = function(x.astype(np.float64))
        out.view(f"u{out.itemsize}")[np.isfinite(out) & (out != 0)] += ulps

    return kernel


@pytest.mark.parametrize("op", ["approx_exp", "approx_divide", "exp", "acosh", "floor"])
def test_a_math_kernel_that_agrees_only_with_itself(tester, op):
    with pytest.raises(AssertionError, match=r"gave 7\.0, expected .*; bound .* seed 1$"):
        tester.test(lambda *inputs, out: out.fill(7), op=op, dtype="float32")


@pytest.mark.parametrize(
    ("op", "dtype", "allowed", "too_many"),
    [
        ("exp", "f32", 0, 2),
        ("exp", "f16", 0, 2),
        ("sqrt", "f64", 0, 1),
        ("approx_exp", "f32", 4000, 9000),
    ],
)
def test_a_math_kernel_of_ones_own_needs_the_bound_and_not_our_bits(
    tester, op, dtype, allowed, too_many
):
    function = getattr(np, op.removeprefix("approx_"))
    tester.inplace().test(in_float64(function, allowed), op=op, dtype=dtype)
    with pytest.raises(AssertionError, match="; bound "):
        tester.test(in_float64(function, too_many), op=op, dtype=dtype)


def test_a_long_batch_of_a_math_kernel(tester):
    tester.batch_size(100_000).iterations(1).test(in_float64(np.exp), op="exp", dtype="f32")


def test_the_scalar_variant_is_not_its_own_reference(tester, monkeypatch):
    (kernel,) = lw.kernels("log", "float64", "scalar")
    wrong = Altered(kernel, lambda y: np.multiply(y, 1 + 2.0**-50, out=y))
    monkeypatch.setitem(_scalar_kernels(), ("log", kernel.dtype), wrong)
    with pytest.raises(AssertionError, match="error above the bound"):
        tester.test(wrong)


def test_a_variant_must_have_the_bits_of_the_others(tester):
    accurate = in_float64(np.exp)
    tester.test(accurate, op="exp", dtype="f32")
    accurate.variant = lw.get_variant()
    with pytest.raises(AssertionError, match="output 0 has"):
        tester.test(accurate, op="exp", dtype="f32")


def test_a_wrong_second_result_of_a_math_kernel(tester):
    def frexp(x, out):
        np.frexp(x, out=out)
        out[1][:] += 1

    tester.test(np.frexp, op="frexp", dtype="f32")
    with pytest.raises(AssertionError, match="wrong integer"):
        tester.test(frexp, op="frexp", dtype="f32")


def test_without_the_conform_extra():
    printed = run(
        """
        import lanewise as lw, numpy as np
        from lanewise.testing import KernelTester

        tester = KernelTester().seed(1).special_values()
        for op in ("exp", "sin", "sqrt", "approx_log", "tanh"):
            tester.test(lw.kernels(op, "float32")[0])
        for kernel, dtype in [(lambda x, out: out.fill(7), "f32"), (np.exp, "f64")]:
            try:
                tester.test(kernel, op="exp", dtype=dtype)
            except (AssertionError, ImportError) as error:
                print(type(error).__name__, "lanewise[conform]" in str(error))
        """,
        imports="import sys; sys.modules.update(gmpy2=None, scipy=None)",
    )
    assert printed == "AssertionError False\nImportError True"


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
