"""What differs between Windows and the other operating systems."""

import ctypes
import errno
import mmap
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

Handler = Callable[[], object]

if sys.platform == "win32":
    from ctypes import wintypes

    _kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
    _THIS_PROCESS = wintypes.HANDLE(-1)
    _PAGE_NOACCESS = 1
    _EXTENDED_LIMITS, _KILL_ON_JOB_CLOSE, _SILENT_BREAKAWAY_OK = 9, 0x2000, 0x1000
    _SET_QUOTA, _TERMINATE = 0x100, 1

    def _call(function: str, *arguments: object) -> None:
        if not _kernel32[function](*arguments):
            raise ctypes.WinError(ctypes.get_last_error())

    def machine_memory() -> int:
        # MEMORYSTATUSEX starts with its own size, and its second word is the physical memory.
        status = (ctypes.c_uint64 * 8)(64)
        _call("GlobalMemoryStatusEx", status)
        return int(status[1])

    def memory_limits() -> list[int]:
        return []

    def cpu_limits() -> list[int]:
        own, every = ctypes.c_size_t(), ctypes.c_size_t()
        _call("GetProcessAffinityMask", _THIS_PROCESS, ctypes.byref(own), ctypes.byref(every))
        # A mask covers at most 64 CPUs, so a full one is no limit.
        return [own.value.bit_count()] if 0 < own.value < every.value else []

    def list_mappings() -> list[bytes]:
        raise OSError("Windows has no list of the mapped files")

    def private_pages(size: int) -> mmap.mmap:
        return mmap.mmap(-1, size)

    def forbid_access(address: int, size: int) -> None:
        pages, before = (ctypes.c_void_p(address), ctypes.c_size_t(size)), wintypes.DWORD()
        _call("VirtualProtect", *pages, _PAGE_NOACCESS, ctypes.byref(before))

    def hold_across_fork(acquire: Handler, release: Handler) -> None:
        pass

    def is_broken_pipe(error: OSError) -> bool:
        # The C runtime reports a write to a closed pipe as an invalid argument.
        return error.errno in (errno.EPIPE, errno.EINVAL) and error.filename is None

    def become(command: list[str], environment: dict[str, str]) -> NoReturn:
        # os.execve would not wait for the program. Ctrl-C reaches both, and is the program's.
        import signal
        import subprocess

        signal.signal(signal.SIGINT, lambda *_: None)
        program = subprocess.Popen(command, env=environment)
        _end_with_this_process(program.pid)
        sys.exit(ctypes.c_int32(program.wait()).value)

    def _end_with_this_process(pid: int) -> None:
        """If the system refuses, as for a process that has ended, nothing else changes."""
        _kernel32.CreateJobObjectW.restype = _kernel32.OpenProcess.restype = wintypes.HANDLE
        job = wintypes.HANDLE(_kernel32.CreateJobObjectW(None, None))
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, whose third word has the flags.
        limits = (ctypes.c_uint64 * 18)(0, 0, _KILL_ON_JOB_CLOSE | _SILENT_BREAKAWAY_OK)
        _kernel32.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, ctypes.sizeof(limits))
        process = wintypes.HANDLE(_kernel32.OpenProcess(_SET_QUOTA | _TERMINATE, False, pid))
        _kernel32.AssignProcessToJobObject(job, process)

else:
    import resource

    from lanewise._cgroups import cgroup_memory_limits, cgroup_quotas

    _libc = ctypes.CDLL(None, use_errno=True)
    _PROT_NONE = 0

    def machine_memory() -> int:
        return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")

    def memory_limits() -> list[int]:
        """The limits on this process, in bytes."""
        kinds = (resource.RLIMIT_AS, resource.RLIMIT_DATA, resource.RLIMIT_RSS)
        own = {resource.getrlimit(kind)[0] for kind in kinds} - {resource.RLIM_INFINITY}
        return [*own, *cgroup_memory_limits()]

    def cpu_limits() -> list[int]:
        """The limits on this process, in CPUs."""
        affinity = [len(os.sched_getaffinity(0))] if hasattr(os, "sched_getaffinity") else []
        return [*affinity, *cgroup_quotas()]

    def list_mappings() -> list[bytes]:
        """Linux's line for each mapping of this process. Other systems raise OSError."""
        return Path("/proc/self/maps").read_bytes().splitlines()

    def private_pages(size: int) -> mmap.mmap:
        return mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)

    def forbid_access(address: int, size: int) -> None:
        if _libc.mprotect(ctypes.c_void_p(address), ctypes.c_size_t(size), _PROT_NONE):
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))

    def hold_across_fork(acquire: Handler, release: Handler) -> None:
        """Keep a child from inheriting a lock that another thread holds."""
        os.register_at_fork(before=acquire, after_in_parent=release, after_in_child=release)

    def is_broken_pipe(error: OSError) -> bool:
        return error.errno == errno.EPIPE

    def become(command: list[str], environment: dict[str, str]) -> NoReturn:
        """Run a program in place of this one."""
        os.execve(command[0], command, environment)
