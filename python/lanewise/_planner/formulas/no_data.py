"""Finding the elements that `skip=` names."""

from lanewise._core import Range, Reading
from lanewise._dtypes import Type
from lanewise._planner.primitives import equal, isnan
from lanewise._planner.steps import cast, read
from lanewise._planner.values import Argument, Value


def is_skipped(x: Value, skip: Argument) -> Value | None:
    """Compared in x's own type, since promotion can make values equal. None if none can be."""
    if skip.range == Range.NOT_A_NUMBER:
        return isnan(x) if x.type.is_float else None
    if x.type.is_float:
        return equal(x, read(skip, x.type, Reading.EXACTLY_OR_NAN))
    if not skip.fits(x.type):
        return None
    type = max(x.type, Type.U8)
    return equal(cast(x, type), read(skip, type, Reading.EXACTLY))
