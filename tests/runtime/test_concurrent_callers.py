"""Many threads call at once. Where there is a GIL, they take turns as often as it allows."""

import sys
import sysconfig
import threading
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from itertools import product

import lanewise as lw
import numpy as np
import pytest
from support.process import run

THREADS = 6


@pytest.fixture(autouse=True)
def frequent_switches():
    before = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(before)


def at_once(work):
    """Returns work(k) of each thread k."""
    barrier = threading.Barrier(THREADS)
    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(lambda k: (barrier.wait(), work(k))[1], range(THREADS)))


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="Python has a GIL")
def test_the_gil_stays_off():
    code = """
        import sys
        lw.fuse(lambda x: np.roll(x, 1).sum())(np.ones(9)), lw.kernels()
        with lw.patch_numpy():
            print(sys._is_gil_enabled())
    """
    assert run(code) == "False"


def test_plans_are_made_and_replaced(rounds):
    dtypes = ["u1", "i1", "u2", "i2", "u4", "i4", "i8", "f2", "f4", "f8"]
    names = ["add", "multiply", "maximum", "less", "floor_divide"]

    def work(k):
        cases = list(product(names, dtypes, dtypes))
        for _ in rounds(1):
            for index in np.random.default_rng(k).permutation(len(cases)):
                name, first, second = cases[index]
                a, b = np.arange(1, 9, dtype=first), np.full(8, k + 1, second)
                np.testing.assert_array_equal(getattr(lw, name)(a, b), getattr(np, name)(a, b))
                assert lw.sum(a) == 36

    at_once(work)


def test_large_results_keep_their_own_memory(rounds):
    def work(k):
        x = np.full(100_000 * (1 + k % 2), k, np.float32)
        for _ in rounds(100):
            once, twice = lw.add(x, 1), lw.add(x, 2)
            assert (*lw.minmax(once), *lw.minmax(twice)) == (k + 1, k + 1, k + 2, k + 2)

    at_once(work)


def test_formulas_are_kept_and_forgotten(rounds):
    def chain(x, bits):
        for place in range(10):
            x = x + place if bits >> place & 1 else x * 2
        return x

    fused, x = lw.fuse(chain), np.arange(50)

    def work(k):
        for _ in rounds(1):
            for bits in np.random.default_rng(k).permutation(700).tolist():
                assert np.array_equal(fused(x, bits), chain(x, bits))

    at_once(work)


def test_threads_share_the_lazy_arrays_of_one_call(rounds):
    def spread(x):
        doubled = x * 2

        def work(k):
            return [((doubled + k) * n)[1:] if n % 7 == 0 else doubled - n * k for n in range(60)]

        return tuple(y for part in at_once(work) for y in part)

    for size in [50, 200_000][: len(rounds(2))]:
        x = np.arange(size, dtype=np.int32)
        for ours, plain in zip(lw.fuse(spread)(x), spread(x), strict=True):
            assert np.array_equal(ours, plain)


def test_a_list_changes_during_a_call():
    code = """
        import threading
        items, done = [0.0] * 1000, threading.Event()

        def change():
            while not done.is_set():
                items[:] = [float(0) for _ in range(10)]
                items.extend(np.zeros(3000).tolist())

        thread = threading.Thread(target=change)
        thread.start()
        try:
            for _ in range(300):
                try:
                    assert lw.min_n([lw.min(lw.exp(items)), 2]) == 1
                except RuntimeError as error:  # NumPy's own refusal
                    assert "Content of sequences changed" in str(error)
        finally:
            done.set()
    """
    run(code)


def test_a_new_thread_does_not_inherit_a_variant():
    default = lw.get_variant()
    with lw.use_variant("scalar"), ThreadPoolExecutor() as pool:
        assert pool.submit(lw.get_variant).result() == default
        assert pool.submit(copy_context().run, lw.get_variant).result() == default
