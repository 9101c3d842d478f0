"""What a row of the table says about a function."""

import math
from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import partial
from pkgutil import resolve_name
from typing import Any, Literal, NamedTuple

import numpy as np

from lanewise.conformance.formats import Array, Arrays, Format, widen
from lanewise.conformance.ulp import Exact, mpfr_context

PROFILES = ("lanewise", "full", "embedded")
PEERS = ("numpy", "scipy", "torch")

Function = Callable[..., Any]
Sampler = Callable[[np.random.Generator, int, Format], Arrays]
Thresholds = tuple[float | Callable[[Format], Iterable[float]], ...]


@dataclass(frozen=True)
class Bound:
    """The error allowed. The correctly rounded result passes any bound."""

    limit: float
    strict: bool = False
    relative: bool = False  # The limit is a fraction of the exact value, not a number of ULPs.

    def times(self, slack: float) -> "Bound":
        return replace(self, limit=self.limit * slack)

    def __str__(self) -> str:
        names = {EXACT: "exact", ROUNDED: "correctly rounded", UNBOUNDED: "none"}
        unit = "relative" if self.relative else "ULP"
        return names.get(self, f"{'<' if self.strict else '<='} {self.limit:g} {unit}")


EXACT = Bound(0, strict=True)
ROUNDED = Bound(0.5, strict=True)
FAITHFUL = Bound(1, strict=True)
UNBOUNDED = Bound(math.inf)


class OpenCL(NamedTuple):
    """The bounds of the OpenCL C specification; a plain number means "at most so many ULP"."""

    float32: Bound | float
    float32_embedded: Bound | float
    float64: Bound | float
    float16: Bound | float


NO_OPENCL_BOUNDS = OpenCL(UNBOUNDED, UNBOUNDED, UNBOUNDED, UNBOUNDED)


@dataclass(frozen=True)
class Span:
    """The range of an operand."""

    low: float
    high: float
    logarithmic: bool = False  # Every binade is as likely as the next; needs low > 0.
    either_sign: bool = False
    kind: Literal["float", "integer", "code"] = "float"

    def draw(self, rng: np.random.Generator, count: int, fmt: Format) -> Array:
        if self.kind != "float":
            dtype = np.dtype(np.int32) if self.kind == "integer" else fmt.unsigned
            return rng.integers(int(self.low), int(self.high), count, dtype, endpoint=True)
        low, high = max(self.low, -fmt.largest), min(self.high, fmt.largest)
        if self.logarithmic:
            values = np.exp2(rng.uniform(math.log2(low), math.log2(high), count))
        else:
            values = rng.uniform(low, high, count)
        return fmt.narrow(values * random_signs(rng, count) if self.either_sign else values)


def random_signs(rng: np.random.Generator, count: int) -> Array:
    return 2 * rng.integers(0, 2, count) - 1


