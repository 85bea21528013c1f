"""Finding and opening processes on whichever system this is."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Protocol

from companion.errors import CompanionError
from companion.memory.reader import Reader


class Process(Reader, Protocol):
    pid: int

    def program(self) -> Path | None:
        """The file that the process was started from."""


@dataclass(frozen=True)
class System:
    find: Callable[[], list[int]]
    """The ids of the processes that have the wanted name, newest first."""
    open: Callable[[int], Process]


def this_system(name: str, opener: Callable[[int], int] | None = None) -> System:
    """On Linux, `opener` can stand in for opening a process's memory file."""
    if sys.platform == "win32":
        from companion.memory import windows

        return System(partial(windows.find, name), windows.WindowsProcess)
    if sys.platform == "linux":
        from companion.memory import linux

        return System(linux.LinuxFinder(name), partial(linux.LinuxProcess, opener=opener or linux.open_memory))
    raise CompanionError(
        "Attaching to the game works on Windows and Linux only; the demo, replays and the lab work here too."
    )
