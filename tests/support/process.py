"""Running a snippet in a fresh interpreter."""

import os
import subprocess
import sys
import textwrap

import pytest

IS_WINDOWS = sys.platform == "win32"
needs_fork = pytest.mark.skipif(IS_WINDOWS, reason="Windows has no fork")
needs_resource = pytest.mark.skipif(IS_WINDOWS, reason="Windows has no resource module")

SETTINGS = (
    "LANEWISE_VARIANT",
    "LANEWISE_NUM_THREADS",
    "LANEWISE_CACHE_LIMIT",
    "LANEWISE_JIT",
    "OMP_NUM_THREADS",
)


def run(code, succeeds=True, imports="import numpy as np, lanewise as lw", **variables):
    """Return what the code printed, or its last line of errors if it is to fail."""
    inherited = {name: value for name, value in os.environ.items() if name not in SETTINGS}
    done = subprocess.run(
        [sys.executable, "-c", f"{imports}\n{textwrap.dedent(code)}"],
        env=inherited | {"OPENBLAS_NUM_THREADS": "1"} | variables,
        capture_output=True,
        text=True,
        timeout=200,
    )
    assert done.returncode == (0 if succeeds else 1), done.stderr
    return done.stdout.strip() if succeeds else done.stderr.splitlines()[-1]
