"""A quick first look at float32 results, which makes a sweep of 2**32 inputs affordable."""

import numpy as np

from lanewise.conformance.formats import Array, Arrays
from lanewise.conformance.inputs import BLOCK
from lanewise.conformance.row import Row

_EXPONENT_FIELD = 0x7FF << 52
_NONE = np.empty(0, np.intp)


class Screen:
    """Sets aside the results that are plainly right and no worse than the worst so far."""

    def __init__(self, row: Row, safe_error: float) -> None:
        self.row, self.safe_error = row, safe_error
        self.rounded = np.empty(BLOCK, np.float32)
        self.error, self.binade = np.empty((2, BLOCK))

    def suspects(self, operands: Arrays, result: Array, reference: Array, worst: float) -> Array:
        """The indices of the results that need grading."""
        rounded = self.rounded[: len(result)]
        np.copyto(rounded, reference, casting="same_kind")
        differs = result.view(np.uint32) != rounded.view(np.uint32)
        if differs.any():
            differs &= ~(np.isnan(result) & np.isnan(rounded))
        is_finite = np.isfinite(rounded)
        all_match = not differs.any()
        # A correctly rounded result is at most half a ULP off, and an exact one not at all.
        if all_match and (worst >= 0.5 or not (is_finite & (rounded != reference)).any()):
            return _NONE

        error = self._errors(result, reference)
        suspect = (error > worst) & is_finite
        if not all_match:
            is_plain = (error < self.safe_error) & is_finite & (result != 0) & (rounded != 0)
            suspect |= differs & (~is_plain | self.row.is_special(operands))
        return np.flatnonzero(suspect)

    def _errors(self, result: Array, reference: Array) -> Array:
        """ULP errors, right wherever the result and the rounded reference are finite."""
        fmt = self.row.format
        error, binade = self.error[: len(result)], self.binade[: len(result)]
        np.abs(reference, out=binade)
        np.maximum(binade, 1.5 * 2.0**fmt.min_exp, out=binade)
        bits = binade.view(np.int64)
        bits -= 1  # A power of two belongs to the binade below.
        bits &= _EXPONENT_FIELD
        np.copyto(error, result)
        error -= reference
        error /= binade
        error *= 1 / fmt.epsilon
        return np.asarray(np.abs(error, out=error))
