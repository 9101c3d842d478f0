"""Reading options as people type them."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from pathlib import Path

from lanewise._extras import require

_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "ki": 2**10, "mi": 2**20, "gi": 2**30}
_SIZE = re.compile(r"(\d[\d_]*(?:\.\d+)?(?:e\+?\d\d?)?)([kmg]i?)?|2(?:\^|\*\*)(\d\d?)")


def words(option: str, texts: Iterable[str], everything: Sequence[str] = ()) -> list[str]:
    """The items of lists that are separated by commas or spaces, once each and in lower case."""
    found = " ".join(texts).replace(",", " ").lower().split()
    if not found:
        raise ValueError(f"{option} is empty, expected at least one value")
    return list(everything if everything and "all" in found else dict.fromkeys(found))


def sizes(option: str, texts: Iterable[str]) -> list[int]:
    text = " ".join(texts)
    if re.search(r"\d,0\d\d", text):
        raise ValueError(
            f"{option} is {text!r}, but a comma separates sizes; write 1000, 1_000 or 1k"
        )
    joined = re.sub(r"(?i)(\d) +([kmg])", r"\1\2", text)
    return sorted({_size(option, word) for word in words(option, [joined])})


def _size(option: str, word: str) -> int:
    if match := _SIZE.fullmatch(word):
        number, unit, power = match.groups("")
        size = 1 << int(power) if power else Decimal(number) * _UNITS[unit]
        if size >= 1 and size == int(size):
            return int(size)
    raise ValueError(
        f"{option} has {word!r}, expected a whole number of elements from 1, "
        "such as 4096, 4k, 64Ki, 1e6 or 2^20"
    )


def show_size(size: int) -> str:
    units = [unit for unit in ("Gi", "Mi", "Ki") if size % _UNITS[unit.lower()] == 0]
    return f"{size // _UNITS[units[0].lower()]} {units[0]}" if units else f"{size:,}"


def check_plot(path: Path) -> None:
    """Fail before a long run rather than after it."""
    formats = require("matplotlib.figure", "plot").Figure().canvas.get_supported_filetypes()
    if path.suffix[1:].lower() not in formats:
        raise ValueError(f"--plot is {path}, expected a name that ends in .png, .svg or .pdf")
    if not path.parent.is_dir():
        raise ValueError(f"--plot is {path}, but there is no folder {path.parent}")
