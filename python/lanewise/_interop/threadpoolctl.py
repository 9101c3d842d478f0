"""Shows the thread pool to threadpoolctl, whichever of the two is imported first.

threadpoolctl has no entry points, only a function to call. So if it is not loaded yet, a finder on
`sys.meta_path` waits for its import.
"""

import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from lanewise import _threads

NAME = "threadpoolctl"


def register_when_imported(version: str) -> None:
    if sys.modules.get(NAME) is not None:
        _register(sys.modules[NAME], version)
    else:
        sys.meta_path.insert(0, _Finder(version))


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


class _Finder:
    def __init__(self, version: str) -> None:
        self.version = version

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        if name != NAME:
            return None
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            if spec := finder.find_spec(name, path, target):
                loader: Any = spec.loader and _Loader(spec, self.version)
                spec.loader = loader
                return spec
        return None


class _Loader:
    """Stands in for the real loader until the module runs."""

    def __init__(self, spec: ModuleSpec, version: str) -> None:
        self.spec = spec
        self.loader: Any = spec.loader
        self.version = version

    def __getattr__(self, name: str) -> Any:
        return getattr(self.loader, name)

    def exec_module(self, module: ModuleType) -> None:
        module.__loader__ = self.spec.loader = self.loader
        self.loader.exec_module(module)
        _register(module, self.version)
