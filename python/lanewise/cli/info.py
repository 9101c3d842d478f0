"""`lanewise info`: what this CPU offers, and what lanewise makes of it."""

import argparse
import json
import platform

import numpy as np

import lanewise as lw
from lanewise import _cpu


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON instead of text")


def describe() -> dict[str, str | int | list[str]]:
    return {
        "lanewise": lw.__version__,
        "python": platform.python_version(),
        "numpy": np.__version__,
        "machine": platform.machine(),
        "features": _cpu.features(),
        "variants": lw.variants(),
        "variant": lw.get_variant(),
        "kernels": len(lw.kernels(variant=lw.get_variant())),
        "threads": lw.get_num_threads(),
    }


def run(args: argparse.Namespace) -> int:
    facts = describe()
    if args.json:
        print(json.dumps(facts, indent=2))
    else:
        for name, value in facts.items():
            print(f"{name:9}", " ".join(value) or "none" if isinstance(value, list) else value)
    return 0
