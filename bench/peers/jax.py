"""JAX. The code is an expression, compiled by jit, on arrays that are already on its device.

JAX updates in place by taking over an argument's memory. The variable `in_place` asks for that: it
names the results, each of which is either an input, or takes the memory of the last call's result.
"""

import re
from collections.abc import Callable
from typing import Any

import jax
import numpy as np

from bench.case import Case
from bench.peers import CACHE, Prepared, with_views

jax.config.update("jax_enable_x64", True)
jax.config.update("jax_compilation_cache_dir", str(CACHE / "jax"))
jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)


def ready(results: Any) -> Any:
    """The results of one call are ready together."""
    (results[0] if isinstance(results, tuple | list) else results).block_until_ready()
    return results


def donating(traced: Any, inputs: dict[str, Any], results: tuple[str, ...]) -> Callable[[], Any]:
    def leaves(*arrays: Any) -> list[Any]:
        return list(jax.tree.leaves(traced(*arrays[: len(inputs)])))

    shapes = jax.eval_shape(leaves, *inputs.values())
    arrays = inputs | {
        name: inputs[name].copy() if name in inputs else jax.numpy.zeros(like.shape, like.dtype)
        for name, like in zip(results, shapes, strict=True)
    }
    donated = [list(arrays).index(name) for name in results]
    function = jax.jit(leaves, donate_argnums=donated, keep_unused=True)

    def call() -> Any:
        outputs = ready(function(*arrays.values()))
        arrays.update(zip(results, outputs, strict=True))
        return outputs

    return call


def prepare(contender: str, code: str, case: Case, data: dict[str, Any]) -> Prepared:
    used = set(re.findall(r"\w+", re.sub(r"'.*?'|\".*?\"", "", f"{case.views} {code}")))
    names = [name for name in data if isinstance(data[name], np.ndarray | list) and name in used]

    def traced(*arrays: Any) -> Any:
        variables = with_views(case, data | dict(zip(names, arrays, strict=True)))
        return eval(code, variables | {"jnp": jax.numpy})

    variables = {name: jax.device_put(data[name]) for name in names}
    if results := data.get("in_place"):
        return "f()", {"f": donating(traced, variables, results)}
    return f"ready(f({', '.join(names)}))", variables | {"f": jax.jit(traced), "ready": ready}
