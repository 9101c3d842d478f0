import ctypes
import os
import pickle
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import lanewise as lw
import numpy as np
import pytest
from lanewise._core import kept_bytes
from numpy._core.multiarray import get_handler_name
from support.process import IS_WINDOWS, needs_fork, needs_resource, run

MIB = 1 << 20
IS_SANITIZED = not IS_WINDOWS and hasattr(ctypes.CDLL(None), "__asan_init")
reads_the_system = pytest.mark.skipif(
    sys.platform != "linux" or IS_SANITIZED, reason="reads /proc, and counts on the system's malloc"
)
MEASURES = """
import ctypes, os, sys, time, numpy as np, lanewise as lw
from lanewise._core import kept_bytes
MIB = 1 << 20
if sys.platform != "win32":
    import resource
if sys.platform == "linux":  # huge pages would round resident memory up by megabytes
    ctypes.CDLL(None).prctl(PR_SET_THP_DISABLE := 41, *map(ctypes.c_ulong, (1, 0, 0, 0)))
def status(name):
    return int(open("/proc/self/status").read().partition(name + ":")[2].split()[0])
def resident():
    return status("RssAnon") << 10
def filled(size, value=1):
    return lw.add(np.broadcast_to(np.uint8(value), size), 0)
"""


@pytest.fixture(autouse=True)
def empty_cache():
    before = lw.get_cache_limit()
    lw.set_cache_limit(0)
    lw.set_cache_limit(64 * MIB)
    yield
    lw.set_cache_limit(before)


def filled(size, value=1):
    return lw.add(np.broadcast_to(np.uint8(value), size), 0)


@pytest.mark.parametrize("order", "CF")
def test_a_large_result_is_an_ordinary_array(order, rng):
    x = np.asarray(rng.random((300, 401)), order=order)
    result, expected = lw.add(x, 1), x + 1
    assert (result.flags, result.strides, result.base) == (expected.flags, expected.strides, None)
    assert result.ctypes.data % 64 == 0
    for protocol in (2, 5):
        assert np.array_equal(pickle.loads(pickle.dumps(result, protocol)), expected)
    result.__setstate__(x.__reduce__()[2])
    assert np.array_equal(result, x)


def test_only_our_own_large_results_use_the_cache():
    result = filled(MIB)
    assert get_handler_name(result) == "lanewise"
    others = [get_handler_name(array) for array in (result + 1, np.empty(MIB), filled(1000))]
    assert {get_handler_name(), *others} == {"default_allocator"}


def test_a_handler_that_the_program_has_set_is_used():
    code = """
        import ctypes
        from ctypes import c_char_p, c_void_p, py_object, pythonapi, PYFUNCTYPE
        from numpy._core import _multiarray_umath as core
        pointer = PYFUNCTYPE(c_void_p, py_object, c_char_p)(("PyCapsule_GetPointer", pythonapi))
        capsule = PYFUNCTYPE(py_object, c_void_p, c_char_p, c_void_p)(("PyCapsule_New", pythonapi))
        api = ctypes.cast(pointer(core._ARRAY_API, None), ctypes.POINTER(c_void_p))
        set_handler, name = PYFUNCTYPE(py_object, py_object)(api[304]), b"mem_handler"
        default = pointer(PYFUNCTYPE(py_object)(api[305])(), name)
        own = ctypes.create_string_buffer(ctypes.string_at(default, 128 + 5 * 8))
        own.value = b"own"
        before = set_handler(capsule(ctypes.addressof(own), name, None))
        print(core.get_handler_name(lw.add(np.ones(1 << 20), 1)))
        set_handler(before)
    """
    assert run(code) == "own"


def test_results_show_in_tracemalloc_as_numpys_do():
    def traced():
        numpy = tracemalloc.DomainFilter(True, np.lib.tracemalloc_domain)
        return sum(
            trace.size for trace in tracemalloc.take_snapshot().filter_traces([numpy]).traces
        )

    tracemalloc.start()
    try:
        result = filled(MIB + 1)
        assert traced() == MIB + 1
        result.resize(3 * MIB, refcheck=False)
        assert traced() == 3 * MIB
        del result
        assert traced() == 0
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("writeable", [True, False])
@pytest.mark.parametrize("size", [0, 5, MIB - 9000, MIB - 10, 2 * MIB, 5 * MIB])
def test_resizing_keeps_the_values_and_adds_zeros(size, writeable):
    earlier = [filled(bytes_, 255) for bytes_ in (MIB, 2 * MIB, 5 * MIB)]
    del earlier
    result = filled(MIB - 5000, 7)
    # Then NumPy would not add the zeros itself. Since 2.6, it refuses instead.
    result.flags.writeable = writeable or np.lib.NumpyVersion(np.__version__) >= "2.6.0"
    result.resize(size, refcheck=False)
    assert np.array_equal(result, np.where(np.arange(size) < MIB - 5000, 7, 0))


