import os
import sys

import pytest
from lanewise import _memory, _system
from lanewise._cgroups import cgroup_memory_limits, cgroup_quotas

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="names files by any bytes")
NOT_UTF8 = os.fsdecode(b"caf\xe9")


def write_system(root, membership, files):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | {"proc/self/cgroup": membership}).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(os.fsencode(text + "\n"))
    return root


def v1_quota(folder, quota):
    return {f"{folder}/cpu.cfs_quota_us": str(quota), f"{folder}/cpu.cfs_period_us": "100000"}


@pytest.mark.parametrize(
    ("membership", "files", "expected"),
    [
        ("0::/a/b", {"a/b/cpu.max": "max 100000", "a/cpu.max": "250000 100000"}, [3]),
        ("0::/", {"cpu.max": "50000 100000"}, [1]),
        ("5:memory:/x\n4:cpu,cpuacct:/docker/x", v1_quota("cpu,cpuacct", 200000), [2]),
        ("4:cpu:/", v1_quota("cpu", -1), []),
        ("4:cpuacct,cpu:/x", v1_quota("cpu,cpuacct/x", 300000), [3]),
        ("4:cpu,cpuacct:/x", v1_quota("cpu/x", 300000), [3]),
        ("4:cpuset:/x\n3:cpu:/", v1_quota("cpu/x", 300000), []),
        (f"4:cpu:/{NOT_UTF8}", v1_quota(f"cpu/{NOT_UTF8}", 400000), [4]),
        (f"9:name=systemd:/{NOT_UTF8}\n0::/", {"cpu.max": "50000 100000"}, [1]),
        ("0::/a:b\x0cc", {"a:b\x0cc/cpu.max": "200000 100000"}, [2]),
        ("nonsense\n0::/", {"cpu.max": ""}, []),
    ],
)
def test_quotas(tmp_path, membership, files, expected):
    assert list(cgroup_quotas(write_system(tmp_path, membership, files))) == expected


@pytest.mark.parametrize(
    ("membership", "files", "expected"),
    [
        ("0::/a/b", {"a/b/memory.max": "max", "a/b/memory.high": "7", "a/memory.max": "9"}, [7, 9]),
        ("4:memory:/docker/x\n0::/", {"memory/memory.limit_in_bytes": "4096"}, [4096]),
        ("4:memory,cpu:/x", {"cpu,memory/x/memory.limit_in_bytes": "4096"}, [4096]),
        ("4:cpu:/x\n3:memory:/", {"memory/x/memory.limit_in_bytes": "4096"}, []),
    ],
)
def test_memory_limits(tmp_path, membership, files, expected):
    assert list(cgroup_memory_limits(write_system(tmp_path, membership, files))) == expected


def test_a_system_without_cgroups(tmp_path):
    assert [*cgroup_quotas(tmp_path), *cgroup_memory_limits(tmp_path)] == []


def test_a_memory_limit_counts_for_the_cache(tmp_path, monkeypatch):
    root = write_system(tmp_path, "0::/", {"memory.max": "64000000"})
    monkeypatch.setattr(_system, "cgroup_memory_limits", lambda: cgroup_memory_limits(root))
    assert _memory.usable_memory() == 64_000_000
