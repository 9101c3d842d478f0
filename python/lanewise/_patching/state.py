"""Whether NumPy is patched: nesting, threads, `fork`, and libraries that are imported later."""

from __future__ import annotations

import sys
import threading
import warnings
from functools import cache
from importlib import import_module
from types import ModuleType

import numpy as np

from lanewise import _core
from lanewise._imports import after_import
from lanewise._patching.loops import Library
from lanewise._system import hold_across_fork

SPECIAL = "scipy.special"

_lock = threading.RLock()
_depth = 0
_variant = 0
_installed: list[Library] = []
_library = cache(Library)


def enter() -> None:
    global _depth, _variant
    variant = _core.current_variant()
    with _lock:
        if _depth == 0:
            _install(np, variant)
            _reuse_memory()
            _variant = variant
        _depth += 1
    if sys.modules.get(SPECIAL) is not None:
        try:
            # Outside the lock, since this waits for another thread's import.
            _patch_special(import_module(SPECIAL))
        except BaseException:
            leave()
            raise


def leave() -> None:
    global _depth
    with _lock:
        if _depth <= 1:
            _core.withdraw_allocator()
            while _installed:
                _installed.pop().withdraw()
        _depth = max(_depth - 1, 0)


def _install(module: ModuleType, variant: int) -> None:
    library = _library(module)
    if library not in _installed:
        library.install(variant)
        _installed.append(library)


def _patch_special(module: ModuleType) -> None:
    with _lock:
        try:
            if _depth > 0:
                _install(module, _variant)
        except RuntimeError as error:  # an import must not fail for this
            warnings.warn(f"lanewise {error}", RuntimeWarning, stacklevel=1)


def _reuse_memory() -> None:
    _core.install_allocator()
    if not _core.start_borrowing():
        np.empty(1).resize(2, refcheck=False)
        _core.start_borrowing()


after_import(SPECIAL, _patch_special)
hold_across_fork(_lock.acquire, _lock.release)
