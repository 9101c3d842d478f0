"""What fusion saves and keeps: passes, memory and plans."""

import gc
import math
import multiprocessing
import pickle
import threading
import tracemalloc
import weakref
from concurrent.futures import ThreadPoolExecutor

import lanewise as lw
import numpy as np
import pytest
from lanewise import _fuse
from support.arrays import assert_same
from support.process import needs_fork, run

SIZE = 1_000_000


@lw.fuse
def adam(p, g, m, v, rate):
    m *= 0.9
    m += 0.1 * g
    v *= 0.999
    v += 0.001 * g**2
    p -= rate * m / (np.sqrt(v) + 1e-8)


@lw.fuse
def laplacian(u):
    return np.roll(u, 1, 0) + np.roll(u, -1, 0) + np.roll(u, 1, 1) + np.roll(u, -1, 1) - 4 * u


@lw.fuse
def smooth(u, out):
    out[1:-1, 1:-1] = (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]) / 4


def peak_bytes(function, *arguments):
    function(*(x[:4] if np.ndim(x) else x for x in arguments))  # loads and plans
    tracemalloc.start()
    try:
        function(*arguments)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.usefixtures("generate_after")
@pytest.mark.parametrize(
    ("function", "arrays", "others", "results"),
    [(adam, 4, [0.1], 0), (laplacian, 1, [], 1), (smooth, 2, [], 0)],
)
def test_one_pass_and_no_temporary(function, arrays, others, results):
    arguments = [*(np.ones((1000, 1000), np.float32) for _ in range(arrays)), *others]
    assert peak_bytes(function, *arguments) < results * 4 * SIZE + 100_000
    assert function.explain(*arguments).startswith(f"{function.__name__}: 1 pass, 0 calls")


@pytest.mark.usefixtures("generate_after")
@pytest.mark.parametrize(
    "fresh", [lambda x, k: x, lambda x, k: np.sort(x), lambda x, k: x[k % 2 :]]
)
def test_a_long_loop_is_bounded_in_memory(fresh):
    def function(x):
        total = x[:-1] * 0
        for k in range(1500):
            total = total * 0.5 + fresh(x, k)[: len(total)]
        return total

    x = np.arange(20_000.0)
    assert_same(lw.fuse(function)(x), function(x))
    assert peak_bytes(lw.fuse(function), x) < 4_000_000


def test_ten_thousand_operations_on_a_small_stack():
    code = """
        import contextlib, threading
        def function(x):
            for _ in range(10_000):
                x = x + 1
            return x
        fused = lw.fuse(function)
        fused(np.zeros(2))
        with contextlib.suppress(ValueError):  # this system's least is larger
            threading.stack_size(32768)
        thread = threading.Thread(target=lambda: print(fused(np.zeros(5000))[-1]))
        thread.start()
    """
    assert run(code, LANEWISE_JIT="0") == "10000.0"


@pytest.mark.parametrize("seconds", [math.inf, 0])
def test_hundreds_of_inputs_and_results(seconds, generate_after, rng):
    def function(*arrays):
        doubled = [x * 2 for x in arrays]
        return [sum(doubled[::-1]), *doubled[:100]]

    generate_after(seconds)
    arrays = list(rng.random((500, 3000))[:, ::2])
    for pair in zip(lw.fuse(function)(*arrays), function(*arrays), strict=True):
        assert_same(*pair)


def test_a_value_that_is_needed_again_is_not_computed_again():
    @lw.fuse
    def function(x):
        for _ in range(5):
            x = np.exp(-x)
            if (x > 9).tobytes()[0]:
                break
        return x

    assert function.explain(np.ones(9)).count(" exp,") == 5


@pytest.mark.parametrize("source", ["u1", "i1"])
@pytest.mark.parametrize("target", ["u1", "f2", "f4", ">f8"])
def test_a_costly_formula_of_bytes_is_a_table(source, target, rng):
    def function(x, out, gain):
        out[...] = lw.exp(np.roll(x, 3, 1).astype("f4") * gain) * 20

    x = rng.integers(-128, 128, (70, 1001)).astype(source)[:, ::-1]
    for gain in (0.004, -0.002):
        ours, theirs = np.zeros((2, 70, 1001), target)
        lw.fuse(function)(x, ours, gain)
        function(x, theirs, gain)
        assert_same(ours, theirs)
    assert "a table of the 256" in lw.fuse(function).explain(x, ours, 1.0)


def formula_of(function, *arguments):
    log = []
    _fuse.call_traced(function, arguments, {}, log)
    ((formula, *_),) = log
    return formula


