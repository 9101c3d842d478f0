"""Choosing the variant of the kernels."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from threading import get_ident

from lanewise import _core, _cpu, _memory, _threads


@cache
def _usable() -> list[str]:
    return [name for name in _cpu.allowed_variants(_cpu.features()) if name in _core.BUILT_VARIANTS]


def variant_index(name: str, argument: str = "variant") -> int:
    """The core's number for a variant that this CPU can run."""
    if not isinstance(name, str):
        raise TypeError(f"{argument} is of type {type(name).__name__}, expected a variant's name")
    cleaned = name.strip().lower()
    if cleaned not in _usable():
        problem = "cannot run here" if cleaned in _cpu.REQUIREMENTS else "is no variant"
        raise ValueError(
            f"{argument} is {name!r}, which {problem}; expected one of {', '.join(_usable())}"
        )
    return _core.BUILT_VARIANTS.index(cleaned)


def _configure() -> int:
    _threads.get_num_threads()
    _memory.get_cache_limit()
    named = os.environ.get("LANEWISE_VARIANT", "").strip()
    return variant_index(named or _usable()[0], "LANEWISE_VARIANT")


_core.on_first_call(_configure)


def variants() -> list[str]:
    """Return the names of the variants that run on this CPU, best first.

    Examples
    --------
    >>> lw.variants()[-1]
    'scalar'
    """
    return list(_usable())


def get_variant() -> str:
    """Return the name of the variant that a call would use here and now.

    That is the one of the innermost `use_variant`, else ``LANEWISE_VARIANT``, else the best.

    Examples
    --------
    >>> lw.get_variant() in lw.variants()
    True
    """
    return _core.BUILT_VARIANTS[_core.current_variant()]


def use_variant(name: str) -> AbstractContextManager[None]:
    """Use a variant within a ``with`` block, in this thread or asyncio task only.

    Raises
    ------
    ValueError
        If the name is not in `variants`.

    Examples
    --------
    >>> with lw.use_variant("scalar"):
    ...     lw.get_variant()
    'scalar'
    """
    return _override(variant_index(name))


@contextmanager
def _override(index: int) -> Iterator[None]:
    token = _core.variant_override.set((index, get_ident()))
    try:
        yield
    finally:
        _core.variant_override.reset(token)
