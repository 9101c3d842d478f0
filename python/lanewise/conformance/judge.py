"""Verdicts on blocks of results.

Float results pass through up to three stages, each slower and surer than the one before:
a screen for float32, a grading against the float64 reference, and a grading against MPFR.
Results in float64 go straight to the last.
"""

from typing import NamedTuple

import numpy as np

from lanewise.conformance.formats import Array, Arrays, widen
from lanewise.conformance.report import Failure, Number, Report
from lanewise.conformance.row import Row
from lanewise.conformance.screen import Screen
from lanewise.conformance.ulp import Exact, measure

DOUBT = 2.0**-10  # In ULP: this close to the bound, a float64 reference cannot give the verdict.
EXAMPLES = 3
TRACE_BITS = 16

REASONS = ("", "error above the bound", "wrong overflow", "wrong special value", "wrong zero sign")
TOO_FAR, OVERFLOW, SPECIAL, ZERO_SIGN = range(1, len(REASONS))


class Grades(NamedTuple):
    error: Array  # In ULP; 0 where a special value or an overflow was missed.
    fault: Array  # An index into REASONS.
    is_close_call: Array
    rounded: Array


def _take(arrays: Arrays, where: Array) -> Arrays:
    return tuple(array[where] for array in arrays)


def _point(arrays: Arrays, index: int | np.intp) -> tuple[Number, ...]:
    return tuple(array[index].item() for array in arrays)


