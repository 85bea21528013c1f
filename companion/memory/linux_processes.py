"""Finding processes in /proc."""

import os
import re
import time
from pathlib import Path

PROC = Path("/proc")
RENAMING_SECONDS = 10.0
"""Wine gives a process its program's name only some time after it starts."""
FULL_SCAN_SECONDS = 5.0
WINE_LOADERS = (b"wine", b"wine64", b"wine-preloader", b"wine64-preloade")  # names are cut to 15 bytes
SYSTEM_FOLDERS = ("/usr/bin/", "/usr/sbin/", "/usr/local/bin/", "/usr/local/sbin/", "/bin/", "/sbin/")
STATE, PARENT, START_TIME = 0, 1, 19
"""Places in a process's `stat`, counted from after its name."""


def process_name(pid: int | str) -> bytes:
    """In lower case; empty for a process that has gone."""
    try:
        descriptor = os.open(f"/proc/{pid}/comm", os.O_RDONLY)
        try:
            return os.read(descriptor, 64).rstrip(b"\n").lower()
        finally:
            os.close(descriptor)
    except OSError:
        return b""


def start_time(pid: int) -> int | None:
    """None for a process that has gone or is a zombie."""
    fields = _stat(pid)
    return int(fields[START_TIME]) if fields and fields[STATE] not in b"ZX" else None


def parent_of(pid: int) -> int:
    """0 for a process that has none, or has gone."""
    fields = _stat(pid)
    return int(fields[PARENT]) if fields else 0


def descends_from(pid: int, ancestor: int) -> bool:
    while pid and pid != ancestor:
        pid = parent_of(pid)
    return pid == ancestor


def _stat(pid: int) -> list[bytes]:
    try:
        return (PROC / str(pid) / "stat").read_bytes().rpartition(b")")[2].split()
    except OSError:
        return []


class LinuxFinder:
    """Lists the processes of one name. Between full scans it looks only at young processes."""

    def __init__(self, name: str, ancestor: int | None = None) -> None:
        self._name = name.lower().encode()
        self._ancestor = ancestor
        self._stem = self._name.removesuffix(b".exe")
        self._known: set[str] = set()
        self._watched_until: dict[str, float] = {}
        self._next_full_scan = 0.0
        self._native = False

    def __call__(self) -> list[int]:
        now = time.perf_counter()
        started = {}
        self._native = False
        for pid in self._candidates(now):
            name = process_name(pid) if pid.isdigit() else b""
            if name in WINE_LOADERS:
                self._watched_until[pid] = now + RENAMING_SECONDS
            elif name.startswith(self._stem) and (self._ancestor is None or descends_from(int(pid), self._ancestor)):
                self._watched_until[pid] = now + RENAMING_SECONDS
                if name != self._name:
                    self._native |= self.is_native(int(pid))
                elif (since := start_time(int(pid))) is not None:
                    started[int(pid)] = since
        return sorted(started, key=lambda pid: (started[pid], pid), reverse=True)

    def native_runs(self, pid: int | None) -> bool:
        """Whether that process is the game's Linux build; with no pid, whether the last search came upon it."""
        return self._native if pid is None else self.is_native(pid)

    def is_native(self, pid: int) -> bool:
        """The Linux build's file name is guessed, so it must also not be a system program that shares the name."""
        name = process_name(pid)
        try:
            program = (PROC / str(pid) / "exe").readlink()
        except OSError:
            return False
        if name.endswith(b".exe") or str(program).startswith(SYSTEM_FOLDERS):
            return False
        in_steams_folder = f"/steamapps/common/{self._stem.decode()}/" in str(program).lower()
        return in_steams_folder or bool(
            re.fullmatch(re.escape(self._stem) + rb"([-._]?(bin|linux|x86|i386|32|64))*", name)
        )

    def _candidates(self, now: float) -> set[str]:
        entries = set(os.listdir(PROC))  # noqa: PTH208 (a Path for each process costs more than the scan)
        if self._known:
            self._watched_until |= dict.fromkeys(entries - self._known, now + RENAMING_SECONDS)
        self._known = entries
        self._watched_until = {
            pid: until for pid, until in self._watched_until.items() if until > now and pid in entries
        }
        if now < self._next_full_scan:
            return set(self._watched_until)
        self._next_full_scan = now + FULL_SCAN_SECONDS
        return entries
