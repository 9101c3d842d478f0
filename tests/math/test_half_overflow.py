"""The 16-bit types round float32's result again, which could carry it over the edge of overflow."""

import numpy as np
import pytest
from lanewise.conformance import check
from lanewise.conformance.formats import Format


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
@pytest.mark.parametrize("name", ["hypot", "pow", "powr", "pown"])
def test_every_pair_next_to_overflow(name, dtype):
    fmt = Format.of(dtype)
    edge = 2.0**fmt.max_exp * (1 - fmt.epsilon / 4)
    with np.errstate(invalid="ignore"):
        x = np.arange(1, 2**15, dtype=np.uint16).view(fmt.dtype).astype(np.float64)
    x = x[np.isfinite(x) & (x != 1), np.newaxis]
    y = np.sqrt(edge**2 - x**2) if name == "hypot" else np.log(edge) / np.log(x)
    steps = np.array([-1, 0, 1])
    y = np.rint(y).astype(np.int64) + steps if name == "pown" else fmt.nudge(y, steps)
    report = check(name, dtype=dtype, samples=0, inputs=(x, y))
    assert report.passed, report
