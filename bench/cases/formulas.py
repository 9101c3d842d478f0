"""Whole formulas under lw.fuse: the recipes' real work, and some simple ones."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from itertools import product
from typing import Any

import numpy as np

from bench.case import NO_JIT, Case, Ki, Mi, count
from bench.formulas import functions, loops
from bench.formulas.table import FORMULAS, Arguments, Formula
from bench.recipes import names

TINY = 64
SIZES = [TINY, 16 * Ki, Mi]
# A fused formula generates its code once it has run for some tens of milliseconds.
WARM_UP_SECONDS = 0.15


@dataclass(frozen=True)
class Form:
    """A formula in one dtype, with new results or written in place."""

    formula: Formula
    dtype: str
    in_place: bool

    @property
    def has_out(self) -> bool:
        return self.in_place and not self.formula.updates

    def call(self, arguments: list[str]) -> tuple[tuple[str, str], list[str]]:
        """The name and definition of the function to time, and all of its arguments."""
        formula = self.formula
        if not self.has_out:
            return (formula.function, ""), arguments
        if formula.into:
            return (formula.into, ""), [arguments[0], "out", *arguments[1:]]
        stored = functions.storing(formula.function, arguments, formula.results)
        return ("stored", stored), [*arguments, *formula.results]

    def outputs(self, shape: tuple[int, ...]) -> dict[str, np.ndarray]:
        """`out`, and the results as views of it."""
        results, border = self.formula.results, self.formula.border
        if border:
            out = np.ones([n + 2 * border for n in shape], self.dtype)
            return {"out": out, results[0]: out[border:-border, border:-border]}
        out = np.ones((len(results), *shape), self.dtype)
        return {"out": out, **dict(zip(results, out, strict=True))}

    def data(self, n: int) -> dict[str, Any]:
        formula, arguments = self.formula, self.formula.arguments(n, self.dtype)
        shape, (named, _) = loops.result_shape(formula, arguments), self.call(list(arguments))
        plain = functions.function("numpy", *named)
        return (
            arguments
            | (self.outputs(shape) if self.has_out else {})
            | {
                "plain": plain,
                "fused": import_module("lanewise").fuse(plain),
                "evaluated": names(loops.numexpr_source(formula, arguments, self.dtype))["f"],
                "function": functions.function,
                "shape": shape,
                "result_dtype": np.dtype(formula.result_dtype or self.dtype),
                "in_place": formula.results if self.in_place else (),
            }
        )

    def into_results(self, function: str, arguments: Arguments, whole_out: bool = False) -> str:
        """The call of a loop that writes to its last arguments."""
        results = self.formula.results
        parameters = loops.parameters(self.formula, arguments)
        if whole_out:
            parameters[-1] = "out"
        elif not self.in_place:
            new = [f"{name} := np.empty(shape, result_dtype)" for name in results]
            parameters[-len(results) :] = new
        return f"{function}({', '.join(parameters)}) or ({', '.join(results)},)"

    def code(self, n: int) -> dict[str, str]:
        formula, arguments = self.formula, self.formula.arguments(TINY, self.dtype)
        named, passed = self.call(list(arguments))
        call = f"({', '.join(passed)})" + f" or ({', '.join(formula.results)},)" * self.in_place
        code = {"lanewise": f"fused{call}", "numpy": f"plain{call}"}
        if n == TINY:
            return code
        pure = functions.returning(formula.function, formula.results) if formula.updates else ""
        whole_out = self.in_place and formula.border > 0
        loop = loops.numba_source(formula, arguments, self.dtype, whole_out)
        return code | {
            NO_JIT: code["lanewise"],
            "numexpr": self.into_results("evaluated", arguments),
            "numba": f"{loop}\n{self.into_results('f', arguments, whole_out)}",
            "jax": f"function('jax', {formula.function!r}, {pure!r})({', '.join(arguments)})",
            "torch.compile": f"function('torch', *{named!r})\n{call}",
        }

    def family(self, n: int) -> str:
        if n == TINY:
            return "formulas on 64 elements, against NumPy"
        if self.formula.has_math:
            return "formulas with math functions"
        results = "in place" if self.in_place else "new results"
        return f"formulas of arithmetic, selection and stencils, {results}"

    def case(self, n: int) -> Case:
        formula = self.formula
        name = formula.into or formula.function
        # Peers fuse multiply-adds and have other math functions; a rounded byte can be one off.
        roundings = 16 * formula.scale * float(np.finfo(self.dtype).eps)
        return Case(
            self.family(n),
            f"{name}, {count(n)} {self.dtype}, {'in place' if self.in_place else 'new'}",
            partial(self.data, n),
            self.code(n),
            # Each contender updates copies of its own.
            views="; ".join(f"{x} = {x}.copy()" for x in formula.results if formula.updates),
            tolerance=1 if formula.result_dtype else roundings,
            threads=1 if n == TINY else None,
            seconds=0.03,
            warm_up=WARM_UP_SECONDS,
            huge=n > Mi,
        )


def cases() -> Iterator[Case]:
    for formula, dtype in product(FORMULAS, ("float32", "float64")):
        places = [True] if formula.updates else [False] if formula.has_math else [False, True]
        for in_place, n in product(places, [*SIZES, formula.largest]):
            yield Form(formula, dtype, in_place).case(n)
