"""A process on Windows, read through pymem."""

import ctypes
import sys
from ctypes import wintypes
from pathlib import Path

from companion.memory.reader import ADDRESS_SPACE, AccessDenied, Module, ProcessGone, Region

assert sys.platform == "win32"

import pymem.exception  # noqa: E402
import pymem.memory  # noqa: E402
import pymem.process  # noqa: E402
from pymem.ressources import kernel32  # noqa: E402

VM_READ = 0x10
QUERY_INFORMATION = 0x400
QUERY_LIMITED_INFORMATION = 0x1000
SYNCHRONIZE = 0x100000
READ_ONLY = VM_READ | QUERY_INFORMATION | SYNCHRONIZE
STILL_RUNNING = 0x102
MEM_COMMIT = 0x1000
READABLE = 0xEE
WRITABLE = 0xCC
GUARD_OR_DEVICE = 0x700


class WindowsProcess:
    def __init__(self, pid: int) -> None:
        self.pid = pid
        # pymem's own attach matches names by substring and asks for every right.
        self.handle = pymem.process.open(pid, debug=False, process_access=READ_ONLY)
        if self.handle:
            return
        if pid not in {entry.th32ProcessID for entry in pymem.process.list_processes()}:
            raise ProcessGone(pid)
        raise AccessDenied(
            f"Access denied to the game (process {pid}): it runs as administrator or as another user; "
            "start Steam and the game normally, without 'Run as administrator'."
        )

    def read(self, address: int, size: int) -> bytes | None:
        try:
            return bytes(pymem.memory.read_bytes(self.handle, address, size))
        except pymem.exception.WinAPIError:
            return None

    def alive(self) -> bool:
        return bool(kernel32.WaitForSingleObject(self.handle, 0) == STILL_RUNNING)

    def module(self) -> Module | None:
        main = pymem.process.base_module(self.handle)
        if not main or not main.lpBaseOfDll or main.lpBaseOfDll >= ADDRESS_SPACE:
            return None
        return Module(main.lpBaseOfDll, main.SizeOfImage)

    def program(self) -> Path | None:
        path = ctypes.create_unicode_buffer(32768)
        size = wintypes.DWORD(32768)
        query = ctypes.windll.kernel32.QueryFullProcessImageNameW
        return Path(path.value) if query(wintypes.HANDLE(self.handle), 0, path, ctypes.byref(size)) else None

    def regions(self) -> list[Region]:
        regions = []
        address = 0
        while address < ADDRESS_SPACE:
            try:
                found = pymem.memory.virtual_query(self.handle, address)
            except pymem.exception.WinAPIError:
                break
            if not found.RegionSize:
                break
            end = min(found.BaseAddress + found.RegionSize, ADDRESS_SPACE)
            if found.State == MEM_COMMIT and found.Protect & READABLE and not found.Protect & GUARD_OR_DEVICE:
                regions.append(Region(address, end, bool(found.Protect & WRITABLE)))
            address = end
        return regions

    def close(self) -> None:
        pymem.process.close_handle(self.handle)


def start_time(pid: int) -> int:
    handle = pymem.process.open(pid, debug=False, process_access=QUERY_LIMITED_INFORMATION)
    times = [ctypes.c_uint64() for _ in range(4)]
    if handle:
        ctypes.windll.kernel32.GetProcessTimes(wintypes.HANDLE(handle), *map(ctypes.byref, times))
        pymem.process.close_handle(handle)
    return times[0].value


def find(name: str, started_since: int = 0) -> list[int]:
    # Names stay bytes: another program's may not decode.
    wanted = name.lower().encode()
    pids = {entry.th32ProcessID for entry in pymem.process.list_processes() if entry.szExeFile.lower() == wanted}
    started = {pid: start_time(pid) for pid in pids}
    # A process that will not tell its time is kept, so that its refusal can be explained.
    recent = [pid for pid, time in started.items() if not 0 < time < started_since]
    return sorted(recent, key=started.__getitem__, reverse=True)
