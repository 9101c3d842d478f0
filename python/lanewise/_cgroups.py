"""The limits that Linux's control groups, of version 1 or 2, put on this process."""

import math
import os
from collections.abc import Iterator
from pathlib import Path

_ROOT = Path("/")


def cgroup_quotas(root: Path = _ROOT) -> Iterator[int]:
    """The CPUs' worth of time, rounded up, that each group around this process allows."""
    for folder in _folders("cpu", root):
        for names in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
            match [number for name in names for number in _numbers(folder / name)]:
                case [quota, period] if quota and period:
                    yield math.ceil(quota / period)


def cgroup_memory_limits(root: Path = _ROOT) -> Iterator[int]:
    """The bytes beyond which each group around this process is throttled or killed."""
    for folder in _folders("memory", root):
        for name in ("memory.max", "memory.high", "memory.limit_in_bytes"):
            yield from _numbers(folder / name)


def _folders(controller: str, root: Path) -> Iterator[Path]:
    """The folders of this process's groups and their ancestors that may have the controller."""
    top = root / "sys/fs/cgroup"
    for line in _read(root / "proc/self/cgroup").split("\n"):
        controllers, _, group = line.partition(":")[2].partition(":")
        if not group or (controllers and controller not in controllers.split(",")):
            continue
        # Controllers that share a mount are not always listed in the order of its name.
        mounts = [path for path in top.glob("*") if controller in path.name.split(",")]
        relative = Path(group.lstrip("/"))
        for mount in mounts[:1] if controllers else [top]:
            # A container may see its own group as the mount's top, where the path does not exist.
            yield from (mount / level for level in (relative, *relative.parents))


def _numbers(file: Path) -> list[int]:
    """No limit is written as "max" or -1, which are left out."""
    return [int(word) for word in _read(file).split() if word.isdecimal()]


def _read(file: Path) -> str:
    """The text, or none if it cannot be read. The names of groups may be any bytes."""
    try:
        return os.fsdecode(file.read_bytes())
    except OSError:
        return ""
