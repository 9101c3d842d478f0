"""PyTorch tensors, as arrays on the same memory."""

from typing import Any

import torch

from lanewise._dtypes import parse_dtype


def view(name: str, tensor: Any) -> Any:
    if tensor.requires_grad:
        raise TypeError(
            f"{name} is a tensor that requires gradients, expected one that does not: "
            "lanewise records none, so pass tensor.detach()"
        )
    if not tensor.is_cpu:
        raise TypeError(f"{name} is a tensor on {tensor.device}, expected one on the CPU")
    try:
        if tensor.dtype == torch.bfloat16:
            return tensor.view(torch.int16).numpy().view(parse_dtype("bfloat16"))
        return tensor.numpy()
    except (RuntimeError, TypeError) as error:
        raise TypeError(f"{name} is a tensor that NumPy cannot view: {error}") from error


def mark_written(tensor: Any) -> None:
    """Make a backward pass that saved the old values fail, instead of using the new ones."""
    torch.autograd.graph.increment_version(tensor)
