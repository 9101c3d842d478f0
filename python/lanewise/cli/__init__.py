"""The `lanewise` command. Each subcommand is a module with `add_arguments` and `run`."""

import argparse
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

import lanewise
from lanewise._system import is_broken_pipe
from lanewise.cli import run

COMMANDS = {
    "info": "show the CPU's features, the variants and the one chosen",
    "bench": "time functions beside NumPy",
    "run": "run a Python program with NumPy patched",
    "conform": "measure the error of math functions and judge it",
}
USAGE_ERROR = 2
BROKEN_PIPE = 141  # as a shell reports SIGPIPE, which Windows lacks
EXPLAINED_ERRORS = (
    ValueError,
    TypeError,
    OSError,
    ImportError,
    MemoryError,
    OverflowError,
    RuntimeError,
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(USAGE_ERROR, f"{self.prog}: {message} (see {self.prog} --help)\n")


def _run(argv: Sequence[str] | None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    # argparse cannot pass on every word as it is, and the other commands are slow to import.
    if words[:1] == ["run"] and words[1:2] not in (["-h"], ["--help"]):
        run.run(argparse.Namespace(program=words[1:]))
    parser = _Parser(prog="lanewise", description=lanewise.__doc__)
    parser.add_argument("--version", action="version", version=f"lanewise {lanewise.__version__}")
    commands = parser.add_subparsers(title="commands", required=True)
    for name, summary in COMMANDS.items():
        module = import_module(f"lanewise.cli.{name}")
        command = commands.add_parser(name, help=summary, description=summary)
        command.set_defaults(run=module.run)
        module.add_arguments(command)
    args = parser.parse_args(words)
    status: int = args.run(args)
    sys.stdout.flush()
    return status


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    try:
        return _run(argv)
    except KeyboardInterrupt:
        message, status = "interrupted", 128 + signal.SIGINT
    except EXPLAINED_ERRORS as error:
        if isinstance(error, OSError) and is_broken_pipe(error):
            # The reader has left, as `head` does. Python would flush again at exit, and complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return BROKEN_PIPE
        message, status = str(error) or type(error).__name__, USAGE_ERROR
    # Only now are the command's frames gone, and with them its progress line.
    print("lanewise:", *message.split(), file=sys.stderr)
    return status
