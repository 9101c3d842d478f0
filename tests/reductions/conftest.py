import numpy as np
import pytest


@pytest.fixture(autouse=True)
def quiet_floats():
    """The data and the references overflow on purpose."""
    with np.errstate(all="ignore"):
        yield
