"""Times every contender on every case, after checking that it gives lanewise's result."""

import os
import time
from functools import lru_cache
from importlib import import_module
from timeit import Timer

import numpy as np
import pytest

from bench import peers

CASES = list(import_module(f"bench.cases.{os.environ['BENCH_GROUP']}").cases())
ROUND_SECONDS = 1e-4
# Long enough for every library's idle threads to stop spinning.
SETTLE_SECONDS = 0.012


def as_numpy(result):
    if isinstance(result, tuple):
        return as_numpy(result[0])
    if str(getattr(result, "dtype", "")) == "torch.bfloat16":
        return result.float().numpy()
    return np.asarray(result)


@lru_cache(maxsize=1)
def data_and_result(index):
    case = CASES[index]
    data = case.data()
    return data, as_numpy(eval(*peers.prepare(*case.entries()[0], case, data))).copy()


def assert_agree(actual, expected, case):
    assert actual.shape in (expected.shape, (expected.size,))
    some = slice(None, None, max(1, actual.size // 100_003) | 1)
    rounding = {"bfloat16": 2e-2, "float16": 3e-3, "float32": 1e-5}.get(expected.dtype.name, 1e-12)
    # NumPy answers some mixed calls in a wider type.
    actual, expected = (
        x.flat[some].astype(expected.dtype).astype(float) for x in (actual, expected)
    )
    assert np.allclose(actual, expected, case.rounding or rounding, case.tolerance, equal_nan=True)


@pytest.mark.parametrize(
    ("index", "contender", "code"),
    [
        pytest.param(index, contender, code, id=f"{case.family}: {case.name}: {contender}")
        for index, case in enumerate(CASES)
        for contender, code in case.entries()
    ],
)
def test_case(benchmark, index, contender, code):
    case = CASES[index]
    with np.errstate(all="ignore"):
        data, expected = data_and_result(index)
        if "out" in data:
            data["out"][...] = 0
        expression, variables = peers.prepare(contender, code, case, data)
        result = eval(expression, variables)
        if contender != "copy":
            assert_agree(as_numpy(result), expected, case)
        del result

        if case.threads != 1 and len(case.code) > 2 and expected.size > 16_384:
            time.sleep(SETTLE_SECONDS)
        timer = Timer(expression, globals=variables)
        once = min(timer.repeat(2, 1))
        calls = int(ROUND_SECONDS / once) + 1
        benchmark.extra_info.update(
            family=case.family,
            case=case.name,
            contender=contender,
            code=code,
            calls=calls,
            elements=expected.size,
        )
        benchmark.pedantic(timer.timeit, (calls,), rounds=max(4, int(case.seconds / calls / once)))
