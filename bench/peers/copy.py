"""The limit: a plain copy, on as many threads, that reads and writes as many bytes as the case.

The code is an expression for that number of bytes.
"""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from bench.case import Case
from bench.peers import Prepared
from bench.peers.plain import DEFAULT_THREADS

HELPERS = ThreadPoolExecutor(DEFAULT_THREADS)


def copy(source: np.ndarray, target: np.ndarray) -> None:
    pairs = list(zip(target, source, strict=True))
    others = [HELPERS.submit(np.copyto, *pair) for pair in pairs[1:]]
    np.copyto(*pairs[0])
    for other in others:
        other.result()


def prepare(contender: str, code: str, case: Case, data: dict[str, Any]) -> Prepared:
    threads = case.threads or DEFAULT_THREADS
    source = np.ones((threads, eval(code, dict(data)) // 2 // threads), np.uint8)
    variables = {"copy": copy, "np": np, "source": source, "target": source.copy()}
    return f"copy(source, {'target' if 'out' in data else 'np.empty_like(source)'})", variables
