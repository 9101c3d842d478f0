"""JAX. The code is an expression, compiled by jit, on arrays that are already on its device."""

import re
from typing import Any

import jax
import numpy as np

from bench.case import Case
from bench.peers import CACHE, Prepared, with_views

jax.config.update("jax_enable_x64", True)
jax.config.update("jax_compilation_cache_dir", str(CACHE / "jax"))
jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)


def prepare(contender: str, code: str, case: Case, data: dict[str, Any]) -> Prepared:
    used = set(re.findall(r"\w+", f"{case.views} {code}"))
    names = [name for name in data if isinstance(data[name], np.ndarray | list) and name in used]

    def traced(*arrays: Any) -> Any:
        variables = with_views(case, data | dict(zip(names, arrays, strict=True)))
        return eval(code, variables | {"jnp": jax.numpy})

    variables = {name: jax.device_put(data[name]) for name in names}
    return f"f({', '.join(names)}).block_until_ready()", variables | {"f": jax.jit(traced)}
