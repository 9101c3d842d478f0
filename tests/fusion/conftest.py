import math

import pytest
from lanewise import _fuse


@pytest.fixture
def generate_after():
    """Sets how many seconds a formula runs in steps, starting with none known."""
    before = _fuse.generate_after(math.inf)

    def choose(seconds):
        _fuse.generate_after(seconds)

    _fuse.forget_formulas()
    yield choose
    _fuse.generate_after(before)
    _fuse.forget_formulas()
