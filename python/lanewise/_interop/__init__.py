"""Other libraries' array types. A library's module loads when one of its objects is passed."""

from lanewise._interop.dispatch import call
from lanewise._interop.scalars import number

__all__ = ["call", "number"]
