"""Means, not best times: a program pays for the slow calls too, and for the pool's learning."""

from time import perf_counter

import lanewise as lw

from bench.programs.cases import FAMILIES

TURNS = 10


def measure(family: str, size: int, seconds: float) -> list[float]:
    """The seconds that each way takes. They take turns, so that both meet the same conditions."""
    elapsed, runs = [0.0, 0.0], [0, 0]
    with FAMILIES[family][0](size) as ways:
        for way in ways:
            lw.set_num_threads(way.threads)
            way.run()
        for _ in range(TURNS):
            for index, way in enumerate(ways):
                lw.set_num_threads(way.threads)
                start = now = perf_counter()
                while now - start < seconds / TURNS:
                    way.run()
                    runs[index] += 1
                    now = perf_counter()
                elapsed[index] += now - start
    return [time / count for time, count in zip(elapsed, runs, strict=True)]
