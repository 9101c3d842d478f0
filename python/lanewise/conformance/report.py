"""The outcome of a check."""

from dataclasses import dataclass, field
from typing import Any

from lanewise.conformance.formats import Array
from lanewise.conformance.row import Bound

Number = float | int


def to_hex(value: Number) -> str:
    """A float as `float.fromhex` reads it, without trailing zeros; an integer in decimal."""
    if isinstance(value, int):
        return str(value)
    mantissa, p, exponent = value.hex().partition("p")
    return mantissa.rstrip("0").rstrip(".") + p + exponent


@dataclass(frozen=True)
class Failure:
    """One wrong result. `expected` is the correctly rounded value."""

    reason: str
    input: tuple[Number, ...]
    actual: Number
    expected: Number

    def __str__(self) -> str:
        operands = ", ".join(map(repr, self.input))
        return f"{self.reason}: ({operands}) gave {self.actual!r}, expected {self.expected!r}"


@dataclass
class Report:
    """What `check` found.

    Attributes
    ----------
    inputs
        How many were tested; `exhaustive` says whether those were all there are.
    max_ulp, worst_input
        The largest error, and the operands that gave it, as a tuple. Missed special values and
        overflows have no size and are left out; they count among the failures.
    failures
        How many results were wrong, by reason. `examples` has the first few of each.
    trace
        If asked for: first operands, and the largest error near each.
    """

    name: str
    dtype: str
    target: str
    variant: str | None
    profile: str
    bound: Bound
    seed: int
    exhaustive: bool
    inputs: int = 0
    max_ulp: float = 0.0
    worst_input: tuple[Number, ...] = ()
    failures: dict[str, int] = field(default_factory=dict)
    examples: list[Failure] = field(default_factory=list)
    trace: tuple[Array, Array] | None = field(default=None, repr=False, compare=False)

    @property
    def passed(self) -> bool:
        return not self.failures

    @property
    def max_ulp_text(self) -> str:
        """Four decimals, which never round an error below 1 up to it."""
        shown = min(self.max_ulp, 0.9999) if self.max_ulp < 1 else self.max_ulp
        return f"{shown:.4f}" if shown < 1e6 else f"{shown:.2e}"

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        summary = (
            f"{self.name} {self.dtype} {'passed' if self.passed else 'FAILED'}: "
            f"{self.max_ulp_text} ULP at ({', '.join(map(repr, self.worst_input))}) "
            f"over {self.inputs:,} inputs, bound {self.bound}, seed {self.seed}"
        )
        counts = [f"{count:,} x {reason}" for reason, count in self.failures.items()]
        return "\n  ".join([summary, *counts, *map(str, self.examples)])

    def as_dict(self) -> dict[str, Any]:
        """The report in JSON's types, with operands and results as exact hexadecimal strings."""
        copied = "dtype target variant profile seed inputs exhaustive max_ulp passed failures"
        return {
            "function": self.name,
            **{name: getattr(self, name) for name in copied.split()},
            "worst_input": list(map(to_hex, self.worst_input)),
            "bound": str(self.bound),
            "examples": [
                {
                    "reason": example.reason,
                    "input": list(map(to_hex, example.input)),
                    "actual": to_hex(example.actual),
                    "expected": to_hex(example.expected),
                }
                for example in self.examples
            ],
        }
