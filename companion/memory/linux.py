"""A Windows program under Wine or Proton, read through /proc."""

import os
import struct
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from companion.memory.linux_processes import PROC, process_name, refuse_linux_build
from companion.memory.reader import ADDRESS_SPACE, AccessDenied, Module, ProcessGone, Region

assert not TYPE_CHECKING or sys.platform == "linux"  # mypy checks the rest only for Linux

PTRACE_SCOPE = PROC / "sys/kernel/yama/ptrace_scope"
I386 = 0x14C
DLL = 0x2000


class Mapping(NamedTuple):
    region: Region
    offset: int
    path: str


def open_memory(pid: int) -> int:
    return os.open(PROC / str(pid) / "mem", os.O_RDONLY)


class LinuxProcess:
    def __init__(self, pid: int, opener: Callable[[int], int] = open_memory) -> None:
        refuse_linux_build(pid)
        self.pid = pid
        try:
            self._fd = opener(pid)
        except PermissionError as error:
            raise denied(pid) from error
        except OSError as error:
            raise ProcessGone(pid) from error

    def read(self, address: int, size: int) -> bytes | None:
        try:
            data = os.pread(self._fd, size, address)
        except OSError:
            return None
        return data if len(data) == size else None

    def alive(self) -> bool:
        # A dead process, zombie or not, reads as empty. A live one gives a byte or an error.
        try:
            return os.pread(self._fd, 1, 0) != b""
        except OSError:
            return True

    def module(self) -> Module | None:
        main = self._main_image()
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
        ours = True
        scope = 0
    launch = (
        "start the game through the companion, with the Steam launch option edge-companion launch -- %command% "
        "(the window and `launch --steam-option` give the exact line)."
    )
    if not ours:
        cure = f"it belongs to another user, so run both as the same user, or {launch}"
    elif scope > 1:
        cure = f"kernel.yama.ptrace_scope is {scope}; it must be 0, or be 1 and you {launch}"
    else:
        cure = launch
    return AccessDenied(f"Access denied to the game (process {pid}): {cure}")
