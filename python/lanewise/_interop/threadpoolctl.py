"""Shows the thread pool to threadpoolctl, whichever of the two is imported first.

threadpoolctl has no entry points, only a function to call.
"""

import sys
from functools import partial
from typing import Any

from lanewise import _threads
from lanewise._imports import after_import

NAME = "threadpoolctl"


def register_when_imported(version: str) -> None:
    if sys.modules.get(NAME) is not None:
        _register(sys.modules[NAME], version)
    else:
        after_import(NAME, partial(_register, version=version))


def _register(threadpoolctl: Any, version: str) -> None:
    if not hasattr(threadpoolctl, "register"):  # before 3.2
        return

    class LanewiseController(threadpoolctl.LibController):  # type: ignore[misc]
        user_api = internal_api = "lanewise"
        filename_prefixes = ("_core.",)
        check_symbols = ("lw_get_threads",)  # other packages have a _core too

        def get_num_threads(self) -> int:
            return _threads.get_num_threads()

        def set_num_threads(self, num_threads: int) -> None:
            _threads.set_num_threads(max(num_threads, 1))

        def get_version(self) -> str:
            return version

        def set_additional_attributes(self) -> None:
            pass

    threadpoolctl.register(LanewiseController)
