"""The code of docs/recipes.md."""

import re
from pathlib import Path
from typing import Any

PAGE = Path(__file__).parents[1] / "docs/recipes.md"
SOURCE = "".join(re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL))
PLAIN_SOURCE = SOURCE.replace("@lw.fuse\n", "")


def names(source: str) -> dict[str, Any]:
    """What the source defines, with whichever lanewise is being timed."""
    found: dict[str, Any] = {}
    exec(source, found)
    return found


_PLAIN = names(PLAIN_SOURCE)


def constant(name: str) -> Any:
    return _PLAIN[name]
