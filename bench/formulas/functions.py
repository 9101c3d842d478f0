"""The formulas' own NumPy code, for lanewise and NumPy, and reworded for JAX and PyTorch."""

import ast
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from bench.recipes import PLAIN_SOURCE, names

SOURCE = PLAIN_SOURCE + Path(__file__).with_name("simple.py").read_text()
DEFINITIONS = {
    node.name: ast.unparse(node)
    for node in ast.parse(SOURCE).body
    if isinstance(node, ast.FunctionDef)
}
# Each library's imports, which take the place of NumPy's and SciPy's, and its other words.
DIALECTS = {
    "numpy": ("", {}),
    "jax": ("import jax.numpy as np\nfrom jax.scipy import special", {}),
    "torch": (
        "import torch as np\nfrom torch import special",
        {".astype(": ".to(", "axis=": "dims="},
    ),
}


@cache
def function(library: str, name: str, definition: str = "") -> Callable[..., Any]:
    """An undecorated function of the recipes or simple.py, or one more that `definition` gives."""
    imports, words = DIALECTS[library]
    definitions = "\n".join([*DEFINITIONS.values(), definition])
    for old, new in words.items():
        definitions = definitions.replace(old, new)
    scope = names(SOURCE)
    exec(f"{imports}\n{definitions}", scope)
    return scope[name]


def storing(name: str, arguments: list[str], results: tuple[str, ...]) -> str:
    """Defines `stored`, which writes a function's results to further arguments."""
    targets = ", ".join(f"{result}[...]" for result in results)
    call = f"{name}({', '.join(arguments)})"
    return f"def stored({', '.join([*arguments, *results])}):\n    {targets} = {call}"


def returning(name: str, updated: tuple[str, ...]) -> str:
    """Redefines a function to return what it updates, since to JAX `m *= b` makes a new array."""
    return f"{DEFINITIONS[name]}\n    return {', '.join(updated)}"
