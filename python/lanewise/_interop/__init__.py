"""Other libraries' array types. Each module loads on first need, and imports no library first."""

from lanewise._interop.dispatch import call
from lanewise._interop.scalars import number

__all__ = ["call", "number"]
