"""A call that runs later, on values that a lazy library computes."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any, NamedTuple

from lanewise._interop.bound import BoundCall
from lanewise._interop.libraries import is_instance, is_missing_marker, is_scalar
from lanewise._interop.scalars import number


class Slot(NamedTuple):
    """Stands for one of the lazy inputs."""

    place: int


class Deferred:
    """All else is copied now, so that a later change to a list or an array does not count."""

    def __init__(self, call: BoundCall, operands: list[Any]) -> None:
        self.call = call
        self.operands = operands

    def fill(
        self, values: Sequence[Any], as_option: Callable[[Any], Any] = lambda value: value
    ) -> tuple[BoundCall, list[Any]]:
        """The call and its operands, given a value for each lazy input."""

        def option(given: Any) -> Any:
            if isinstance(given, Slot):
                return as_option(values[given.place])
            return tuple(map(option, given)) if type(given) is tuple else given

        options = {name: option(given) for name, given in self.call.options.items()}
        operands = [values[x.place] if isinstance(x, Slot) else x for x in self.operands]
        return self.call.with_options(**options), operands


def defer(
    call: BoundCall, operands: Sequence[Any], is_lazy: Callable[[Any], bool]
) -> tuple[Deferred, list[Any]]:
    """Also returns the lazy inputs. Options, such as the bounds of a clamp, may be among them."""
    lazy: list[Any] = []

    def slot(given: Any) -> Slot:
        lazy.append(given)
        return Slot(len(lazy) - 1)

    def option(name: str, given: Any) -> Any:
        if is_instance(given, "xarray", "DataArray", "Variable"):
            given = given.data
        is_name = name == "dtype" or isinstance(given, str)
        if is_name or is_scalar(given) or is_missing_marker(given):
            return given
        if isinstance(given, list | tuple | range) or getattr(given, "ndim", 0) > 0:
            return tuple(option(name, item) for item in given)
        if is_lazy(given):
            return slot(given)
        return deepcopy(given) if name in ("shift", "axis") else number(name, given)

    template = [slot(x) if is_lazy(x) else deepcopy(x) for x in operands]
    options = {name: option(name, given) for name, given in call.options.items()}
    return Deferred(call.with_options(**options), template), lazy


def frozen(call: BoundCall) -> BoundCall:
    """The call with its options read now."""
    return defer(call, [], lambda _: False)[0].call
