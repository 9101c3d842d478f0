"""Nesting, threads, fork, the order of imports, and memory."""

import os
import signal
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import lanewise as lw
import numpy as np
import pytest
from lanewise import _core
from scipy import special
from support.process import needs_fork, run

X = np.linspace(0.1, 3, 50_000)
PLAIN, OURS = special.erfc(X), lw.erfc(X)


def is_patched():
    found = special.erfc(X)
    assert np.array_equal(found, PLAIN) != np.array_equal(found, OURS)
    return np.array_equal(found, OURS)


def test_patches_nest():
    lw.restore_numpy()  # one too many counts for nothing
    lw.patch_numpy()
    with pytest.raises(KeyError), lw.patch_numpy():
        raise KeyError
    assert is_patched()
    lw.restore_numpy()
    assert not is_patched()


def test_a_patch_serves_one_with_statement():
    patch = lw.patch_numpy()
    with patch:
        pass
    with pytest.raises(RuntimeError, match="new call"), patch:
        pass
    assert not is_patched()


def test_patching_while_other_threads_compute():
    stop = threading.Event()

    def compute():
        calls = 0
        while not stop.is_set() or calls == 0:
            is_patched()  # a call is wholly one or the other
            assert (X + X == 2 * X).all()
            calls += 1

    def toggle():
        for variant in lw.variants()[:2] * 40:
            with lw.use_variant(variant), lw.patch_numpy():
                assert is_patched()

    with ThreadPoolExecutor(4) as threads:
        computing = [threads.submit(compute) for _ in range(2)]
        try:
            for toggling in [threads.submit(toggle) for _ in range(2)]:
                toggling.result()
        finally:
            stop.set()
        for each in computing:
            each.result()
    assert not is_patched()


@pytest.mark.filterwarnings("ignore:.*fork")
@needs_fork
def test_a_forked_child_is_patched_and_can_restore():
    stop = threading.Event()

    def churn():
        while not stop.is_set():
            with lw.patch_numpy():
                np.exp(X) + X

    with lw.patch_numpy(), ThreadPoolExecutor(1) as threads:
        threads.submit(churn)
        try:
            for _ in range(5):
                if (child := os.fork()) == 0:
                    signal.signal(signal.SIGALRM, signal.SIG_DFL)
                    signal.alarm(60)
                    try:
                        was_patched = is_patched()
                        lw.restore_numpy()
                        lw.restore_numpy()  # for the other thread's patch, if it had one
                        os._exit(0 if was_patched and not is_patched() else 1)
                    finally:
                        os._exit(2)
                assert os.waitpid(child, 0)[1] == 0
        finally:
            stop.set()


@pytest.mark.parametrize("array_api", ["", "1"])
def test_scipy_is_patched_when_it_is_imported_later(array_api):
    code = """
        assert "lanewise._patching.loops" not in sys.modules
        x = np.linspace(0.1, 3, 1000)
        with lw.patch_numpy():
            assert "scipy" not in sys.modules
            from scipy.special import erfc
            print(np.array_equal(erfc(x), lw.erfc(x)))
        print(np.array_equal(erfc(x), lw.erfc(x)))
    """
    imports = "import sys, numpy as np, lanewise as lw"
    assert run(code, imports=imports, SCIPY_ARRAY_API=array_api).split() == ["True", "False"]


def test_a_numpy_that_ignores_replaced_loops_is_left_as_it_was():
    code = """
        install = lw._core.install_loops
        lw._core.install_loops = lambda loops, variant: install(
            [loop for loop in loops if loop.ufunc is not np.tanh], variant
        )
        x = np.linspace(0.1, 3, 1000, dtype=np.float32)
        before = np.exp(x), np.degrees(x)
        try:
            lw.patch_numpy()
        except RuntimeError as error:
            print(error)
        assert np.array_equal(before, (np.exp(x), np.degrees(x)))
        np.ones(100_000)
        assert lw._core.kept_bytes() == 0
    """
    assert "tanh ignores a replaced loop" in run(code)


def test_temporaries_reuse_memory_in_every_thread_and_only_under_the_patch():
    def kept_by_a_temporary():
        limit = lw.get_cache_limit()
        lw.set_cache_limit(0)
        lw.set_cache_limit(limit)
        np.ones(300_000)
        return _core.kept_bytes() >= 8 * 300_000

    with ThreadPoolExecutor(1) as thread:
        assert not thread.submit(kept_by_a_temporary).result()
        with lw.patch_numpy():
            assert thread.submit(kept_by_a_temporary).result()
            survivor = np.ones(100_000)
        assert not kept_by_a_temporary()
    assert survivor.all()


def test_arrays_are_resized_and_freed_on_either_side_of_a_patch(rng):
    arrays, is_on = [], False
    for _ in range(400):
        size = int(rng.choice([0, 5, 8191, 8192, 30_000, 200_000]))
        action = int(rng.integers(5))
        if action == 0:
            (lw.restore_numpy if is_on else lw.patch_numpy)()
            is_on = not is_on
        elif action == 1 or not arrays:
            arrays.append(np.arange(size))
        elif action == 2:
            assert not np.zeros(size).any()
        else:
            x = arrays.pop(rng.integers(len(arrays)))
            kept = min(size, len(x))
            x.resize(size, refcheck=False)
            assert np.array_equal(x[:kept], np.arange(kept))
            assert not x[kept:].any()
            x[:] = np.arange(size)
            arrays += [x] * (action == 3)
    lw.restore_numpy()


def test_memory_looks_as_it_did():
    with lw.patch_numpy():
        tracemalloc.start()
        x = np.empty(1_000_000)
        traced, _ = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert x.nbytes <= traced < 1.01 * x.nbytes
        assert x.flags.owndata
        for make in (np.empty, np.zeros, lambda size: x.resize(size, refcheck=False)):
            with pytest.raises(MemoryError):
                make(2**57)


def test_a_small_stack_is_enough():
    code = """
        import contextlib, threading
        x = np.linspace(0, 3, 100_000)
        # NumPy 2.0's own call takes nearly all of 32 KiB.
        is_frugal = np.lib.NumpyVersion(np.__version__) >= "2.4.0"
        with contextlib.suppress(ValueError):
            threading.stack_size((32 if is_frugal else 48) * 1024)

        def compute():
            for y in (x[:9], x[::3], x.astype("e")):
                print(np.array_equal(y**2.4 % 2, lw.remainder(lw.power(y, 2.4), 2)))

        lw.patch_numpy()
        threading.Thread(target=compute).start()
    """
    assert run(code).split() == ["True"] * 3
