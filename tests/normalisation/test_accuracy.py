"""The bounds against MPFR, and special values."""

import lanewise as lw
import ml_dtypes
import numpy as np
import pytest
from lanewise.testing.row_references import worst_error
from normalisation.rows import (
    FUNCTIONS,
    LENGTHS,
    NORMS,
    hard_rows,
    name_of,
    on_last_axis,
)
from support.arrays import FLOATS, assert_same, pick

INF, NAN = np.inf, np.nan
each_function = pytest.mark.parametrize("function", FUNCTIONS, ids=name_of)
each_float = pytest.mark.parametrize("dtype", FLOATS, ids=str)


def check(function, rows, **options):
    results = on_last_axis(function, rows, **options)
    assert results.dtype == rows.dtype
    for kind, (row, result) in enumerate(zip(rows, results, strict=True)):
        error = worst_error(function.__name__, row, result, **options)
        assert error <= 4, f"row {kind} of {len(row)} elements, {options}: {row}"


@each_function
@each_float
def test_hard_rows(function, dtype, rng, rounds):
    for _ in rounds(6):
        rows = hard_rows(rng, pick(rng, LENGTHS[:-4]), dtype)
        options = {"eps": pick(rng, [0, 0, 1e-5, 1e-300, 1e30])} if function in NORMS else {}
        check(function, rows, **options)


@each_function
@pytest.mark.parametrize("dtype", FLOATS[2:], ids=str)
def test_long_rows(function, dtype, rng, rounds):
    for _ in rounds(1):
        check(function, rng.permutation(hard_rows(rng, 9000, dtype))[:2])


@each_float
def test_weights_and_biases_that_cancel(dtype, rng, rounds):
    info = ml_dtypes.finfo(dtype)
    for _ in rounds(2):
        for row in hard_rows(rng, 40, dtype)[:-1]:
            weight = (rng.uniform(1, 2, 40) * 2.0 ** rng.integers(-9, info.maxexp - 5)).astype(
                dtype
            )
            half = lw.layer_norm(row.astype("f8"), weight.astype("f8")) / 2
            check(lw.layer_norm, row[None], weight=weight, bias=(-half).astype(dtype))
            check(lw.layer_norm, row[None], bias=weight)
            check(pick(rng, NORMS), row[None], weight=-weight)


@pytest.mark.parametrize("dtype", FLOATS[2:], ids=str)
def test_the_test_sees_the_errors_of_the_plain_formulas(dtype):
    row = np.array([0.1, -80.3, -70.7, -60.9], dtype)
    powers = np.exp(row - row.max())
    assert worst_error("softmax", row, powers / powers.sum()) > 4
    assert worst_error("log_softmax", row, row - row.max() - np.log(powers.sum())) > 4


@pytest.mark.parametrize("dtype", FLOATS[2:], ids=str)
def test_millions_of_equal_values_do_not_drift(dtype):
    count = 3 << 20
    x = np.full(count, 0.1, dtype)
    x[0] = np.nextafter(x[0], dtype.type(1))
    ulps = {"rtol": 4 * np.finfo(dtype).eps}
    np.testing.assert_allclose(lw.softmax(x, 0)[-1], 1 / count, **ulps)
    np.testing.assert_allclose(lw.logsumexp(x), float(x[1]) + np.log(count), **ulps)
    np.testing.assert_allclose(lw.layer_norm(x, eps=0)[0], np.sqrt(count - 1), **ulps)
    np.testing.assert_allclose(lw.rms_norm(x, eps=0)[-1], 1, **ulps)


def test_a_small_term_is_kept():
    assert lw.logsumexp([0, -40]) == 4.248354255291589e-18


@each_float
@pytest.mark.parametrize(
    ("function", "row", "expected"),
    [
        (lw.softmax, [3.3, -INF, -INF], [1, 0, 0]),
        (lw.softmax, [-7.7, -INF, -7.7], [0.5, 0, 0.5]),
        (lw.softmax, [1, NAN, -INF], [NAN] * 3),
        (lw.softmax, [1, INF, 2], [NAN] * 3),
        (lw.softmax, [-INF] * 3, [NAN] * 3),
        (lw.log_softmax, [3.3, -INF, -INF], [0, -INF, -INF]),
        (lw.log_softmax, [1, NAN, -INF], [NAN] * 3),
        (lw.log_softmax, [1, INF, 2], [-INF, NAN, -INF]),
        (lw.log_softmax, [-INF] * 3, [NAN] * 3),
        (lw.logsumexp, [3.3, -INF, -INF], 3.3),
        (lw.logsumexp, [INF, 1, INF], INF),
        (lw.logsumexp, [INF, -INF, 0], INF),
        (lw.logsumexp, [INF, NAN, 0], NAN),
        (lw.logsumexp, [-INF, NAN, -INF], NAN),
        (lw.logsumexp, [NAN] * 3, NAN),
        (lw.logsumexp, [-INF] * 3, -INF),
        (lw.layer_norm, [3.3] * 3, [0, 0, 0]),
        (lw.layer_norm, [1, NAN, 2], [NAN] * 3),
        (lw.layer_norm, [1, INF, 2], [NAN] * 3),
        (lw.rms_norm, [0, -0.0, 0], [0, -0.0, 0]),
        (lw.rms_norm, [1, NAN, INF], [NAN] * 3),
        (lw.rms_norm, [1, INF, -2], [0, NAN, -0.0]),
    ],
)
def test_special_values(function, row, expected, dtype):
    for variant in lw.variants():
        with lw.use_variant(variant):
            for result in on_last_axis(function, np.array([row] * 9, dtype))[::8]:
                assert_same(result, np.array(expected, dtype), variant)
            assert_same(on_last_axis(function, np.array(row, dtype)), np.array(expected, dtype))


@each_float
def test_an_infinite_weight(dtype):
    x, weight = np.array([1, 2, 4, 9], dtype), np.array([INF, -INF, 1, INF], dtype)
    assert_same(lw.layer_norm(x, weight, 2), np.array([-INF, INF, 2, INF], dtype))
