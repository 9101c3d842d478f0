import re
import zlib

import lanewise as lw
import numpy as np
import pytest


def pytest_addoption(parser):
    parser.addoption("--seed", type=int, default=0, help="of the property tests")
    parser.addoption("--longer", type=float, default=1, help="multiplies their number of rounds")


@pytest.fixture
def rng(request):
    """A generator seeded by --seed and the test's name, the same whatever the variant."""
    name = re.sub("|".join(lw.variants()), "", request.node.name)
    return np.random.default_rng([request.config.getoption("seed"), zlib.crc32(name.encode())])


@pytest.fixture
def rounds(request):
    return lambda count: range(max(1, round(count * request.config.getoption("longer"))))


@pytest.fixture(params=lw.variants())
def each_variant(request):
    with lw.use_variant(request.param):
        yield request.param


@pytest.fixture
def restore_threads():
    before = lw.get_num_threads()
    yield
    lw.set_num_threads(before)
