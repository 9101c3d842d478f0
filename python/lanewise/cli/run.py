"""`lanewise run`: become Python itself, with NumPy patched as soon as the program imports it."""

import argparse
import os
import sys
from pathlib import Path
from typing import NoReturn

import lanewise
from lanewise._system import become

STARTUP = Path(__file__).with_name("startup")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [-h] (SCRIPT | -m MODULE | -c CODE | -) [ARGUMENT ...]"
    parser.epilog = (
        "The words are passed on to Python as they are. Child processes are patched too."
    )


def run(args: argparse.Namespace) -> NoReturn:
    words: list[str] = args.program
    if not words:
        raise ValueError("run needs a script, -m MODULE or -c CODE")
    # Some of Python's other options would keep it from patching anything.
    if words[0].startswith("-") and words[0][:2] not in ("-", "-m", "-c"):
        raise ValueError(f"run has no option {words[0]}, expected a script, -m MODULE or -c CODE")
    with lanewise.patch_numpy():  # what cannot work fails before the program starts
        path = os.pathsep.join(filter(None, [str(STARTUP), os.environ.get("PYTHONPATH")]))
    become([sys.executable, *words], os.environ | {"PYTHONPATH": path})
