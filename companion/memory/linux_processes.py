"""Finding processes in /proc."""

import os
import re
from contextlib import suppress
from pathlib import Path

from companion.memory.reader import NativeBuild

PROC = Path("/proc")
LINUX_BUILD = re.compile(rb"edge([-._]?(bin|linux|x86|i386|32|64))*")
SYSTEM_FOLDERS = ("/usr/bin/", "/usr/sbin/", "/usr/local/bin/", "/usr/local/sbin/", "/bin/", "/sbin/")
STATE, PARENT, START_TIME = 0, 1, 19
"""Places in a process's `stat`, counted from after its name."""


def process_name(pid: int) -> bytes:
    """In lower case; empty for a process that has gone."""
    try:
        descriptor = os.open(f"/proc/{pid}/comm", os.O_RDONLY)
        try:
            return os.read(descriptor, 64).rstrip(b"\n").lower()
        finally:
            os.close(descriptor)
    except OSError:
        return b""


def start_time(pid: int) -> int:
    """0 for a process that has gone or is a zombie."""
    fields = _stat(pid)
    return int(fields[START_TIME]) if fields and fields[STATE] not in b"ZX" else 0


def _descends(pid: int, ancestor: int) -> bool:
    while pid and pid != ancestor:
        fields = _stat(pid)
        pid = int(fields[PARENT]) if fields else 0
    return pid == ancestor


def _stat(pid: int) -> list[bytes]:
    try:
        return (PROC / str(pid) / "stat").read_bytes().rpartition(b")")[2].split()
    except OSError:
        return []


def find(name: str, ancestor: int = 0) -> list[int]:
    """The processes of that name, newest first. Raises NativeBuild if only the Linux build runs.

    Every process descends from 0.
    """
    wanted = name.lower().encode()
    pids = (int(entry) for entry in os.listdir(PROC) if entry.isdigit())  # noqa: PTH208 (a Path for each costs more)
    stem = wanted.removesuffix(b".exe")
    alike = [pid for pid in pids if process_name(pid).startswith(stem) and _descends(pid, ancestor)]
    started = {pid: start_time(pid) for pid in alike if process_name(pid) == wanted}
    running = sorted(filter(started.get, started), key=lambda pid: (started[pid], pid), reverse=True)
    if not running:
        for pid in alike:
            refuse_linux_build(pid)
    return running


def refuse_linux_build(pid: int) -> None:
    """Its file name is guessed, so it must also not be a system program that shares the name."""
    name = process_name(pid)
    with suppress(OSError):
        program = str((PROC / str(pid) / "exe").readlink())
        named_so = LINUX_BUILD.fullmatch(name) or "/steamapps/common/edge/" in program.lower()
        if named_so and not name.endswith(b".exe") and not program.startswith(SYSTEM_FOLDERS):
            raise NativeBuild
