"""Turns a contender's code into a Python expression to time, and the variables that it uses.

A contender's module is imported only when a case needs it, so a family runs without the others.
"""

import os
from importlib import import_module
from pathlib import Path
from typing import Any

from bench.case import Case

Prepared = tuple[str, dict[str, Any]]

# What the peers compile is kept here between runs. It is safe to delete.
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "lanewise-bench"

MODULES = {
    "copy": "copy",
    "jax": "jax",
    "numba": "numba",
    "numba-parallel": "numba",
    "torch": "torch",
    "torch.compile": "torch_compile",
    "xnnpack": "xnnpack",
}


def prepare(contender: str, code: str, case: Case, data: dict[str, Any]) -> Prepared:
    module = import_module(f"bench.peers.{MODULES.get(contender, 'plain')}")
    return module.prepare(contender, code, case, data)


def with_views(case: Case, variables: dict[str, Any]) -> dict[str, Any]:
    variables = dict(variables)
    exec(case.views, {}, variables)
    return variables
