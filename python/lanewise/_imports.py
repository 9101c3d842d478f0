"""Waiting for another package's import, without causing it. This module imports nothing of ours."""

import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


def after_import(name: str, callback: Callable[[ModuleType], object]) -> None:
    """From now on, call back whenever the module has been run."""
    sys.meta_path.insert(0, _Finder(name, callback))


class _Finder:
    def __init__(self, name: str, callback: Callable[[ModuleType], object]) -> None:
        self.name = name
        self.callback = callback

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        if name != self.name:
            return None
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            if hasattr(finder, "find_spec") and (spec := finder.find_spec(name, path, target)):
                loader: Any = spec.loader and _Loader(spec, self.callback)
                spec.loader = loader
                return spec
        return None


class _Loader:
    """Stands in for the real loader until the module runs."""

    def __init__(self, spec: ModuleSpec, callback: Callable[[ModuleType], object]) -> None:
        self.spec = spec
        self.loader: Any = spec.loader
        self.callback = callback

    def __getattr__(self, name: str) -> Any:
        return getattr(self.loader, name)

    def exec_module(self, module: ModuleType) -> None:
        module.__loader__ = self.spec.loader = self.loader
        self.loader.exec_module(module)
        self.callback(module)
