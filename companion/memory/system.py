"""Finding and opening processes on whichever system this is."""

import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple, Protocol

from companion.errors import CompanionError
from companion.memory.reader import Reader

LAUNCHED = "EDGE_COMPANION_LAUNCHED"
"""`launch` sets this variable, so that it and its sampler find only the game that it started.

On Linux it holds the id of that game's ancestor. On Windows, where Steam may start the game afresh, it holds the time
of the launch.
"""


class Process(Reader, Protocol):
    pid: int

    def program(self) -> Path | None:
        """The file that the process was started from."""


class System(NamedTuple):
    find: Callable[[], list[int]]
    """The ids of the processes that have the wanted name, newest first."""
    open: Callable[[int], Process]


def this_system(name: str, opener: Callable[[int], int] | None = None) -> System:
    """On Linux, `opener` can stand in for opening a process's memory file."""
    launched = int(os.environ.get(LAUNCHED, 0))
    if sys.platform == "win32":
        from companion.memory import windows

        return System(partial(windows.find, name, launched), windows.WindowsProcess)
    if sys.platform == "linux":
        from companion.memory import linux, linux_processes

        return System(
            partial(linux_processes.find, name, launched),
            partial(linux.LinuxProcess, opener=opener or linux.open_memory),
        )
    raise CompanionError(
        "Attaching to the game works on Windows and Linux only; the demo, replays and the lab work here too."
    )
