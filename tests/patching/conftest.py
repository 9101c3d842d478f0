import lanewise as lw
import pytest


@pytest.fixture(autouse=True)
def several_threads(restore_threads):
    lw.set_num_threads(3)
