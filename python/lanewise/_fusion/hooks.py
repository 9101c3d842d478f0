"""What lanewise._fuse calls."""

from lanewise._functions.roll import roll
from lanewise._fusion.containers import as_argument, cleaned
from lanewise._fusion.fallback import unwrapped
from lanewise._fusion.generation import generated
from lanewise._fusion.numpy_calls import (
    call_function,
    call_ours,
    call_ufunc,
    get_attribute,
    get_items,
    operate,
    set_items,
    twin_of_operator,
    update,
)
from lanewise._fusion.twins import astype, twin_of

__all__ = [
    "as_argument",
    "astype",
    "call_function",
    "call_ours",
    "call_ufunc",
    "cleaned",
    "generated",
    "get_attribute",
    "get_items",
    "operate",
    "roll",
    "set_items",
    "twin_of",
    "twin_of_operator",
    "unwrapped",
    "update",
]
