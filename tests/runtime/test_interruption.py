"""Signal handlers run during a long call. Unless they did, these calls would take hours."""

import pytest
from support.process import run

PRELUDE = """
import signal, threading, time, _thread
import numpy as np, lanewise as lw

# A process in the background starts with Ctrl-C ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
ENDLESS = np.broadcast_to(np.arange(1000.0), (2**40, 1000))

def interrupt(is_due):
    while not (time.sleep(0.05) or is_due()):
        pass
    _thread.interrupt_main()

def interrupted(call, is_due=lambda: True):
    thread = threading.Thread(target=interrupt, args=[is_due])
    try:
        thread.start()
        call()
    except KeyboardInterrupt:
        thread.join()
        return True
    return False
"""


@pytest.mark.parametrize("threads", ["1", "3"])
def test_ctrl_c(threads):
    code = """
        mean_square = lw.fuse(lambda x: np.mean(x * x))
        for call in [
            lambda: lw.sum(ENDLESS),
            lambda: lw.var(ENDLESS, 0),
            lambda: lw.argmax(ENDLESS),
            lambda: lw.logsumexp(ENDLESS),
            lambda: mean_square(ENDLESS),
        ]:
            assert interrupted(call)
        assert lw.sum(np.ones(10**6)) == 10**6
    """
    run(code, imports=PRELUDE, LANEWISE_NUM_THREADS=threads)


@pytest.mark.parametrize("threads", ["1", "3"])
def test_a_fused_update_is_never_made_twice(threads):
    code = """
        @lw.fuse
        def increment(x, is_read):
            x += 1 + 0 * sum(np.sin(x + k) for k in range(300))
            return x.max() if is_read else None

        for is_read in (False, True):
            x = np.zeros(2 * 10**7, np.float32)
            with lw.use_variant("scalar"):
                assert interrupted(lambda: increment(x, is_read), lambda: x[0] > 0)
            assert x.min() == 0 and x.max() == 1
    """
    run(code, imports=PRELUDE, LANEWISE_NUM_THREADS=threads, LANEWISE_JIT="0")


def test_a_handler_may_compute_and_let_the_call_go_on():
    code = """
        x = np.broadcast_to(np.arange(1000, dtype=">f4")[::-1], (8000, 1000))
        other, sums = np.ones((1000, 2000))[:, ::2], []
        signal.signal(signal.SIGINT, lambda *_: sums.append(lw.sum(lw.add(other, other.T))))
        with lw.use_variant("scalar"):
            threading.Timer(0.01, _thread.interrupt_main).start()
            found = lw.fuse(lambda x: np.max(np.sin(np.cos(np.sin(x))), axis=0))(x)
        assert sums == [2e6]
        assert np.array_equal(found, lw.sin(lw.cos(lw.sin(x[0]))))
    """
    run(code, imports=PRELUDE)