PADDED = np.dtype([("a", "u1"), ("b", "u4")], align=True)


@pytest.mark.parametrize(
    "dtype",
    [PADDED, [("inner", PADDED, 3)], {"names": ["a"], "formats": ["u2"], "itemsize": 7}, "S7"],
    ids=["between", "nested", "after", "odd"],
)
def test_padding_shows_no_earlier_result(dtype):
    records = np.zeros(50_000, dtype)
    filled(records.nbytes, 255)
    assert not np.frombuffer(lw.roll(records, 3), np.uint8).any()


def test_results_outlive_the_module():
    code = """
        import gc, sys
        first, second = lw.add(np.ones(1 << 20), 1), lw.add(np.ones(1 << 20), 2)
        for name in [name for name in sys.modules if name.startswith("lanewise")]:
            vars(sys.modules.pop(name)).clear()
        del lw
        gc.collect()
        first.resize(1 << 21, refcheck=False)
        print(first.sum(), second.max())
        del first
    """
    assert run(code) == f"{2.0**21} 3.0"


@reads_the_system
@pytest.mark.parametrize(
    "phases",
    [
        "[[1, 1, 1, 1]]",
        "[[48]]",
        "[[1], [4]]",
        "[[1], [20]]",
        "[[8], [1, 1, 1, 1]]",
        "[[3, 4], [5, 1]]",
    ],
)
def test_a_loop_maps_no_new_pages(phases):
    code = f"""
        def faults():
            before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
            for sizes in {phases}:
                [filled(size * MIB) for size in sizes]
            return resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before
        print(sorted(faults() for _ in range(15))[7])
    """
    assert run(code, imports=MEASURES, LANEWISE_CACHE_LIMIT="100MB") == "0"


@pytest.mark.parametrize("size", [MIB, 4 * MIB])
def test_a_lasting_result_leaves_a_larger_block_to_the_next_temporary(size):
    temporary = filled(8 * MIB).ctypes.data
    lasting = filled(size)
    assert filled(8 * MIB).ctypes.data == temporary != lasting.ctypes.data


def test_what_is_kept_stays_within_the_limit():
    share = 15 / 16  # the rest allows for part pages and gaps
    lw.set_cache_limit(5 * MIB)
    results = [filled(MIB) for _ in range(9)]
    del results
    assert kept_bytes() == 5 * MIB * share
    filled(6 * MIB)
    assert kept_bytes() == 5 * MIB * share
    lw.set_cache_limit(2.5 * MIB)
    assert kept_bytes() == 2.5 * MIB * share
    lw.set_cache_limit(0)
    assert (filled(MIB, 3) == 3).all()
    assert kept_bytes() == 0


def test_no_more_is_kept_than_was_in_use():
    code = """
        most = 0
        for size in [int(100_000 * 1.3**power) for power in range(20)]:
            filled(size)
            most = max(most, kept_bytes() / size)
        print(most)
    """
    assert run(code, imports=MEASURES, LANEWISE_CACHE_LIMIT="1GB") == "1.0"


@reads_the_system
@pytest.mark.parametrize("meanwhile", ["pass", "filled(100_000)"], ids=["idle", "busy"])
def test_unused_memory_returns_to_the_system(meanwhile):
    code = f"""
        np.empty(30 * MIB, np.uint8)  # malloc now serves such sizes from its heap
        before = resident()
        results = [(filled(8 * MIB, 9), np.empty(200_000, np.uint8)) for _ in range(8)]
        pins = [pin for _, pin in results]
        del results
        smaller = filled(5 * MIB, 7)
        assert resident() - before > 60 * MIB
        deadline = time.monotonic() + 60
        while resident() - before > 7 * MIB or status("Threads") > 1 + (kept_bytes() > 0):
            assert time.monotonic() < deadline
            {meanwhile}
            time.sleep(0.02)
        print(smaller.min(), smaller.max())
    """
    settings = {"LANEWISE_CACHE_LIMIT": "1GB", "LANEWISE_NUM_THREADS": "1"}
    assert run(code, imports=MEASURES, **settings) == "7 7"


@reads_the_system
def test_kept_memory_is_released_before_a_memory_error():
    code = """
        results = [filled(40 * MIB) for _ in range(4)]
        del results
        room = (status("VmSize") << 10) + 10 * MIB
        resource.setrlimit(resource.RLIMIT_AS, (room, room))
        print(filled(100 * MIB).min())
        try:
            filled(900 * MIB)
        except MemoryError:
            print(kept_bytes())
    """
    assert run(code, imports=MEASURES, LANEWISE_CACHE_LIMIT="1GB").split() == ["1", "0"]


