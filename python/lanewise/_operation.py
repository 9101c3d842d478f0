"""The record of an operation: all that the planner, other libraries and the tools know of it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lanewise._planner.promotion import Rule


class Kind(Enum):
    ELEMENTWISE = auto()
    FOLD = auto()  # elementwise, over any number of arrays that come as the first argument
    SHIFT = auto()  # moves elements, and keeps the shape
    NORMALISATION = auto()  # each result depends on a whole row, as in softmax
    REDUCTION = auto()  # combines the elements of its first argument along `axis`


@dataclass(frozen=True)
class Operation:
    """
    Attributes
    ----------
    name, aliases
        The public names.
    peers
        The same function elsewhere, such as "numpy.arcsin" and "scipy.special.erf".
    rule
        Gives the type to compute in, from the operands and `dtype=`.
    formula
        ``formula(type, *operands, **options)`` gives the results, as values of the planner. It gets
        only the options that the call has: `clamp` as a pair, and each other one as an argument.
    literals
        Options that the formula gets as they are, since they choose its steps: integers or words.
    synonyms
        Other names of parameters.
    dtype_from_out
        Whether `dtype` is by default that of `out`.
    can_fault
        Whether some integers make it warn or raise. Its formula then gets `where` too.
    is_approximate
        Whether its float results are only within an error bound, and so not those of its peers.
    on_complex
        Takes over a call whose first operand is complex: ``on_complex(x, **options)``.
    along_axis
        For a fold, the reduction that does its work on one stacked array.
    """

    name: str
    kind: Kind = Kind.ELEMENTWISE
    rule: Rule | None = None
    formula: Callable[..., Any] | None = None
    nout: int = 1
    aliases: tuple[str, ...] = ()
    peers: tuple[str, ...] = ()
    literals: tuple[str, ...] = ()
    synonyms: Mapping[str, str] = field(default_factory=dict)
    dtype_from_out: bool = False
    can_fault: bool = False
    is_approximate: bool = False
    on_complex: Callable[..., Any] | None = None
    along_axis: Callable[..., Any] | None = None