def test_a_new_scalar_or_shape_needs_no_new_plan():
    def function(x, k):
        return x * k + 0.5

    assert formula_of(function, np.ones(5), 2.0) is formula_of(function, np.ones((3, 9)), -1e9)
    assert formula_of(function, np.ones(5, int), 2) is formula_of(function, np.ones(5, int), 2**40)


def test_plans_are_few_and_hold_no_arrays():
    def function(x, count):
        for _ in range(count):
            x = x + 1
        return x

    x = np.ones(9)
    first, alive = formula_of(function, x, 1), weakref.ref(x)
    for count in range(2, 600):
        lw.fuse(function)(x, count)
    assert formula_of(function, x, 1) is not first
    gc.disable()
    try:
        del x
        assert alive() is None
    finally:
        gc.enable()


@pytest.mark.parametrize("wrap", [lambda y: y, lambda y: [y], lambda y: {"y": (y,)}])
def test_a_result_is_freed_without_the_garbage_collector(wrap):
    gc.disable()
    try:
        result = lw.fuse(lambda given: wrap(given[0] + 1))([np.ones(9)])
        while not isinstance(result, np.ndarray):
            result = result["y" if type(result) is dict else 0]
        alive = weakref.ref(result)
        del result
        assert alive() is None
    finally:
        gc.enable()


def test_code_is_generated_once_a_formula_has_earned_it(generate_after):
    pytest.importorskip("llvmlite")

    def function(x):
        return x * x + 1

    generate_after(1e-9)
    formula = formula_of(function, np.ones(9))
    assert formula.plan is formula.steps
    assert len(formula_of(function, np.ones(9)).plan.steps) == 1


@pytest.mark.parametrize(
    ("prelude", "variables", "reason"),
    [
        ("import sys; sys.modules['llvmlite'] = None", {}, "pip install 'lanewise[jit]'"),
        ("import lanewise._jit as jit; jit.generate = lambda *_: 1 / 0", {}, "division by zero"),
        ("", {"LANEWISE_JIT": "0"}, "LANEWISE_JIT turns it off"),
    ],
)
def test_a_failure_to_generate_code_fails_no_call(prelude, variables, reason):
    if "_jit" in prelude:
        pytest.importorskip("llvmlite")
    code = f"""
        {prelude}
        fused = lw.fuse(lambda x: np.sort(x * x + 1))
        print(fused.explain(np.ones(3)), fused(np.ones(3)))
    """
    text = run(code, **variables)
    assert reason in text.partition("no code was generated: ")[2]
    assert "sort: lanewise cannot fuse it" in text
    assert text.endswith("[2. 2. 2.]")


def test_explain_changes_no_argument():
    arrays = [np.ones(5) for _ in range(4)]
    assert "reads 4 arrays, updates 3" in adam.explain(*arrays, 0.1)
    assert np.all(np.array(arrays) == 1)


def test_threads_share_a_fused_function(generate_after, rng):
    generate_after(0.001)
    grids = [rng.random((size, 300)) for size in (3, 40, 700) * 8]
    with ThreadPoolExecutor(4) as pool:
        for result, grid in zip(pool.map(laplacian, grids), grids, strict=True):
            assert_same(result, laplacian.__wrapped__(grid))


def test_a_fused_function_hands_its_arrays_to_threads(rng):
    def function(x):
        def work(k):
            for _ in range(10):
                x[k] += np.sort(x[k] * 0.5)

        threads = [threading.Thread(target=work, args=[k]) for k in range(len(x))]
        for action in (threading.Thread.start, threading.Thread.join):
            list(map(action, threads))
        return x

    x = rng.random((4, 100_000))
    assert_same(lw.fuse(function)(x.copy()), function(x))


@pytest.mark.filterwarnings("ignore:.*fork")
@needs_fork
def test_a_forked_child_calls_a_fused_function(generate_after, rng):
    generate_after(0)
    grid = rng.random((600, 600))
    expected = laplacian(grid)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert_same(pool.apply(lw.fuse(np.negative), [grid]), -grid)
    assert_same(laplacian(grid), expected)


def test_pickling():
    pytest.importorskip("cloudpickle")
    code = """
        import pickle, cloudpickle
        @lw.fuse
        def double(x, k=2):
            return x * k
        sent = cloudpickle.dumps(double), cloudpickle.dumps(lw.fuse(lambda x: x + 1))
        print(pickle.loads(pickle.dumps(double))(np.ones(1)))
        del double
        print(*(pickle.loads(each).explain(np.ones(2)).split(": ")[1][:6] for each in sent))
    """
    assert run(code).splitlines() == ["[2.]", "1 pass 1 pass"]
    assert pickle.loads(pickle.dumps(lw.fuse(np.exp))).__wrapped__ is np.exp
