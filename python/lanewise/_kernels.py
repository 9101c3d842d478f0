"""The list of raw micro-kernels."""

from __future__ import annotations

from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

from lanewise import _core
from lanewise._dispatch import variant_index, variants
from lanewise._dtypes import Type, parse_dtype
from lanewise._raw import RawKernel, RollKernel

if TYPE_CHECKING:
    from numpy.typing import DTypeLike


@cache
def _of_variant(index: int) -> list[RawKernel]:
    """Without the runtime's own kernels, which list no inputs."""
    has_bfloat16 = find_spec("ml_dtypes") is not None
    return [
        (RollKernel if op == "roll" else RawKernel)(kernel)
        for op, table in sorted(_core.KERNEL_TABLES.items())
        for type in Type
        if (kernel := table.find(type, index)) and kernel.input_types
        if has_bfloat16 or Type.BF16 not in (type, *kernel.output_types)
    ]


def kernels(
    op: str | None = None, dtype: DTypeLike | None = None, variant: str | None = None
) -> list[RawKernel]:
    """Return the raw micro-kernels that run on this CPU, the best variant's first.

    Parameters
    ----------
    op : str, optional
        Keep one operation, such as ``"add"``, ``"addc_minmax"`` or ``"exp"``.
    dtype : dtype, optional
        Keep one dtype. The bfloat16 kernels are listed if ml_dtypes is installed.
    variant : str, optional
        Keep one of `variants`.

    Returns
    -------
    list of Kernel
        Each has ``name``, ``op``, ``dtype``, ``variant`` and ``batch_tile``, and is called as
        ``kernel(*inputs, *constants, out=None)`` with contiguous arrays.

    Examples
    --------
    >>> (kernel,) = lw.kernels("addc_minmax", "float32", "scalar")
    >>> kernel.name
    'f32_vaddc_minmax__scalar_u1'
    >>> kernel(np.float32([1, 2, 3]), 10, 0, 12.5)
    array([11. , 12. , 12.5], dtype=float32)
    """
    names = variants() if variant is None else [variant]
    found = [kernel for name in names for kernel in _of_variant(variant_index(name))]
    if op is not None:
        known = dict.fromkeys(kernel.op for kernel in found)
        wanted = str(op).strip().lower()
        if wanted not in known:
            raise ValueError(f"op is {op!r}, expected one of {', '.join(known)}")
        found = [kernel for kernel in found if kernel.op == wanted]
    if dtype is not None:
        parsed = parse_dtype(dtype)
        found = [kernel for kernel in found if kernel.dtype == parsed]
    return found
