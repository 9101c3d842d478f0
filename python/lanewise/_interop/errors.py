"""The errors that several libraries' modules raise."""

from typing import Any

from lanewise import _dtypes


def has_units(given: Any) -> bool:
    """Whether it is a quantity of Pint, Astropy or unyt."""
    cls = type(given)
    converts = any(hasattr(cls, name) for name in ("to_base_units", "decompose", "in_units"))
    return converts and hasattr(cls, "__array_ufunc__")


def wrong_type(name: str, given: Any, expected: str) -> TypeError:
    if has_units(given):
        expected = (
            "one without units: pass its magnitudes, such as `.magnitude` in Pint or `.value` "
            "in Astropy"
        )
    return TypeError(f"{name} is of type {type(given).__name__}, expected {expected}")


def not_numeric(name: str, dtype: Any) -> TypeError:
    return TypeError(f"{name} has dtype {dtype}, expected a numeric one")


def wrong_out_dtype(own: Any, wanted: Any) -> TypeError:
    return TypeError(_dtypes.wrong_out_dtype(own, wanted))


def check_out_shape(own: tuple[int, ...], wanted: tuple[int, ...]) -> None:
    if own != wanted:
        raise ValueError(f"out has shape {own}, expected {wanted}")


def check_fits(name: str, own: tuple[int, ...], shape: tuple[int, ...]) -> None:
    """Labels and columns cannot be broadcast, so the other operands must fit them."""
    pairs = zip(reversed(own), reversed(shape), strict=False)
    if len(own) > len(shape) or any(length not in (1, wanted) for length, wanted in pairs):
        raise ValueError(f"{name} has shape {own}, expected one that broadcasts to {shape}")