@dataclass(frozen=True)
class Row:
    """One function in one format.

    Attributes
    ----------
    name
        As in lanewise: "exp", "approx.exp".
    float64
        The reference on float64 arrays. For float results of the narrower formats it must be
        good to 2**-12 of their ULP; otherwise, unless `mpfr` is given, it must be exact.
    mpfr
        The reference for each float result: the name of a gmpy2 function, or a function of a
        gmpy2 context and the operands. None if `float64` is exact in every format.
    peers
        What other libraries call the function, separated by spaces.
    typical, wide
        A range for each operand: the everyday one, and one over most of the finite results.
    torch_call
        A peer from a submodule of PyTorch, which may take no `out`: its path there, and options.
    opencl
        OpenCL's bounds, if it has any for the function.
    bound
        lanewise's own. By default OpenCL's where that is exact or correctly rounded, else below 1.
    results
        A letter for each: f for a float, i for an int32, n for a NaN with a payload.
    thresholds
        Magnitudes of the first operand whose neighbours are tested with both signs: thresholds of
        the function and of our algorithm. A function in the list stands for a family of them.
    samplers
        Functions that draw operands which chance would not find.
    special
        For each operand, the values at which the result must be the correctly rounded one.
        Results that are exactly zero, infinite or NaN must always be matched.
    symmetry
        For each result, f(-x) / f(x), if the function is odd or even.
    monotonic
        On each side of zero; so equal values at the ends of an interval hold throughout it.
    unit_of
        A function of the operands in float64. Errors are in ULPs of max(|its value|, |result|).
    reach
        (x, y): for finite operands beyond x in magnitude, any result within ±y is right.
    """

    name: str
    float64: Function
    mpfr: str | Function | tuple[str | Function, ...] | None
    peers: str
    typical: tuple[Span, ...]
    wide: tuple[Span, ...]
    _: KW_ONLY
    format: Format
    torch_call: tuple[str, dict[str, str]] | None = field(default=None, hash=False)
    opencl: OpenCL = NO_OPENCL_BOUNDS
    bound: Bound | None = None
    results: str = "f"
    thresholds: Thresholds = ()
    samplers: tuple[Sampler, ...] = ()
    special: tuple[tuple[float, ...], ...] = ((0, math.inf, -math.inf),) * 3
    symmetry: tuple[int, ...] = ()
    monotonic: bool = False
    algebraic: bool = False
    unit_of: Function | None = None
    reach: tuple[float, float] | None = None

    @property
    def inputs(self) -> int:
        return len(self.typical)

    @property
    def transcendental(self) -> bool:
        return not self.algebraic and self.bound_for("lanewise") not in (EXACT, ROUNDED)

    def bound_for(self, profile: str) -> Bound:
        if profile not in PROFILES:
            raise ValueError(f"unknown profile {profile!r}; expected one of {', '.join(PROFILES)}")
        if profile == "lanewise":
            inherited = self.opencl.float32
            is_tight = isinstance(inherited, Bound) and inherited != UNBOUNDED
            bound = self.bound or (inherited if is_tight else FAITHFUL)
        else:
            column = self.format.name + ("_embedded" if profile == "embedded" else "")
            if column not in OpenCL._fields:
                raise ValueError(f"the {profile} profile has no bounds for {self.format.name}")
            bound = getattr(self.opencl, column)
        return bound if isinstance(bound, Bound) else Bound(bound)

    def peer(self, library: str) -> Function | None:
        """The same function in "numpy", "scipy" or "torch", untouched; None if there is none."""
        if library not in PEERS:
            raise ValueError(f"unknown library {library!r}; expected one of {', '.join(PEERS)}")
        if library == "torch" and self.torch_call:
            path, options = self.torch_call
            return partial(resolve_name(f"torch:{path}"), **options)
        for path in self.peers.split():
            if path.startswith(f"{library}."):
                function: Function = resolve_name(":".join(path.rsplit(".", 1)))
                return function
        return None

    def sample(
        self, count: int, *, wide: bool = False, seed: int | np.random.Generator = 0
    ) -> Arrays:
        """Random operands from the typical or the wide ranges."""
        rng = np.random.default_rng(seed)
        spans = self.wide if wide else self.typical
        return tuple(span.draw(rng, count, self.format) for span in spans)

    def references(self, operands: Arrays) -> Arrays:
        """Every result in float64. For an integer result, NaN means that any value will do."""
        values = self.float64(*map(widen, operands))
        return values if isinstance(values, tuple) else (values,)

    def exact(self, operands: Arrays, result: int) -> Exact:
        """One of the results, from MPFR."""
        context = mpfr_context()
        how: Any = self.mpfr[result] if isinstance(self.mpfr, tuple) else self.mpfr
        function = getattr(context, how) if isinstance(how, str) else partial(how, context)
        return Exact.from_mpfr(list(map(function, *(widen(x).tolist() for x in operands))))

    def least_magnitude(self, operands: Arrays) -> Array | None:
        """The numbers whose ULP counts where the result is smaller, if there are any."""
        return np.abs(self.unit_of(*map(widen, operands)), dtype=float) if self.unit_of else None

    def is_special(self, operands: Arrays) -> Array:
        found = np.zeros(len(operands[0]), bool)
        for operand, values in zip(operands, self.special, strict=False):
            for value in values:
                found |= operand == value
        return found
