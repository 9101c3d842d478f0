"""Asking for a formula's generated code, which is never needed for the right result."""

import os
from importlib import import_module

from lanewise._core import Plan
from lanewise._extras import require


def generated(steps: Plan, variant: int) -> tuple[Plan, str | None]:
    """The plan to run from now on; and why that is `steps`, if it is."""
    if os.environ.get("LANEWISE_JIT", "").strip().lower() in ("0", "false", "no", "off"):
        return steps, "LANEWISE_JIT turns it off"
    if len(steps.steps) == 1:
        return steps, "one hand-written kernel does it all"
    try:
        require("llvmlite", "jit")
        plan: Plan = import_module("lanewise._jit").generate(steps, variant)
    except Exception as error:
        return steps, str(error) or type(error).__name__
    return plan, None
