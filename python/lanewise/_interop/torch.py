"""PyTorch tensors, as arrays on the same memory."""

from typing import Any

import torch
from torch.autograd import forward_ad
from torch.utils.dlpack import to_dlpack

from lanewise._dtypes import parse_dtype


def view(name: str, tensor: Any, writing: bool) -> Any:
    if tensor.requires_grad or forward_ad.unpack_dual(tensor).tangent is not None:
        carries = "requires gradients" if tensor.requires_grad else "has a tangent"
        raise TypeError(
            f"{name} is a tensor that {carries}, expected one that does not: "
            "lanewise records no derivatives, so pass tensor.detach()"
        )
    if not tensor.is_cpu:
        raise TypeError(f"{name} is a tensor on {tensor.device}, expected one on the CPU")
    if writing and tensor.is_inference() and not torch.is_inference_mode_enabled():
        raise TypeError(
            "out is an inference tensor, expected one that PyTorch lets change: "
            "clone it, or call inside torch.inference_mode()"
        )
    try:
        alias = _alias(tensor if writing else tensor.resolve_conj().resolve_neg())
        if alias.dtype == torch.bfloat16:
            return alias.view(torch.int16).numpy().view(parse_dtype("bfloat16"))
        return alias.numpy()
    except (BufferError, RuntimeError, TypeError) as error:
        raise TypeError(f"{name} is a tensor that NumPy cannot view: {error}") from error


def _alias(tensor: Any) -> Any:
    """The same memory in a storage of its own: `numpy()` forbids resizing a storage for good."""
    if tensor.is_conj() or tensor.is_neg():
        raise TypeError("it is conjugated or negated lazily")
    if type(tensor).__torch_dispatch__ is not torch.Tensor.__torch_dispatch__:
        raise TypeError(f"a {type(tensor).__name__} is more than its memory")
    if tensor.numel() and not tensor.untyped_storage().data_ptr():
        raise TypeError("it has no memory")
    return torch.from_dlpack(to_dlpack(tensor))


def mark_written(tensor: Any) -> None:
    """Make a backward pass that saved the old values fail, instead of using the new ones."""
    torch.autograd.graph.increment_version(tensor)