class Judge:
    """Judges one function's results, block by block, and keeps the findings in `report`."""

    def __init__(self, row: Row, report: Report, *, trace: bool) -> None:
        self.row, self.report, self.bound = row, report, report.bound
        is_ours = report.profile == "lanewise" and not row.name.startswith("approx.")
        self.exact_overflow = is_ours and not self.bound.relative
        self.trace = np.full(1 << TRACE_BITS, -1.0) if trace else None
        can_screen = row.format.name == "float32" and not (trace or self.bound.relative)
        self.screen = Screen(row, self.bound.limit - DOUBT) if can_screen else None

    def add(self, operands: Arrays, results: Arrays, references: Arrays) -> None:
        if not self.report.worst_input:
            self.report.worst_input = _point(operands, 0)
        if self.row.reach:
            within = self._judge_reach(operands, results[0], references[0], *self.row.reach)
            if not within.all():
                operands, results, references = (
                    _take(arrays, within) for arrays in (operands, results, references)
                )
        for index, kind in enumerate(self.row.results):
            result, reference = results[index], references[index]
            if kind == "f":
                self._judge_floats(operands, result, reference, index)
            elif kind == "i":
                wrong = np.abs(result - reference) > 0
                self._fail("wrong integer", wrong, operands, result, reference)
            else:
                self._judge_payloads(operands, result, reference)

    def finish(self) -> None:
        if self.trace is not None:
            fmt = self.row.format
            bins = np.flatnonzero(self.trace >= 0)
            starts = bins.astype(fmt.unsigned) << (fmt.width - TRACE_BITS)
            self.report.trace = widen(starts.view(fmt.dtype)), self.trace[bins]

    def _judge_reach(
        self, operands: Arrays, result: Array, reference: Array, reach: float, limit: float
    ) -> Array:
        beyond = (np.abs(operands[0]) > reach) & np.isfinite(operands[0])
        wrong = beyond & ~(np.abs(result) <= limit)
        self._fail("out of range", wrong, operands, result, reference)
        return np.asarray(~beyond)

    def _judge_payloads(self, operands: Arrays, result: Array, reference: Array) -> None:
        fmt = self.row.format
        bits = result.view(fmt.unsigned)
        is_quiet_nan = np.isnan(result) & (bits & fmt.quiet_bit != 0)
        self._fail("not a quiet NaN", ~is_quiet_nan, operands, result, reference * np.nan)
        payload = bits & (fmt.quiet_bit - 1)
        self._fail("wrong payload", np.abs(payload - reference) > 0, operands, payload, reference)

    def _judge_floats(self, operands: Arrays, result: Array, reference: Array, index: int) -> None:
        if self.screen and len(result):
            kept = self.screen.suspects(operands, result, reference, self.report.max_ulp)
            operands, result, reference = _take(operands, kept), result[kept], reference[kept]
        if not len(result):
            return
        result = widen(result)
        if self.row.mpfr and self.row.format.name == "float64":
            grades = self._grade(operands, result, self.row.exact(operands, index))
        else:
            grades = self._grade(operands, result, Exact.from_floats(reference))
            if self.row.mpfr:
                self._confirm(grades, operands, result, index)
        self._record(grades, operands, result)

    def _grade(self, operands: Arrays, result: Array, exact: Exact) -> Grades:
        least = self.row.least_magnitude(operands)
        error, rounded, magnitude = measure(result, exact, self.row.format, least)
        limit = self.bound.limit * magnitude if self.bound.relative else self.bound.limit
        differs = (result != rounded) & ~(np.isnan(result) & np.isnan(rounded))
        is_special = np.isinf(error) | (exact.high == 0) | self.row.is_special(operands)
        one_overflows = np.isinf(result) != np.isinf(rounded)
        wrong_zero = (result == 0) & (np.signbit(result) != np.signbit(rounded))
        if least is not None:  # A zero that cancellation leaves has no sign to speak of.
            wrong_zero &= (least == 0) | (exact.high == 0)

        fault = np.zeros(len(result), np.int8)
        fault[differs & (error >= limit if self.bound.strict else error > limit)] = TOO_FAR
        fault[one_overflows & (self.exact_overflow | (fault != 0))] = OVERFLOW
        fault[wrong_zero & (error <= limit)] = ZERO_SIGN
        fault[differs & is_special] = SPECIAL
        error[(fault == SPECIAL) | ((fault != 0) & np.isinf(rounded))] = 0
        return Grades(error, fault, differs & (np.abs(error - limit) < DOUBT), rounded)

    def _confirm(self, grades: Grades, operands: Arrays, result: Array, index: int) -> None:
        """Let MPFR regrade whatever could decide the verdict, the examples or the worst error."""
        chosen = grades.is_close_call & self.report.passed
        for fault in np.unique(grades.fault[grades.fault != 0]):
            if self.report.failures.get(REASONS[fault], 0) < EXAMPLES:
                chosen |= grades.fault == fault
        while True:
            worst = grades.error.argmax()
            chosen[worst] |= grades.error[worst] > self.report.max_ulp
            if not chosen.any():
                return
            some = _take(operands, chosen)
            regraded = self._grade(some, result[chosen], self.row.exact(some, index))
            for old, new in zip(grades, regraded, strict=True):
                old[chosen] = new
            if grades.error.max() <= max(regraded.error.max(), self.report.max_ulp) + DOUBT:
                return
            chosen[:] = False

    def _record(self, grades: Grades, operands: Arrays, result: Array) -> None:
        worst = grades.error.argmax()
        if grades.error[worst] > self.report.max_ulp:
            self.report.max_ulp = float(grades.error[worst])
            self.report.worst_input = _point(operands, worst)
        for fault in np.unique(grades.fault[grades.fault != 0]):
            self._fail(REASONS[fault], grades.fault == fault, operands, result, grades.rounded)
        if self.trace is not None:
            fmt = self.row.format
            bins = operands[0].view(fmt.unsigned) >> (fmt.width - TRACE_BITS)
            np.maximum.at(self.trace, bins, grades.error)

    def _fail(
        self, reason: str, wrong: Array, operands: Arrays, result: Array, expected: Array
    ) -> None:
        count = int(np.count_nonzero(wrong))
        if not count:
            return
        earlier = self.report.failures.get(reason, 0)
        self.report.failures[reason] = earlier + count
        for index in np.flatnonzero(wrong)[: max(EXAMPLES - earlier, 0)]:
            outcome = _point((result, expected), index)
            self.report.examples.append(Failure(reason, _point(operands, index), *outcome))
