"""A Windows program under Wine or Proton, read through /proc."""

import os
import struct
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from companion.memory.reader import ADDRESS_SPACE, AccessDenied, Module, ProcessGone, Region

assert not TYPE_CHECKING or sys.platform == "linux"  # mypy checks the rest only for Linux

PROC = Path("/proc")
PTRACE_SCOPE = PROC / "sys/kernel/yama/ptrace_scope"
I386, DLL = 0x14C, 0x2000
RENAMING_SECONDS = 10.0
"""Wine gives a process its program's name only some time after it starts."""
FULL_SCAN_SECONDS = 5.0
WINE_LOADERS = (b"wine", b"wine64", b"wine-preloader", b"wine64-preloade")  # names are cut to 15 bytes


class Mapping(NamedTuple):
    region: Region
    offset: int
    path: str


def open_memory(pid: int) -> int:
    return os.open(PROC / str(pid) / "mem", os.O_RDONLY)


class LinuxProcess:
    def __init__(self, pid: int, opener: Callable[[int], int] = open_memory) -> None:
        self.pid = pid
        self._base: int | None = None
        try:
            self._fd = opener(pid)
        except PermissionError as error:
            raise denied(pid) from error
        except OSError as error:
            raise ProcessGone(f"No process with id {pid} is running.") from error

    def read(self, address: int, size: int) -> bytes | None:
        try:
            data = os.pread(self._fd, size, address)
        except OSError:
            return None
        return data if len(data) == size else None

    def alive(self) -> bool:
        # A dead process, zombie or not, reads as empty. A live one gives a byte or an error.
        try:
            return os.pread(self._fd, 1, self._base or 0) != b""
        except OSError:
            return True

    def module(self) -> Module | None:
        main = self._main_image()
        if main:
            self._base = main[1].base
        return main[1] if main else None

    def program(self) -> Path | None:
        main = self._main_image()
        return Path(main[0].path) if main else None

    def regions(self) -> list[Region]:
        return [mapping.region for mapping in self._mappings()]

    def close(self) -> None:
        os.close(self._fd)

    def _main_image(self) -> tuple[Mapping, Module] | None:
        """Often only the header is file-backed, so the size comes from the header itself."""
        name = process_name(self.pid).decode(errors="replace")
        headers = [mapping for mapping in self._mappings() if mapping.offset == 0 and mapping.path]
        for mapping in sorted(headers, key=lambda header: Path(header.path).name.lower() != name):
            size = self._program_size(mapping.region.start)
            if size:
                return mapping, Module(mapping.region.start, size)
        return None

    def _program_size(self, address: int) -> int | None:
        """The image size, if a 32-bit program's header (not a DLL's) lies at the address."""
        dos = self.read(address, 0x40)
        if not dos or not dos.startswith(b"MZ"):
            return None
        header = self.read(address + int.from_bytes(dos[0x3C:], "little"), 0x54)
        if not header:
            return None
        signature, machine, characteristics, size = struct.unpack("<4sH16xH56xI", header)
        return size if (signature, machine) == (b"PE\0\0", I386) and not characteristics & DLL else None

    def _mappings(self) -> list[Mapping]:
        try:
            lines = (PROC / str(self.pid) / "maps").read_bytes().splitlines()
        except OSError:
            return []
        mappings = []
        for line in lines:
            span, rights, offset, _device, _inode, *path = os.fsdecode(line).split(maxsplit=5)
            start, end = (int(address, 16) for address in span.split("-"))
            # Reading a device's mapping, such as the graphics card's, can be slow or have effects.
            if rights[0] == "r" and start < ADDRESS_SPACE and not "".join(path).startswith("/dev/"):
                region = Region(start, min(end, ADDRESS_SPACE), rights[1] == "w")
                mappings.append(Mapping(region, int(offset, 16), "".join(path)))
        return mappings


def denied(pid: int) -> AccessDenied:
    try:
        ours = (PROC / str(pid)).stat().st_uid == os.getuid()
        scope = int(PTRACE_SCOPE.read_text()) if PTRACE_SCOPE.exists() else 0
    except OSError:
        ours, scope = True, 0
    launch = "start the game through the companion, with the Steam launch option: edge-companion launch -- %command%"
    if not ours:
        cure = f"it belongs to another user, so run both as the same user, or {launch}"
    elif scope > 1:
        cure = f"kernel.yama.ptrace_scope is {scope}; it must be 0, or be 1 and you {launch}"
    else:
        cure = launch
    return AccessDenied(f"Access denied to the game (process {pid}): {cure}")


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
    try:
        fields = (PROC / str(pid) / "stat").read_bytes().rpartition(b")")[2].split()
    except OSError:
        return None
    return int(fields[19]) if fields and fields[0] not in b"ZX" else None


class LinuxFinder:
    """Lists the processes of one name. Between full scans it looks only at young processes."""

    def __init__(self, name: str) -> None:
        self._name = name.lower().encode()
        self._known: set[str] = set()
        self._watched_until: dict[str, float] = {}
        self._next_full_scan = 0.0

    def __call__(self) -> list[int]:
        now = time.perf_counter()
        entries = set(os.listdir(PROC))  # noqa: PTH208 (a Path for each process costs more than the scan)
        if self._known:
            self._watched_until |= dict.fromkeys(entries - self._known, now + RENAMING_SECONDS)
        self._known = entries
        self._watched_until = {
            pid: until for pid, until in self._watched_until.items() if until > now and pid in entries
        }
        candidates = set(self._watched_until)
        if now >= self._next_full_scan:
            candidates, self._next_full_scan = entries, now + FULL_SCAN_SECONDS
        started = {}
        for pid in candidates:
            name = process_name(pid) if pid.isdigit() else b""
            if name == self._name or name in WINE_LOADERS:
                self._watched_until[pid] = now + RENAMING_SECONDS
            if name == self._name and (since := start_time(int(pid))) is not None:
                started[int(pid)] = since
        return sorted(started, key=lambda pid: (started[pid], pid), reverse=True)
