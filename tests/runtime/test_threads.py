import ctypes
import os
import platform
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

import lanewise as lw
import numpy as np
import pytest
from support.arrays import assert_same, random_values
from support.process import IS_WINDOWS, needs_fork, run

pytestmark = pytest.mark.usefixtures("restore_threads")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

CALLS = {
    "flat": lambda x: lw.add(x, 1.5, clamp=(0, 6)),
    "transposed": lambda x: lw.multiply(x, x.T),
    "mixed": lambda x: lw.add(x[::-1, 1:], x.view(np.int16)[:, 2::2]),
    "min_n": lambda x: lw.min_n([x, x.T, x[0], x[::-1], 3, x[:, :1]], skip=np.nan),
    "affine": lambda x: lw.affine(x, x[0], 1, dtype=np.uint8),
    "sin": lw.sin,
    "float16": lambda x: lw.exp(x.view(np.float16)),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_same_bits_at_1_2_and_7_threads(call, rng):
    x = random_values(rng, (701, 701), np.dtype(np.float32))
    lw.set_num_threads(1)
    expected = call(x)
    for count in (2, 7, 2, 7):
        lw.set_num_threads(count)
        assert_same(call(x), expected, count)


def test_four_callers_at_once(rng):
    lw.set_num_threads(3)
    inputs = rng.random((4, 400, 400))

    def agrees(x):
        return all(np.array_equal(lw.add(x, x.T), x + x.T) for _ in range(40))

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(agrees, inputs))


@pytest.mark.skipif(
    not IS_WINDOWS and platform.libc_ver()[0] != "glibc", reason="needs the C library's constants"
)
def test_workers_round_as_the_caller_does():
    libm = ctypes.CDLL("ucrtbase" if IS_WINDOWS else "libm.so.6")
    upward = {"x86_64": 0x800, "aarch64": 0x400000, "AMD64": 0x200}[platform.machine()]
    lw.set_num_threads(4)
    x = np.ones(4_000_000, np.float32)
    lw.add(x, x)
    libm.fesetround(upward)
    try:
        raised = lw.add(x, 2.0**-40)
        assert libm.fegetround() == upward
    finally:
        libm.fesetround(0)
    assert raised.min() > 1
    assert lw.add(x, 2.0**-40).max() == 1


def test_subnormals_survive_here_and_on_workers():
    lw.set_num_threads(4)
    x = np.full(1_000_000, 2.0**-126, np.float32)
    assert (lw.multiply(x, 0.25).view(np.uint32) == 1 << 21).all()
    assert (x[:9] * np.float32(0.25)).view(np.uint32).tolist() == [1 << 21] * 9


@needs_fork
def test_fork_after_a_threaded_call():
    code = """
        import os
        x = np.arange(3e6)
        before = lw.add(x, 1)
        for _ in range(3):
            if (child := os.fork()) == 0:
                os._exit(not np.array_equal(lw.add(x, 1), before))
            assert os.waitpid(child, 0)[1] == 0
            assert np.array_equal(lw.add(x, 1), before)
        print("done")
    """
    assert run(code, LANEWISE_NUM_THREADS="4") == "done"


@needs_fork
def test_fork_and_exit_while_another_thread_computes():
    code = """
        import os, threading
        x = np.ones(3_000_000)
        def forever():
            while True:
                lw.add(x, 1)
        threading.Thread(target=forever, daemon=True).start()
        for _ in range(5):
            if (child := os.fork()) == 0:
                os._exit(int(lw.add(x, 1).min() != 2))
            assert os.waitpid(child, 0)[1] == 0
        print("done")
    """
    assert run(code, LANEWISE_NUM_THREADS="3") == "done"


@linux_only
def test_workers_start_when_needed_and_then_sleep():
    code = """
        import pathlib, time
        def states():
            tasks = pathlib.Path("/proc/self/task").iterdir()
            return sorted((task / "stat").read_text().rpartition(") ")[2][0] for task in tasks)
        lw.add(np.ones(1000), 1)
        print(len(states()))
        result = lw.add(np.ones(3_000_000), 1)
        for _ in range(2000):
            if states().count("S") == 2:
                break
            time.sleep(0.01)
        print(*states())
    """
    assert run(code, LANEWISE_NUM_THREADS="3").split() == ["1", "R", "S", "S"]


@pytest.mark.parametrize("first", ["torch", "lanewise"])
def test_beside_pytorch(first):
    if find_spec("torch") is None:
        pytest.skip("needs PyTorch")
    code = f"""
        import {first}, torch, lanewise as lw, numpy as np
        for _ in range(3):
            assert torch.ones(2_000_000).add(1).min() == lw.add(np.ones(2_000_000), 1).min() == 2
        print("done")
    """
    assert run(code, imports="") == "done"


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"OMP_NUM_THREADS": "1,4"}, 1),
        ({"OMP_NUM_THREADS": "1", "LANEWISE_NUM_THREADS": " 5 "}, 5),
        ({"LANEWISE_NUM_THREADS": "100000"}, 256),
    ],
)
def test_the_environment_sets_the_default(variables, expected):
    assert run("print(lw.get_num_threads())", **variables) == str(expected)


@linux_only
def test_the_default_follows_affinity():
    cpu = min(os.sched_getaffinity(0))
    assert run(f"import os; os.sched_setaffinity(0, [{cpu}]); print(lw.get_num_threads())") == "1"


@pytest.mark.skipif(not IS_WINDOWS, reason="calls Windows")
def test_the_default_follows_the_affinity_mask():
    code = """
        from ctypes import c_size_t, c_void_p, windll
        assert windll.kernel32.SetProcessAffinityMask(c_void_p(-1), c_size_t(1))
        print(lw.get_num_threads())
    """
    assert run(code) == "1"


def test_exit_while_another_thread_computes():
    code = """
        import threading
        x, has_begun = np.ones(3_000_000), threading.Event()
        def forever():
            while True:
                lw.add(x, 1)
                has_begun.set()
        threading.Thread(target=forever, daemon=True).start()
        print(has_begun.wait(100))
    """
    assert run(code, LANEWISE_NUM_THREADS="3") == "True"


def test_a_bad_count_in_the_environment():
    message = run("lw.add(1, 2)", succeeds=False, LANEWISE_NUM_THREADS="many")
    assert message.startswith("ValueError: LANEWISE_NUM_THREADS is 'many'")


@pytest.mark.parametrize(("count", "error"), [(0, ValueError), (1.5, TypeError), ("2", TypeError)])
def test_a_bad_count(count, error):
    with pytest.raises(error, match="n is"):
        lw.set_num_threads(count)
