"""The life of generated code: caching, freeing, threads, fork and other users of LLVM."""

import gc
import os
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from lanewise._dtypes import Type
from lanewise._jit import generate
from lanewise._jit.loops import compile_runs
from lanewise._jit.machine_code import ARCHITECTURE, Code, compiled
from lanewise._jit.targets import CannotGenerateError, Target
from support.plans import Builder, parts_of, run_parts
from support.process import run

SCALAR = Target.of("scalar", ARCHITECTURE)
IN_CHILD = f"import sys; sys.path.insert(0, {os.path.dirname(os.path.dirname(__file__))!r})\n"
IN_CHILD += "from jit.test_machine_code import *"


def doubling(times):
    builder = Builder()
    x = builder.input(Type.F64)
    for _ in range(times):
        x = builder.step("add", x, x)
    return builder.plan()


def doubled(times):
    values = {0: np.ones(5)}
    run_parts(parts_of(doubling(times), SCALAR), SCALAR, values, [])
    return values[times][-1]


def test_code_is_shared_and_lives_as_long_as_a_plan_does():
    plan = generate(doubling(3), 0)
    misses = compiled.cache_info().misses
    code = weakref.ref(compile_runs(parts_of(doubling(3), SCALAR), SCALAR))
    assert compiled.cache_info().misses == misses
    compiled.cache_clear()
    gc.collect()
    assert code() is not None
    del plan
    assert code() is None


def test_faulty_ir_is_an_exception():
    used_too_early = "define i32 @f() {\n%a = add i32 %b, 1\n%b = add i32 %a, 1\nret i32 %b\n}"
    with pytest.raises(RuntimeError, match="dominate"):
        Code(used_too_early, SCALAR)


def test_other_architectures_are_refused():
    with pytest.raises(CannotGenerateError, match="x86-64 and Arm, not riscv64"):
        Target.of("scalar", "riscv64")


def test_threads_generate_at_once():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(doubled, range(2, 20))) == [2**k for k in range(2, 20)]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_fork_while_another_thread_generates():
    code = """
        import itertools, signal, threading, time
        def keep_generating():
            for k in itertools.cycle(range(100, 200)):
                if stop.is_set():
                    return
                doubled(k)
        stop = threading.Event()
        thread = threading.Thread(target=keep_generating)
        thread.start()
        for _ in range(6):
            time.sleep(0.01)
            if os.fork() == 0:
                signal.alarm(20)
                os._exit(int(doubled(4)))
            print(os.waitstatus_to_exitcode(os.wait()[1]))
        stop.set()
    """
    assert run(code, imports=IN_CHILD).split() == ["16"] * 6


def test_beside_numba():
    pytest.importorskip("numba")
    code = """
        first = doubled(2)
        import numba
        print(first, numba.njit(lambda x: x + 1)(first), doubled(3))
    """
    assert run(code, imports=IN_CHILD) == "4.0 5.0 8.0"


def test_without_llvmlite_the_error_names_the_extra():
    code = "import sys; sys.modules['llvmlite'] = None; import lanewise._jit"
    assert "pip install 'lanewise[jit]'" in run(code, succeeds=False)
