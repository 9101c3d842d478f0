"""The kernels of the reductions, softmax and the norms, under KernelTester."""

import math

import lanewise as lw
import numpy as np
import pytest
from lanewise.testing import KernelTester
from lanewise.testing.rows import row_functions
from support.arrays import FLOATS, NUMERIC, pick

SETTINGS = ["misaligned", "page_start", "page_end", "inplace"]


@pytest.mark.parametrize("name", row_functions())
def test_each_function(rng, rounds, each_variant, name):
    is_reduction = name in ("sum", "mean", "var", "minmax", "argmin", "any", "count_nonzero")
    for _ in rounds(1):
        for dtype in [np.dtype(bool), *NUMERIC] if is_reduction else FLOATS:
            tester = KernelTester().iterations(2).seed(rng.integers(2**32))
            getattr(tester, pick(rng, SETTINGS))()
            if rng.random() < 0.5:
                tester.special_values()
            tester.batch_size(round(100 ** rng.random())).test(getattr(lw, name), dtype=dtype)


def exact_sum(x, out):
    out[:] = [math.fsum(row) for row in x]


def stable_softmax(x, out):
    powers = np.exp(x - x.max(axis=-1, keepdims=True).astype(np.float64))
    out[:] = powers / powers.sum(axis=-1, keepdims=True)


def row_maximum(x, out):
    np.max(x, axis=-1, out=out)


@pytest.mark.parametrize(
    ("kernel", "op", "dtype"),
    [(exact_sum, "sum", "f64"), (stable_softmax, "softmax", "f32"), (row_maximum, "max", "int8")],
)
def test_a_right_kernel_passes(kernel, op, dtype):
    KernelTester().iterations(2).batch_size([1, 9]).seed(0).test(kernel, op=op, dtype=dtype)


def sum_with_ties_away_from_zero(x, out):
    out[:] = x.astype(np.float64).sum(axis=-1) * (1 + 2.0**-50)


def last_maximum(x, out):
    out[:] = x.shape[-1] - 1 - x[:, ::-1].argmax(axis=-1)


def sum_that_overruns(x, out):
    exact_sum(x, out)
    np.lib.stride_tricks.as_strided(out, (len(out) + 1,))[-1] = 0


@pytest.mark.parametrize(
    ("kernel", "op", "dtype", "message"),
    [
        (lambda x, out: np.sum(x, -1, out=out), "sum", "f32", "the nearest value"),
        (sum_with_ties_away_from_zero, "sum", "f32", "an error of 0.5 ULP"),
        (lambda x, out: np.var(x, -1, ddof=1, out=out), "var", "f64", "4 at most"),
        (lambda x, out: np.copyto(out, x[:, 1:].min(-1)), "min", "int16", "expected"),
        (lambda x, out: np.max(x, -1, out=out), "nanmax", "f32", r"\[nan\], expected"),
        (lambda x, out: lw.rms_norm(x, eps=0.01, out=out), "rms_norm", "f32", "4 at most"),
        (last_maximum, "argmax", "bool", "expected"),
        (sum_that_overruns, "sum", "f64", "past the end of output 0"),
    ],
)
def test_a_wrong_kernel_fails(kernel, op, dtype, message):
    with pytest.raises(AssertionError, match=message):
        KernelTester().batch_size([2, 9]).seed(0).test(kernel, op=op, dtype=dtype)
