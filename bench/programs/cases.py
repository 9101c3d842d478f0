"""Pairs of ways to do the same work, of which the first should take no longer than the second."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

import lanewise as lw
import numpy as np

KI, MI = 1 << 10, 1 << 20


class Way(NamedTuple):
    run: Callable[[], object]
    threads: int


Pair = tuple[Way, Way]
ALL_THREADS = lw.get_num_threads()


def arrays(count: int, size: int) -> list[np.ndarray]:
    """Made without temporaries: freeing a large one would change how malloc treats the next."""
    return [np.full(size, 1.5, np.float32) for _ in range(count)]


@contextmanager
def four_results(size: int) -> Iterator[Pair]:
    x, y, *outs = arrays(6, size)

    def formula(a=None, b=None, c=None, d=None):
        a = lw.multiply(x, y, out=a)
        b = lw.add(x, y, out=b)
        c = lw.subtract(a, b, out=c)
        return lw.multiply(c, a, out=d)

    yield Way(formula, ALL_THREADS), Way(partial(formula, *outs), ALL_THREADS)


@contextmanager
def one_result(size: int) -> Iterator[Pair]:
    x, y, out = arrays(3, size)
    yield Way(lambda: lw.add(x, y), ALL_THREADS), Way(lambda: lw.add(x, y, out=out), ALL_THREADS)


@contextmanager
def alternating(size: int) -> Iterator[Pair]:
    x, y, z = arrays(3, size)

    def both():
        lw.add(x, y, out=z)
        np.add(z, y, out=x)

    yield Way(both, ALL_THREADS), Way(both, 1)


@contextmanager
def repeated(size: int, threads: int = ALL_THREADS) -> Iterator[Pair]:
    x, y, out = arrays(3, size)
    add = partial(lw.add, x, y, out=out)
    yield Way(add, threads), Way(add, 1)


@contextmanager
def beside_busy_processes(size: int, processes: int) -> Iterator[Pair]:
    spin = "import os\nparent = os.getppid()\nprint(flush=True)\nwhile os.getppid() == parent: pass"
    command = [sys.executable, "-S", "-c", spin]
    others = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(processes)]
    try:
        for other in others:
            other.stdout.readline()
        with repeated(size) as pair:
            yield pair
    finally:
        for other in others:
            other.kill()
            other.communicate()


@contextmanager
def a_caller_on_each_core(size: int) -> Iterator[Pair]:
    def task(operands):
        x, y, z = operands
        for _ in range(1 + 8 * MI // size):
            lw.add(x, y, out=z)
            np.add(z, y, out=x)

    chunks = [arrays(3, size) for _ in range(ALL_THREADS)]
    with ThreadPoolExecutor(ALL_THREADS) as callers:

        def compute():
            return list(callers.map(task, chunks))

        yield Way(compute, ALL_THREADS), Way(compute, 1)


SIZES = [128 * KI, 512 * KI, 4 * MI]
# A family's pair for a number of float32 elements, and those numbers.
FAMILIES = {
    "four new results / out=": (four_results, [64 * KI, 300 * KI, MI, 2 * MI]),
    "one new result / out=": (one_result, [64 * KI, 12 * MI]),
    "alternating with NumPy / one thread": (alternating, [128 * KI, 256 * KI, 512 * KI, MI]),
    "one call repeated / one thread": (repeated, SIZES),
    "8 threads / one": (partial(repeated, threads=8), SIZES),
    "64 threads / one": (partial(repeated, threads=64), SIZES),
    "beside a busy process / one thread": (partial(beside_busy_processes, processes=1), SIZES),
    "all cores busy / one thread": (partial(beside_busy_processes, processes=ALL_THREADS), SIZES),
    "a caller on each core / one thread": (a_caller_on_each_core, SIZES),
}