@reads_the_system
def test_random_sizes_keep_resident_memory_under_the_limit(rng, rounds):
    """With --longer=100, this is a soak of a million calls."""
    code = f"""
        rng = np.random.default_rng({rng.integers(1 << 32)})
        x, alive = np.arange(4 * MIB).astype(np.uint8), [np.zeros(0, np.uint8)] * 4
        sizes = (2 ** rng.uniform(10, 22, {len(rounds(10_000))})).astype(int)
        lw.add(x, 1)
        before, most = resident() - kept_bytes(), 0
        for turn, size in enumerate(sizes):
            alive[size % 4] = lw.add(x[:size], 1)
            assert alive[size % 4][-1] == size % 256 and kept_bytes() <= 12 * MIB
            if turn % 20 == 0:
                most = max(most, resident() - before - sum(result.size for result in alive))
        print(most / MIB)
    """
    pythons_own = 1
    assert float(run(code, imports=MEASURES, LANEWISE_CACHE_LIMIT="12MiB")) < 12 + pythons_own


def test_threads_never_get_the_same_block():
    def results_last(value):
        alive = []
        for size in np.random.default_rng(value).integers(60_000, 2 * MIB, 150):
            alive = [*alive[-2:], filled(size, value)]
            if not alive[0].min() == alive[0].max() == value:
                return False
        return True

    lw.set_cache_limit(8 * MIB)
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(results_last, range(4)))


@needs_fork
def test_both_sides_of_a_fork_reuse_and_release():
    code = """
        inherited = filled(MIB, 5)
        filled(MIB)
        child = os.fork()
        assert kept_bytes() == 0 and inherited.min() == 5
        del inherited
        assert filled(MIB, 6).min() == 6
        deadline = time.monotonic() + 60
        while kept_bytes():
            assert time.monotonic() < deadline
            time.sleep(0.02)
        if child:
            print(os.waitpid(child, 0)[1])
    """
    assert run(code, imports=MEASURES) == "0"


@pytest.mark.skipif(not IS_SANITIZED, reason="needs AddressSanitizer")
def test_the_sanitizer_sees_the_edges_of_a_reused_block():
    def is_poisoned(address):
        return ctypes.CDLL(None).__asan_address_is_poisoned(ctypes.c_void_p(address))

    start = filled(MIB).ctypes.data
    assert is_poisoned(start)
    result = filled(MIB - 99)
    assert result.ctypes.data == start
    assert [is_poisoned(start + at) for at in (-1, 0, MIB - 100, MIB - 99)] == [1, 0, 0, 1]


@pytest.mark.parametrize(
    ("size", "expected"),
    [
        *[(size, 0) for size in (0, "0", "0%", "0 B")],
        *[(size, 10**9) for size in (1e9, "1e9", "1G", " 1 gb ", "1_000MB", np.int64(10**9))],
        *[(size, 3 << 29) for size in ("1.5GiB", "1536Mi", "1.5 gib", "1610612736 bytes")],
        (".5k", 500),
        ("4.35 MB", 4_350_000),
        (10**30, sys.maxsize),
    ],
)
def test_sizes_as_users_type_them(size, expected):
    lw.set_cache_limit(size)
    assert lw.get_cache_limit() == expected


@pytest.mark.parametrize(
    ("size", "error"),
    [
        *[(size, ValueError) for size in (-1, "-1", "", "MB", "1,5G", "5 parsecs", np.nan, np.inf)],
        *[(size, TypeError) for size in (None, True, b"1", [1])],
    ],
)
def test_a_bad_size(size, error):
    with pytest.raises(error, match=r"size is .*, expected a number of bytes"):
        lw.set_cache_limit(size)
    assert lw.get_cache_limit() == 64 * MIB


def test_the_limit_in_the_environment():
    assert run("print(lw.get_cache_limit())", LANEWISE_CACHE_LIMIT="2 MB") == "2000000"
    message = run("lw.add(np.ones(100_000), 1)", succeeds=False, LANEWISE_CACHE_LIMIT="lots")
    assert message.startswith("ValueError: LANEWISE_CACHE_LIMIT is 'lots'")


@needs_resource
def test_the_default_is_a_share_of_what_the_process_may_use():
    code = """
        print(lw.get_cache_limit())
        resource.setrlimit(resource.RLIMIT_RSS, (200 * MIB, 200 * MIB))
        lw.set_cache_limit("5%")
        print(lw.get_cache_limit())
    """
    default, share = map(int, run(code, imports=MEASURES, LANEWISE_CACHE_LIMIT="").split())
    assert 0 < default <= os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 32
    assert share == 10 * MIB


@pytest.mark.skipif(IS_SANITIZED, reason="a sanitizer's frames are large")
def test_the_first_large_result_on_a_small_stack():
    code = """
        import contextlib, threading
        with contextlib.suppress(ValueError):  # this system's least is larger
            threading.stack_size(32 << 10)
        x = np.ones(MIB)
        threading.Thread(target=lambda: print(lw.add(x, x).min())).start()
    """
    assert run(code, imports=MEASURES) == "2.0"
