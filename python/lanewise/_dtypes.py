"""Names of dtypes, as people type them."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from lanewise._extras import require

# The digit counts bits, as in kernel names. To NumPy, "u8" would be eight bytes.
SHORT_NAMES = {
    "f16": "float16",
    "bf16": "bfloat16",
    "f32": "float32",
    "f64": "float64",
    **{f"{kind}{bits}": f"int{bits}" for kind in "is" for bits in (8, 16, 32, 64)},
    **{f"u{bits}": f"uint{bits}" for bits in (8, 16, 32, 64)},
}
_NAMES = [*dict.fromkeys(SHORT_NAMES.values()), "bool"]
_ALIASES = {"half": "float16", "single": "float32", "double": "float64", **SHORT_NAMES}


def parse_dtype(spec: DTypeLike) -> np.dtype[Any]:
    """Return the dtype for a NumPy type or a name such as "float32", "Float32", "bf16" or "u8"."""
    if spec is None:
        raise TypeError("dtype is None; expected a NumPy type or a name such as 'float32'")
    if not isinstance(spec, str):
        return np.dtype(spec)
    name = spec.strip().lower()
    name = _ALIASES.get(name, name)
    if name not in _NAMES:
        raise ValueError(f"unknown dtype {spec!r}; expected one of {', '.join(_NAMES)}")
    dtype: np.dtype[Any] = np.dtype(
        require("ml_dtypes", "bfloat16").bfloat16 if name == "bfloat16" else name
    )
    return dtype
