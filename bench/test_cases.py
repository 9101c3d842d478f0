"""Times every contender on every case, after checking that it gives lanewise's result.

`python -m bench` runs this, and passes its options in the BENCH_ variables.
"""

import os
import sys
from functools import lru_cache
from importlib import import_module
from timeit import Timer

import numpy as np
import pytest

from bench import peers
from bench.case import NO_JIT

CASES = list(import_module(f"bench.cases.{os.environ['BENCH_GROUP']}").cases())
ONLY = os.environ.get("BENCH_ONLY", "").split()
OTHER_LANEWISE = os.environ.get("BENCH_LANEWISE")
CHECK_ONLY = bool(os.environ.get("BENCH_CHECK"))
SECOND_PROCESS = bool(os.environ.get("BENCH_NO_JIT"))
ROUND_SECONDS = 1e-4
# One round is steady enough for a call this long.
SLOW_SECONDS = 0.25
# The share of a case's time in which a contender warms up, and others' idle threads stop spinning.
WARM_UP = 0.3
SAMPLES = 20_011
ROUNDINGS = {"bfloat16": 2e-2, "float16": 3e-3, "float32": 1e-5}

if OTHER_LANEWISE:
    # The cases came from this version's workloads. From here on, imports find the other version.
    for name in [name for name in sys.modules if name.partition(".")[0] == "lanewise"]:
        del sys.modules[name]
    sys.path.insert(0, OTHER_LANEWISE)


def samples(result):
    """The size of each array of a result, and some of its elements."""
    if isinstance(result, tuple | list):
        return [sample for part in result for sample in samples(part)]
    if str(getattr(result, "dtype", "")) == "torch.bfloat16":
        result = result.float()
    array = np.asarray(result)
    return [(array.size, array.flat[:: array.size // SAMPLES | 1])]


@lru_cache(maxsize=1)
def data_and_samples(index):
    case = CASES[index]
    data = case.data()
    try:
        return data, samples(eval(*peers.prepare(*case.entries()[0], case, data)))
    except (AttributeError, TypeError) as error:
        if OTHER_LANEWISE:
            pytest.skip(f"that version of lanewise lacks it: {error}")
        raise


def assert_agree(actual, expected, case):
    for (size, theirs), (expected_size, ours) in zip(actual, expected, strict=True):
        assert size == expected_size
        # A peer may answer in another type.
        rounding = case.rounding or max(ROUNDINGS.get(x.dtype.name, 1e-12) for x in (theirs, ours))
        theirs = theirs.astype(ours.dtype, copy=False)
        if theirs.tobytes() != ours.tobytes():
            wide = theirs.astype(complex), ours.astype(complex)
            np.testing.assert_allclose(*wide, rounding, case.tolerance)


def warm_up(timer, seconds):
    """Return the least time of a call."""
    times = [timer.timeit(1)]
    spent, calls = times[0], 1
    while spent < seconds:
        calls = min(2 * calls, int(ROUND_SECONDS / times[-1]) + 1)
        times.append(timer.timeit(calls) / calls)
        spent += times[-1] * calls
    return min(times)


@pytest.mark.parametrize(
    ("index", "contender", "code"),
    [
        pytest.param(index, contender, code, id=f"{case.family}: {case.name}: {contender}")
        for index, case in enumerate(CASES)
        for contender, code in case.entries()
        if (contender == NO_JIT) == SECOND_PROCESS
        if not ONLY or ("lanewise" if contender == NO_JIT else contender) in ONLY
    ],
)
def test_case(request, index, contender, code):
    case = CASES[index]
    if CHECK_ONLY and case.huge and not os.environ.get("BENCH_HUGE"):
        pytest.skip("too large for a quick check")
    with np.errstate(all="ignore"):
        data, expected = data_and_samples(index)
        expression, variables = peers.prepare(contender, code, case, data)
        if contender != "copy" and (contender, code) != case.entries()[0]:
            if "out" in data:
                data["out"][...] = 0
            assert_agree(samples(eval(expression, variables)), expected, case)
        if CHECK_ONLY:
            return

        timer = Timer(expression, globals=variables)
        least = case.warm_up if contender == "lanewise" else 0
        once = warm_up(timer, max(case.seconds * WARM_UP, least))
        calls = int(ROUND_SECONDS / once) + 1
        benchmark = request.getfixturevalue("benchmark")
        benchmark.extra_info.update(
            family=case.family,
            case=case.name,
            contender=contender,
            code=code,
            calls=calls,
            elements=expected[0][0],
            threads=case.threads,
        )
        fewest = 1 if once > SLOW_SECONDS else 2 if once > SLOW_SECONDS / 2 else 4
        rounds = max(fewest, int(case.seconds * (1 - WARM_UP) / calls / once))
        benchmark.pedantic(timer.timeit, (calls,), rounds=rounds)
